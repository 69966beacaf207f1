/* Timing methods side by side. They take turns, so that a drift in the machine's speed falls on all
 * alike, and go on even when their times look steady: the more of the machine's states a run has
 * seen, the better it compares with another. For the same reason every third round is on another
 * core; that round adds repeats, but no samples. */
#include <assert.h>
#include <stdatomic.h>

#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/bench.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "platform/pool.h"

enum { MIN_ROUNDS = 3, AWAY_EVERY = 3, MAX_TURN_SAMPLES = 64 };
#define TURN_SECONDS 0.005
#define TIME_SLICE_SECONDS 0.002 /* most runs that are shorter get by without an interruption */
#define SHORT_RUN_SECONDS 0.01
#define MAX_SHARE_LOST 0.99
#define NOISY_SPREAD 0.2

/* ---- The reference ---------------------------------------------------------------------------
 *
 * A fixed piece of work, whose time says how fast the machine is at this moment. A shared host
 * changes speed as another guest starts or stops on the same core. That leaves code that mostly
 * waits as it was, and slows dense arithmetic by four fifths. Real code lies between, so the work
 * is some of each. Stored runs are compared by its time: never change it. */

enum { TABLE_SIZE = 4096, PIECES = 8 /* a thread */, CHAIN_LINKS = 1400, SUMS = 3000, TRIES = 5 };
#define SETTLING_SECONDS 0.0015 /* wide vectors lower some processors' clock for a while */

typedef struct reference {
    struct pool pool;
    uint32_t table[TABLE_SIZE];
    _Atomic uint64_t total; /* so that the work is not optimised away */
} reference;

/* It is aligned so that its speed does not depend on the code that is linked before it. */
__attribute__((aligned(64), noinline)) static void do_pieces(void *context, size_t first,
                                                             size_t end) {
    reference *work = context;
    const volatile uint32_t *table = work->table; /* which no compiler may vectorise */
    uint64_t random = first, total = 0;
    for (size_t piece = first; piece < end; piece++) {
        for (int i = 0; i < CHAIN_LINKS; i++)
            total = random_bits(&total);
        for (int i = 0; i < SUMS; i++)
            total += table[random_bits(&random) % TABLE_SIZE];
    }
    atomic_fetch_add_explicit(&work->total, total, memory_order_relaxed);
}

static double time_pieces(reference *work, bool on_all_threads) {
    double start = clock_seconds();
    if (on_all_threads)
        tm_pool_run(&work->pool,
                    (struct pool_job){do_pieces, work, (size_t)PIECES * work->pool.size, 1});
    else
        do_pieces(work, 0, PIECES);
    return clock_seconds() - start;
}

static double reference_us(reference *work, bool on_all_threads) {
    double tries[TRIES];
    for (double settled = 0; settled < SETTLING_SECONDS;)
        settled += time_pieces(work, on_all_threads);
    for (int i = 0; i < TRIES; i++)
        tries[i] = 1e6 * time_pieces(work, on_all_threads);
    return bench_summarise(tries, TRIES).p50;
}

/* ---- Measuring ------------------------------------------------------------------------------- */

typedef struct entrant {
    bench_method method;
    bench_result result;
    double *samples; /* seconds a run */
    size_t sample_count, sample_capacity;
    double last_seconds;
} entrant;

typedef struct bench_contest {
    const struct bench_possession *mark;
    const char *workload, *unit;
    entrant entrants[BENCH_MAX_METHODS];
    size_t count;
    const entrant *current;
    char title[BENCH_TEXT_SIZE];
    reference work;
} bench_contest;

static void free_contest(void *state) {
    bench_contest *contest = state;
    for (size_t i = 0; i < contest->count; i++)
        free(contest->entrants[i].samples);
    tm_pool_stop(&contest->work.pool);
}

void bench_begin(bench_run *run, const char *workload, const char *unit) {
    assert(!run->contest);
    const struct bench_possession *mark = run->possessions;
    run->contest = bench_own(run, bench_allocate(run, 1, sizeof *run->contest), free_contest);
    run->contest->mark = mark;
    run->contest->workload = workload;
    run->contest->unit = unit;
    for (uint32_t i = 0; i < TABLE_SIZE; i++)
        run->contest->work.table[i] = i;
}

bench_result *bench_enter(bench_run *run, bench_method method) {
    assert(run->contest->count < BENCH_MAX_METHODS);
    entrant *next = &run->contest->entrants[run->contest->count++];
    method.work = method.work > 0 ? method.work : 1;
    next->method = method;
    next->result = (bench_result){.benchmark = run->benchmark,
                                  .method = method.name,
                                  .scene = run->options.scene,
                                  .size = method.size,
                                  .threads = method.threads ? method.threads : 1,
                                  .workload = run->contest->workload,
                                  .unit = method.unit ? method.unit : run->contest->unit,
                                  .peer = method.peer,
                                  .label = method.label ? method.label : method.name};
    return &next->result;
}

void bench_wrong(bench_run *run, const char *format, ...) {
    char what[BENCH_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    run->wrong_output = true;
    const entrant *current = run->contest->current;
    BENCH_FAIL(run, TRK_ERROR_INPUT, "%s, %s: %s", run->benchmark,
               current ? current->method.name : "trackmesh", what);
}

static void call(bench_step *step, const entrant *own) {
    if (step)
        step(own->method.state);
}

static double time_once(entrant *own) {
    call(own->method.prepare, own);
    double start = clock_seconds();
    own->method.run(own->method.state);
    return own->last_seconds = clock_seconds() - start;
}

static void check_all(bench_contest *contest) {
    for (entrant *own = contest->entrants; own < contest->entrants + contest->count; own++) {
        contest->current = own;
        time_once(own);
        call(own->method.check, own);
        call(own->method.rest, own);
    }
    contest->current = NULL;
}

static double to_unit(const entrant *own, double seconds) {
    char prefix = own->result.unit[0];
    return seconds * (prefix == 'n' ? 1e9 : prefix == 'u' ? 1e6 : 1e3) / own->method.work;
}

/* Returns the median of this turn's samples. */
static double take_turn(bench_run *run, entrant *own, bool keeps_samples) {
    /* A short run would mostly measure what the last method did to the caches. */
    if (own->last_seconds < SHORT_RUN_SECONDS)
        time_once(own);
    double samples[MAX_TURN_SAMPLES], end = clock_seconds() + TURN_SECONDS;
    size_t count = 0;
    do
        samples[count++] = to_unit(own, time_once(own));
    while (count < MAX_TURN_SAMPLES && clock_seconds() < end);
    for (size_t i = 0; keeps_samples && i < count; i++)
        *BENCH_APPEND(run, own->samples, own->sample_count, own->sample_capacity) = samples[i];
    call(own->method.rest, own);
    return bench_summarise(samples, count).p50;
}

static uint32_t threads_at_work(const entrant *own) {
    return own->method.on_one_thread ? 1 : own->result.threads;
}

/* The reference after one turn serves as that before the next, if they need the same kind. */
static void take_round(bench_run *run, bool away) {
    bench_contest *contest = run->contest;
    double after = 0;
    tm_change_core(away);
    for (entrant *own = contest->entrants; own < contest->entrants + contest->count; own++) {
        bool threaded = threads_at_work(own) > 1;
        bool is_known = own > contest->entrants && threaded == (threads_at_work(own - 1) > 1);
        double before = is_known ? after : reference_us(&contest->work, threaded);
        double time = take_turn(run, own, !away);
        after = reference_us(&contest->work, threaded);
        bench_add_repeat(&own->result.repeats, (bench_repeat){time, sqrt(before * after)});
    }
    tm_change_core(-away);
}

/* `free_cores` is how many other programs left. */
static void sum_up(entrant *own, double free_cores, double cores) {
    bench_result *result = &own->result;
    result->timing = bench_summarise(own->samples, own->sample_count);
    double run_seconds = result->timing.p50 / to_unit(own, 1);
    double needed = lesser(threads_at_work(own), cores);
    result->seconds = own->method.by_the_run ? run_seconds : run_seconds / own->method.work;
    if (own->method.bytes > 0) {
        bench_add_figure(result, "bytes", own->method.bytes);
        bench_add_figure(result, "gb_per_s", 1e-9 * own->method.bytes / result->seconds);
    }
    if (needed > 1 || run_seconds > TIME_SLICE_SECONDS)
        result->repeats.share_lost = clamp(1 - free_cores / needed, 0, MAX_SHARE_LOST);
}

void bench_measure(bench_run *run, size_t size, double seconds, const char *title, ...) {
    bench_contest *contest = run->contest;
    va_list arguments;
    va_start(arguments, title);
    vsnprintf(contest->title, sizeof contest->title, title, arguments);
    va_end(arguments);
    if (run->on_progress)
        run->on_progress(contest->title);
    uint32_t threads = 1;
    for (size_t i = 0; i < contest->count; i++) {
        bench_result *result = &contest->entrants[i].result;
        result->size = result->size ? result->size : size;
        memcpy(result->title, contest->title, sizeof result->title);
        threads = result->threads > threads ? result->threads : threads;
    }
    tm_pool_init(&contest->work.pool, threads, &(trk_host){0});

    check_all(contest);
    double start = clock_seconds(), taken = tm_seconds_taken_by_others();
    double end = start + (run->options.seconds > 0 ? run->options.seconds : seconds);
    for (int round = 0; round < MIN_ROUNDS || clock_seconds() < end; round++)
        take_round(run, round >= MIN_ROUNDS && round % AWAY_EVERY == 0);
    double cores = run->results.machine.cores;
    double free_cores = cores - (tm_seconds_taken_by_others() - taken) / (clock_seconds() - start);
    for (size_t i = 0; i < contest->count; i++)
        sum_up(&contest->entrants[i], free_cores, cores);
    check_all(contest);
    if (free_cores < cores * (1 - NOISY_SPREAD))
        bench_note_that(run, "Other programs were busy meanwhile, so these times are unreliable.");
}

/* ---- Conclusions ----------------------------------------------------------------------------- */

bench_result *bench_best_peer(bench_run *run, const char *prefix) {
    bench_result *best = NULL;
    for (size_t i = 0; i < run->contest->count; i++) {
        bench_result *result = &run->contest->entrants[i].result;
        if (result->peer && strncmp(result->method, prefix, strlen(prefix)) == 0 &&
            (!best || result->seconds < best->seconds))
            best = result;
    }
    return best;
}

static bench_ratio *add_ratio(bench_run *run, bench_estimate estimate, bench_target target) {
    bench_results *all = &run->results;
    bench_ratio *ratio = BENCH_APPEND(run, all->ratios, all->ratio_count, all->ratio_capacity);
    *ratio = (bench_ratio){.benchmark = run->benchmark, .estimate = estimate, .target = target};
    memcpy(ratio->title, run->contest->title, sizeof ratio->title);
    return ratio;
}

/* Names a method, with whatever else tells it from `other`. */
static void name_apart(char name[BENCH_NAME_SIZE], const bench_result *own,
                       const bench_result *other) {
    if (own->size != other->size)
        snprintf(name, BENCH_NAME_SIZE, "%s at %zu", own->method, own->size);
    else if (own->threads > other->threads)
        snprintf(name, BENCH_NAME_SIZE, "%s on %u threads", own->method, own->threads);
    else
        snprintf(name, BENCH_NAME_SIZE, "%s", own->method);
}

void bench_ratio_of(bench_run *run, const bench_result *a, const bench_result *b,
                    bench_target target) {
    if (!a || !b)
        return;
    char above[BENCH_NAME_SIZE], below[BENCH_NAME_SIZE];
    name_apart(above, a, b);
    name_apart(below, b, a);
    char *name = add_ratio(run, bench_divide(a, b), target)->name;
    bool needs_size = a->size == b->size && a->size != run->contest->entrants->result.size;
    int length = snprintf(name, BENCH_TEXT_SIZE, "%s / %s", above, below);
    if (needs_size)
        snprintf(name + length, BENCH_TEXT_SIZE - (size_t)length, ", both at %zu", a->size);
}

void bench_count_of(bench_run *run, const char *name, double value, bench_target target) {
    snprintf(add_ratio(run, (bench_estimate){value, 0}, target)->name, BENCH_TEXT_SIZE, "%s", name);
}

void bench_headline_of(bench_run *run, const char *task, const char *subject,
                       const bench_result *ours, const bench_result *peer) {
    bench_results *all = &run->results;
    bench_headline *row =
        BENCH_APPEND(run, all->headlines, all->headline_count, all->headline_capacity);
    *row = (bench_headline){.task = task, .seconds = ours->seconds};
    snprintf(row->subject, sizeof row->subject, "%s", subject ? subject : run->contest->title);
    if (peer) {
        row->peer = peer->label;
        row->peer_seconds = peer->seconds;
        row->speed = bench_divide(peer, ours);
    }
}

void bench_end(bench_run *run) {
    bench_results *all = &run->results;
    for (size_t i = 0; i < run->contest->count; i++)
        *BENCH_APPEND(run, all->results, all->result_count, all->result_capacity) =
            run->contest->entrants[i].result;
    bench_release(run, run->contest->mark);
    run->contest = NULL;
}
