/* Comparing two runs. */
#include "bench/report/compare.h"

#include <string.h>

#include "bench/report/table.h"

/* Two runs differ by more than the samples within either: their memory is laid out differently. */
#define NOISE_BETWEEN_RUNS 0.1

static void print_change(FILE *stream, const bench_result *old, const bench_result *now,
                         double noise) {
    char before[BENCH_NAME_SIZE], after[BENCH_NAME_SIZE];
    bench_format_number(old->timing.p50, before);
    bench_format_number(now->timing.p50, after);
    double change = now->timing.p50 / old->timing.p50 - 1;
    const char *verdict = change > 0 ? "SLOWER" : "faster";
    fprintf(stream, "%-6s %+5.0f%%  %s %s%s%s, size %zu, %u thread%s: %s -> %s %s (noise %.0f%%)\n",
            now->peer ? "peer" : verdict, 100 * change, now->benchmark, now->method,
            now->workload ? " " : "", now->workload ? now->workload : "", now->size, now->threads,
            now->threads == 1 ? "" : "s", before, after, now->unit, 100 * noise);
}

bench_comparison bench_compare(FILE *stream, const bench_results *old, const bench_results *now) {
    bench_comparison counts = {0};
    for (size_t i = 0; i < old->result_count; i++)
        counts.only_old += !bench_find_result(now, &old->results[i]);
    for (size_t i = 0; i < now->result_count; i++) {
        const bench_result *after = &now->results[i], *before = bench_find_result(old, after);
        if (!before || strcmp(before->unit, after->unit) != 0) {
            counts.only_new++;
            continue;
        }
        counts.shared++;
        double noise = NOISE_BETWEEN_RUNS + before->timing.spread + after->timing.spread;
        bool slower = after->timing.p50 > before->timing.p50 * (1 + noise);
        bool faster = before->timing.p50 > after->timing.p50 * (1 + noise);
        if (!slower && !faster)
            continue;
        print_change(stream, before, after, noise);
        ++*(after->peer ? &counts.changed_peers : slower ? &counts.slower : &counts.faster);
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
