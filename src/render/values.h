/* The value of a quantity at every section of a mesh, on the GPU, for colouring it. */
#ifndef RENDER_VALUES_H
#define RENDER_VALUES_H

#include <glad/gl.h>

#include "render/colouring.h"
#include "render/survey.h"

/* Enough to choose the range of a colour map. Sums are weighted by length. */
typedef struct value_tally {
    value_range extremes;
    double length, sum, square_sum;
} value_tally;

#define VALUE_TALLY_EMPTY ((value_tally){.extremes = {INFINITY, -INFINITY}})

typedef struct slot_values {
    uint64_t revision;
    value_tally tally;
} slot_values;

/* Starts as zeros. */
typedef struct value_table {
    GLuint buffer, texture; /* a float for each section of each slot */
    quantity kind;
    slot_values *slots;
    size_t slot_count;
} value_table;

/* Samples the chunks that have changed, and adds all of them to `tally`. */
bool values_update(value_table *table, survey *map, quantity kind, value_tally *tally,
                   trk_error *error);

value_range values_range(const value_tally *tally, quantity kind);

void values_free(value_table *table);

#endif
