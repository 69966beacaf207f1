/* GEOS, which says whether a point is on a road but names no triangle. Point objects are made
 * untimed, and from version 3.12 the test of a polygon takes bare coordinates. */
#include <stdlib.h>

#include "bench/peers/libraries.h"

#ifdef LIBRARY_FOLDER

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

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
    X(GEOSGeom_destroy_r) X(GEOSPrepare_r) X(GEOSPreparedGeom_destroy_r) X(GEOSSTRtree_create_r)   \
    X(GEOSSTRtree_insert_r) X(GEOSSTRtree_query_r) X(GEOSSTRtree_destroy_r) INTERSECTS(X)
/* clang-format on */

enum { NODE_CAPACITY = 10 }; /* as its manual advises */

typedef struct prepared_outline {
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
} prepared_outline;

struct geos {
    FUNCTIONS(LIBRARY_POINTER)
    GEOSContextHandle_t context;
    GEOSSTRtree *tree;
    prepared_outline *outlines;
    const double *xy;
    GEOSGeometry **points;
    size_t outline_count, point_count;
};

static void release(void *state) {
    geos *own = state;
    own->GEOSSTRtree_destroy_r(own->context, own->tree);
    for (size_t i = 0; i < own->point_count; i++)
        own->GEOSGeom_destroy_r(own->context, own->points[i]);
    for (size_t i = 0; i < own->outline_count; i++) {
        own->GEOSPreparedGeom_destroy_r(own->context, own->outlines[i].prepared);
        own->GEOSGeom_destroy_r(own->context, own->outlines[i].polygon);
    }
    own->GEOS_finish_r(own->context);
}

/* Along the left edge, back along the right, and to the start again. */
static bool add_outline(geos *own, const trk_vertex *vertices, unsigned count) {
    GEOSContextHandle_t context = own->context;
    GEOSCoordSequence *sequence = own->GEOSCoordSeq_create_r(context, count + 1, 2);
    for (unsigned i = 0; sequence && i <= count; i++) {
        const float *at = vertices[i == count      ? 0
                                   : i < count / 2 ? 2 * i
                                                   : 2 * (count - i) - 1]
                              .position;
        own->GEOSCoordSeq_setXY_r(context, sequence, i, at[0], at[1]);
    }
    GEOSGeometry *ring = sequence ? own->GEOSGeom_createLinearRing_r(context, sequence) : NULL;
    prepared_outline *next = &own->outlines[own->outline_count++];
    next->polygon = ring ? own->GEOSGeom_createPolygon_r(context, ring, NULL, 0) : NULL;
    next->prepared = next->polygon ? own->GEOSPrepare_r(context, next->polygon) : NULL;
    if (next->prepared)
        own->GEOSSTRtree_insert_r(context, own->tree, next->polygon, next);
    return next->prepared != NULL;
}

geos *geos_create(bench_run *run, const bench_triangles *surface, const double *xy, size_t count) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    geos *own = bench_allocate(run, 1, sizeof *own);
    if (!bench_load(run, "GEOS " GEOS_VERSION, LIBRARY_FOLDER, "libgeos_c.so.1", names, own))
        return NULL;
    own->xy = xy;
    own->outlines = bench_allocate(run, surface->path_count, sizeof *own->outlines);
    own->points = bench_allocate(run, count, sizeof *own->points);
    own->context = own->GEOS_init_r();
    own->tree = own->GEOSSTRtree_create_r(own->context, NODE_CAPACITY);
    bench_own(run, own, release);
    bool made = own->tree != NULL;
    for (size_t i = 0, first = 0; made && i < surface->path_count; first = surface->path_ends[i++])
        made =
            add_outline(own, surface->vertices + first, (unsigned)(surface->path_ends[i] - first));
    for (size_t i = 0; made && i < count; i++) {
        own->points[i] = own->GEOSGeom_createPointFromXY_r(own->context, xy[2 * i], xy[2 * i + 1]);
        made = own->points[own->point_count++] != NULL;
    }
    bench_require(run, made || fail_memory(&run->error));
    for (size_t i = 0; i < 2 * count;
         i++) /* a polygon may wait for a second query to index itself */
        geos_meets(own, i / 2);
    return own;
}

typedef struct query {
    const geos *peer;
    size_t point;
    bool meets;
} query;

static void test_outline(void *item, void *context) {
    const prepared_outline *candidate = item;
    query *asked = context;
    const geos *own = asked->peer;
#if TAKES_COORDINATES
    const double *xy = own->xy + 2 * asked->point;
    asked->meets = asked->meets || own->GEOSPreparedIntersectsXY_r(
                                       own->context, candidate->prepared, xy[0], xy[1]) == 1;
#else
    asked->meets = asked->meets || own->GEOSPreparedIntersects_r(own->context, candidate->prepared,
                                                                 own->points[asked->point]) == 1;
#endif
}

bool geos_meets(const geos *own, size_t point) {
    query asked = {own, point, false};
    if (own->outline_count == 1)
        test_outline(own->outlines, &asked);
    else
        own->GEOSSTRtree_query_r(own->context, own->tree, own->points[point], test_outline, &asked);
    return asked.meets;
}

#else

geos *geos_create(bench_run *run, const bench_triangles *surface, const double *xy, size_t count) {
    (void)surface, (void)xy, (void)count;
    bench_note_absent(run, "GEOS", "libgeos-dev");
    return NULL;
}

bool geos_meets(const geos *own, size_t point) {
    (void)own, (void)point;
    abort();
}

#endif
