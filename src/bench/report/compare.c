/* Comparing two runs. A result's change is judged against the fixed reference, and then against the
 * peers that were timed beside it, which also feel what the reference does not: a busy memory bus,
 * or a shared cache. */
#include "bench/report/compare.h"

#include <string.h>

#include "base/vec3.h"
#include "bench/report/change.h"
#include "bench/report/table.h"

#define WORTH_SEEING 1.3 /* a slowdown that the noise should not hide */
#define USUAL_SWING 1.5  /* of a shared host's speed, to allow for where nothing measured it */

typedef struct two_runs {
    const bench_results *old, *now;
} two_runs;

static const bench_result *old_form(const two_runs *runs, const bench_result *result) {
    const bench_result *old = bench_find_result(runs->old, result);
    return old && strcmp(old->unit, result->unit) == 0 ? old : NULL;
}

/* The most that a peer beside the result moved in its direction, or NaN if there is no peer. With a
 * reference, a peer counts only if it moved by more than its own noise. */
static double change_of_peers(const two_runs *runs, const bench_result *result, double direction) {
    double most = NAN;
    for (size_t i = 0; i < runs->now->result_count; i++) {
        const bench_result *peer = &runs->now->results[i];
        const bench_result *old =
            peer->peer && bench_are_rivals(peer, result) ? old_form(runs, peer) : NULL;
        if (!old)
            continue;
        bench_change change = bench_estimate_change(old, peer);
        double along = copysign(1, direction) * change.estimate;
        most = fmax(most, along > (change.has_reference ? change.noise : 0) ? along : 0);
    }
    return most;
}

static bool also_ran_on_one_thread(const two_runs *runs, const bench_result *result) {
    bench_result alone = *result;
    alone.threads = 1;
    return result->threads > 1 && bench_find_result(runs->now, &alone);
}

static bench_change widen_by_peers(const two_runs *runs, const bench_result *result,
                                   bench_change change) {
    double peers = change_of_peers(runs, result, change.estimate);
    if (!isnan(peers))
        change.noise += peers;
    else if (!change.has_reference)
        change.noise += log(USUAL_SWING);
    /* No peer shows whether the other cores were free, so the result on one thread has to speak. */
    if (!change.has_reference && also_ran_on_one_thread(runs, result) &&
        fabs(change.estimate) > change.noise)
        change.noise = fabs(change.estimate);
    return change;
}

static bench_verdict judge(bench_change change, bool is_peer) {
    bool changed = fabs(change.estimate) > change.noise;
    if (is_peer)
        return changed ? BENCH_PEER_CHANGED : BENCH_UNCHANGED;
    if (changed)
        return change.estimate > 0 ? BENCH_SLOWER : BENCH_FASTER;
    return change.noise < log(WORTH_SEEING) ? BENCH_UNCHANGED : BENCH_UNCLEAR;
}

static void print_change(FILE *stream, const bench_result *old, const bench_result *now,
                         bench_change change, bench_verdict verdict) {
    static const char *const words[] = {[BENCH_SLOWER] = "SLOWER",
                                        [BENCH_FASTER] = "faster",
                                        [BENCH_UNCLEAR] = "noisy",
                                        [BENCH_PEER_CHANGED] = "peer"};
    char before[BENCH_NAME_SIZE], after[BENCH_NAME_SIZE];
    bench_format_number(old->timing.p50, before);
    bench_format_number(now->timing.p50, after);
    fprintf(stream, "%-6s %+5.0f%%  %s %s%s%s, size %zu, %u thread%s: %s -> %s %s (noise %.0f%%)\n",
            words[verdict], 100 * expm1(change.estimate), now->benchmark, now->method,
            now->workload ? " " : "", now->workload ? now->workload : "", now->size, now->threads,
            now->threads == 1 ? "" : "s", before, after, now->unit, 100 * expm1(change.noise));
}

bench_comparison bench_compare(FILE *stream, const bench_results *old, const bench_results *now) {
    const two_runs runs = {old, now};
    bench_comparison counts = {0};
    for (size_t i = 0; i < old->result_count; i++)
        counts.only_old += !bench_find_result(now, &old->results[i]);
    for (size_t i = 0; i < now->result_count; i++) {
        const bench_result *after = &now->results[i], *before = old_form(&runs, after);
        if (!before) {
            counts.only_new++;
            continue;
        }
        bench_change change = bench_estimate_change(before, after);
        if (!after->peer)
            change = widen_by_peers(&runs, after, change);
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
    return both_used_gl && strcmp(a->gl_renderer, b->gl_renderer) != 0 ? "gl_renderer" : NULL;
}
