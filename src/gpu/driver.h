/* The OpenGL driver behind the current context, whoever made that: its functions, what it can do,
 * and its errors. */
#ifndef GPU_DRIVER_H
#define GPU_DRIVER_H

#include <glad/gl.h>

#include "gpu/context/thread.h"

enum { GPU_COPY_PROGRAM = 2 }; /* among emit_programs, after one for each trk_layout */

typedef struct gpu_driver {
    const char *vendor, *renderer,
        *version;  /* the driver's own text, valid as long as the context */
    bool software; /* it draws on the CPU */
    bool buffer_storage, compute, pinned_memory, debug_output;
    gpu_sharing sharing; /* the maker of the context sets this, if it can share it */

    bool quiet;                                 /* see gpu_driver_set_quiet */
    gpu_thread *thread;                         /* started on first use, for all streams */
    char debug_error[TRK_MESSAGE_SIZE];         /* the first since gpu_driver_check, or empty */
    GLuint emit_programs[GPU_COPY_PROGRAM + 1]; /* built on first use, for all streams */
} gpu_driver;

/* Loads the functions of the current context, which must be OpenGL 3.3 or later. `load` is
 * glfwGetProcAddress or the like. `driver` must not move until it is closed. */
bool gpu_driver_open(gpu_driver *driver, GLADloadfunc load, trk_error *error);

/* Call it while the context is still current. */
void gpu_driver_close(gpu_driver *driver);

/* Fails if OpenGL has reported an error since the last check, by glGetError or, in a debug context,
 * by a message. `doing` completes "OpenGL failed while", as in "drawing the track". */
bool gpu_driver_check(gpu_driver *driver, const char *doing, trk_error *error);

/* glGetError waits for a driver's own thread, and synchronous debug output turns that thread off.
 * Both distort times and hide races. A quiet driver has no debug output, and passes every check
 * without a GL call; OpenGL keeps any error for the first check after. */
void gpu_driver_set_quiet(gpu_driver *driver, bool quiet);

/* gpu_driver_check even if the driver is quiet, for when a call is known to have failed. */
bool gpu_driver_take_error(gpu_driver *driver, const char *doing, trk_error *error);

/* By the name that GL_RENDERER gives. */
bool gpu_renderer_is_software(const char *renderer);

#endif
