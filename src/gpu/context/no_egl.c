/* What takes the place of egl.c in a build without EGL. */
#include "base/fail.h"
#include "gpu/context/egl.h"

unsigned gpu_egl_device_count(void) {
    return 0;
}

bool gpu_egl_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    (void)headless, (void)desc;
    return FAIL(error, TRK_ERROR_SYSTEM, "this program was built without EGL");
}
