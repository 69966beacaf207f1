/* The work is a chain of steps that each wait for the last, and sums that keep the whole core busy.
 * It has no branch that is hard to predict, as the cost of those differs from process to process.
 */
#include "bench/reference.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/vec3.h"
#include "bench/machine.h"
#include "bench/timing.h"
#include "platform/clock.h"
#include "platform/pool.h"

enum {
    TABLE_SIZE = 4096,
    PIECES = 8,         /* for each thread */
    CHAIN_LINKS = 1400, /* in a piece */
    SUMS = 3000,
    TRIES = 5
};

/* Wide vector code lowers some processors' clock for a while after it ends. */
#define SETTLING_SECONDS 0.0015
#define MAX_SHARE_LOST 0.99

struct bench_reference {
    struct pool pool;
    double start, taken_at_start; /* in seconds */
    uint32_t table[TABLE_SIZE];
    _Atomic uint64_t total; /* so that the work is not optimised away */
};

/* It is aligned so that its speed does not depend on the code that is linked before it. */
__attribute__((aligned(64), noinline)) static void do_pieces(void *context, size_t first,
                                                             size_t end) {
    bench_reference *reference = context;
    const volatile uint32_t *table = reference->table; /* which no compiler may vectorise */
    uint64_t random = first, total = 0;
    for (size_t piece = first; piece < end; piece++) {
        for (int i = 0; i < CHAIN_LINKS; i++)
            total = random_bits(&total);
        for (int i = 0; i < SUMS; i++)
            total += table[random_bits(&random) % TABLE_SIZE];
    }
    atomic_fetch_add_explicit(&reference->total, total, memory_order_relaxed);
}

bench_reference *bench_reference_create(uint32_t most_threads) {
    bench_reference *reference = calloc(1, sizeof *reference);
    if (!reference)
        return NULL;
    tm_pool_init(&reference->pool, most_threads, &(trk_host){0});
    for (uint32_t i = 0; i < TABLE_SIZE; i++)
        reference->table[i] = i;
    reference->start = clock_seconds();
    reference->taken_at_start = bench_seconds_taken_by_others();
    return reference;
}

void bench_reference_destroy(bench_reference *reference) {
    if (reference)
        tm_pool_stop(&reference->pool);
    free(reference);
}

static void work(bench_reference *reference, bool on_all_threads) {
    struct pool_job job = {do_pieces, reference, (size_t)PIECES * reference->pool.size, 1};
    if (on_all_threads)
        tm_pool_run(&reference->pool, job);
    else
        do_pieces(reference, 0, PIECES);
}

double bench_reference_time(bench_reference *reference, bool on_all_threads) {
    double settled = clock_seconds() + SETTLING_SECONDS, microseconds[TRIES];
    while (clock_seconds() < settled)
        work(reference, on_all_threads);
    for (int i = 0; i < TRIES; i++) {
        double start = clock_seconds();
        work(reference, on_all_threads);
        microseconds[i] = 1e6 * (clock_seconds() - start);
    }
    return bench_summarise(microseconds, TRIES).p50;
}

double bench_reference_share_lost(const bench_reference *reference, uint32_t threads) {
    double cores = bench_cores(), needed = lesser(threads, cores);
    double taken = (bench_seconds_taken_by_others() - reference->taken_at_start) /
                   (clock_seconds() - reference->start);
    return clamp(1 - (cores - taken) / needed, 0, MAX_SHARE_LOST);
}
