/* An OpenGL context with no display and no default framebuffer, from EGL. */
#ifndef GPU_HEADLESS_H
#define GPU_HEADLESS_H

#include "gpu/driver.h"

typedef struct gpu_headless_desc {
    bool choose_device; /* otherwise the first that works, with hardware before software */
    unsigned device;    /* counts EGL's devices from 0 */
    bool debug;         /* slower, but errors come with the driver's explanation */
} gpu_headless_desc;

typedef struct gpu_headless {
    gpu_driver driver;
    void *display, *context;
} gpu_headless;

/* Chooses the device whose number a user typed; NULL chooses none. Errors: INPUT. */
bool gpu_headless_choose(gpu_headless_desc *desc, const char *device, trk_error *error);

/* Makes a core context current on this thread, and opens its driver. `desc` may be NULL.
 * `headless` must not move until it is closed. Errors: INPUT for a device that does not exist,
 * SYSTEM. */
bool gpu_headless_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error);

/* Accepts one that failed to open. */
void gpu_headless_close(gpu_headless *headless);

unsigned gpu_headless_device_count(void);

#endif
