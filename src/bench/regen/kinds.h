/* A scene of each kind of track that people open. Each is written as a file in memory and then
 * read, so it gets the curve, frame and widths that such a file gets by default. */
#ifndef BENCH_REGEN_KINDS_H
#define BENCH_REGEN_KINDS_H

#include <stdio.h>
#include <trackmesh/io.h>

typedef struct track_kind {
    const char *workload, *description;
    double target; /* in times as fast as the textbook */
    /* Writes the file. Some kinds are traced from `circuit`, which is the cornered circuit. */
    void (*write)(FILE *out, const trk_mesh *circuit);
    double hairpin; /* the radius of the circuit's first corner */
    double fit;     /* the distance to fit within, or 0 */
    uint32_t steps; /* in a span; 0 divides by the error bound */
} track_kind;

/* The first is the surveyed circuit. */
extern const track_kind track_kinds[];
extern const size_t track_kind_count;

/* The same track at every call. */
trk_track *track_kind_create(const track_kind *kind, trk_error *error);

#endif
