/* What a program may lend to the libraries: its own allocator and its own task system.
 *
 * There is no global setting. Each object takes a `host` when it is created, and copies it. What
 * the functions and their contexts refer to must outlive the object. */
#ifndef TRACKMESH_HOST_H
#define TRACKMESH_HOST_H

#include <trackmesh/base.h>

/* Give both functions or neither. They may be called from any thread that works for the object. */
typedef struct trk_allocator {
    /* Returns NULL if it cannot. `size` is not 0, and `alignment` is a power of two up to 64. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory); /* `memory` is not NULL */
    void *context;
} trk_allocator;

/* One piece of a job. Pieces never wait for each other, so any order will do. */
typedef void trk_task(void *job, size_t index);

typedef struct trk_task_system {
    /* Calls task(job, i) once for each i below `count`, on any threads, and returns when all those
     * calls have returned. */
    void (*run)(void *context, trk_task *task, void *job, size_t count);
    void *context;
} trk_task_system;

typedef struct trk_host {
    trk_allocator allocator; /* zero is the C library's */
    trk_task_system tasks;   /* zero is threads of the object's own */
} trk_host;

#endif
