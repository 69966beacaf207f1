/* The textbook ribbon and containment test, in plain scalar C: the baselines of the benchmarks.
 * They keep the faults of the methods, and are for timing only. */
#ifndef BENCH_TEXTBOOK_H
#define BENCH_TEXTBOOK_H

#include <trackmesh/emit.h>
#include <trackmesh/query.h>

/* One cubic Bézier span. */
typedef struct textbook_span {
    trk_vec3 points[4];
    float start_width, end_width;
    size_t index; /* in the path */
} textbook_span;

typedef struct textbook_track {
    textbook_span *spans;
    size_t span_count;
    bool closed;
    uint32_t subdivisions;
} textbook_track;

typedef struct textbook_triangle {
    double x[3], y[3];
} textbook_triangle;

/* Takes the spans that `mesh`, which is of `path`, has: all but those between repeated points.
 * Their automatic handles are resolved. Set `subdivisions` next, and free `spans` afterwards. */
bool textbook_from_path(textbook_track *track, const trk_path *path, const trk_mesh *mesh);

/* Each span has its own subdivisions + 1 nodes, of two vertices each. */
size_t textbook_span_vertices(const textbook_track *track);

/* Positions are relative to each span's first point, and v to its start. */
void textbook_ribbon(const textbook_track *track, trk_vertex *vertices);

/* Tests every triangle. Returns the last one that contains the point, or `count`. */
size_t textbook_scan(const textbook_triangle *triangles, size_t count, double x, double y);

#endif
