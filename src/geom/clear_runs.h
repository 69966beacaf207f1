/* The runs of a strip of quads that, in plan, neither fold nor come near any other part of it.
 *
 * The strip is cut into blocks in which both sides keep within 15° of one direction, and each
 * section within 15° of square to it. No step is then parallel to any section, in a block or in two
 * that follow each other, so these cannot meet themselves. All other pairs are compared, by their
 * boxes and then along their own axes. A doubt counts as a meeting. */
#ifndef GEOM_CLEAR_RUNS_H
#define GEOM_CLEAR_RUNS_H

#include <trackmesh/host.h>

#define CLEAR_GAP 8.0 /* no step, section or distance to another part is less */

/* From one section to a later one. The quad before it and the quad after it are clear too. */
typedef struct clear_run {
    size_t first, last;
} clear_run;

/* Starts as zeros. */
typedef struct clear_runs {
    clear_run *items; /* in order; the caller releases them */
    size_t count, capacity;
} clear_runs;

/* `strip` has each section's left point and then its right. The runs also keep clear of the line
 * x = `cut_x`. Returns false if memory runs out. */
bool tm_find_clear_runs(clear_runs *runs, const trk_vec3 *strip, size_t section_count, double cut_x,
                        const trk_allocator *allocator);

#endif
