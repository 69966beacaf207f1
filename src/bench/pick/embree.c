/* Picking with Embree 3 or 4: rays straight down, singly or in packets. It has its fastest
 * settings: a scene of high build quality, without the slower watertight test, denormal numbers
 * flushed to zero, and leave to use the widest vectors, which it otherwise shuns on some
 * processors. */
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <math.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "base/array.h"
#include "base/fail.h"
#include "bench/pick/library.h"
#include "bench/pick/peer.h"

#if RTC_VERSION_MAJOR >= 4
#define LIBRARY_FILE "libembree4.so.4"
typedef struct RTCIntersectArguments ray_options;
#define INIT_RAY_OPTIONS rtcInitIntersectArguments
#define RAYS_AND_OPTIONS(rays, options) rays, options
#else
#define LIBRARY_FILE "libembree3.so.3"
typedef struct RTCIntersectContext ray_options;
#define INIT_RAY_OPTIONS rtcInitIntersectContext
#define RAYS_AND_OPTIONS(rays, options) options, rays
#endif

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError)                                       \
    X(rtcNewScene) X(rtcSetSceneBuildQuality) X(rtcCommitScene)                                    \
    X(rtcReleaseScene) X(rtcNewGeometry) X(rtcSetNewGeometryBuffer) X(rtcCommitGeometry)           \
    X(rtcAttachGeometry) X(rtcReleaseGeometry) X(rtcIntersect1) X(rtcIntersect4)                  \
    X(rtcIntersect8) X(rtcIntersect16) X(rtcSetGeometryBuildQuality)
/* clang-format on */

typedef struct embree {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    RTCDevice device;
    RTCScene scene;
    const bench_points *points;
    float top;
} embree;

static void add_surface(embree *index, const bench_surface *surface, enum RTCBuildQuality quality) {
    RTCGeometry geometry = index->call.rtcNewGeometry(index->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *vertices =
        index->call.rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                            3 * sizeof *vertices, surface->vertex_count);
    void *triangles =
        index->call.rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                            sizeof *surface->triangles, surface->triangle_count);
    if (vertices && triangles) {
        for (size_t i = 0; i < surface->vertex_count; i++) {
            trk_vec3 vertex = surface->vertices[i];
            vertices[3 * i] = (float)vertex.x;
            vertices[3 * i + 1] = (float)vertex.y;
            vertices[3 * i + 2] = (float)vertex.z;
            index->top = fmaxf(index->top, (float)vertex.z + 1);
        }
        memcpy(triangles, surface->triangles, surface->triangle_count * sizeof *surface->triangles);
        index->call.rtcSetGeometryBuildQuality(geometry, quality);
        index->call.rtcCommitGeometry(geometry);
        index->call.rtcAttachGeometry(index->scene, geometry);
    }
    index->call.rtcReleaseGeometry(geometry);
}

static bool build_scene(embree *index, const bench_surface *surface, enum RTCBuildQuality quality,
                        trk_error *error) {
    index->scene = index->device ? index->call.rtcNewScene(index->device) : NULL;
    if (index->scene) {
        index->call.rtcSetSceneBuildQuality(index->scene, quality);
        add_surface(index, surface, quality);
        index->call.rtcCommitScene(index->scene);
    }
    enum RTCError code = index->call.rtcGetDeviceError(index->device);
    return code == RTC_ERROR_NONE || FAIL(error, TRK_ERROR_SYSTEM, "Embree's error %d", code);
}

static bool build(embree *index, const bench_surface *surface, trk_error *error) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    if (!bench_load_library(LIBRARY_FOLDER, LIBRARY_FILE, names, &index->call, error))
        return false;
    index->device = index->call.rtcNewDevice("threads=1,frequency_level=simd512");
    return build_scene(index, surface, RTC_BUILD_QUALITY_HIGH, error);
}

bool bench_embree_build_quickly(void *opaque, const bench_surface *surface, trk_error *error) {
    embree *index = opaque;
    if (index->scene)
        index->call.rtcReleaseScene(index->scene);
    return build_scene(index, surface, RTC_BUILD_QUALITY_LOW, error);
}

static void destroy(void *opaque) {
    embree *index = opaque;
    if (index->scene)
        index->call.rtcReleaseScene(index->scene);
    if (index->device)
        index->call.rtcReleaseDevice(index->device);
    free(index);
}

static void *create(const bench_surface *surface, const bench_points *points, trk_error *error) {
    embree *index = calloc(1, sizeof *index);
    if (!index) {
        fail_memory(error);
        return NULL;
    }
    index->points = points;
    if (build(index, surface, error))
        return index;
    destroy(index);
    return NULL;
}

/* Returns the mode to restore, so that no other method is timed in this one. */
static unsigned flush_denormals(void) {
#ifdef __SSE__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
#else
    return 0;
#endif
}

static void restore_denormals(unsigned mode) {
#ifdef __SSE__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

static void answer_singly(void *opaque, size_t first, size_t count, uint32_t *answers) {
    const embree *index = opaque;
    unsigned mode = flush_denormals();
    ray_options options;
    INIT_RAY_OPTIONS(&options);
    struct RTCRayHit query = {.ray = {.org_z = index->top, .dir_z = -1, .mask = UINT32_MAX}};
    for (size_t i = 0; i < count; i++) {
        query.ray.org_x = (float)index->points->xy[first + i][0];
        query.ray.org_y = (float)index->points->xy[first + i][1];
        query.ray.tfar = INFINITY;
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        index->call.rtcIntersect1(index->scene, RAYS_AND_OPTIONS(&query, &options));
        answers[i] = query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? PEER_MISS : query.hit.primID;
    }
    restore_denormals(mode);
}

/* Each width of packet has a type and a function of its own. */
#define DEFINE_PACKET_ANSWER(WIDTH)                                                                \
    static void answer_by_##WIDTH(void *opaque, size_t first, size_t count, uint32_t *answers) {   \
        const embree *index = opaque;                                                              \
        unsigned mode = flush_denormals();                                                         \
        ray_options options;                                                                       \
        INIT_RAY_OPTIONS(&options);                                                                \
        struct RTCRayHit##WIDTH packet = {0};                                                      \
        _Alignas(64) int valid[WIDTH];                                                             \
        for (size_t lane = 0; lane < (WIDTH); lane++) {                                            \
            packet.ray.org_z[lane] = index->top;                                                   \
            packet.ray.dir_z[lane] = -1;                                                           \
            packet.ray.mask[lane] = UINT32_MAX;                                                    \
        }                                                                                          \
        for (size_t done = 0; done < count; done += (WIDTH)) {                                     \
            size_t lanes = count - done < (WIDTH) ? count - done : (WIDTH);                        \
            memset(valid, 0, sizeof valid);                                                        \
            for (size_t lane = 0; lane < lanes; lane++) {                                          \
                valid[lane] = -1;                                                                  \
                packet.ray.org_x[lane] = (float)index->points->xy[first + done + lane][0];         \
                packet.ray.org_y[lane] = (float)index->points->xy[first + done + lane][1];         \
                packet.ray.tfar[lane] = INFINITY;                                                  \
                packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;                                 \
            }                                                                                      \
            index->call.rtcIntersect##WIDTH(valid, index->scene,                                   \
                                            RAYS_AND_OPTIONS(&packet, &options));                  \
            for (size_t lane = 0; lane < lanes; lane++)                                            \
                answers[done + lane] = packet.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID          \
                                           ? PEER_MISS                                             \
                                           : packet.hit.primID[lane];                              \
        }                                                                                          \
        restore_denormals(mode);                                                                   \
    }

DEFINE_PACKET_ANSWER(4)
DEFINE_PACKET_ANSWER(8)
DEFINE_PACKET_ANSWER(16)

static void cast_one(const embree *index, ray_options *options, const bench_ray *ray,
                     float *distance) {
    struct RTCRayHit query;
    query.ray = (struct RTCRay){.org_x = ray->origin[0],
                                .org_y = ray->origin[1],
                                .org_z = ray->origin[2],
                                .dir_x = ray->direction[0],
                                .dir_y = ray->direction[1],
                                .dir_z = ray->direction[2],
                                .tfar = ray->length,
                                .mask = UINT32_MAX};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    index->call.rtcIntersect1(index->scene, RAYS_AND_OPTIONS(&query, options));
    *distance = query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? INFINITY : query.ray.tfar;
}

static void cast_four(const embree *index, ray_options *options, const bench_ray *rays,
                      float *distances) {
    _Alignas(16) static const int valid[4] = {-1, -1, -1, -1};
    struct RTCRayHit4 packet;
    for (size_t lane = 0; lane < 4; lane++) {
        packet.ray.org_x[lane] = rays[lane].origin[0];
        packet.ray.org_y[lane] = rays[lane].origin[1];
        packet.ray.org_z[lane] = rays[lane].origin[2];
        packet.ray.dir_x[lane] = rays[lane].direction[0];
        packet.ray.dir_y[lane] = rays[lane].direction[1];
        packet.ray.dir_z[lane] = rays[lane].direction[2];
        packet.ray.tnear[lane] = packet.ray.time[lane] = 0;
        packet.ray.tfar[lane] = rays[lane].length;
        packet.ray.mask[lane] = UINT32_MAX;
        packet.ray.flags[lane] = 0;
        packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    index->call.rtcIntersect4(valid, index->scene, RAYS_AND_OPTIONS(&packet, options));
    for (size_t lane = 0; lane < 4; lane++)
        distances[lane] =
            packet.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID ? INFINITY : packet.ray.tfar[lane];
}

void bench_embree_cast(void *opaque, const bench_ray *rays, size_t count, bool in_packets,
                       float *distances) {
    unsigned mode = flush_denormals();
    ray_options options;
    INIT_RAY_OPTIONS(&options);
    for (size_t i = 0; in_packets && i < count; i += 4)
        cast_four(opaque, &options, &rays[i], &distances[i]);
    for (size_t i = 0; !in_packets && i < count; i++)
        cast_one(opaque, &options, &rays[i], &distances[i]);
    restore_denormals(mode);
}

const bench_peer bench_embree = {"Embree " RTC_VERSION_STRING,
                                 create,
                                 destroy,
                                 {{"embree", answer_singly},
                                  {"embree-4", answer_by_4},
                                  {"embree-8", answer_by_8},
                                  {"embree-16", answer_by_16}}};
