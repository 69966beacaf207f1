/* Loading a peer's library at run time. */
#include "bench/pick/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"

bool bench_load_library(const char *folder, const char *file, const char *const *names,
                        void *pointers, trk_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    void *library = dlopen(access(path, F_OK) == 0 ? path : file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; names[i]; i++) {
        void *function = library ? dlsym(library, names[i]) : NULL;
        if (!function)
            return FAIL(error, TRK_ERROR_SYSTEM, "%s", dlerror());
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return true;
}
