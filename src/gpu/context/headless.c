/* A context that shows nothing: from EGL, or else in a window that stays hidden. */
#include "gpu/headless.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>

#include "base/fail.h"
#include "gpu/context/egl.h"
#include "gpu/window.h"
#include "platform/process.h"

unsigned gpu_headless_device_count(void) {
    return gpu_egl_device_count();
}

/* GLFW is left running, as it counts no users and another part of the program may be one. */
static void destroy_hidden_window(gpu_headless *headless) {
    glfwDestroyWindow(headless->context);
}

static bool open_hidden_window(gpu_headless *headless, bool debug, trk_error *error) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug);
        headless->context = gpu_window_create(1, 1, "trackmesh");
        glfwDefaultWindowHints();
    }
    if (!headless->context) {
        const char *cause = NULL;
        glfwGetError(&cause);
        return FAIL(error, TRK_ERROR_SYSTEM, "%s", cause ? cause : "GLFW gave no reason");
    }
    headless->destroy = destroy_hidden_window;
    return gpu_window_open_driver(&headless->driver, headless->context, error);
}

static bool open_any(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    trk_error of_egl, of_window;
    return gpu_egl_open(headless, desc, &of_egl) ||
           open_hidden_window(headless, desc->debug, &of_window) ||
           FAIL(error, TRK_ERROR_SYSTEM,
                "cannot start OpenGL: %.200s; and a hidden window failed too: %.200s",
                of_egl.message, of_window.message);
}

static bool open_chosen(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    unsigned count = gpu_egl_device_count();
    if (desc->device >= count)
        return FAIL(error, TRK_ERROR_INPUT, "there is no device %u: EGL has %u, counted from 0",
                    desc->device, count);
    return gpu_egl_open(headless, desc, error);
}

bool gpu_headless_choose(gpu_headless_desc *desc, const char *device, trk_error *error) {
    if (!device)
        return true;
    char *end;
    unsigned long number = strtoul(device, &end, 10);
    if (end == device || *end || number >= GPU_MAX_DEVICES)
        return FAIL(error, TRK_ERROR_INPUT, "--device: '%.64s' is not a number from 0 to %d",
                    device, GPU_MAX_DEVICES - 1);
    desc->choose_device = true;
    desc->device = (unsigned)number;
    return true;
}

bool gpu_headless_open(gpu_headless *headless, const gpu_headless_desc *desc, trk_error *error) {
    const gpu_headless_desc asked = desc ? *desc : (gpu_headless_desc){0};
    *headless = (gpu_headless){0};
    int saved = tm_divert_output(); /* Mesa prints warnings where results belong */
    bool opened = (asked.choose_device ? open_chosen : open_any)(headless, &asked, error);
    tm_restore_output(saved);
    if (!opened)
        gpu_headless_close(headless);
    return opened;
}

void gpu_headless_close(gpu_headless *headless) {
    if (headless->destroy) {
        gpu_driver_close(&headless->driver);
        headless->destroy(headless);
    }
    *headless = (gpu_headless){0};
}
