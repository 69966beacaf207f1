/* A persistent pool of threads, which start with its first parallel job. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <trackmesh/mesh.h>

/* Does the items in [first, end). */
typedef void pool_task(void *context, size_t first, size_t end);

struct pool_job {
    pool_task *task;
    void *context;
    size_t count, batch;
};

struct pool {
    uint32_t size; /* threads, the caller's included */
    uint32_t worker_count;
    bool started, stopping;
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    struct pool_job job; /* its task is NULL between jobs */
    atomic_uint generation, busy;
    atomic_size_t next;
    pthread_t workers[TRK_MAX_THREADS - 1];
};

/* A size of 0 is one thread for each core. */
void trk_pool_init(struct pool *pool, uint32_t size);
void trk_pool_stop(struct pool *pool);

/* Hands out items in batches, and returns when all are done. The caller works too, and alone if
 * there are few batches or no thread can be started. The batches are the same in either case. */
void trk_pool_run(struct pool *pool, struct pool_job job);

#endif
