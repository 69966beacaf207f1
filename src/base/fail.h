/* Filling in a trk_error. */
#ifndef BASE_FAIL_H
#define BASE_FAIL_H

#include <stdarg.h>
#include <stdio.h>
#include <trackmesh/base.h>

#ifdef __MINGW_PRINTF_FORMAT /* there, plain "printf" means Microsoft's, which lacks %zu */
#define PRINTF_STYLE __MINGW_PRINTF_FORMAT
#else
#define PRINTF_STYLE printf
#endif

__attribute__((format(PRINTF_STYLE, 3, 4))) static inline void
set_error(trk_error *error, trk_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

/* For `return FAIL(error, status, format, ...)`. It is a macro because compilers and analysers do
 * not see through a variadic function to the `false`. */
#define FAIL(...) (set_error(__VA_ARGS__), false)

static inline bool fail_memory(trk_error *error) {
    return FAIL(error, TRK_ERROR_MEMORY, "out of memory");
}

#endif
