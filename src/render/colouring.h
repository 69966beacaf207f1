/* Colouring by a value: the quantities of a track, and the colour map that legends share. */
#ifndef RENDER_COLOURING_H
#define RENDER_COLOURING_H

#include <trackmesh/profile.h>
#include <trackmesh/query.h>

#include "study/colours.h"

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

extern const colour OFF_TRACK_COLOUR, DARK_COLOUR;

static inline uint8_t to_byte(double share) {
    return (uint8_t)(clamp(share, 0, 1) * UINT8_MAX + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

/* From sRGB to amounts of light. */
colour colour_as_light(colour ink);

static inline colour material_colour(const trk_material *material) {
    return (colour){(float)material->colour[0], (float)material->colour[1],
                    (float)material->colour[2]};
}

enum { COLOUR_MAP_STOPS = 6 };
extern const colour colour_map_stops[COLOUR_MAP_STOPS];

/* `share` is clamped to 0..1. The map rises in lightness, and leaves red to the pick. */
colour colour_map(double share);

#endif
