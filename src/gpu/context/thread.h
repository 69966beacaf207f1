/* A second thread with a context of its own, which shares the first's buffers and fences. It does
 * one job at a time. All of these are called on the first context's thread. */
#ifndef GPU_CONTEXT_THREAD_H
#define GPU_CONTEXT_THREAD_H

#include <trackmesh/base.h>

/* How the maker of a context makes another that shares its objects. */
typedef struct gpu_sharing {
    void *owner;                                     /* passed to each of these */
    void *(*create)(void *owner);                    /* NULL on failure */
    bool (*make_current)(void *owner, void *shared); /* on the calling thread; NULL is none */
    void (*destroy)(void *owner, void *shared);
} gpu_sharing;

typedef struct gpu_thread gpu_thread;
typedef void gpu_job(void *state);

/* Errors: MEMORY, SYSTEM. */
gpu_thread *gpu_thread_create(const gpu_sharing *sharing, trk_error *error);

/* Waits for its job first. Accepts NULL. */
void gpu_thread_destroy(gpu_thread *thread);

/* Waits for any earlier job, starts this one, and returns while it runs. */
void gpu_thread_start(gpu_thread *thread, gpu_job *job, void *state);

/* Returns when no job is running. The caller then sees all that the jobs wrote. */
void gpu_thread_wait(gpu_thread *thread);

#endif
