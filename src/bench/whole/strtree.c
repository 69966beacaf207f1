/* GEOS's STRtree. Point objects are made untimed, and every polygon builds its index beforehand. */
#include "bench/whole/strtree.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "bench/pick/library.h"

enum { NODE_CAPACITY = 10 }; /* as its manual advises */

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(GEOS_init_r) X(GEOS_finish_r) X(GEOSCoordSeq_create_r) X(GEOSCoordSeq_setXY_r)               \
    X(GEOSGeom_createLinearRing_r) X(GEOSGeom_createPolygon_r) X(GEOSGeom_createPointFromXY_r)     \
    X(GEOSGeom_destroy_r) X(GEOSPrepare_r) X(GEOSPreparedGeom_destroy_r)                           \
    X(GEOSPreparedIntersects_r) X(GEOSSTRtree_create_r) X(GEOSSTRtree_insert_r)                    \
    X(GEOSSTRtree_query_r) X(GEOSSTRtree_destroy_r)
/* clang-format on */

typedef struct outline {
    GEOSGeometry *polygon;
    const GEOSPreparedGeometry *prepared;
} outline;

struct strtree {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    GEOSContextHandle_t context;
    GEOSSTRtree *tree;
    outline *outlines;
    GEOSGeometry **points;
    size_t outline_count, point_count;
};

/* Along the left edge, back along the right, and to the start again. */
static GEOSGeometry *make_polygon(const strtree *index, const bench_surface *surface) {
    unsigned count = (unsigned)surface->vertex_count;
    GEOSCoordSequence *sequence = index->call.GEOSCoordSeq_create_r(index->context, count + 1, 2);
    for (unsigned i = 0; sequence && i <= count; i++) {
        unsigned vertex = i == count ? 0 : i < count / 2 ? 2 * i : 2 * (count - i) - 1;
        trk_vec3 at = v3_add(surface->centre, surface->vertices[vertex]);
        index->call.GEOSCoordSeq_setXY_r(index->context, sequence, i, at.x, at.y);
    }
    GEOSGeometry *ring =
        sequence ? index->call.GEOSGeom_createLinearRing_r(index->context, sequence) : NULL;
    return ring ? index->call.GEOSGeom_createPolygon_r(index->context, ring, NULL, 0) : NULL;
}

static bool add_road(strtree *index, const trk_mesh *road, trk_error *error) {
    outline *own = &index->outlines[index->outline_count];
    bench_surface surface;
    bool copied = bench_surface_create(&surface, road, error);
    own->polygon = copied ? make_polygon(index, &surface) : NULL;
    bench_surface_free(&surface);
    if (!own->polygon)
        return copied && fail_memory(error);
    index->outline_count++;
    own->prepared = index->call.GEOSPrepare_r(index->context, own->polygon);
    index->call.GEOSSTRtree_insert_r(index->context, index->tree, own->polygon, own);
    return own->prepared || fail_memory(error);
}

static bool build(strtree *index, const trk_meshed *roads, const bench_points *points,
                  trk_error *error) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    if (!bench_load_library(LIBRARY_FOLDER, "libgeos_c.so.1", names, &index->call, error))
        return false;
    size_t road_count = trk_meshed_describe(roads).path_count;
    index->context = index->call.GEOS_init_r();
    index->tree = index->call.GEOSSTRtree_create_r(index->context, NODE_CAPACITY);
    index->outlines = calloc(road_count, sizeof *index->outlines);
    index->points = calloc(points->count, sizeof *index->points);
    if (!index->tree || !index->outlines || !index->points)
        return fail_memory(error);
    for (size_t i = 0; i < road_count; i++)
        if (!add_road(index, trk_meshed_mesh(roads, i), error))
            return false;
    for (size_t i = 0; i < points->count; i++) {
        index->points[i] = index->call.GEOSGeom_createPointFromXY_r(
            index->context, points->xy[i][0], points->xy[i][1]);
        if (!index->points[i])
            return fail_memory(error);
        index->point_count++;
    }
    for (size_t i = 0; i < 2 * points->count; i++) /* some versions wait for a second query */
        strtree_answer(index, i / 2, 1, &(uint32_t){0});
    return true;
}

strtree *strtree_create(const trk_meshed *roads, const bench_points *points, trk_error *error) {
    strtree *index = calloc(1, sizeof *index);
    if (index ? build(index, roads, points, error) : fail_memory(error))
        return index;
    strtree_destroy(index);
    return NULL;
}

void strtree_destroy(strtree *index) {
    if (!index)
        return;
    if (index->tree)
        index->call.GEOSSTRtree_destroy_r(index->context, index->tree);
    for (size_t i = 0; i < index->point_count; i++)
        index->call.GEOSGeom_destroy_r(index->context, index->points[i]);
    for (size_t i = 0; i < index->outline_count; i++) {
        index->call.GEOSPreparedGeom_destroy_r(index->context, index->outlines[i].prepared);
        index->call.GEOSGeom_destroy_r(index->context, index->outlines[i].polygon);
    }
    if (index->context)
        index->call.GEOS_finish_r(index->context);
    free(index->points);
    free(index->outlines);
    free(index);
}

typedef struct query {
    const strtree *index;
    const GEOSGeometry *point;
    uint32_t answer;
} query;

static void test_candidate(void *item, void *context) {
    const outline *candidate = item;
    query *asked = context;
    const strtree *index = asked->index;
    if (asked->answer == PEER_MISS && index->call.GEOSPreparedIntersects_r(
                                          index->context, candidate->prepared, asked->point) == 1)
        asked->answer = (uint32_t)(candidate - index->outlines);
}

void strtree_answer(void *opaque, size_t first, size_t count, uint32_t *answers) {
    const strtree *index = opaque;
    for (size_t i = 0; i < count; i++) {
        query asked = {index, index->points[first + i], PEER_MISS};
        index->call.GEOSSTRtree_query_r(index->context, index->tree, asked.point, test_candidate,
                                        &asked);
        answers[i] = asked.answer;
    }
}
