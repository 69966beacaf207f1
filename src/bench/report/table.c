/* Laying results out as tables, and printing them. */
#include "bench/report/table.h"

#include <string.h>

#include "base/array.h"
#include "base/vec3.h"
#include "bench/benchmark.h"

static void add_column(bench_table *table, const char *heading) {
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(table->headings[i], heading) == 0)
            return;
    if (table->column_count < BENCH_MAX_COLUMNS)
        table->headings[table->column_count++] = heading;
}

const bench_result *bench_table_next(const bench_table *table, const bench_result *row) {
    const bench_results *all = table->results;
    for (size_t i = row ? (size_t)(row - all->results) + 1 : 0; i < all->result_count; i++)
        if (strcmp(all->results[i].benchmark, table->benchmark) == 0)
            return &all->results[i];
    return NULL;
}

bench_table bench_table_of(const bench_results *results, const char *benchmark) {
    static const char *const numbers[] = {"size", "threads", "p50", "p99", "spread", "samples"};
    bench_table table = {.results = results, .benchmark = benchmark};
    table.first = bench_table_next(&table, NULL);
    add_column(&table, "method");
    for (const bench_result *row = table.first; row; row = bench_table_next(&table, row))
        if (row->workload)
            add_column(&table, "workload");
    table.text_column_count = table.column_count;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        add_column(&table, numbers[i]);
    for (const bench_result *row = table.first; row; row = bench_table_next(&table, row))
        for (size_t i = 0; i < BENCH_MAX_FIGURES && row->figures[i].key; i++)
            add_column(&table, row->figures[i].key);
    return table;
}

void bench_format_number(double value, char text[BENCH_NAME_SIZE]) {
    if (isnan(value))
        text[0] = '\0';
    else if (fabs(value) >= 99.95 || value == floor(value))
        snprintf(text, BENCH_NAME_SIZE, "%.0f", value);
    else
        snprintf(text, BENCH_NAME_SIZE, "%#.3g", value);
}

void bench_format_target(const bench_ratio *ratio, char text[BENCH_NAME_SIZE]) {
    text[0] = '\0';
    if (ratio->bound != BENCH_NO_TARGET)
        snprintf(text, BENCH_NAME_SIZE, "at %s %g: %s",
                 ratio->bound == BENCH_AT_MOST ? "most" : "least", ratio->target,
                 bench_ratio_is_met(ratio) ? "met" : "MISSED");
}

static double number_under(const char *heading, const bench_result *row) {
    return strcmp(heading, "size") == 0      ? (double)row->size
           : strcmp(heading, "threads") == 0 ? row->threads
           : strcmp(heading, "p50") == 0     ? row->timing.p50
           : strcmp(heading, "p99") == 0     ? row->timing.p99
           : strcmp(heading, "samples") == 0 ? (double)row->timing.samples
                                             : bench_figure_value(row, heading);
}

void bench_table_cell(const bench_table *table, const bench_result *row, size_t column,
                      char text[BENCH_NAME_SIZE]) {
    const char *heading = table->headings[column];
    if (!row)
        snprintf(text, BENCH_NAME_SIZE, "%s", heading);
    else if (column == 0)
        snprintf(text, BENCH_NAME_SIZE, "%s", row->method);
    else if (column < table->text_column_count)
        snprintf(text, BENCH_NAME_SIZE, "%s", row->workload ? row->workload : "");
    else if (strcmp(heading, "spread") == 0)
        snprintf(text, BENCH_NAME_SIZE, "%s%.0f%%", bench_is_noisy(&row->timing) ? "! " : "",
                 100 * row->timing.spread);
    else
        bench_format_number(number_under(heading, row), text);
}

static void print_row(FILE *stream, const bench_table *table, const bench_result *row,
                      const int *widths) {
    int gap = 0; /* held back, so that no line ends in spaces */
    for (size_t column = 0; column < table->column_count; column++) {
        char text[BENCH_NAME_SIZE];
        bench_table_cell(table, row, column, text);
        int spare = widths[column] - (int)strlen(text);
        bool to_left = column < table->text_column_count;
        gap += 2 + (to_left ? 0 : spare);
        if (text[0]) {
            fprintf(stream, "%*s%s", gap, "", text);
            gap = 0;
        }
        gap += to_left ? spare : 0;
    }
    fputc('\n', stream);
}

static void print_table(FILE *stream, const bench_table *table) {
    int widths[BENCH_MAX_COLUMNS] = {0};
    for (size_t column = 0; column < table->column_count; column++) {
        const bench_result *row = NULL;
        do {
            char text[BENCH_NAME_SIZE];
            bench_table_cell(table, row, column, text);
            widths[column] = (int)greater(widths[column], (double)strlen(text));
        } while ((row = bench_table_next(table, row)));
    }
    print_row(stream, table, NULL, widths);
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row))
        print_row(stream, table, row, widths);
}

/* Each row is a bar for each sample, as high as its share of that row's greatest. */
static void print_traces(FILE *stream, const bench_table *table) {
    enum { SHOWN = 64, NAME_WIDTH = 18 };
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const bench_result *headed = NULL;
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row)) {
        size_t count = row->trace_count < SHOWN ? row->trace_count : SHOWN;
        double top = bench_trace_top(row, count);
        if (top == 0)
            continue;
        if (!headed || !bench_are_rivals(headed, row))
            fprintf(stream, "\n  times in order, at size %zu%s%s\n", row->size,
                    row->workload ? " of " : "", row->workload ? row->workload : "");
        headed = row;
        fprintf(stream, "  %-*s", NAME_WIDTH, row->method);
        const size_t bar_count = COUNT_OF(bars);
        for (size_t i = 0; i < count; i++)
            fputs(bars[(size_t)clamp(ceil(row->trace[i] / top * (double)bar_count) - 1, 0,
                                     (double)bar_count - 1)],
                  stream);
        fprintf(stream, "  up to %.3g\n", top);
    }
}

static void print_ratios(FILE *stream, const bench_results *results, const char *benchmark) {
    int width = 0;
    for (size_t i = 0; i < results->ratio_count; i++)
        if (strcmp(results->ratios[i].benchmark, benchmark) == 0)
            width = (int)greater(width, (double)strlen(results->ratios[i].name));
    if (width > 0)
        fprintf(stream, "\n  %-*s  %7s  target\n", width, "ratio", "value");
    for (size_t i = 0; i < results->ratio_count; i++) {
        const bench_ratio *ratio = &results->ratios[i];
        char value[BENCH_NAME_SIZE], target[BENCH_NAME_SIZE];
        bench_format_number(ratio->value, value);
        bench_format_target(ratio, target);
        if (strcmp(ratio->benchmark, benchmark) == 0)
            fprintf(stream, "  %-*s  %7s%s%s\n", width, ratio->name, value, target[0] ? "  " : "",
                    target);
    }
}

static void print_benchmark(FILE *stream, const bench_results *results,
                            const bench_benchmark *benchmark) {
    bench_table table = bench_table_of(results, benchmark->name);
    if (table.first) {
        const char *scene = table.first->scene;
        fprintf(stream, "\n%s%s%s: %s (%s; size in %s)\n\n", benchmark->name, scene ? " of " : "",
                scene ? scene : "", benchmark->summary, table.first->unit, benchmark->size_name);
        print_table(stream, &table);
        print_traces(stream, &table);
        print_ratios(stream, results, benchmark->name);
    }
    const char *space = "\n";
    for (size_t i = 0; i < results->note_count; i++) {
        if (strcmp(results->notes[i].benchmark, benchmark->name) == 0) {
            fprintf(stream, "%s%s%s %s\n", space, table.first ? "" : benchmark->name,
                    table.first ? " " : ":", results->notes[i].text);
            space = "";
        }
    }
}

void bench_print(FILE *stream, const bench_results *results) {
    const bench_machine *machine = &results->machine;
    fprintf(stream, "%s, %u cores, %s, %s\n", machine->cpu, machine->cores, machine->isa,
            machine->compiler);
    if (machine->gl_renderer[0])
        fprintf(stream, "OpenGL: %s\n", machine->gl_renderer);
    for (size_t i = 0; i < bench_benchmark_count; i++)
        print_benchmark(stream, results, &bench_benchmarks[i]);
}
