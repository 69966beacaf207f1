/* The textbook pick: test every triangle. */
#include <stdlib.h>

#include "base/fail.h"
#include "bench/picker.h"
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

static uint32_t pick(void *opaque, size_t point) {
    const scan *index = opaque;
    const double *xy = index->points->xy[point];
    size_t found = textbook_scan(index->triangles, index->count, xy[0], xy[1]);
    return found < index->count ? (uint32_t)found : PICKER_MISS;
}

const bench_picker bench_scan = {"scan", create, pick, free};
