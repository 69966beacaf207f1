/* Contexts on EGL's device platform, which NVIDIA needs, and on Mesa's surfaceless platform. */
#include "gpu/context/egl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "base/array.h"
#include "base/fail.h"
#include "gpu/context/versions.h"

static unsigned list_devices(EGLDeviceEXT devices[GPU_MAX_DEVICES]) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    return query && query(GPU_MAX_DEVICES, devices, &count) ? (unsigned)count : 0;
}

unsigned gpu_egl_device_count(void) {
    EGLDeviceEXT devices[GPU_MAX_DEVICES];
    return list_devices(devices);
}

static EGLContext create_with_highest_version(EGLDisplay display, EGLContext share, bool debug) {
    if (!eglBindAPI(EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    EGLContext context = EGL_NO_CONTEXT;
    for (size_t i = 0; !context && i < COUNT_OF(gpu_versions); i++) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     gpu_versions[i].major,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     gpu_versions[i].minor,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_CONTEXT_OPENGL_DEBUG,
                                     debug,
                                     EGL_NONE};
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, share, attributes);
    }
    return context;
}

static void *create_shared(void *owner) {
    const gpu_headless *headless = owner;
    return create_with_highest_version(headless->display, headless->context, false);
}

/* The chosen API, like the current context, belongs to the thread. */
static bool make_current(void *owner, void *context) {
    const gpu_headless *headless = owner;
    bool made = eglBindAPI(EGL_OPENGL_API) &&
                eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    if (!context)
        eglReleaseThread();
    return made;
}

static void destroy_shared(void *owner, void *shared) {
    eglDestroyContext(((const gpu_headless *)owner)->display, shared);
}

static void destroy(gpu_headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (headless->context)
        eglDestroyContext(headless->display, headless->context);
    eglTerminate(headless->display);
    eglReleaseThread();
}

static bool open_context(gpu_headless *headless, bool debug, trk_error *error) {
    headless->context = create_with_highest_version(headless->display, EGL_NO_CONTEXT, debug);
    if (!headless->context || !make_current(headless, headless->context))
        return FAIL(error, TRK_ERROR_SYSTEM,
                    "the driver gives no core context of OpenGL 3.3 or later (EGL error 0x%x)",
                    (unsigned)eglGetError());
    if (!gpu_driver_open(&headless->driver, eglGetProcAddress, error))
        return false;
    headless->driver.sharing = (gpu_sharing){headless, create_shared, make_current, destroy_shared};
    return true;
}

static bool open_platform(gpu_headless *headless, EGLenum platform, void *device, bool debug,
                          trk_error *error) {
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return FAIL(error, TRK_ERROR_SYSTEM,
                    "EGL found no driver (install your GPU's, or Mesa's: libegl-mesa0 and "
                    "libgl1-mesa-dri)");
    *headless = (gpu_headless){.display = display, .destroy = destroy};
    if (open_context(headless, debug, error))
        return true;
    gpu_headless_close(headless);
    return false;
}

/* Mesa's surfaceless platform falls back on software even where another vendor's GPU is present,
 * so the devices go first if there is a choice, unless Mesa has been told to use software. */
bool gpu_egl_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    EGLDeviceEXT devices[GPU_MAX_DEVICES] = {0};
    unsigned count = list_devices(devices);
    bool debug = desc->debug;
    if (desc->choose_device)
        return open_platform(headless, EGL_PLATFORM_DEVICE_EXT, devices[desc->device], debug,
                             error);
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
