/* What every trackmesh header shares: the version, errors and vectors.
 *
 * These rules hold for every function unless it says otherwise.
 * - Units are metres and radians. Axes are right-handed, with Z up.
 * - Errors: a function that can fail takes a trk_error last, which may be NULL. It returns false
 *   or NULL and leaves its object as it was. Other functions cannot fail.
 * - Pointers: arguments are copied, and not used after the call returns.
 * - Threads: any number of threads may call functions that take an object as const. A function
 *   that takes it as non-const needs the object to itself.
 * - Structs: zero is every option's default, so start each from zero and name the fields you set.
 */
#ifndef TRACKMESH_BASE_H
#define TRACKMESH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRK_VERSION "2.0.0"

/* On Windows, one declaration serves the static library and the DLL. */
#if defined(__GNUC__) && !defined(_WIN32)
#define TRK_VISIBLE __attribute__((visibility("default")))
#else
#define TRK_VISIBLE
#endif

#ifdef __cplusplus
#define TRK_API extern "C" TRK_VISIBLE
#else
#define TRK_API TRK_VISIBLE
#endif

typedef enum trk_status {
    TRK_OK,
    TRK_ERROR_INPUT,    /* a bad argument or bad data */
    TRK_ERROR_LIMIT,    /* valid input that is past a stated limit */
    TRK_ERROR_MEMORY,   /* an allocation failed */
    TRK_ERROR_SYSTEM,   /* the operating system or a driver failed */
    TRK_ERROR_CANCELLED /* the caller asked for a long job to stop */
} trk_status;

enum { TRK_MESSAGE_SIZE = 512 };

/* Written only on failure. */
typedef struct trk_error {
    trk_status status;
    char message[TRK_MESSAGE_SIZE]; /* one line, fit to show to a user */
} trk_error;

typedef struct trk_vec3 {
    double x, y, z;
} trk_vec3;

/* The version of the library in use, which may be later than TRK_VERSION. The text is static. */
TRK_API const char *trk_version(void);

#endif
