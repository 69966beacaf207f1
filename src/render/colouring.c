/* The quantities of a track, and the colour map. */
#include "render/colouring.h"

#include <stdlib.h>

#include "base/sort.h"

const char *const quantity_names[] = {"none", "curvature", "height", "bank", "width", NULL};
const char *const quantity_labels[] = {"", "curvature (1/m)", "height (m)", "bank (°)",
                                       "width (m)"};

const colour OFF_TRACK_COLOUR = {1.0F, 0.15F, 0.8F};
const colour DARK_COLOUR = {0.1F, 0.1F, 0.12F};

const colour colour_map_stops[COLOUR_MAP_STOPS] = {
    {0.40F, 0.26F, 0.82F}, {0.18F, 0.47F, 0.94F}, {0.06F, 0.66F, 0.80F},
    {0.22F, 0.81F, 0.52F}, {0.68F, 0.88F, 0.22F}, {1.00F, 0.91F, 0.20F},
};

double quantity_at(quantity kind, const trk_sample *sample) {
    switch (kind) {
    case QUANTITY_CURVATURE:
        return sample->curvature;
    case QUANTITY_HEIGHT:
        return sample->position.z;
    case QUANTITY_BANK:
        return sample->bank * (180 / PI);
    case QUANTITY_WIDTH:
        return sample->width_left + sample->width_right;
    default:
        return 0;
    }
}

value_range range_tidied(value_range range) {
    const double relative_noise = 1e-11; /* times in seconds since 1970 must keep their range */
    const double absolute_noise = 1e-6;
    if (!(range.low <= range.high))
        return (value_range){0, 0};
    if (range.high - range.low <= absolute_noise + relative_noise * fabs(range.high))
        range.low = range.high;
    return range;
}

void sort_values(double *values, size_t count) {
    sort_doubles(values, count);
}

double range_share(value_range range, double value) {
    return range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
}

colour colour_mix(colour from, colour to, double share) {
    float t = (float)share;
    return (colour){from.r + t * (to.r - from.r), from.g + t * (to.g - from.g),
                    from.b + t * (to.b - from.b)};
}

colour colour_map(double share) {
    double along = clamp(share, 0, 1) * (COLOUR_MAP_STOPS - 1);
    int stop = (int)lesser(along, COLOUR_MAP_STOPS - 2);
    return colour_mix(colour_map_stops[stop], colour_map_stops[stop + 1], along - stop);
}
