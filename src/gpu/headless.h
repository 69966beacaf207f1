/* An OpenGL context that shows nothing, so draw into a framebuffer object. It comes from EGL, which
 * needs no display; where that is missing or has no driver, from a window that stays hidden. */
#ifndef GPU_HEADLESS_H
#define GPU_HEADLESS_H

#include "gpu/driver.h"

enum { GPU_MAX_DEVICES = 64 };

typedef struct gpu_headless_desc {
    bool choose_device; /* otherwise the first that works, with hardware before software */
    unsigned device;    /* counts EGL's devices from 0 */
    bool debug;         /* slower, but errors come with the driver's explanation */
} gpu_headless_desc;

typedef struct gpu_headless {
    gpu_driver driver;
    void *display, *context;                        /* EGL's; or no display, and GLFW's window */
    void (*destroy)(struct gpu_headless *headless); /* those two; NULL while it is not open */
} gpu_headless;

/* Chooses the device whose number a user typed; NULL chooses none. Errors: INPUT. */
bool gpu_headless_choose(gpu_headless_desc *desc, const char *device, trk_error *error);

/* Makes a core context of the highest version current on this thread, and opens its driver. `desc`
 * may be NULL. `headless` must not move until it is closed. Errors: INPUT for a device that does
 * not exist, SYSTEM. */
bool gpu_headless_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error);

/* Accepts one that failed to open. */
void gpu_headless_close(gpu_headless *headless);

unsigned gpu_headless_device_count(void);

#endif
