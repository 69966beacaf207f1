/* Laying results out. */
#include "bench/report/report.h"

#include "base/array.h"
#include "base/html.h"
#include "base/vec3.h"
#include "bench/report/document.h"

#define TIED_NOISE 0.25 /* with more, a ratio near 1 says nothing */
enum { MAX_FIGURE_COLUMNS = 2 * BENCH_MAX_FIGURES, TRACE_FRAMES = 64 };

static const char style[] =
    "<style>\n"
    ".wide{overflow-x:auto;margin:1em 0}h2{margin-top:2em;border-bottom:1px solid #8886}\n"
    ".figures{border-collapse:collapse;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
    ".figures td,.figures th{padding:0 .7em;line-height:24px;vertical-align:bottom;border:0}\n"
    ".figures .text{text-align:left}.figures .number{text-align:right}\n"
    ".figures .title{padding-top:.5em;font-weight:600;text-align:left}\n"
    ".figures .remark{padding-left:2em;opacity:.75;text-align:left}\n"
    ".picture svg{display:block}.sides{display:flex;justify-content:space-around;font-weight:600}\n"
    "figure{margin:1.5em 0;max-width:58em}figcaption{font-weight:600}\n"
    "text{font-size:12px;fill:currentColor;text-anchor:middle}.end{text-anchor:end}\n"
    "path{fill:none}.grid{stroke:#8884}.rule{stroke:currentColor}.bar{stroke-width:14}\n"
    ".faster{stroke:#3a9ad9}.slower{stroke:#e69f00}.tied{stroke:#999}\n"
    ".line path{stroke:currentColor;stroke-width:2}.line text{text-anchor:start}\n"
    ".peer path{stroke-dasharray:3 4}.line:hover path{stroke-width:5}\n"
    "</style>\n";

static void write_machine(report_document *out, const bench_machine *machine) {
    document_paragraph(out, "trackmesh %s on %s, %u cores, %s, %s", trk_version(), machine->cpu,
                       machine->cores, machine->isa, machine->compiler);
    if (machine->gl_renderer[0])
        document_paragraph(out, "OpenGL: %s, version %s", machine->gl_renderer,
                           machine->gl_version);
}

/* Those of one benchmark, or of all. */
static void write_notes(report_document *out, const bench_results *all, const char *benchmark) {
    for (const bench_note *note = all->notes; note < all->notes + all->note_count; note++)
        if (!benchmark || strcmp(note->benchmark, benchmark) == 0)
            document_paragraph(out, "%s", note->text);
}

static double percent_of(bench_estimate estimate) {
    return 100 * expm1(estimate.noise);
}

/* ---- The summary ----------------------------------------------------------------------------- */

static phrase verdict_on(bench_estimate speed) {
    phrase words;
    double times = greater(speed.value, 1 / speed.value), percent = percent_of(speed);
    const char *way = speed.value > 1 ? "faster" : "slower";
    if (log(times) > speed.noise && percent < 100)
        snprintf(words.text, sizeof words.text, "%.*f× %s ±%.0f%%", times < 9.95, times, way,
                 percent);
    else if (log(times) > speed.noise)
        snprintf(words.text, sizeof words.text, "over %.1f× %s", times / exp(speed.noise), way);
    else if (speed.noise < TIED_NOISE)
        snprintf(words.text, sizeof words.text, "tied, %.2f× ±%.0f%%", speed.value, percent);
    else
        snprintf(words.text, sizeof words.text, "(too noisy to tell)");
    return words;
}

static void write_summary(report_document *out, const bench_results *all) {
    enum { SUBJECT = 31, TIME = 9, PEER = 26, VERDICT = 21 };
    const bench_headline *rows = all->headlines, *end = rows + all->headline_count;
    double reach = 4;
    for (const bench_headline *row = rows; row < end; row++)
        if (row->peer)
            reach = greater(reach, 1.2 * exp(fabs(log(row->speed.value))));
    out->is_head = true;
    document_cell(out, -SUBJECT, "%s", "");
    document_cell(out, TIME, "trackmesh");
    document_cell(out, -PEER, "  beside");
    document_cell(out, TIME, "its time");
    document_cell(out, -VERDICT, " trackmesh is");
    plot_ratio_axis(out, reach);
    document_end_row(out);
    for (const bench_headline *row = rows; row < end; row++) {
        bool same_task = row > rows && strcmp(row->task, row[-1].task) == 0;
        bool same_subject = same_task && strcmp(row->subject, row[-1].subject) == 0;
        if (!same_task)
            document_line(out, 0, "%s", row->task);
        document_cell(out, -SUBJECT, "  %s", same_subject ? "" : row->subject);
        document_cell(out, TIME, "%s", same_subject ? "" : as_duration(row->seconds).text);
        if (row->peer) {
            document_cell(out, -PEER, "  %s", row->peer);
            document_cell(out, TIME, "%s", as_duration(row->peer_seconds).text);
            document_cell(out, -VERDICT, " %s", verdict_on(row->speed).text);
            plot_ratio(out, row->speed, reach);
        }
        document_end_row(out);
    }
    document_paragraph(out, "Times are medians, on one thread. ± is how far a ratio may be off; "
                            "within that there is no verdict.");
}

/* ---- The sweep ------------------------------------------------------------------------------- */

static bool is_of_sweep(const bench_result *result) {
    return bench_same_text(result->workload, BENCH_SWEEP);
}

/* A row for each method and a column for each size. Every size has the same methods. */
static void write_grid(report_document *out, const bench_result *first, const bench_result *end,
                       const char *title, const char *key, bool marks_fastest) {
    enum { NAME = 24, CELL = 8 };
    size_t methods = 1;
    while (first + methods < end && first[methods].size == first->size)
        methods++;
    document_end_table(out);
    out->is_head = true;
    document_cell(out, -NAME, "%s", title);
    for (const bench_result *cell = first; cell < end; cell += methods)
        document_cell(out, CELL, "%s", as_bytes(bench_figure_value(cell, "bytes")).text);
    document_end_row(out);
    for (const bench_result *row = first; row < first + methods; row++) {
        if (isnan(bench_figure_value(row, key)))
            continue;
        document_cell(out, -NAME, "%s", row->method);
        for (size_t i = 0; i < (size_t)(end - row); i += methods)
            document_cell(out, CELL, "%s%s", marks_fastest && row[i].is_fastest ? "*" : "",
                          as_number(bench_figure_value(&row[i], key)).text);
        document_end_row(out);
    }
}

static void write_sweep(report_document *out, const bench_results *all, const bench_result *first,
                        const bench_result *end) {
    plot_against_size(
        out, all, (plot){"GB/s against the bytes in a frame", "upload", BENCH_SWEEP, "gb_per_s"});
    write_grid(out, first, end, "GB/s, sent and read", "gb_per_s", true);
    document_paragraph(out, "* The fastest at that size, and any that are tied with it.");
    write_grid(out, first, end, "µs the thread is held", "held_us", false);
    document_paragraph(
        out, "The vertices are made beforehand, and the GPU reads every byte of every frame. "
             "memcpy is a copy in the processor's own memory.");
}

/* ---- Details --------------------------------------------------------------------------------- */

static void write_ratios(report_document *out, const bench_results *all, const bench_result *of) {
    static const char *const outcomes[] = {
        [BENCH_MET] = "met", [BENCH_MISSED] = "MISSED", [BENCH_TOO_CLOSE] = "too close to call"};
    for (const bench_ratio *ratio = all->ratios; ratio < all->ratios + all->ratio_count; ratio++) {
        if (strcmp(ratio->benchmark, of->benchmark) != 0 || strcmp(ratio->title, of->title) != 0)
            continue;
        char noise[BENCH_NAME_SIZE] = "", target[BENCH_NAME_SIZE] = "";
        bench_outcome outcome = bench_judge(ratio);
        if (ratio->estimate.noise > 0)
            snprintf(noise, sizeof noise, " ±%.0f%%", percent_of(ratio->estimate));
        if (outcome != BENCH_NO_TARGET)
            snprintf(target, sizeof target, "; at %s %g: %s",
                     ratio->target.at_most > 0 ? "most" : "least",
                     ratio->target.at_most + ratio->target.at_least, outcomes[outcome]);
        document_line(out, 4, "%s = %s%s%s", ratio->name, as_number(ratio->estimate.value).text,
                      noise, target);
    }
}

/* A bar for each frame, as high as its share of the longest. */
static void write_trace(report_document *out, const bench_result *result) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t levels = COUNT_OF(bars);
    size_t count = result->trace_count < TRACE_FRAMES ? result->trace_count : TRACE_FRAMES;
    char line[TRACE_FRAMES * sizeof "█"] = "", *end = line;
    double top = 0;
    for (size_t i = 0; i < count; i++)
        top = greater(top, result->trace[i]);
    for (size_t i = 0; top > 0 && i < count; i++)
        end = stpcpy(end,
                     bars[(size_t)greater(ceil(result->trace[i] / top * (double)levels) - 1, 0)]);
    if (top > 0)
        document_line(out, 4, "%s  %s, up to %s", line, result->method, as_number(top).text);
}

static size_t list_figures(const bench_result *first, const bench_result *end, const char **keys) {
    size_t count = 0;
    for (const bench_result *row = first; row < end; row++)
        for (const bench_figure *figure = row->figures;
             figure < row->figures + BENCH_MAX_FIGURES && figure->key; figure++) {
            size_t index = 0;
            while (index < count && strcmp(keys[index], figure->key) != 0)
                index++;
            if (index == count && count < MAX_FIGURE_COLUMNS)
                keys[count++] = figure->key;
        }
    return count;
}

static int width_of(const char *key) {
    return (int)greater((double)strlen(key), 8);
}

static void write_table(report_document *out, const bench_results *all, const bench_result *first,
                        const bench_result *end) {
    enum { NAME = 22, SIZE = 8, THREADS = 7, TIME = 7, UNIT = 9, SPREAD = 6 };
    const char *keys[MAX_FIGURE_COLUMNS];
    size_t key_count = list_figures(first, end, keys);
    static const struct {
        int width;
        const char *name;
    } columns[] = {{-NAME, "  method"}, {SIZE, "size"}, {THREADS, "threads"},
                   {TIME, "p50"},       {-UNIT, ""},    {SPREAD, "spread"}};
    out->is_head = true;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        document_cell(out, columns[i].width, "%s", columns[i].name);
    for (size_t i = 0; i < key_count; i++)
        document_cell(out, width_of(keys[i]), "%s", keys[i]);
    document_end_row(out);
    for (const bench_result *row = first, *start = first; row < end; row++) {
        if (row == start)
            document_line(out, 0, "%s", row->title);
        document_cell(out, -NAME, "  %s%s", row->method, row->is_fastest ? " *" : "");
        document_cell(out, SIZE, "%zu", row->size);
        document_cell(out, THREADS, "%u", row->threads);
        document_cell(out, TIME, "%s", as_number(row->timing.p50).text);
        document_cell(out, -UNIT, "%s", row->unit);
        document_cell(out, SPREAD, "%.0f%%", 100 * row->timing.spread);
        for (size_t i = 0; i < key_count; i++)
            document_cell(out, width_of(keys[i]), "%s",
                          as_number(bench_figure_value(row, keys[i])).text);
        document_end_row(out);
        if (row + 1 < end && strcmp(row[1].title, row->title) == 0)
            continue;
        write_ratios(out, all, row);
        for (; start <= row; start++)
            write_trace(out, start);
    }
}

/* A benchmark's results are together, and so are those of a contest. */
static void write_details(report_document *out, const bench_results *all, bool with_notes) {
    const bench_result *first = all->results, *last = first + all->result_count;
    for (const bench_benchmark *benchmark = bench_benchmarks; benchmark->name; benchmark++) {
        const bench_result *end = first;
        while (end < last && strcmp(end->benchmark, benchmark->name) == 0)
            end++;
        if (end > first && is_of_sweep(first)) {
            document_heading(out, "upload --sweep: the transfer alone, by each strategy");
            write_sweep(out, all, first, end);
        } else if (end > first) {
            char title[BENCH_TEXT_SIZE];
            snprintf(title, sizeof title, "%s against %s", end[-1].unit, benchmark->size_name);
            document_heading(out, "%s: %s (size in %s)", benchmark->name, benchmark->summary,
                             benchmark->size_name);
            plot_against_size(
                out, all,
                (plot){title, benchmark->name, first->trace_count ? first->workload : NULL, NULL});
            write_table(out, all, first, end);
        }
        if (with_notes)
            write_notes(out, all, benchmark->name);
        first = end;
    }
    document_end_table(out);
}

/* ---- Whole reports --------------------------------------------------------------------------- */

void bench_print(FILE *stream, const bench_run *run) {
    report_document out = {.stream = stream};
    write_machine(&out, &run->results.machine);
    if (!run->options.brief) {
        write_details(&out, &run->results, true);
        return;
    }
    write_summary(&out, &run->results);
    write_notes(&out, &run->results, NULL);
    document_paragraph(
        &out, "For details and targets, name a benchmark: regen, edit, pick, surface or upload.");
}

void bench_write_page(FILE *stream, const bench_run *run) {
    report_document out = {.stream = stream, .is_page = true};
    html_begin(stream, "trackmesh benchmarks");
    fputs(style, stream);
    write_machine(&out, &run->results.machine);
    if (run->results.headline_count > 0)
        write_summary(&out, &run->results);
    if (run->options.brief)
        write_notes(&out, &run->results, NULL);
    write_details(&out, &run->results, !run->options.brief);
    fputs("</html>\n", stream);
}

void bench_write_sections(FILE *stream, const bench_run *run) {
    fputs(style, stream);
    write_details(&(report_document){.stream = stream, .is_page = true}, &run->results, true);
}
