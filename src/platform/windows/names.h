/* Between this program's UTF-8, errno and streams, and Windows's UTF-16, error codes and handles.
 */
#ifndef PLATFORM_WINDOWS_NAMES_H
#define PLATFORM_WINDOWS_NAMES_H

#include <io.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

typedef struct wide_name {
    wchar_t text[PATH_MAX];
} wide_name;

/* Gives a file's name in a form that has no limit of 260 letters. */
bool tm_widen_name(const char *name, wide_name *wide);

/* The reverse, with "/" between the folders. */
bool tm_narrow_name(const wchar_t *wide, char name[PATH_MAX]);

/* Sets errno from GetLastError, and returns false. */
bool tm_fail_with_last_error(void);

static inline HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

#endif
