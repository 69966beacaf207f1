/* An OpenGL context in a window, from GLFW. Call glfwInit first, and these on the same thread. */
#ifndef GPU_WINDOW_H
#define GPU_WINDOW_H

#include "gpu/driver.h"

struct GLFWwindow;

/* glfwCreateWindow, with a core context of the highest version that the driver gives. Set any other
 * hints before. On failure it returns NULL, and glfwGetError has the reason. */
struct GLFWwindow *gpu_window_create(int width, int height, const char *title);

/* Makes the window's context current, and opens its driver, which can then share that context. */
bool gpu_window_open_driver(gpu_driver *driver, struct GLFWwindow *window, trk_error *error);

#endif
