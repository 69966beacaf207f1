/* A framebuffer to draw into where there is no window. */
#ifndef RENDER_IMAGE_OFFSCREEN_H
#define RENDER_IMAGE_OFFSCREEN_H

#include "gpu/driver.h"
#include "render/camera.h"
#include "render/image/image.h"

typedef struct offscreen {
    gpu_driver *driver;
    GLuint framebuffer, pixels;
    viewport port; /* all of it, with a pixel to each window unit */
} offscreen;

/* Creates the framebuffer and binds it. Call offscreen_close afterwards, whatever the result. */
bool offscreen_open(offscreen *target, gpu_driver *driver, int width, int height, trk_error *error);
void offscreen_close(offscreen *target);

/* Waits for drawing to end, and copies the result into a new image. */
bool offscreen_read(const offscreen *target, image *picture, trk_error *error);

#endif
