/* Contexts on EGL's device platform, which NVIDIA needs, and on Mesa's surfaceless platform. */
#include "gpu/headless.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

#include "base/fail.h"
#include "gpu/chatter.h"

enum { MAX_DEVICES = 64 };

static unsigned list_devices(EGLDeviceEXT devices[MAX_DEVICES]) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    return query && query(MAX_DEVICES, devices, &count) ? (unsigned)count : 0;
}

unsigned gpu_headless_device_count(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    return list_devices(devices);
}

/* Drivers answer a request for 3.3 with the latest version that they have. */
static EGLContext create_context(EGLDisplay display, bool debug) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_CONTEXT_OPENGL_DEBUG,
                                 debug,
                                 EGL_NONE};
    if (!eglBindAPI(EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

static bool open_platform(gpu_headless *headless, EGLenum platform, void *device, bool debug,
                          trk_error *error) {
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return FAIL(error, TRK_ERROR_SYSTEM,
                    "cannot start OpenGL without a display: EGL found no driver; install your "
                    "GPU's, or Mesa's (libegl-mesa0 and libgl1-mesa-dri)");
    headless->display = display;
    headless->context = create_context(display, debug);
    if (!headless->context ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        set_error(error, TRK_ERROR_SYSTEM,
                  "the driver gives no OpenGL 3.3 core context (EGL error 0x%x)",
                  (unsigned)eglGetError());
    else if (gpu_driver_open(&headless->driver, eglGetProcAddress, error))
        return true;
    gpu_headless_close(headless);
    return false;
}

/* Mesa's surfaceless platform falls back on software even where another vendor's GPU is present,
 * so the devices go first if there is a choice, unless Mesa has been told to use software. */
static bool open_any(gpu_headless *headless, bool debug, trk_error *error) {
    EGLDeviceEXT devices[MAX_DEVICES];
    unsigned count = list_devices(devices);
    bool look_for_hardware = count > 1 && !getenv("LIBGL_ALWAYS_SOFTWARE");
    for (unsigned i = 0; look_for_hardware && i < count; i++) {
        if (open_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[i], debug, NULL) &&
            !headless->driver.software)
            return true;
        gpu_headless_close(headless);
    }
    return open_platform(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL, debug, error) ||
           (count && open_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[0], debug, error));
}

static bool open_chosen(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    EGLDeviceEXT devices[MAX_DEVICES];
    unsigned count = list_devices(devices);
    if (desc->device >= count)
        return FAIL(error, TRK_ERROR_INPUT, "there is no device %u: EGL has %u, counted from 0",
                    desc->device, count);
    return open_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[desc->device], desc->debug,
                         error);
}

bool gpu_headless_choose(gpu_headless_desc *desc, const char *device, trk_error *error) {
    if (!device)
        return true;
    char *end;
    unsigned long number = strtoul(device, &end, 10);
    if (end == device || *end || number >= MAX_DEVICES)
        return FAIL(error, TRK_ERROR_INPUT, "--device: '%.64s' is not a number from 0 to %d",
                    device, MAX_DEVICES - 1);
    desc->choose_device = true;
    desc->device = (unsigned)number;
    return true;
}

bool gpu_headless_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    *headless = (gpu_headless){0};
    int saved = gpu_divert_stdout();
    bool opened = desc && desc->choose_device ? open_chosen(headless, desc, error)
                                              : open_any(headless, desc && desc->debug, error);
    gpu_restore_stdout(saved);
    return opened;
}

void gpu_headless_close(gpu_headless *headless) {
    if (!headless->display)
        return;
    gpu_driver_close(&headless->driver);
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (headless->context)
        eglDestroyContext(headless->display, headless->context);
    eglTerminate(headless->display);
    eglReleaseThread();
    *headless = (gpu_headless){0};
}
