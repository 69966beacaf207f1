/* Users' pictures, read from PNG and JPEG files. It makes no GL call. */
#ifndef RENDER_IMAGE_BITMAP_H
#define RENDER_IMAGE_BITMAP_H

#include <trackmesh/base.h>

enum { BITMAP_CHANNELS = 4, MAX_BITMAP_SIDE = 16384 };

/* sRGB and opacity, with the top row first. */
typedef struct bitmap {
    int width, height;
    uint8_t *pixels; /* for the owner to free */
} bitmap;

/* Errors: INPUT for a file that is missing, of another kind or damaged; LIMIT; MEMORY. */
bool bitmap_read(const char *file, bitmap *picture, trk_error *error);

/* Fills `to`, whose size and pixels are set, with the mean of `from` under each pixel. */
void bitmap_resample(const bitmap *from, const bitmap *to);

#endif
