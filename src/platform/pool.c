/* The thread pool. The caller never waits for a thread to wake, only for batches already taken. */
#include "platform/pool.h"

#include <stdatomic.h>
#include <trackmesh/mesh.h>

#include "platform/clock.h"
#include "platform/memory.h"
#include "platform/thread.h"

/* Waking a sleeper costs about as much as this, and one update posts its jobs close together. */
#define SPIN_SECONDS 50e-6

enum { MIN_PARALLEL_BATCHES = 8, SLOTS_PER_THREAD = 8 };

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

/* For a job that has been posted. */
static void help_and_wait(struct workers *workers, struct pool_job job) {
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

/* Returns NULL if the pool has none of its own. */
static struct workers *workers_of(struct pool *pool) {
    if (!pool->workers && !pool->host.tasks.run)
        pool->workers = start_workers(pool);
    return pool->workers;
}

void tm_pool_run(struct pool *pool, struct pool_job job) {
    const trk_task_system *tasks = &pool->host.tasks;
    bool is_worth_sharing = pool->size > 1 && job.count / job.batch >= MIN_PARALLEL_BATCHES;
    if (is_worth_sharing && tasks->run) {
        tasks->run(tasks->context, do_numbered_batch, &job, (job.count - 1) / job.batch + 1);
    } else if (is_worth_sharing && workers_of(pool)) {
        post(pool->workers, job, false);
        help_and_wait(pool->workers, job);
    } else {
        for (size_t first = 0; first < job.count; first += job.batch)
            do_batch(job, first);
    }
}

/* ---- Jobs in order --------------------------------------------------------------------------- */

/* The pieces from `taken` to before `begun` are in slots. Each thread makes its pieces in slots of
 * its own, as memory that another core has written is slow to write again. */
struct ring {
    struct ordered_job job;
    size_t begun, taken;
    struct {
        size_t slot;
        bool is_made;
    } pieces[MAX_POOL_SLOTS]; /* piece i is at i % MAX_POOL_SLOTS */
    bool is_used[MAX_POOL_SLOTS], has_stopped;
    struct lock lock;
    struct condition changed;
    atomic_uint changes;
};

/* The caller of each of these three holds the lock. */
static void note_change(struct ring *ring) {
    atomic_fetch_add(&ring->changes, 1);
    tm_wake_all(&ring->changed);
}

static void wait_for_change(struct ring *ring) {
    unsigned seen = atomic_load(&ring->changes);
    tm_unlock(&ring->lock);
    spin_while(&ring->changes, true, seen);
    tm_lock(&ring->lock);
    while (atomic_load(&ring->changes) == seen)
        tm_wait(&ring->changed, &ring->lock);
}

static void make_or_wait(struct ring *ring, size_t thread) {
    size_t piece = ring->begun, slot = thread * SLOTS_PER_THREAD, end = slot + SLOTS_PER_THREAD;
    while (slot < end && ring->is_used[slot])
        slot++;
    if (piece == ring->job.count || slot == end) {
        wait_for_change(ring);
        return;
    }
    ring->begun++;
    ring->is_used[slot] = true;
    tm_unlock(&ring->lock);
    ring->job.make(ring->job.context, piece, slot);
    tm_lock(&ring->lock);
    ring->pieces[piece % MAX_POOL_SLOTS].slot = slot;
    ring->pieces[piece % MAX_POOL_SLOTS].is_made = true;
    note_change(ring);
}

/* The caller's thread is the first. */
static void fill_ring(void *context, size_t worker, size_t end) {
    struct ring *ring = context;
    (void)end;
    tm_lock(&ring->lock);
    while (ring->begun < ring->job.count && !ring->has_stopped)
        make_or_wait(ring, worker + 1);
    tm_unlock(&ring->lock);
}

static bool run_ring(struct workers *workers, struct ordered_job job) {
    const size_t most = MAX_POOL_SLOTS / SLOTS_PER_THREAD - 1;
    struct ring ring = {job, .lock = UNLOCKED, .changed = NO_WAITERS};
    struct pool_job filling = {fill_ring, &ring, workers->count < most ? workers->count : most, 1};
    post(workers, filling, false);
    tm_lock(&ring.lock);
    for (; ring.taken < job.count && !ring.has_stopped; ring.taken++) {
        size_t at = ring.taken % MAX_POOL_SLOTS;
        while (!ring.pieces[at].is_made)
            make_or_wait(&ring, 0);
        size_t slot = ring.pieces[at].slot;
        tm_unlock(&ring.lock);
        bool goes_on = job.take(job.context, ring.taken, slot);
        tm_lock(&ring.lock);
        ring.has_stopped = !goes_on;
        ring.pieces[at].is_made = ring.is_used[slot] = false;
        note_change(&ring);
    }
    tm_unlock(&ring.lock);
    help_and_wait(workers, filling);
    return !ring.has_stopped;
}

struct round {
    struct ordered_job job;
    size_t first;
};

static void make_in_slots(void *context, size_t first, size_t end) {
    const struct round *own = context;
    for (size_t slot = first; slot < end; slot++)
        own->job.make(own->job.context, own->first + slot, slot);
}

/* A program's tasks may not wait for each other, so they fill the slots, which are then taken. */
static bool run_rounds(struct pool *pool, struct ordered_job job, size_t slots) {
    for (size_t first = 0; first < job.count; first += slots) {
        size_t count = job.count - first < slots ? job.count - first : slots;
        tm_pool_run(pool, (struct pool_job){make_in_slots, &(struct round){job, first}, count, 1});
        for (size_t slot = 0; slot < count; slot++)
            if (!job.take(job.context, first + slot, slot))
                return false;
    }
    return true;
}

bool tm_pool_run_in_order(struct pool *pool, struct ordered_job job) {
    if (pool->size == 1 || job.count < MIN_PARALLEL_BATCHES)
        return run_rounds(pool, job, 1);
    return workers_of(pool) ? run_ring(pool->workers, job)
                            : run_rounds(pool, job, MAX_POOL_SLOTS / 2);
}

/* ---- Lending the pool ------------------------------------------------------------------------ */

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
