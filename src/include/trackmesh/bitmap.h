/* The pictures that a track names: its materials' textures, and the plan that lies under it. */
#ifndef TRACKMESH_BITMAP_H
#define TRACKMESH_BITMAP_H

#include <trackmesh/base.h>

#define TRK_MAX_BITMAP_SIDE 16384
#define TRK_BITMAP_CHANNELS 4 /* red, green and blue in sRGB, then opacity */

typedef struct trk_bitmap {
    int width, height;
    uint8_t *pixels; /* the top row first */
} trk_bitmap;

/* Reads a PNG or JPEG file. A JPEG is turned upright, as its EXIF orientation says. Errors: INPUT
 * for a file that is missing, of another kind or damaged; LIMIT; MEMORY. */
TRK_API bool trk_bitmap_read(const char *file, trk_bitmap *bitmap, trk_error *error);

/* Frees the pixels, and leaves zeros. Accepts zeros. */
TRK_API void trk_bitmap_free(trk_bitmap *bitmap);

#endif
