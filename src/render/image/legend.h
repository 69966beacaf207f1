/* Legends, painted onto a finished picture. It makes no GL call. */
#ifndef RENDER_IMAGE_LEGEND_H
#define RENDER_IMAGE_LEGEND_H

#include "render/colouring.h"
#include "render/image/image.h"

typedef struct legend {
    const char *title; /* UTF-8 */
    value_range range;
    bool off_track; /* also explain the colour of stretches that are off the track */
} legend;

/* The rows at the bottom of a picture of this size that legends take. */
int legend_height(int width, int height);

/* Paints legends side by side from the bottom left corner. Errors: SYSTEM if the font is gone. */
bool legend_paint(image *picture, const legend *legends, size_t count, trk_error *error);

#endif
