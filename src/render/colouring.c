/* The quantities of a track, and the colour map. */
#include "render/colouring.h"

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

static float as_light(float srgb) {
    return srgb <= 0.04045F ? srgb / 12.92F : powf((srgb + 0.055F) / 1.055F, 2.4F);
}

colour colour_as_light(colour ink) {
    return (colour){as_light(ink.r), as_light(ink.g), as_light(ink.b)};
}

colour colour_map(double share) {
    double along = clamp(share, 0, 1) * (COLOUR_MAP_STOPS - 1);
    int stop = (int)lesser(along, COLOUR_MAP_STOPS - 2);
    return colour_mix(colour_map_stops[stop], colour_map_stops[stop + 1], along - stop);
}
