/* Picking with GEOS: whether a point meets the prepared polygon of the track's outline. It names no
 * triangle. From 3.12 it takes bare coordinates; before that, point objects that are made untimed.
 */
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

#include "base/fail.h"
#include "bench/pick/library.h"
#include "bench/pick/peer.h"

#define TAKES_COORDINATES (GEOS_VERSION_MAJOR > 3 || GEOS_VERSION_MINOR >= 12)
#if TAKES_COORDINATES
#define INTERSECTS(X) X(GEOSPreparedIntersectsXY_r)
#else
#define INTERSECTS(X) X(GEOSPreparedIntersects_r)
#endif

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(GEOS_init_r) X(GEOS_finish_r) X(GEOSCoordSeq_create_r) X(GEOSCoordSeq_setXY_r)               \
    X(GEOSGeom_createLinearRing_r) X(GEOSGeom_createPolygon_r) X(GEOSGeom_createPointFromXY_r)     \
    X(GEOSGeom_destroy_r) X(GEOSPrepare_r) X(GEOSPreparedGeom_destroy_r) INTERSECTS(X)
/* clang-format on */

typedef struct geos {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    GEOSContextHandle_t context;
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
    const bench_points *coordinates;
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
    if (!bench_load_library(LIBRARY_FOLDER, "libgeos_c.so.1", names, &index->call, error))
        return false;
    index->context = index->call.GEOS_init_r();
    index->polygon = make_outline(index, surface);
    if (index->polygon)
        index->prepared = index->call.GEOSPrepare_r(index->context, index->polygon);
    index->coordinates = points;
    size_t object_count = TAKES_COORDINATES ? 0 : points->count;
    for (; index->prepared && index->point_count < object_count; index->point_count++) {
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

static bool meets(const geos *index, size_t point) {
#if TAKES_COORDINATES
    const double *xy = index->coordinates->xy[point];
    return index->call.GEOSPreparedIntersectsXY_r(index->context, index->prepared, xy[0], xy[1]) ==
           1;
#else
    return index->call.GEOSPreparedIntersects_r(index->context, index->prepared,
                                                index->points[point]) == 1;
#endif
}

static void answer(void *opaque, size_t first, size_t count, uint32_t *answers) {
    for (size_t i = 0; i < count; i++)
        answers[i] = meets(opaque, first + i) ? PEER_INSIDE : PEER_MISS;
}

const bench_peer bench_geos = {"GEOS " GEOS_VERSION, create, destroy, {{"geos", answer}}};
