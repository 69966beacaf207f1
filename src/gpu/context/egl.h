/* Contexts from EGL. A build without it has no devices, and fails to open any context. */
#ifndef GPU_CONTEXT_EGL_H
#define GPU_CONTEXT_EGL_H

#include "gpu/headless.h"

unsigned gpu_egl_device_count(void);

/* A device that `desc` chooses must exist. Leaves `headless` as zeros on failure. Errors: SYSTEM.
 */
bool gpu_egl_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error);

#endif
