/* Estimating a change from pairs of repeats. */
#include "bench/report/change.h"

#include "base/sort.h"
#include "base/vec3.h"

/* As logarithms. No repeat within a run shows the floor: two processes differ by where their memory
 * happens to lie. */
#define NOISE_FLOOR 0.12
#define NOISE_FLOOR_BESIDE_PEERS 0.09
#define SAME_SPEED 0.08
#define INTERRUPTED 0.6 /* less may be a neighbour on the core, unfelt by the reference */

#define STANDARD_ERRORS 3
#define DEVIATIONS_IN_QUARTILE_RANGE 1.349 /* of a normal distribution */
enum { MIN_REPEATS = 3, MIN_PAIRED = 2, MAX_PAIRS = BENCH_MAX_REPEATS * BENCH_MAX_REPEATS };

typedef struct pairing {
    double changes[MAX_PAIRS], drifts[MAX_PAIRS]; /* of time over reference, and of the reference */
    size_t count;
    size_t repeats; /* that are in some pair, in the run that has fewer */
} pairing;

/* An interruption only ever adds time, so it shows as a repeat that others of its run far outdo. */
static bench_repeats without_interrupted(const bench_repeats *all) {
    bench_repeats kept = {.share_lost = all->share_lost};
    for (const bench_repeat *repeat = all->items; repeat < all->items + all->count; repeat++) {
        size_t far_faster = 0;
        for (const bench_repeat *other = all->items; other < all->items + all->count; other++)
            far_faster += fabs(log(repeat->reference_us / other->reference_us)) <= SAME_SPEED &&
                          log(repeat->time / other->time) > INTERRUPTED;
        if (far_faster < MIN_PAIRED)
            bench_add_repeat(&kept, *repeat);
    }
    return kept;
}

static size_t count_true(const bool flags[BENCH_MAX_REPEATS]) {
    size_t count = 0;
    for (size_t i = 0; i < BENCH_MAX_REPEATS; i++)
        count += flags[i];
    return count;
}

static void pair_up(pairing *pairs, const bench_repeats *old, const bench_repeats *now,
                    double max_drift) {
    bool old_is_used[BENCH_MAX_REPEATS] = {0}, new_is_used[BENCH_MAX_REPEATS] = {0};
    pairs->count = 0;
    for (size_t i = 0; i < old->count; i++) {
        for (size_t j = 0; j < now->count; j++) {
            double drift = log(now->items[j].reference_us / old->items[i].reference_us);
            if (fabs(drift) > max_drift)
                continue;
            pairs->changes[pairs->count] = log(now->items[j].time / old->items[i].time) - drift;
            pairs->drifts[pairs->count++] = fabs(drift);
            old_is_used[i] = new_is_used[j] = true;
        }
    }
    size_t in_old = count_true(old_is_used), in_new = count_true(new_is_used);
    pairs->repeats = in_old < in_new ? in_old : in_new;
}

static bench_change estimate_from(pairing *pairs, double least_noise) {
    sort_doubles(pairs->changes, pairs->count);
    sort_doubles(pairs->drifts, pairs->count);
    double range = bench_quantile(pairs->changes, pairs->count, 0.75) -
                   bench_quantile(pairs->changes, pairs->count, 0.25);
    double standard_error = range / DEVIATIONS_IN_QUARTILE_RANGE / sqrt((double)pairs->repeats);
    double drift = bench_quantile(pairs->drifts, pairs->count, 0.5);
    return (bench_change){.estimate = bench_quantile(pairs->changes, pairs->count, 0.5),
                          .noise = least_noise + STANDARD_ERRORS * standard_error + drift,
                          .has_reference = true};
}

static bench_change change_of_repeats(const bench_repeats *old, const bench_repeats *now,
                                      double least_noise) {
    pairing pairs;
    pair_up(&pairs, old, now, SAME_SPEED);
    if (pairs.repeats < MIN_PAIRED)
        pair_up(&pairs, old, now, INFINITY);
    bench_change change = estimate_from(&pairs, least_noise);
    change.noise -= log1p(-(change.estimate > 0 ? now : old)->share_lost);
    return change;
}

bench_change bench_estimate_change(const bench_result *old, const bench_result *now) {
    if (old->repeats.count < MIN_REPEATS || now->repeats.count < MIN_REPEATS)
        return (bench_change){.estimate = log(now->timing.p50 / old->timing.p50),
                              .noise =
                                  NOISE_FLOOR + log1p(old->timing.spread + now->timing.spread)};
    bench_repeats before = without_interrupted(&old->repeats),
                  after = without_interrupted(&now->repeats);
    return change_of_repeats(&before, &after, NOISE_FLOOR);
}

/* Rescales each time, so that its ratio to the reference is its ratio to the geometric mean of the
 * peers in that round. Returns false if they did not share their rounds. */
static bool set_beside_peers(bench_repeats *repeats, const bench_result *const *peers,
                             size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (peers[k]->repeats.count != repeats->count)
            return false;
        for (size_t i = 0; i < repeats->count; i++)
            repeats->items[i].time *=
                pow(repeats->items[i].reference_us / peers[k]->repeats.items[i].time,
                    1 / (double)count);
    }
    return count > 0 && repeats->count >= MIN_REPEATS;
}

bench_change bench_estimate_change_beside(const bench_result *old, const bench_result *now,
                                          const bench_peers *peers) {
    bench_repeats before = old->repeats, after = now->repeats;
    if (!set_beside_peers(&before, peers->old, peers->count) ||
        !set_beside_peers(&after, peers->now, peers->count))
        return (bench_change){.noise = INFINITY};
    return change_of_repeats(&before, &after, NOISE_FLOOR_BESIDE_PEERS);
}
