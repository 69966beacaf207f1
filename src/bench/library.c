/* Loading a peer's library at run time. */
#include "bench/library.h"

#include <dlfcn.h>
#include <string.h>

#include "base/fail.h"

bool bench_load_library(const char *file, const char *const *names, void *pointers,
                        trk_error *error) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; names[i]; i++) {
        void *function = library ? dlsym(library, names[i]) : NULL;
        if (!function)
            return FAIL(error, TRK_ERROR_SYSTEM, "%s", dlerror());
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return true;
}
