/* Picking with Embree 3: one ray straight down, in a robust scene of high build quality. */
#include <embree3/rtcore.h>
#include <math.h>

#include "base/array.h"
#include "base/fail.h"
#include "bench/library.h"
#include "bench/picker.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError)                                       \
    X(rtcNewScene) X(rtcSetSceneFlags) X(rtcSetSceneBuildQuality) X(rtcCommitScene)                \
    X(rtcReleaseScene) X(rtcNewGeometry) X(rtcSetNewGeometryBuffer) X(rtcCommitGeometry)           \
    X(rtcAttachGeometry) X(rtcReleaseGeometry) X(rtcIntersect1)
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

static void add_surface(embree *index, const bench_surface *surface) {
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
        index->call.rtcCommitGeometry(geometry);
        index->call.rtcAttachGeometry(index->scene, geometry);
    }
    index->call.rtcReleaseGeometry(geometry);
}

static bool build(embree *index, const bench_surface *surface, trk_error *error) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    if (!bench_load_library("libembree3.so.3", names, &index->call, error))
        return false;
    index->device = index->call.rtcNewDevice("threads=1");
    index->scene = index->device ? index->call.rtcNewScene(index->device) : NULL;
    if (index->scene) {
        index->call.rtcSetSceneFlags(index->scene, RTC_SCENE_FLAG_ROBUST);
        index->call.rtcSetSceneBuildQuality(index->scene, RTC_BUILD_QUALITY_HIGH);
        add_surface(index, surface);
        index->call.rtcCommitScene(index->scene);
    }
    enum RTCError code = index->call.rtcGetDeviceError(index->device);
    return code == RTC_ERROR_NONE || FAIL(error, TRK_ERROR_SYSTEM, "Embree's error %d", code);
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

static uint32_t pick(void *opaque, size_t point) {
    const embree *index = opaque;
    const double *xy = index->points->xy[point];
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {.ray = {.org_x = (float)xy[0],
                                      .org_y = (float)xy[1],
                                      .org_z = index->top,
                                      .dir_z = -1,
                                      .tfar = INFINITY,
                                      .mask = UINT32_MAX},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    index->call.rtcIntersect1(index->scene, &context, &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? PICKER_MISS : query.hit.primID;
}

const bench_picker bench_embree = {"embree", create, pick, destroy};
