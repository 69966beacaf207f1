/* The textbook pick: test every triangle. */
#include <stdlib.h>

#include "base/fail.h"
#include "bench/pick/peer.h"
#include "bench/textbook.h"

typedef struct scan {
    const bench_points *points;
    size_t count;
    textbook_triangle triangles[];
} scan;

static void *create(const bench_surface *surface, const bench_points *points, trk_error *error) {
    scan *index = malloc(sizeof *index + surface->triangle_count * sizeof *index->triangles);
    if (!index) {
        fail_memory(error);
        return NULL;
    }
    *index = (scan){points, surface->triangle_count};
    for (size_t i = 0; i < index->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            trk_vec3 vertex = surface->vertices[surface->triangles[i][corner]];
            index->triangles[i].x[corner] = vertex.x;
            index->triangles[i].y[corner] = vertex.y;
        }
    }
    return index;
}

static void answer(void *opaque, size_t first, size_t count, uint32_t *answers) {
    const scan *index = opaque;
    for (size_t i = 0; i < count; i++) {
        const double *xy = index->points->xy[first + i];
        size_t found = textbook_scan(index->triangles, index->count, xy[0], xy[1]);
        answers[i] = found < index->count ? (uint32_t)found : PEER_MISS;
    }
}

const bench_peer bench_scan = {.create = create, .destroy = free, .calls = {{"scan", answer}}};
