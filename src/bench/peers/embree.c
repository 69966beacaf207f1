/* Embree 3 or 4. It gets a scene of high build quality without the slower watertight test, denormal
 * numbers flushed to zero, and leave to use the widest vectors, which it otherwise shuns on some
 * processors. */
#include "bench/peers/libraries.h"

#ifdef LIBRARY_FOLDER

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define LIBRARY_FILE "libembree4.so.4"
typedef struct RTCIntersectArguments ray_options;
#define INIT_RAY_OPTIONS rtcInitIntersectArguments
#define RAYS_AND_OPTIONS(rays, options) rays, options
#else
#include <embree3/rtcore.h>
#define LIBRARY_FILE "libembree3.so.3"
typedef struct RTCIntersectContext ray_options;
#define INIT_RAY_OPTIONS rtcInitIntersectContext
#define RAYS_AND_OPTIONS(rays, options) options, rays
#endif
#include <math.h>
#include <string.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError) X(rtcNewScene) X(rtcCommitScene)      \
    X(rtcSetSceneBuildQuality) X(rtcReleaseScene) X(rtcNewGeometry) X(rtcSetNewGeometryBuffer)     \
    X(rtcSetGeometryBuildQuality) X(rtcCommitGeometry) X(rtcAttachGeometry) X(rtcReleaseGeometry)  \
    X(rtcIntersect1) X(rtcIntersect4) X(rtcIntersect8) X(rtcIntersect16)
/* clang-format on */

struct embree {
    FUNCTIONS(LIBRARY_POINTER)
    bench_run *run;
    const bench_triangles *surface;
    RTCDevice device;
    RTCScene scene;
};

static void build(embree *own, enum RTCBuildQuality quality) {
    const bench_triangles *surface = own->surface;
    own->scene = own->rtcNewScene(own->device);
    own->rtcSetSceneBuildQuality(own->scene, quality);
    RTCGeometry geometry = own->rtcNewGeometry(own->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float(*positions)[3] =
        own->rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                     sizeof *positions, surface->vertex_count);
    void *corners =
        own->rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                     sizeof *surface->corners, surface->count);
    for (size_t i = 0; positions && i < surface->vertex_count; i++)
        memcpy(positions[i], surface->vertices[i].position, sizeof *positions);
    if (corners)
        memcpy(corners, surface->corners, surface->count * sizeof *surface->corners);
    own->rtcSetGeometryBuildQuality(geometry, quality);
    own->rtcCommitGeometry(geometry);
    own->rtcAttachGeometry(own->scene, geometry);
    own->rtcReleaseGeometry(geometry);
    own->rtcCommitScene(own->scene);
    enum RTCError code = own->rtcGetDeviceError(own->device);
    if (code != RTC_ERROR_NONE)
        BENCH_FAIL(own->run, TRK_ERROR_SYSTEM, "Embree's error %d", code);
}

void embree_rebuild(void *state) {
    embree *own = state;
    own->rtcReleaseScene(own->scene);
    build(own, RTC_BUILD_QUALITY_LOW);
}

static void release(void *state) {
    embree *own = state;
    own->rtcReleaseScene(own->scene);
    own->rtcReleaseDevice(own->device);
}

embree *embree_create(bench_run *run, const bench_triangles *surface) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    embree *own = bench_allocate(run, 1, sizeof *own);
    if (!bench_load(run, "Embree " RTC_VERSION_STRING, LIBRARY_FOLDER, LIBRARY_FILE, names, own))
        return NULL;
    own->run = run;
    own->surface = surface;
    own->device = own->rtcNewDevice("threads=1,frequency_level=simd512");
    build(bench_own(run, own, release), RTC_BUILD_QUALITY_HIGH);
    return own;
}

/* One ray and each width of packet have types of their own, whose fields are named alike. */
#define SET_RAY(query, LANE, from)                                                                 \
    do {                                                                                           \
        (query).ray.org_x LANE = (from).origin[0];                                                 \
        (query).ray.org_y LANE = (from).origin[1];                                                 \
        (query).ray.org_z LANE = (from).origin[2];                                                 \
        (query).ray.dir_x LANE = (from).direction[0];                                              \
        (query).ray.dir_y LANE = (from).direction[1];                                              \
        (query).ray.dir_z LANE = (from).direction[2];                                              \
        (query).ray.tfar LANE = (from).length;                                                     \
        (query).ray.mask LANE = UINT32_MAX;                                                        \
        (query).hit.geomID LANE = RTC_INVALID_GEOMETRY_ID;                                         \
    } while (0)

#define DISTANCE(query, LANE)                                                                      \
    ((query).hit.geomID LANE == RTC_INVALID_GEOMETRY_ID ? INFINITY : (query).ray.tfar LANE)

#define DEFINE_CAST(WIDTH)                                                                         \
    static void cast_by_##WIDTH(const embree *own, ray_options *options, const bench_ray *rays,    \
                                size_t count, float *distances) {                                  \
        struct RTCRayHit##WIDTH packet = {0};                                                      \
        _Alignas(64) int valid[WIDTH];                                                             \
        memset(valid, -1, sizeof valid);                                                           \
        for (size_t first = 0; first < count; first += (WIDTH)) {                                  \
            for (size_t i = 0; i < (WIDTH); i++)                                                   \
                SET_RAY(packet, [i], rays[first + i]);                                             \
            own->rtcIntersect##WIDTH(valid, own->scene, RAYS_AND_OPTIONS(&packet, options));       \
            for (size_t i = 0; i < (WIDTH); i++)                                                   \
                distances[first + i] = DISTANCE(packet, [i]);                                      \
        }                                                                                          \
    }

DEFINE_CAST(4)
DEFINE_CAST(8)
DEFINE_CAST(16)

static void cast_by_1(const embree *own, ray_options *options, const bench_ray *rays, size_t count,
                      float *distances) {
    struct RTCRayHit query = {0};
    for (size_t i = 0; i < count; i++) {
        SET_RAY(query, , rays[i]);
        own->rtcIntersect1(own->scene, RAYS_AND_OPTIONS(&query, options));
        distances[i] = DISTANCE(query, );
    }
}

void embree_cast(const embree *own, const bench_ray *rays, size_t count, int packet,
                 float *distances) {
#ifdef __SSE__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
    ray_options options;
    INIT_RAY_OPTIONS(&options);
    (packet == 16  ? cast_by_16
     : packet == 8 ? cast_by_8
     : packet == 4 ? cast_by_4
                   : cast_by_1)(own, &options, rays, count, distances);
#ifdef __SSE__
    _mm_setcsr(mode);
#endif
}

#else

#include <stdlib.h>

embree *embree_create(bench_run *run, const bench_triangles *surface) {
    (void)surface;
    bench_note_absent(run, "Embree", "libembree-dev");
    return NULL;
}

void embree_cast(const embree *own, const bench_ray *rays, size_t count, int packet,
                 float *distances) {
    (void)own, (void)rays, (void)count, (void)packet, (void)distances;
    abort();
}

void embree_rebuild(void *state) {
    (void)state;
    abort();
}

#endif
