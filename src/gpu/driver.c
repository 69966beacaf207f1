/* Loading OpenGL, and turning its errors into messages. */
#include "gpu/driver.h"

#include "base/array.h"
#include "base/fail.h"

/* A lost context reports an error for ever, so clearing the flags needs a bound. */
enum { MAX_ERROR_FLAGS = 16 };

bool gpu_renderer_is_software(const char *renderer) {
    static const char *const names[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader",
                                        "Software"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

static void GLAD_API_PTR note_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                      GLsizei length, const GLchar *message, const void *user) {
    (void)source, (void)id, (void)severity, (void)length;
    gpu_driver *driver = (gpu_driver *)user;
    bool fault = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR;
    if (fault && !driver->debug_error[0])
        snprintf(driver->debug_error, sizeof driver->debug_error, "%.*s",
                 (int)strcspn(message, "\n"), message);
}

bool gpu_driver_open(gpu_driver *driver, GLADloadfunc load, trk_error *error) {
    if (!gladLoadGL(load))
        return FAIL(error, TRK_ERROR_SYSTEM, "cannot load OpenGL's functions");
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    const char *version = (const char *)glGetString(GL_VERSION);
    if (!GLAD_GL_VERSION_3_3)
        return FAIL(error, TRK_ERROR_SYSTEM, "OpenGL 3.3 is needed, but %s has %s", renderer,
                    version);

    GLint flags = 0;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    *driver = (gpu_driver){
        .vendor = (const char *)glGetString(GL_VENDOR),
        .renderer = renderer,
        .version = version,
        .software = gpu_renderer_is_software(renderer),
        .buffer_storage = GLAD_GL_VERSION_4_4 || GLAD_GL_ARB_buffer_storage,
        .compute = GLAD_GL_VERSION_4_3,
        .pinned_memory = GLAD_GL_AMD_pinned_memory,
        .debug_output =
            (GLAD_GL_VERSION_4_3 || GLAD_GL_KHR_debug) && (flags & GL_CONTEXT_FLAG_DEBUG_BIT),
    };
    if (driver->debug_output) {
        /* Otherwise the callback may come from another thread, at any time. */
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(note_message, driver);
    }
    return true;
}

void gpu_driver_close(gpu_driver *driver) {
    gpu_thread_destroy(driver->thread);
    for (size_t i = 0; i < COUNT_OF(driver->emit_programs); i++)
        if (driver->emit_programs[i])
            glDeleteProgram(driver->emit_programs[i]);
    if (driver->debug_output)
        glDebugMessageCallback(NULL, NULL);
    *driver = (gpu_driver){0};
}

static const char *error_name(GLenum code) {
    switch (code) {
    case GL_NO_ERROR:
        return "a debug message";
    case GL_INVALID_ENUM:
        return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE:
        return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION:
        return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
        return "GL_INVALID_FRAMEBUFFER_OPERATION";
    case GL_OUT_OF_MEMORY:
        return "out of memory (GL_OUT_OF_MEMORY)";
    case GL_CONTEXT_LOST:
        return "GL_CONTEXT_LOST";
    default:
        return "an unknown error";
    }
}

void gpu_driver_set_quiet(gpu_driver *driver, bool quiet) {
    driver->quiet = quiet;
    if (driver->debug_output) {
        (quiet ? glDisable : glEnable)(GL_DEBUG_OUTPUT);
        (quiet ? glDisable : glEnable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
}

bool gpu_driver_check(gpu_driver *driver, const char *doing, trk_error *error) {
    return driver->quiet || gpu_driver_take_error(driver, doing, error);
}

bool gpu_driver_take_error(gpu_driver *driver, const char *doing, trk_error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR && !driver->debug_error[0])
        return true;
    for (int i = 0; i < MAX_ERROR_FLAGS && glGetError() != GL_NO_ERROR; i++)
        continue;
    set_error(error, code == GL_OUT_OF_MEMORY ? TRK_ERROR_MEMORY : TRK_ERROR_SYSTEM,
              "OpenGL failed while %s: %s%s%s", doing, error_name(code),
              driver->debug_error[0] ? ": " : "", driver->debug_error);
    driver->debug_error[0] = '\0';
    return false;
}
