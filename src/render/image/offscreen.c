/* Making an off-screen framebuffer, and reading it back. */
#include "render/image/offscreen.h"

#include <stdlib.h>

#include "base/fail.h"

bool offscreen_open(offscreen *target, gpu_driver *driver, int width, int height,
                    trk_error *error) {
    *target = (offscreen){
        .driver = driver,
        .port = {.width = width, .height = height, .pixel_width = width, .pixel_height = height}};
    glGenFramebuffers(1, &target->framebuffer);
    glGenRenderbuffers(1, &target->pixels);
    glBindRenderbuffer(GL_RENDERBUFFER, target->pixels);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              target->pixels);
    return gpu_driver_check(driver, "making room for the picture", error);
}

void offscreen_close(offscreen *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->pixels);
}

bool offscreen_read(const offscreen *target, image *picture, trk_error *error) {
    int width = target->port.pixel_width;
    int height = target->port.pixel_height;
    uint8_t *pixels = malloc((size_t)width * (size_t)height * IMAGE_CHANNELS);
    if (!pixels)
        return fail_memory(error);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    if (!gpu_driver_check(target->driver, "reading the picture back", error)) {
        free(pixels);
        return false;
    }
    *picture = (image){width, height, pixels};
    return true;
}
