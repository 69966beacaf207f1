/* Picking with GEOS: whether a point meets the prepared polygon of the track's outline. It names no
 * triangle, and its point objects are made beforehand. */
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

#include "base/fail.h"
#include "bench/library.h"
#include "bench/picker.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(GEOS_init_r) X(GEOS_finish_r) X(GEOSCoordSeq_create_r) X(GEOSCoordSeq_setXY_r)               \
    X(GEOSGeom_createLinearRing_r) X(GEOSGeom_createPolygon_r) X(GEOSGeom_createPointFromXY_r)     \
    X(GEOSGeom_destroy_r) X(GEOSPrepare_r) X(GEOSPreparedIntersects_r)                             \
    X(GEOSPreparedGeom_destroy_r)
/* clang-format on */

typedef struct geos {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    GEOSContextHandle_t context;
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
    size_t point_count;
    GEOSGeometry *points[];
} geos;

/* Along the left edge, back along the right, and to the start again. */
static GEOSGeometry *make_outline(const geos *index, const bench_surface *surface) {
    unsigned count = (unsigned)surface->vertex_count;
    GEOSCoordSequence *sequence = index->call.GEOSCoordSeq_create_r(index->context, count + 1, 2);
    if (!sequence)
        return NULL;
    for (unsigned i = 0; i <= count; i++) {
        unsigned vertex = i == count ? 0 : i < count / 2 ? 2 * i : 2 * (count - i) - 1;
        trk_vec3 at = surface->vertices[vertex];
        index->call.GEOSCoordSeq_setXY_r(index->context, sequence, i, at.x, at.y);
    }
    GEOSGeometry *ring = index->call.GEOSGeom_createLinearRing_r(index->context, sequence);
    return ring ? index->call.GEOSGeom_createPolygon_r(index->context, ring, NULL, 0) : NULL;
}

static bool build(geos *index, const bench_surface *surface, const bench_points *points,
                  trk_error *error) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    if (!bench_load_library("libgeos_c.so.1", names, &index->call, error))
        return false;
    index->context = index->call.GEOS_init_r();
    index->polygon = make_outline(index, surface);
    if (index->polygon)
        index->prepared = index->call.GEOSPrepare_r(index->context, index->polygon);
    for (; index->prepared && index->point_count < points->count; index->point_count++) {
        const double *xy = points->xy[index->point_count];
        GEOSGeometry *point =
            index->call.GEOSGeom_createPointFromXY_r(index->context, xy[0], xy[1]);
        if (!point)
            return fail_memory(error);
        index->points[index->point_count] = point;
    }
    return index->prepared || FAIL(error, TRK_ERROR_SYSTEM, "GEOS refused the track's outline");
}

static void destroy(void *opaque) {
    geos *index = opaque;
    for (size_t i = 0; i < index->point_count; i++)
        index->call.GEOSGeom_destroy_r(index->context, index->points[i]);
    if (index->prepared)
        index->call.GEOSPreparedGeom_destroy_r(index->context, index->prepared);
    if (index->polygon)
        index->call.GEOSGeom_destroy_r(index->context, index->polygon);
    if (index->context)
        index->call.GEOS_finish_r(index->context);
    free(index);
}

static void *create(const bench_surface *surface, const bench_points *points, trk_error *error) {
    geos *index = calloc(1, sizeof *index + points->count * sizeof *index->points);
    if (!index) {
        fail_memory(error);
        return NULL;
    }
    if (build(index, surface, points, error))
        return index;
    destroy(index);
    return NULL;
}

static uint32_t pick(void *opaque, size_t point) {
    const geos *index = opaque;
    char meets =
        index->call.GEOSPreparedIntersects_r(index->context, index->prepared, index->points[point]);
    return meets == 1 ? PICKER_INSIDE : PICKER_MISS;
}

const bench_picker bench_geos = {"geos", create, pick, destroy};
