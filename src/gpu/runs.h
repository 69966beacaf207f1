/* Which parts of a buffer are out of date. Makes no GL call. */
#ifndef GPU_RUNS_H
#define GPU_RUNS_H

#include <trackmesh/mesh.h>

/* Neighbouring slots that are worth sending as one range. */
typedef struct gpu_run {
    size_t first, count; /* slots */
    size_t vertices;     /* that their chunks have */
    size_t extent;       /* vertices from the first slot's start to the last chunk's end */
} gpu_run;

/* The first slot from `slot` on whose chunk is not the one `held`, or `end` if there is none. */
size_t gpu_next_stale(const uint64_t *revisions, const uint64_t *held, size_t slot, size_t end);

/* Moves `run`, which starts as zeros, on to the next run of at most `max_count` stale slots among
 * the `held_count` of `held`. Returns false if there is none. */
bool gpu_next_run(const trk_mesh *mesh, const uint64_t *held, size_t held_count, size_t max_count,
                  gpu_run *run);

#endif
