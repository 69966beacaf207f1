/* The value of a quantity at every section of a mesh, for colouring it, and the range of colours
 * that suits them. */
#ifndef RENDER_TRACK_VALUES_H
#define RENDER_TRACK_VALUES_H

#include "render/colouring.h"
#include "render/detail/summary.h"
#include "render/draw/mirror.h"

/* Enough to choose the range of a colour map. Sums are weighted by length. */
typedef struct value_tally {
    value_range extremes;
    double length, sum, square_sum;
} value_tally;

#define VALUE_TALLY_EMPTY ((value_tally){.extremes = EMPTY_RANGE})

void tally_add(value_tally *total, const value_tally *part);
value_range tally_range(const value_tally *tally, quantity kind);

typedef struct chunk_values {
    uint64_t revision; /* of the chunk, when it was sampled */
    value_tally tally;
} chunk_values;

/* Starts as zeros. */
typedef struct path_values {
    quantity kind;
    chunk_values *chunks; /* by id */
    size_t count;
    value_tally tally;
} path_values;

/* Samples the chunks that have changed. `table` takes a float for each section of each slot, from
 * its float number `first`. Returns false if memory runs out. */
bool values_update(path_values *values, const mesh_summary *summary, quantity kind,
                   chunk_reader *reader, mirror *table, size_t first);

/* The next update then samples every chunk. */
void values_free(path_values *values);

#endif
