/* Colouring by a value: the quantities of a track, and the colour map that legends share. */
#ifndef RENDER_COLOURING_H
#define RENDER_COLOURING_H

#include <trackmesh/query.h>

#include "base/vec3.h"

typedef enum quantity {
    QUANTITY_NONE,
    QUANTITY_CURVATURE,
    QUANTITY_HEIGHT,
    QUANTITY_BANK,
    QUANTITY_WIDTH,
    QUANTITY_COUNT
} quantity;

extern const char *const quantity_names[];  /* "curvature"; ends with NULL */
extern const char *const quantity_labels[]; /* "curvature (1/m)" */

/* In the unit of its label, so bank is in degrees. */
double quantity_at(quantity kind, const trk_sample *sample);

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

/* Into rising order. None may be NaN. */
void sort_values(double *values, size_t count);

/* Where a value lies on the colour map: 0 at the low end, 1 at the high. */
double range_share(value_range range, double value);

/* sRGB, from 0 to 1. */
typedef struct colour {
    float r, g, b;
} colour;

extern const colour OFF_TRACK_COLOUR, DARK_COLOUR;

/* `share` is 0 for `from`, and 1 for `to`. */
colour colour_mix(colour from, colour to, double share);

static inline uint8_t to_byte(double share) {
    return (uint8_t)(clamp(share, 0, 1) * UINT8_MAX + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

enum { COLOUR_MAP_STOPS = 6 };
extern const colour colour_map_stops[COLOUR_MAP_STOPS];

/* `share` is clamped to 0..1. The map rises in lightness, and leaves red to the pick. */
colour colour_map(double share);

#endif
