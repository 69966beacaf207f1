/* Keeps Mesa's own leaks out of LeakSanitizer's report. A sanitized build links this into every
 * program that uses OpenGL. A leak of ours has no frame in Mesa, so it is still reported. */
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

#define EXPORTED __attribute__((visibility("default")))

/* Once a driver is unloaded, its frames have no name for a suppression to match. */
EXPORTED int dlclose(void *handle) {
    (void)handle;
    return 0;
}

EXPORTED const char *__lsan_default_suppressions(void) {
    return "leak:_dri.so\n"
           "leak:libgallium\n"
           "leak:libEGL_mesa\n"
           "leak:libGLX_mesa\n"
           "leak:libvulkan\n"
           "leak:libVkLayer\n"
           "leak:libLLVM\n";
}

/* The count of suppressions would otherwise end up on standard error. And the runtimes of gcc 12
 * and clang 14 now and then crash on the thread-local storage of a library loaded by dlopen. */
EXPORTED const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}
