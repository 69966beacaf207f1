/* Ratios and recommendations from the upload benchmark's results. */
#include "bench/upload/notes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/upload/plain.h"
#include "gpu/strategies.h"

/* Mean frames this close are a tie, which the processor's time for the upload decides. */
#define TIE 1.1

/* Geometric means over the sizes. */
typedef struct standing {
    const char *name;
    double frame_ms, upload_ms;
} standing;

static bool is_row(const bench_result *result, const char *workload, const char *method) {
    return strcmp(result->benchmark, "upload") == 0 && strcmp(result->workload, workload) == 0 &&
           strcmp(result->method, method) == 0;
}

static double upload_ms(const bench_result *result) {
    return bench_figure_value(result, "upload_ms");
}

/* On whichever thread it ran; or on the GPU, if that is known and took longer. */
static double transfer_ms(const bench_result *row) {
    double processor = bench_figure_value(row, "generate_ms") + bench_figure_value(row, "gl_ms") +
                       bench_figure_value(row, "wait_ms");
    return fmax(processor, bench_figure_value(row, "gpu_upload_ms"));
}

static int rank_of_kind(const bench_result *row) {
    if (row->peer)
        return strcmp(row->method, UPLOAD_MEMCPY) == 0 ? 2 : 3;
    return strcmp(row->method, UPLOAD_PACKED) == 0;
}

static int by_kind_and_mean(const void *first, const void *second) {
    int kinds = rank_of_kind(first) - rank_of_kind(second);
    double a = bench_figure_value(first, "mean"), b = bench_figure_value(second, "mean");
    return kinds ? kinds : (a > b) - (a < b);
}

void upload_rank(bench_result *rows, size_t count) {
    qsort(rows, count, sizeof *rows, by_kind_and_mean);
    double best_rate = NAN;
    for (const bench_result *row = rows; row < rows + count; row++)
        if (row->peer && strcmp(row->method, UPLOAD_MEMCPY) != 0)
            best_rate = fmax(best_rate, bench_figure_value(row, "bytes") / upload_ms(row));
    for (bench_result *row = rows; row < rows + count && !row->peer; row++)
        bench_add_figure(row, "percent_of_plain",
                         100 * bench_figure_value(row, "bytes") / transfer_ms(row) / best_rate);
}

static const bench_result *last_row(const bench_results *results, const char *workload,
                                    const char *method) {
    for (size_t i = results->result_count; i-- > 0;)
        if (is_row(&results->results[i], workload, method))
            return &results->results[i];
    return NULL;
}

void upload_note_packing(bench_results *results, const char *workload, const char *strategy) {
    const bench_result *packed = last_row(results, workload, UPLOAD_PACKED);
    const bench_result *standard = last_row(results, workload, strategy);
    if (!packed || !standard)
        return;
    bench_add_ratio(results, "upload",
                    bench_figure_value(packed, "bytes") / bench_figure_value(standard, "bytes"),
                    BENCH_NO_TARGET, 0, "%s, %s: bytes sent, packed / standard", strategy,
                    workload);
    bench_add_ratio(results, "upload", upload_ms(packed) / upload_ms(standard), BENCH_NO_TARGET, 0,
                    "%s, %s: time to generate and upload, packed / standard", strategy, workload);
}

/* Returns false if the strategy did not run. */
static bool find_standing(const bench_results *results, const char *workload, const char *name,
                          standing *found) {
    double rows = 0, log_frame = 0, log_upload = 0;
    for (size_t i = 0; i < results->result_count; i++) {
        const bench_result *result = &results->results[i];
        if (is_row(result, workload, name)) {
            rows++;
            log_frame += log(bench_figure_value(result, "mean"));
            log_upload += log(upload_ms(result));
        }
    }
    *found = (standing){name, exp(log_frame / rows), exp(log_upload / rows)};
    return rows > 0;
}

void upload_recommend(bench_results *results, const char *workload) {
    standing standings[GPU_STRATEGY_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++)
        count += find_standing(results, workload, gpu_strategy_name(gpu_strategy_at(i)),
                               &standings[count]);
    if (count < 2)
        return;

    const standing *fastest = standings;
    for (size_t i = 0; i < count; i++)
        if (standings[i].frame_ms < fastest->frame_ms)
            fastest = &standings[i];
    const standing *best = fastest;
    size_t tied = 0;
    for (size_t i = 0; i < count; i++) {
        if (standings[i].frame_ms > TIE * fastest->frame_ms)
            continue;
        tied++;
        if (standings[i].upload_ms < best->upload_ms)
            best = &standings[i];
    }
    if (tied == 1)
        bench_add_note(results, "upload",
                       "Recommended for '%s' on this driver: %s, whose mean frame is the shortest.",
                       workload, best->name);
    else
        bench_add_note(
            results, "upload",
            "Recommended for '%s' on this driver: %s. Of the %zu strategies within "
            "%.0f%% of the shortest mean frame, it takes the least time to generate and upload.",
            workload, best->name, tied, 100 * (TIE - 1));
}
