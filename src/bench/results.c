/* The statistics of timings, and what their noise allows to be said. */
#include "bench/results.h"

#include <assert.h>
#include <string.h>

#include "base/sort.h"
#include "base/vec3.h"

/* No run shows this by itself: two processes differ by where their memory happens to lie. */
#define NOISE_FLOOR 0.05

/* Rivals within the first factor of the fastest are always tied with it, and those beyond the
 * second never are, unless by their noise. */
#define ALWAYS_TIED 1.1
#define NEVER_TIED 1.35

void bench_results_free(bench_results *results) {
    free(results->results);
    free(results->ratios);
    free(results->headlines);
    free(results->notes);
    *results = (bench_results){0};
}

double bench_quantile(const double *sorted, size_t count, double share) {
    double rank = share * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

bench_timing bench_summarise(double *samples, size_t count) {
    sort_doubles(samples, count);
    double median = bench_quantile(samples, count, 0.5);
    double range = bench_quantile(samples, count, 0.75) - bench_quantile(samples, count, 0.25);
    return (bench_timing){.p50 = median,
                          .p99 = bench_quantile(samples, count, 0.99),
                          .worst = samples[count - 1],
                          .spread = median > 0 ? range / median : 0,
                          .samples = count};
}

void bench_add_repeat(bench_repeats *repeats, bench_repeat repeat) {
    if (repeats->offered++ % ((size_t)1 << repeats->halvings) != 0)
        return;
    if (repeats->count == BENCH_MAX_REPEATS) {
        repeats->count /= 2;
        repeats->halvings++;
        for (size_t i = 0; i < repeats->count; i++)
            repeats->items[i] = repeats->items[2 * i];
    }
    repeats->items[repeats->count++] = repeat;
}

void bench_add_figure(bench_result *result, const char *key, double value) {
    size_t count = 0;
    while (count < BENCH_MAX_FIGURES && result->figures[count].key)
        count++;
    assert(count < BENCH_MAX_FIGURES);
    result->figures[count] = (bench_figure){key, value};
}

double bench_figure_value(const bench_result *result, const char *key) {
    for (size_t i = 0; i < BENCH_MAX_FIGURES && result->figures[i].key; i++)
        if (strcmp(result->figures[i].key, key) == 0)
            return result->figures[i].value;
    return NAN;
}

bool bench_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The noise is how far the quotient strays from round to round, by its quartiles. A machine keeps
 * its speed for many rounds, so more of them make that better known, and not smaller. */
bench_estimate bench_divide(const bench_result *a, const bench_result *b) {
    size_t count = a->repeats.count;
    assert(count > 0 && count == b->repeats.count);
    double rounds[BENCH_MAX_REPEATS];
    for (size_t i = 0; i < count; i++)
        rounds[i] = log(a->repeats.items[i].time / b->repeats.items[i].time);
    sort_doubles(rounds, count);
    double stray = (bench_quantile(rounds, count, 0.75) - bench_quantile(rounds, count, 0.25)) / 2;
    double lost = -log1p(-greater(a->repeats.share_lost, b->repeats.share_lost));
    return (bench_estimate){a->seconds / b->seconds,
                            NOISE_FLOOR + stray * (1 + 3 / sqrt((double)count)) + lost};
}

static int by_time(const void *a, const void *b) {
    return order_of((*(bench_result *const *)a)->seconds, (*(bench_result *const *)b)->seconds);
}

/* Any fixed bound would fall now on one side of a rival and now on the other. So the group ends at
 * the widest gap between the two bounds, which is where another run is likeliest to put it too. */
size_t bench_mark_fastest(bench_result **rivals, size_t count) {
    qsort(rivals, count, sizeof *rivals, by_time);
    size_t least = 1;
    for (size_t i = 1; i < count; i++) {
        bench_estimate behind = bench_divide(rivals[i], rivals[0]);
        if (behind.value < ALWAYS_TIED || log(behind.value) < behind.noise)
            least = i + 1;
    }
    size_t tied = least;
    double widest = 0;
    for (size_t end = least; end <= count; end++) {
        double last = rivals[end - 1]->seconds;
        double gap = end < count ? rivals[end]->seconds / last : INFINITY;
        if (last < NEVER_TIED * rivals[0]->seconds && gap > widest) {
            widest = gap;
            tied = end;
        }
    }
    for (size_t i = 0; i < tied; i++)
        rivals[i]->is_fastest = true;
    return tied;
}

bench_outcome bench_judge(const bench_ratio *ratio) {
    bench_target target = ratio->target;
    if (target.at_least == 0 && target.at_most == 0)
        return BENCH_NO_TARGET;
    double value = ratio->estimate.value;
    double margin = log(target.at_most > 0 ? target.at_most / value : value / target.at_least);
    if (fabs(margin) < ratio->estimate.noise)
        return BENCH_TOO_CLOSE;
    return margin >= 0 ? BENCH_MET : BENCH_MISSED;
}
