/* Pictures in memory, and PNG files of them. It makes no GL call. */
#ifndef RENDER_IMAGE_IMAGE_H
#define RENDER_IMAGE_IMAGE_H

#include <trackmesh/base.h>

enum { IMAGE_CHANNELS = 3 };

/* sRGB, with the bottom row first, as OpenGL gives it. */
typedef struct image {
    int width, height;
    uint8_t *pixels; /* for the owner to free */
} image;

/* x and y count from the top left. */
static inline uint8_t *image_pixel(const image *picture, int x, int y) {
    size_t row = (size_t)(picture->height - 1 - y);
    return picture->pixels + (row * (size_t)picture->width + (size_t)x) * IMAGE_CHANNELS;
}

/* Replaces `file` in one step, as trk_write_file does. */
bool image_write_png(image *picture, const char *file, trk_error *error);

#endif
