/* Contexts from a stand-in for a driver like NVIDIA's, which gives exactly the version that is
 * asked for. The linker puts these functions in front of EGL's and GLFW's. */
#include <EGL/egl.h>
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

#include "gpu/fixture.h"

static int highest; /* that the stand-in has: 45 is 4.5 */
static bool has_egl;
static int hinted_major, hinted_minor;
static char granted[sizeof "4.5 stand-in"];
static PFNGLGETSTRINGPROC real_get_string;

static bool grant(int major, int minor) {
    if (10 * major + minor > highest)
        return false;
    snprintf(granted, sizeof granted, "%c.%c stand-in", '0' + major, '0' + minor);
    return true;
}

static const GLubyte *GLAD_API_PTR get_string(GLenum name) {
    return name == GL_VERSION ? (const GLubyte *)granted : real_get_string(name);
}

static GLADapiproc intercept(const char *name, GLADapiproc function) {
    if (strcmp(name, "glGetString") != 0)
        return function;
    real_get_string = (PFNGLGETSTRINGPROC)function;
    return (GLADapiproc)get_string;
}

// NOLINTBEGIN(*-reserved-identifier)
#define WRAPPED(function) __typeof__(function) __wrap_##function, __real_##function
WRAPPED(eglInitialize);
WRAPPED(eglCreateContext);
WRAPPED(eglGetProcAddress);
WRAPPED(glfwWindowHint);
WRAPPED(glfwCreateWindow);
WRAPPED(glfwGetProcAddress);

EGLBoolean __wrap_eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) {
    return has_egl && __real_eglInitialize(dpy, major, minor);
}

static int attribute(const EGLint *list, EGLint name) {
    while (*list != name && *list != EGL_NONE)
        list += 2;
    return *list == name ? list[1] : 0;
}

EGLContext __wrap_eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context,
                                   const EGLint *attrib_list) {
    return grant(attribute(attrib_list, EGL_CONTEXT_MAJOR_VERSION),
                 attribute(attrib_list, EGL_CONTEXT_MINOR_VERSION))
               ? __real_eglCreateContext(dpy, config, share_context, attrib_list)
               : EGL_NO_CONTEXT;
}

GLADapiproc __wrap_eglGetProcAddress(const char *procname) {
    return intercept(procname, __real_eglGetProcAddress(procname));
}

void __wrap_glfwWindowHint(int hint, int value) {
    hinted_major = hint == GLFW_CONTEXT_VERSION_MAJOR ? value : hinted_major;
    hinted_minor = hint == GLFW_CONTEXT_VERSION_MINOR ? value : hinted_minor;
    __real_glfwWindowHint(hint, value);
}

GLFWwindow *__wrap_glfwCreateWindow(int width, int height, const char *title, GLFWmonitor *monitor,
                                    GLFWwindow *share) {
    return grant(hinted_major, hinted_minor)
               ? __real_glfwCreateWindow(width, height, title, monitor, share)
               : NULL;
}

GLADapiproc __wrap_glfwGetProcAddress(const char *procname) {
    return intercept(procname, __real_glfwGetProcAddress(procname));
}
// NOLINTEND(*-reserved-identifier)

static void assert_opens_as(int driver_has, const char *version, bool compute) {
    highest = driver_has;
    succeed(gpu_headless_open(&context, NULL, &last_error));
    assert_string_equal(context.driver.version, version);
    assert_int_equal(context.driver.compute, compute);
    assert_int_equal(context.display != NULL, has_egl);
    gpu_headless_close(&context);
}

static void the_highest_version_is_taken_with_a_window_and_without(void **state) {
    (void)state;
    for (int egl = 1; egl >= 0; egl--) {
        has_egl = egl;
        assert_opens_as(45, "4.5 stand-in", true);
        assert_opens_as(41, "4.1 stand-in", false);
        assert_opens_as(33, "3.3 stand-in", false);
    }
}

static void a_driver_below_3_3_is_refused_with_both_reasons(void **state) {
    (void)state;
    has_egl = true;
    highest = 32;
    assert_false(gpu_headless_open(&context, NULL, &last_error));
    assert_int_equal(last_error.status, TRK_ERROR_SYSTEM);
    assert_contains(last_error.message, "no core context of OpenGL 3.3");
    assert_contains(last_error.message, "a hidden window failed too");
}

static void without_egl_the_window_stays_hidden_and_can_share_its_context(void **state) {
    (void)state;
    has_egl = false;
    highest = 45;
    succeed(gpu_headless_open(&context, NULL, &last_error));
    assert_false(glfwGetWindowAttrib(context.context, GLFW_VISIBLE));
    gpu_verdict verdict = verify_briefly(strategy_named("worker"), "drag");
    assert_string_equal(verdict.reason, "");
    assert_int_equal(verdict.outcome, GPU_PASS);
    gpu_headless_close(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_version_is_taken_with_a_window_and_without),
        cmocka_unit_test(a_driver_below_3_3_is_refused_with_both_reasons),
        cmocka_unit_test(without_egl_the_window_stays_hidden_and_can_share_its_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
