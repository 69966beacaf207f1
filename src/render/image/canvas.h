/* A painter that paints on a picture in memory, with letters by FreeType. It makes no GL call. */
#ifndef RENDER_IMAGE_CANVAS_H
#define RENDER_IMAGE_CANVAS_H

#include "render/image/image.h"
#include "render/painter.h"

/* Its units are pixels, and its letters suit the picture's size. `picture` is borrowed, and needs
 * its pixels only once painting starts. Errors: SYSTEM if the font is gone, MEMORY. */
bool canvas_open(painter *brush, image *picture, trk_error *error);

/* Accepts a painter of zeros. */
void canvas_close(painter *brush);

#endif
