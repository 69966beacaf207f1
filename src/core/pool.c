/* The thread pool. The caller never waits for a thread to wake, only for batches already taken. */
#include "core/pool.h"

#include <sched.h>
#include <signal.h>

#include "base/clock.h"

/* Waking a sleeper costs about as much as this, and one update posts its jobs close together. */
#define SPIN_SECONDS 50e-6

enum { MIN_PARALLEL_BATCHES = 8 };

static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Spins for a moment while *value is, or is not, `expected`. */
static void spin_while(const atomic_uint *value, bool equal, unsigned expected) {
    double deadline = clock_seconds() + SPIN_SECONDS;
    while ((atomic_load(value) == expected) == equal && clock_seconds() < deadline)
        relax();
}

static void do_batch(struct pool_job job, size_t first) {
    job.task(job.context, first, job.count - first < job.batch ? job.count : first + job.batch);
}

static void take_batches(struct pool *pool, struct pool_job job) {
    for (size_t first; (first = atomic_fetch_add(&pool->next, job.batch)) < job.count;)
        do_batch(job, first);
}

static void *work(void *argument) {
    struct pool *pool = argument;
    for (unsigned seen = 0;;) {
        spin_while(&pool->generation, true, seen);
        pthread_mutex_lock(&pool->lock);
        while (atomic_load(&pool->generation) == seen)
            pthread_cond_wait(&pool->posted, &pool->lock);
        seen = atomic_load(&pool->generation);
        struct pool_job job = pool->job;
        bool stopping = pool->stopping;
        if (job.task)
            atomic_fetch_add(&pool->busy, 1);
        pthread_mutex_unlock(&pool->lock);
        if (stopping)
            return NULL;
        if (!job.task)
            continue;

        take_batches(pool, job);
        pthread_mutex_lock(&pool->lock);
        atomic_fetch_sub(&pool->busy, 1);
        pthread_cond_signal(&pool->finished);
        pthread_mutex_unlock(&pool->lock);
    }
}

/* Workers inherit a full signal mask, so that signals reach the program's own threads. */
static void start(struct pool *pool) {
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    while (pool->worker_count + 1 < pool->size &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pool->started = true;
}

static void post(struct pool *pool, struct pool_job job, bool stopping) {
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->stopping = stopping;
    atomic_store(&pool->next, 0);
    atomic_fetch_add(&pool->generation, 1);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->posted);
}

void trk_pool_init(struct pool *pool, uint32_t size) {
    cpu_set_t cores;
    if (!size)
        size = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
    *pool = (struct pool){.size = size < TRK_MAX_THREADS ? size : TRK_MAX_THREADS,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .posted = PTHREAD_COND_INITIALIZER,
                          .finished = PTHREAD_COND_INITIALIZER};
}

void trk_pool_stop(struct pool *pool) {
    post(pool, (struct pool_job){0}, true);
    for (uint32_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
}

void trk_pool_run(struct pool *pool, struct pool_job job) {
    if (pool->size == 1 || job.count < MIN_PARALLEL_BATCHES * job.batch) {
        for (size_t first = 0; first < job.count; first += job.batch)
            do_batch(job, first);
        return;
    }
    if (!pool->started)
        start(pool);
    post(pool, job, false);
    take_batches(pool, job);

    spin_while(&pool->busy, false, 0);
    pthread_mutex_lock(&pool->lock);
    pool->job.task = NULL;
    while (atomic_load(&pool->busy))
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
