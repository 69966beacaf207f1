/* Contexts from GLFW. It has none without a window, so a shared context gets a hidden one. */
#include "gpu/window.h"

#include <GLFW/glfw3.h>

#include "base/array.h"
#include "gpu/context/versions.h"

static GLFWwindow *create_with_highest_version(int width, int height, const char *title,
                                               GLFWwindow *share) {
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS has no other kind */
    GLFWwindow *window = NULL;
    for (size_t i = 0; !window && i < COUNT_OF(gpu_versions); i++) {
        glfwGetError(NULL); /* the refusal of the version before */
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, gpu_versions[i].major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, gpu_versions[i].minor);
        window = glfwCreateWindow(width, height, title, NULL, share);
    }
    return window;
}

GLFWwindow *gpu_window_create(int width, int height, const char *title) {
    return create_with_highest_version(width, height, title, NULL);
}

static void *create_shared(void *window) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *shared = create_with_highest_version(1, 1, "", window);
    glfwDefaultWindowHints();
    return shared;
}

static bool make_current(void *window, void *shared) {
    (void)window;
    glfwMakeContextCurrent(shared);
    return glfwGetCurrentContext() == shared;
}

static void destroy_shared(void *window, void *shared) {
    (void)window;
    glfwDestroyWindow(shared);
}

bool gpu_window_open_driver(gpu_driver *driver, GLFWwindow *window, trk_error *error) {
    glfwMakeContextCurrent(window);
    if (!gpu_driver_open(driver, glfwGetProcAddress, error))
        return false;
    driver->sharing = (gpu_sharing){window, create_shared, make_current, destroy_shared};
    return true;
}
