/* The thread pool. The caller never waits for a thread to wake, only for batches already taken. */
#include "platform/pool.h"

#include <stdatomic.h>
#include <trackmesh/mesh.h>

#include "platform/clock.h"
#include "platform/memory.h"
#include "platform/thread.h"

/* Waking a sleeper costs about as much as this, and one update posts its jobs close together. */
#define SPIN_SECONDS 50e-6

enum { MIN_PARALLEL_BATCHES = 8 };

struct workers {
    uint32_t count;
    bool stopping;
    struct lock lock;
    struct condition posted, finished;
    struct pool_job job; /* its task is NULL between jobs */
    atomic_uint generation, busy;
    atomic_size_t next;
    struct thread threads[];
};

/* Spins for a moment while *value is, or is not, `expected`. */
static void spin_while(const atomic_uint *value, bool equal, unsigned expected) {
    double deadline = clock_seconds() + SPIN_SECONDS;
    while ((atomic_load(value) == expected) == equal && clock_seconds() < deadline)
        pause_briefly();
}

static void do_batch(struct pool_job job, size_t first) {
    job.task(job.context, first, job.count - first < job.batch ? job.count : first + job.batch);
}

static void take_batches(struct workers *workers, struct pool_job job) {
    for (size_t first; (first = atomic_fetch_add(&workers->next, job.batch)) < job.count;)
        do_batch(job, first);
}

static void work(void *argument) {
    struct workers *workers = argument;
    for (unsigned seen = 0;;) {
        spin_while(&workers->generation, true, seen);
        tm_lock(&workers->lock);
        while (atomic_load(&workers->generation) == seen)
            tm_wait(&workers->posted, &workers->lock);
        seen = atomic_load(&workers->generation);
        struct pool_job job = workers->job;
        bool stopping = workers->stopping;
        if (job.task)
            atomic_fetch_add(&workers->busy, 1);
        tm_unlock(&workers->lock);
        if (stopping)
            return;
        if (!job.task)
            continue;

        take_batches(workers, job);
        tm_lock(&workers->lock);
        atomic_fetch_sub(&workers->busy, 1);
        tm_wake_all(&workers->finished);
        tm_unlock(&workers->lock);
    }
}

static struct workers *start_workers(const struct pool *pool) {
    struct workers *workers = tm_allocate(&pool->host.allocator, 1,
                                          sizeof *workers + pool->size * sizeof *workers->threads);
    if (!workers)
        return NULL;
    *workers = (struct workers){.lock = UNLOCKED, .posted = NO_WAITERS, .finished = NO_WAITERS};
    while (workers->count + 1 < pool->size &&
           tm_thread_start(&workers->threads[workers->count], work, workers))
        workers->count++;
    return workers;
}

static void post(struct workers *workers, struct pool_job job, bool stopping) {
    tm_lock(&workers->lock);
    workers->job = job;
    workers->stopping = stopping;
    atomic_store(&workers->next, 0);
    atomic_fetch_add(&workers->generation, 1);
    tm_unlock(&workers->lock);
    tm_wake_all(&workers->posted);
}

void tm_pool_init(struct pool *pool, uint32_t size, const trk_host *host) {
    if (!size)
        size = tm_core_count();
    *pool = (struct pool){.size = size < TRK_MAX_THREADS ? size : TRK_MAX_THREADS, .host = *host};
}

void tm_pool_stop(struct pool *pool) {
    struct workers *workers = pool->workers;
    if (!workers)
        return;
    post(workers, (struct pool_job){0}, true);
    for (uint32_t i = 0; i < workers->count; i++)
        tm_thread_join(&workers->threads[i]);
    tm_release(&pool->host.allocator, workers);
    pool->workers = NULL;
}

static void run_on_workers(struct workers *workers, struct pool_job job) {
    post(workers, job, false);
    take_batches(workers, job);

    spin_while(&workers->busy, false, 0);
    tm_lock(&workers->lock);
    workers->job.task = NULL;
    while (atomic_load(&workers->busy))
        tm_wait(&workers->finished, &workers->lock);
    tm_unlock(&workers->lock);
}

static void do_numbered_batch(void *job_address, size_t index) {
    const struct pool_job *job = job_address;
    do_batch(*job, index * job->batch);
}

void tm_pool_run(struct pool *pool, struct pool_job job) {
    const trk_task_system *tasks = &pool->host.tasks;
    bool is_worth_sharing = pool->size > 1 && job.count / job.batch >= MIN_PARALLEL_BATCHES;
    if (is_worth_sharing && tasks->run) {
        tasks->run(tasks->context, do_numbered_batch, &job, (job.count - 1) / job.batch + 1);
        return;
    }
    if (is_worth_sharing && !pool->workers)
        pool->workers = start_workers(pool);
    if (is_worth_sharing && pool->workers)
        run_on_workers(pool->workers, job);
    else
        for (size_t first = 0; first < job.count; first += job.batch)
            do_batch(job, first);
}

struct lent_job {
    trk_task *task;
    void *job;
};

static void do_lent_task(void *context, size_t first, size_t end) {
    const struct lent_job *lent = context;
    for (size_t i = first; i < end; i++)
        lent->task(lent->job, i);
}

static void run_lent_job(void *pool, trk_task *task, void *job, size_t count) {
    tm_pool_run(pool, (struct pool_job){do_lent_task, &(struct lent_job){task, job}, count, 1});
}

trk_host tm_pool_as_host(struct pool *pool) {
    return (trk_host){.allocator = pool->host.allocator, .tasks = {run_lent_job, pool}};
}
