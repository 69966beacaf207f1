/* Colours, and the ranges of values that they stand for. */
#ifndef STUDY_COLOURS_H
#define STUDY_COLOURS_H

#include "base/vec3.h"

/* The values at the two ends of the colour map. They are equal if the value never changes. */
typedef struct value_range {
    double low, high;
} value_range;

#define EMPTY_RANGE ((value_range){INFINITY, -INFINITY})

/* An end of `more` that is NaN widens nothing. */
static inline value_range range_union(value_range range, value_range more) {
    return (value_range){lesser(more.low, range.low), greater(more.high, range.high)};
}

/* Closes a range that is only rounding error, and makes one that is inside out zero. */
value_range range_tidied(value_range range);

/* Where a value lies on the colour map: 0 at the low end, 1 at the high. */
double range_share(value_range range, double value);

/* sRGB, from 0 to 1. */
typedef struct colour {
    float r, g, b;
} colour;

/* `share` is 0 for `from`, and 1 for `to`. */
colour colour_mix(colour from, colour to, double share);

#endif
