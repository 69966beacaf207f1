/* Plain transfers: finished bytes into a buffer, with no meshing and no drawing. The fastest is the
 * most that a strategy could get from the driver. */
#ifndef BENCH_UPLOAD_PLAIN_H
#define BENCH_UPLOAD_PLAIN_H

#include "gpu/driver.h"

#define UPLOAD_MEMCPY "memcpy" /* the one that does not involve the driver */

typedef struct plain_transfer {
    const struct plain_method *method;
    size_t size;
    char *from;
    char *to;               /* memcpy's destination, or where a buffer is read back */
    GLuint buffer, staging; /* 0 where they are not used */
    char *mapping;          /* of the staging buffer */
} plain_transfer;

typedef struct plain_method {
    const char *name;
    bool (*send)(const plain_transfer *transfer); /* false if the driver refuses a mapping */
    bool uses_gl, needs_buffer_storage;
} plain_method;

enum { PLAIN_METHOD_COUNT = 4 };

extern const plain_method plain_methods[PLAIN_METHOD_COUNT];

/* Free it even on failure. */
bool plain_start(plain_transfer *transfer, const plain_method *method, gpu_driver *driver,
                 size_t size, trk_error *error);

/* Whether the destination holds the bytes. */
bool plain_has_arrived(const plain_transfer *transfer);

/* Accepts one that is all zeros. */
void plain_free(plain_transfer *transfer);

#endif
