/* Collecting and looking up results. */
#include "bench/results.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"

void bench_add_result(bench_results *results, const bench_result *result) {
    if (ARRAY_RESERVE(results->results, results->result_capacity, results->result_count + 1))
        results->results[results->result_count++] = *result;
    else
        results->out_of_memory = true;
}

void bench_add_ratio(bench_results *results, const char *benchmark, double value, bench_bound bound,
                     double target, const char *name_format, ...) {
    if (!isfinite(value))
        return;
    if (!ARRAY_RESERVE(results->ratios, results->ratio_capacity, results->ratio_count + 1)) {
        results->out_of_memory = true;
        return;
    }
    bench_ratio *ratio = &results->ratios[results->ratio_count++];
    *ratio =
        (bench_ratio){.benchmark = benchmark, .value = value, .bound = bound, .target = target};
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(ratio->name, sizeof ratio->name, name_format, arguments);
    va_end(arguments);
}

void bench_add_note(bench_results *results, const char *benchmark, const char *format, ...) {
    if (!ARRAY_RESERVE(results->notes, results->note_capacity, results->note_count + 1)) {
        results->out_of_memory = true;
        return;
    }
    bench_note *note = &results->notes[results->note_count];
    note->benchmark = benchmark;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->text, sizeof note->text, format, arguments);
    va_end(arguments);
    for (const bench_note *other = results->notes; other < note; other++)
        if (strcmp(other->benchmark, benchmark) == 0 && strcmp(other->text, note->text) == 0)
            return;
    results->note_count++;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool bench_are_rivals(const bench_result *a, const bench_result *b) {
    return a->size == b->size && same_text(a->benchmark, b->benchmark) &&
           same_text(a->workload, b->workload) && same_text(a->scene, b->scene);
}

const bench_result *bench_find_result(const bench_results *results, const bench_result *like) {
    for (size_t i = 0; i < results->result_count; i++) {
        const bench_result *result = &results->results[i];
        if (result->threads == like->threads && bench_are_rivals(result, like) &&
            same_text(result->method, like->method))
            return result;
    }
    return NULL;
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

double bench_trace_top(const bench_result *result, size_t count) {
    double top = 0;
    for (size_t i = 0; i < count; i++)
        top = fmax(top, result->trace[i]);
    return top;
}

bool bench_ratio_is_met(const bench_ratio *ratio) {
    return ratio->bound == BENCH_AT_MOST ? ratio->value <= ratio->target
                                         : ratio->value >= ratio->target;
}

void bench_results_free(bench_results *results) {
    free(results->results);
    free(results->ratios);
    free(results->notes);
    *results = (bench_results){0};
}
