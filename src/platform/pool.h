/* Running a job on many threads: the program's task system if it gave one, or else a persistent
 * pool, whose threads start with its first large job. */
#ifndef PLATFORM_POOL_H
#define PLATFORM_POOL_H

#include <trackmesh/host.h>

/* Does the items in [first, end). */
typedef void pool_task(void *context, size_t first, size_t end);

struct pool_job {
    pool_task *task;
    void *context;
    size_t count, batch;
};

struct pool {
    uint32_t size; /* threads, the caller's included */
    trk_host host;
    struct workers *workers; /* NULL until they are needed */
};

/* A size of 0 is one thread for each core. With a size of 1, all work stays on the caller's. */
void tm_pool_init(struct pool *pool, uint32_t size, const trk_host *host);
void tm_pool_stop(struct pool *pool);

/* Hands out items in batches, and returns when all are done. The caller works too, and alone if
 * there are few batches or no thread can be started. The batches are the same in either case.
 * One job runs at a time, and its task may not start another on the same pool. */
void tm_pool_run(struct pool *pool, struct pool_job job);

/* Pieces that are made on any threads, and taken in order on the caller's while later ones are
 * made. Each is handed over in a slot, which is its own from its making until it has been taken. */
struct ordered_job {
    void (*make)(void *context, size_t piece, size_t slot);
    bool (*take)(void *context, size_t piece, size_t slot); /* false stops the job */
    void *context;
    size_t count;
};

enum { MAX_POOL_SLOTS = 64 };

/* Returns whether every piece was taken. Neither function may start another job on the pool. */
bool tm_pool_run_in_order(struct pool *pool, struct ordered_job job);

/* A host whose tasks run on this pool, so that many objects can share one set of threads. */
trk_host tm_pool_as_host(struct pool *pool);

#endif
