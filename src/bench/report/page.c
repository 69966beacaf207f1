/* The report page: for each benchmark, its notes, plots, ratios and table. */
#include "bench/report/page.h"

#include <math.h>
#include <string.h>

#include "base/html.h"
#include "bench/benchmark.h"
#include "bench/report/plot.h"
#include "bench/report/table.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width'>\n<title>trackmesh benchmarks</title>\n"
    "<style>\n"
    ":root{color-scheme:light dark;font:15px/1.45 system-ui,sans-serif}\n"
    "body{max-width:76em;margin:2em auto;padding:0 1em}\n"
    "h2{margin:2em 0 .2em;border-bottom:1px solid #8886}\n"
    "section{display:grid;gap:1.5em 3em;"
    "grid-template-columns:repeat(auto-fill,minmax(min(30em,100%),1fr))}\n"
    "figure{margin:0}figcaption,summary{font-weight:600}details{margin:1em 0;overflow-x:auto}\n"
    "ul{display:flex;flex-wrap:wrap;gap:0 "
    "1.2em;margin:0;padding:0;list-style:none;font-size:13px}\n"
    "i{display:inline-block;width:1.5em;margin-right:.4em;vertical-align:middle}\n"
    "text{font-size:12px;fill:currentColor}.mid{text-anchor:middle}.end{text-anchor:end}\n"
    ".grid{stroke:#8884}.whisker{stroke:currentColor}.trace{stroke:#0072b2}"
    "polyline{fill:none;stroke-width:2}\n"
    "polyline.peer{stroke-dasharray:3 4}rect.own{fill:#0072b2}rect.peer{fill:#999}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
    "td,th{padding:.1em .8em;text-align:right;border-bottom:1px solid #8883}\n"
    ".text{text-align:left}.missed{color:#d55e00;font-weight:600}\n"
    "</style>\n<h1>trackmesh benchmarks</h1>\n";

/* The method, with as much else as tells it from the others. */
static void name_series(const bench_table *table, const bench_result *result, bool with_workload,
                        char name[BENCH_NAME_SIZE]) {
    char threads[BENCH_NAME_SIZE / 2] = "";
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row))
        if (strcmp(row->method, result->method) == 0 && row->threads != result->threads)
            snprintf(threads, sizeof threads, ", %u thread%s", result->threads,
                     result->threads == 1 ? "" : "s");
    with_workload = with_workload && result->workload;
    snprintf(name, BENCH_NAME_SIZE, "%s%s%s%s", result->method, with_workload ? ", " : "",
             with_workload ? result->workload : "", threads);
}

static bool same_workload(const bench_result *a, const bench_result *b) {
    return a->workload && b->workload ? strcmp(a->workload, b->workload) == 0
                                      : a->workload == b->workload;
}

/* A result has a mean if its stalls are part of its cost. */
static double typical_time(const bench_result *result) {
    double mean = bench_figure_value(result, "mean");
    return isnan(mean) ? result->timing.p50 : mean;
}

/* How many results share this one's size and workload. */
static size_t count_rivals(const bench_table *table, const bench_result *result) {
    size_t count = 0;
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row))
        count += bench_are_rivals(row, result);
    return count;
}

static void plot_in_order(FILE *stream, const bench_table *table, const bench_result *example,
                          const char *title) {
    const bench_result *rows[PLOT_MAX_SERIES];
    size_t count = 0;
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row))
        if (row->trace_count > 0 && bench_are_rivals(row, example) && count < PLOT_MAX_SERIES)
            rows[count++] = row;
    plot_traces(stream, title, rows, count);
}

/* Time against size, and the methods side by side at the size that has the most of them. */
static void plot_workload(FILE *stream, const bench_table *table, const bench_benchmark *benchmark,
                          const bench_result *example) {
    char title[BENCH_TEXT_SIZE], name[BENCH_NAME_SIZE], label[BENCH_NAME_SIZE];
    const char *workload = example->workload ? example->workload : "";
    const char *lead_in = example->workload ? ", workload " : "";
    const bench_result *fullest = example;
    plot chart = {.title = title, .x_label = benchmark->size_name, .y_label = example->unit};
    for (const bench_result *row = example; row; row = bench_table_next(table, row)) {
        if (!same_workload(row, example))
            continue;
        name_series(table, row, false, name);
        plot_add(&chart, name, row->peer, (plot_point){(double)row->size, typical_time(row)});
        fullest = count_rivals(table, row) >= count_rivals(table, fullest) ? row : fullest;
    }
    snprintf(title, sizeof title, "Time against size%s%s", lead_in, workload);
    plot_lines(stream, &chart);

    chart = (plot){.title = title, .x_label = label};
    for (const bench_result *row = example; row; row = bench_table_next(table, row)) {
        name_series(table, row, false, name);
        if (row->size == fullest->size && same_workload(row, example))
            plot_add(&chart, name, row->peer, (plot_point){typical_time(row), row->timing.p99});
    }
    snprintf(title, sizeof title, "Latency at %zu %s%s%s", fullest->size, benchmark->size_name,
             lead_in, workload);
    snprintf(label, sizeof label, "%s: %s, with a whisker to p99", example->unit,
             isnan(bench_figure_value(example, "mean")) ? "p50" : "the mean");
    plot_bars(stream, &chart);

    snprintf(title, sizeof title, "Times in order at %zu %s%s%s", fullest->size,
             benchmark->size_name, lead_in, workload);
    plot_in_order(stream, table, fullest, title);
}

/* The p50 of `method` on one thread at the size of `row`, or 0. */
static double single_thread_time(const bench_table *table, bench_result row, const char *method) {
    row.method = method;
    row.threads = 1;
    const bench_result *found = bench_find_result(table->results, &row);
    return found ? found->timing.p50 : 0;
}

static void plot_thread_scaling(FILE *stream, const bench_table *table,
                                const bench_benchmark *benchmark) {
    plot chart = {.title = "Thread scaling", .x_label = "threads", .y_label = "speed-up"};
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row)) {
        char name[BENCH_NAME_SIZE];
        snprintf(name, sizeof name, "%zu %s", row->size, benchmark->size_name);
        double speed_up = single_thread_time(table, *row, row->method) / row->timing.p50;
        if (strcmp(row->method, "trackmesh") == 0 && !row->workload)
            plot_add(&chart, name, false, (plot_point){row->threads, speed_up});
    }
    plot_lines(stream, &chart);
}

static void plot_memory_limit(FILE *stream, const bench_table *table,
                              const bench_benchmark *benchmark) {
    plot chart = {.title = "Distance from the memory limit",
                  .x_label = benchmark->size_name,
                  .y_label = "time / memset on one thread"};
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row)) {
        char name[BENCH_NAME_SIZE];
        name_series(table, row, true, name);
        double limit = single_thread_time(table, *row, "memset");
        if (limit > 0)
            plot_add(&chart, name, row->peer,
                     (plot_point){(double)row->size, row->timing.p50 / limit});
    }
    plot_lines(stream, &chart);
}

static void write_plots(FILE *stream, const bench_table *table, const bench_benchmark *benchmark) {
    fputs("<section>\n", stream);
    for (const bench_result *row = table->first; row; row = bench_table_next(table, row)) {
        const bench_result *earliest = table->first;
        while (!same_workload(earliest, row))
            earliest = bench_table_next(table, earliest);
        if (earliest == row)
            plot_workload(stream, table, benchmark, row);
    }
    plot_thread_scaling(stream, table, benchmark);
    plot_memory_limit(stream, table, benchmark);
    fputs("</section>\n", stream);
}

static void write_ratios(FILE *stream, const bench_results *results, const char *benchmark) {
    size_t written = 0;
    for (size_t i = 0; i < results->ratio_count; i++) {
        const bench_ratio *ratio = &results->ratios[i];
        if (strcmp(ratio->benchmark, benchmark) != 0)
            continue;
        if (written++ == 0)
            fputs("<details open><summary>Ratios and targets</summary><table>\n", stream);
        char value[BENCH_NAME_SIZE], target[BENCH_NAME_SIZE];
        bench_format_number(ratio->value, value);
        bench_format_target(ratio, target);
        fputs("<tr>", stream);
        html_element(stream, "td", "text", ratio->name);
        html_element(stream, "td", "number", value);
        html_element(stream, "td", bench_ratio_is_met(ratio) ? "text" : "text missed", target);
        fputs("</tr>\n", stream);
    }
    if (written > 0)
        fputs("</table></details>\n", stream);
}

static void write_table(FILE *stream, const bench_table *table) {
    fputs("<details><summary>Every result, in ", stream);
    html_text(stream, table->first->unit);
    fputs("</summary><table>\n", stream);
    const bench_result *row = NULL;
    do {
        fputs("<tr>", stream);
        for (size_t column = 0; column < table->column_count; column++) {
            char text[BENCH_NAME_SIZE];
            bench_table_cell(table, row, column, text);
            html_element(stream, row ? "td" : "th",
                         column < table->text_column_count ? "text" : "number", text);
        }
        fputs("</tr>\n", stream);
    } while ((row = bench_table_next(table, row)));
    fputs("</table></details>\n", stream);
}

static void write_benchmark(FILE *stream, const bench_results *results,
                            const bench_benchmark *benchmark) {
    bench_table table = bench_table_of(results, benchmark->name);
    const char *scene = table.first ? table.first->scene : NULL;
    char heading[TRK_MESSAGE_SIZE];
    snprintf(heading, sizeof heading, "%s%s%s: %s", benchmark->name, scene ? " of " : "",
             scene ? scene : "", benchmark->summary);
    bool headed = table.first != NULL;
    if (headed)
        html_element(stream, "h2", "text", heading);
    for (size_t i = 0; i < results->note_count; i++) {
        if (strcmp(results->notes[i].benchmark, benchmark->name) != 0)
            continue;
        if (!headed)
            html_element(stream, "h2", "text", heading);
        headed = true;
        html_element(stream, "p", "text", results->notes[i].text);
    }
    if (table.first) {
        write_plots(stream, &table, benchmark);
        write_ratios(stream, results, benchmark->name);
        write_table(stream, &table);
    }
}

void bench_write_page(FILE *stream, const bench_results *results) {
    const bench_machine *machine = &results->machine;
    char line[4 * BENCH_TEXT_SIZE];
    snprintf(line, sizeof line, "trackmesh %s on %s, %u cores, %s, %s%s%s", trk_version(),
             machine->cpu, machine->cores, machine->isa, machine->compiler,
             machine->gl_renderer[0] ? "; OpenGL: " : "", machine->gl_renderer);
    fputs(head, stream);
    html_element(stream, "p", "text", line);
    fputs("\n<p>Times are medians, or means for uploads, and less is better. Axes are logarithmic. "
          "Baselines and other "
          "libraries are dotted or grey.</p>\n",
          stream);
    for (size_t i = 0; i < bench_benchmark_count; i++)
        write_benchmark(stream, results, &bench_benchmarks[i]);
    fputs("</html>\n", stream);
}
