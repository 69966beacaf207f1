/* Whether one result changed between two runs, on a machine whose own speed changes.
 *
 * A result's repeats each have the time of the fixed reference beside them. Those that were
 * interrupted are dropped. The rest of the two runs are paired where the reference took about as
 * long, so that the machine was in the same state, and each pair gives a change of time over
 * reference. Their median is the estimate. The noise is the sum of:
 *
 * - a floor;
 * - three standard errors of that median;
 * - whatever the reference itself changed by, since code is slowed by anything from none of that to
 *   twice as much. If too few repeats pair up, all are used, and this part is large;
 * - what other programs took from the run that seems the slower.
 *
 * Where peers were timed in the same rounds, the change is taken against them in the same way, as
 * they also feel a busy memory bus or a shared cache. */
#include "bench/report/compare.h"

#include <string.h>

#include "base/sort.h"
#include "base/vec3.h"
#include "bench/report/document.h"
#include "gpu/driver.h"

/* As logarithms. No repeat within a run shows the floor: two processes differ by where their memory
 * happens to lie. */
#define NOISE_FLOOR 0.12
#define NOISE_FLOOR_BESIDE_PEERS 0.09
#define SAME_SPEED 0.08
#define INTERRUPTED 0.6 /* less may be a neighbour on the core, unfelt by the reference */

#define STANDARD_ERRORS 3
#define DEVIATIONS_IN_QUARTILE_RANGE 1.349 /* of a normal distribution */
enum { MIN_REPEATS = 3, MIN_PAIRED = 2, MAX_PAIRS = BENCH_MAX_REPEATS * BENCH_MAX_REPEATS };

/* Both are natural logarithms of ratios of times, new over old. */
typedef struct time_change {
    double estimate;
    double noise;       /* the most that the estimate could be by chance */
    bool has_reference; /* else it rests on the two medians, and knows nothing of the machine */
} time_change;

/* The peers that were timed in the same rounds as a result, in both runs. */
typedef struct peer_pairs {
    const bench_result *old[BENCH_MAX_METHODS], *now[BENCH_MAX_METHODS];
    size_t count;
} peer_pairs;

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

static time_change estimate_from(pairing *pairs, double least_noise) {
    sort_doubles(pairs->changes, pairs->count);
    sort_doubles(pairs->drifts, pairs->count);
    double range = bench_quantile(pairs->changes, pairs->count, 0.75) -
                   bench_quantile(pairs->changes, pairs->count, 0.25);
    double standard_error = range / DEVIATIONS_IN_QUARTILE_RANGE / sqrt((double)pairs->repeats);
    double drift = bench_quantile(pairs->drifts, pairs->count, 0.5);
    return (time_change){.estimate = bench_quantile(pairs->changes, pairs->count, 0.5),
                         .noise = least_noise + STANDARD_ERRORS * standard_error + drift,
                         .has_reference = true};
}

static time_change change_of_repeats(const bench_repeats *old, const bench_repeats *now,
                                     double least_noise) {
    pairing pairs;
    pair_up(&pairs, old, now, SAME_SPEED);
    if (pairs.repeats < MIN_PAIRED)
        pair_up(&pairs, old, now, INFINITY);
    time_change change = estimate_from(&pairs, least_noise);
    change.noise -= log1p(-(change.estimate > 0 ? now : old)->share_lost);
    return change;
}

static time_change estimate_change(const bench_result *old, const bench_result *now) {
    if (old->repeats.count < MIN_REPEATS || now->repeats.count < MIN_REPEATS)
        return (time_change){.estimate = log(now->timing.p50 / old->timing.p50),
                             .noise = NOISE_FLOOR + log1p(old->timing.spread + now->timing.spread)};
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

/* The noise is infinite if there are no peers or too few repeats. */
static time_change estimate_change_beside(const bench_result *old, const bench_result *now,
                                          const peer_pairs *peers) {
    bench_repeats before = old->repeats, after = now->repeats;
    if (!set_beside_peers(&before, peers->old, peers->count) ||
        !set_beside_peers(&after, peers->now, peers->count))
        return (time_change){.noise = INFINITY};
    return change_of_repeats(&before, &after, NOISE_FLOOR_BESIDE_PEERS);
}

/* ---- Two runs -------------------------------------------------------------------------------- */

#define WORTH_SEEING 1.3 /* a slowdown that the noise should not hide */
#define USUAL_SWING 1.5  /* of a shared host's speed, to allow for where nothing measured it */

typedef struct two_runs {
    const bench_results *old, *now;
} two_runs;

/* Whether the two were timed side by side. */
static bool are_rivals(const bench_result *a, const bench_result *b) {
    return a->size == b->size && bench_same_text(a->benchmark, b->benchmark) &&
           bench_same_text(a->workload, b->workload) && bench_same_text(a->scene, b->scene);
}

static const bench_result *find_result(const bench_results *all, const bench_result *like) {
    for (const bench_result *next = all->results; next < all->results + all->result_count; next++)
        if (next->threads == like->threads && are_rivals(next, like) &&
            bench_same_text(next->method, like->method))
            return next;
    return NULL;
}

static const bench_result *old_form(const two_runs *runs, const bench_result *result) {
    const bench_result *old = find_result(runs->old, result);
    return old && strcmp(old->unit, result->unit) == 0 ? old : NULL;
}

static peer_pairs peers_of(const two_runs *runs, const bench_result *result) {
    peer_pairs peers = {0};
    for (size_t i = 0; i < runs->now->result_count && peers.count < BENCH_MAX_METHODS; i++) {
        const bench_result *peer = &runs->now->results[i];
        const bench_result *old =
            peer->peer && are_rivals(peer, result) ? old_form(runs, peer) : NULL;
        if (old) {
            peers.old[peers.count] = old;
            peers.now[peers.count++] = peer;
        }
    }
    return peers;
}

/* The most that a peer moved in a direction. With a reference, a peer counts only if it moved by
 * more than its own noise. */
static double change_of_peers(const peer_pairs *peers, double direction) {
    double most = 0;
    for (size_t i = 0; i < peers->count; i++) {
        time_change change = estimate_change(peers->old[i], peers->now[i]);
        double along = copysign(1, direction) * change.estimate;
        most = fmax(most, along > (change.has_reference ? change.noise : 0) ? along : 0);
    }
    return most;
}

static bool also_ran_on_one_thread(const two_runs *runs, const bench_result *result) {
    bench_result alone = *result;
    alone.threads = 1;
    return result->threads > 1 && find_result(runs->now, &alone);
}

static time_change own_change(const two_runs *runs, const bench_result *old,
                              const bench_result *result) {
    const peer_pairs peers = peers_of(runs, result);
    time_change change = estimate_change(old, result);
    time_change beside = estimate_change_beside(old, result, &peers);
    /* If the two disagree in sign, it is rather the peers that changed. */
    if (beside.noise < log(WORTH_SEEING) && beside.estimate * change.estimate > 0)
        return beside;
    if (peers.count > 0)
        change.noise += change_of_peers(&peers, change.estimate);
    else if (!change.has_reference)
        change.noise += log(USUAL_SWING);
    /* No peer shows whether the other cores were free, so the result on one thread has to speak. */
    if (!change.has_reference && also_ran_on_one_thread(runs, result) &&
        fabs(change.estimate) > change.noise)
        change.noise = fabs(change.estimate);
    return change;
}

/* A neighbour on the same core slows a software renderer far more than it does any peer. */
static bool is_drawn_in_software(const bench_results *run, const bench_result *result) {
    return strcmp(result->unit, "ms/frame") == 0 && !result->peer &&
           gpu_renderer_is_software(run->machine.gl_renderer);
}

static bench_verdict judge(time_change change, bool is_peer) {
    bool changed = fabs(change.estimate) > change.noise;
    if (is_peer)
        return changed ? BENCH_PEER_CHANGED : BENCH_UNCHANGED;
    if (changed)
        return change.estimate > 0 ? BENCH_SLOWER : BENCH_FASTER;
    return change.noise < log(WORTH_SEEING) ? BENCH_UNCHANGED : BENCH_UNCLEAR;
}

static void print_change(FILE *stream, const bench_result *old, const bench_result *now,
                         time_change change, bench_verdict verdict) {
    static const char *const words[] = {[BENCH_SLOWER] = "SLOWER",
                                        [BENCH_FASTER] = "faster",
                                        [BENCH_UNCLEAR] = "noisy",
                                        [BENCH_PEER_CHANGED] = "peer"};
    fprintf(stream, "%-6s %+5.0f%%  %s %s%s%s, size %zu, %u thread%s: %s -> %s %s (noise %.0f%%)\n",
            words[verdict], 100 * expm1(change.estimate), now->benchmark, now->method,
            now->workload ? " " : "", now->workload ? now->workload : "", now->size, now->threads,
            now->threads == 1 ? "" : "s", as_number(old->timing.p50).text,
            as_number(now->timing.p50).text, now->unit, 100 * expm1(change.noise));
}

bench_comparison bench_compare(FILE *stream, const bench_results *old, const bench_results *now) {
    const two_runs runs = {old, now};
    bench_comparison counts = {0};
    for (size_t i = 0; i < old->result_count; i++)
        counts.only_old += !find_result(now, &old->results[i]);
    for (size_t i = 0; i < now->result_count; i++) {
        const bench_result *after = &now->results[i], *before = old_form(&runs, after);
        if (!before) {
            counts.only_new++;
            continue;
        }
        time_change change =
            after->peer ? estimate_change(before, after) : own_change(&runs, before, after);
        if (is_drawn_in_software(now, after))
            change.noise += log(USUAL_SWING);
        bench_verdict verdict = judge(change, after->peer);
        counts.shared++;
        counts.verdicts[verdict]++;
        counts.without_reference += !change.has_reference;
        if (verdict != BENCH_UNCHANGED)
            print_change(stream, before, after, change, verdict);
    }
    return counts;
}

const char *bench_machine_difference(const bench_machine *a, const bench_machine *b) {
    bool both_used_gl = a->gl_renderer[0] && b->gl_renderer[0];
    if (strcmp(a->cpu, b->cpu) != 0)
        return "cpu";
    if (a->cores != b->cores)
        return "cores";
    if (strcmp(a->isa, b->isa) != 0)
        return "isa";
    if (strcmp(a->compiler, b->compiler) != 0)
        return "compiler";
    if (both_used_gl && strcmp(a->gl_renderer, b->gl_renderer) != 0)
        return "gl_renderer";
    bool both_name_it = a->gl_version[0] && b->gl_version[0];
    return both_name_it && strcmp(a->gl_version, b->gl_version) != 0 ? "gl_version" : NULL;
}
