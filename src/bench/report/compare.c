/* Comparing two runs. A result's change is judged against the peers that were timed beside it, as
 * they also feel a busy memory bus or a shared cache. Where there are none, or they are too noisy,
 * it is judged against the fixed reference. */
#include "bench/report/compare.h"

#include <string.h>

#include "base/vec3.h"
#include "bench/report/change.h"
#include "bench/report/table.h"
#include "gpu/driver.h"

#define WORTH_SEEING 1.3 /* a slowdown that the noise should not hide */
#define USUAL_SWING 1.5  /* of a shared host's speed, to allow for where nothing measured it */

typedef struct two_runs {
    const bench_results *old, *now;
} two_runs;

static const bench_result *old_form(const two_runs *runs, const bench_result *result) {
    const bench_result *old = bench_find_result(runs->old, result);
    return old && strcmp(old->unit, result->unit) == 0 ? old : NULL;
}

static bench_peers peers_of(const two_runs *runs, const bench_result *result) {
    bench_peers peers = {0};
    for (size_t i = 0; i < runs->now->result_count && peers.count < BENCH_MAX_PEERS; i++) {
        const bench_result *peer = &runs->now->results[i];
        const bench_result *old =
            peer->peer && bench_are_rivals(peer, result) ? old_form(runs, peer) : NULL;
        if (old) {
            peers.old[peers.count] = old;
            peers.now[peers.count++] = peer;
        }
    }
    return peers;
}

/* The most that a peer moved in a direction. With a reference, a peer counts only if it moved by
 * more than its own noise. */
static double change_of_peers(const bench_peers *peers, double direction) {
    double most = 0;
    for (size_t i = 0; i < peers->count; i++) {
        bench_change change = bench_estimate_change(peers->old[i], peers->now[i]);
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

static bench_change own_change(const two_runs *runs, const bench_result *old,
                               const bench_result *result) {
    const bench_peers peers = peers_of(runs, result);
    bench_change change = bench_estimate_change(old, result);
    bench_change beside = bench_estimate_change_beside(old, result, &peers);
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
        bench_change change =
            after->peer ? bench_estimate_change(before, after) : own_change(&runs, before, after);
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
    return both_used_gl && strcmp(a->gl_renderer, b->gl_renderer) != 0 ? "gl_renderer" : NULL;
}
