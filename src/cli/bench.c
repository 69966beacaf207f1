/* trackmesh bench: runs the benchmarks, and prints or saves their results. */
#include "cli/bench.h"

#include <string.h>

#include "bench/report/report.h"
#include "bench/report/stored.h"
#include "cli/input.h"
#include "cli/report.h"
#include "platform/stream.h"

enum { PROGRESS_COLUMNS = 72 };

static const command_option options[] = {
    {"full", NULL, "every detail and target, at every size, however long it takes"},
    {"size", "N", "run at this one size"},
    {"group", "NAME", "run only this group of a benchmark's rows"},
    {"seconds", "S", "time each set of methods for this long"},
    {"json", NULL, "print JSON, which bench compare reads"},
    {"report", "FILE", "also write an HTML page, with plots"},
    {"sweep", NULL, "upload: time the transfer alone, from 4 kB to 64 MB"},
    {"workload", "NAME", "upload: which workload to run"},
    {"strategy", "NAME", "upload, frame: which strategy to use"},
    {"device", "N", "upload, frame: which EGL device to use"},
    {"quality", "plain|full", "frame: draw at only this quality"},
    {0},
};

/* Each title takes the place of the last. */
static void show_progress(const char *title) {
    fprintf(stderr, "%-*.*s\r", PROGRESS_COLUMNS, PROGRESS_COLUMNS, title);
}

bool run_benchmarks(bench_run *run, const bench_benchmark *only, trk_error *error) {
    run->on_progress = tm_stream_is_terminal(stderr) ? show_progress : NULL;
    bool done = bench_execute(run, only);
    if (run->on_progress)
        show_progress("");
    *error = run->error;
    return done;
}

static bool fail_unknown(const char *name, trk_error *error) {
    char names[BENCH_TEXT_SIZE] = "";
    for (const bench_benchmark *benchmark = bench_benchmarks; benchmark->name; benchmark++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s, ", benchmark->name);
    return FAIL(error, TRK_ERROR_INPUT, "\"%s\" is neither a file nor one of %sand compare", name,
                names);
}

/* These would be ignored, and the figures taken for something that they are not. */
static bool refuse_file_options(const arguments *args, trk_error *error) {
    static const char *const names[] = {"width", "curve", "closed", "open",
                                        "frame", "up",    "columns"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (option_given(args, names[i]))
            return FAIL(error, TRK_ERROR_INPUT,
                        "--%s needs a track file: the built-in scene is fixed", names[i]);
    return true;
}

static bool parse_group(const arguments *args, const bench_benchmark *only, bench_options *chosen,
                        trk_error *error) {
    if (!option_given(args, "group"))
        return true;
    if (!only || !only->groups[0])
        return FAIL(error, TRK_ERROR_INPUT,
                    "--group needs a benchmark that has groups, as in: bench regen --group real");
    int index = 0;
    if (!option_choice(args, "group", only->groups, &index, error))
        return false;
    chosen->group = only->groups[index];
    return true;
}

static bool parse_options(const arguments *args, const bench_benchmark *only, bench_options *chosen,
                          trk_error *error) {
    static const char *const qualities[] = {"plain", "full", NULL};
    uint64_t size = 0;
    int quality = 0;
    if (!option_integer(args, "size", 1, TRK_MAX_VERTICES, &size, error) ||
        !option_choice(args, "quality", qualities, &quality, error))
        return false;
    *chosen = (bench_options){.size = size,
                              .full = option_given(args, "full"),
                              .sweep = option_given(args, "sweep"),
                              .workload = option_text(args, "workload"),
                              .strategy = option_text(args, "strategy"),
                              .device = option_text(args, "device"),
                              .quality = option_given(args, "quality") ? qualities[quality] : NULL};
    chosen->brief = !only && !chosen->full && !size && !chosen->workload && !chosen->strategy &&
                    !chosen->quality;
    if (chosen->sweep && (!only || only->function != bench_upload))
        return FAIL(error, TRK_ERROR_INPUT, "--sweep is for uploads, as in: bench upload --sweep");
    if (bench_same_text(option_text(args, "report"), "-"))
        return FAIL(error, TRK_ERROR_INPUT,
                    "--report needs a file: standard output has the results");
    return parse_group(args, only, chosen, error) &&
           option_number(args, "seconds", MIN_BENCH_SECONDS, MAX_BENCH_SECONDS, &chosen->seconds,
                         error);
}

static bool parse_scene(const arguments *args, const bench_benchmark *only, shape_options *shape,
                        bench_options *chosen, trk_error *error) {
    if (!input_parse_options(args, shape, error))
        return false;
    chosen->mesh = shape->mesh;
    if (shape->profile)
        chosen->mesh.profile = *shape->profile;
    size_t file_count = args->operand_count - (only != NULL);
    if (file_count == 0)
        return refuse_file_options(args, error);
    const char *file = args->operands[args->operand_count - file_count];
    if (!only && strcmp(file, "-") != 0 && !file_exists(file))
        return fail_unknown(file, error);
    if (file_count > 1)
        return FAIL(error, TRK_ERROR_INPUT, "bench takes one benchmark, then one file");
    chosen->path = file;
    chosen->scene = base_name(file);
    chosen->file = input_read_track(file, shape, NULL, error);
    return chosen->file != NULL;
}

static bool write_page(FILE *stream, void *run, trk_error *error) {
    (void)error;
    bench_write_page(stream, run);
    return true;
}

static bool present(const arguments *args, bench_run *run, trk_error *error) {
    const bench_results *results = &run->results;
    if (option_given(args, "json")) {
        for (size_t i = 0; i < results->note_count; i++)
            report_notice("%s: %s", results->notes[i].benchmark, results->notes[i].text);
        if (!bench_write_json(stdout, results, error))
            return false;
    } else {
        bench_print(stdout, run);
    }
    const char *page = option_text(args, "report");
    return !page || trk_write_file(page, write_page, run, error);
}

static int run_bench(const arguments *args) {
    if (args->operand_count > 0 && strcmp(args->operands[0], "compare") == 0)
        return run_bench_compare(args);
    const bench_benchmark *only =
        args->operand_count > 0 ? bench_find_benchmark(args->operands[0]) : NULL;
    trk_error error;
    shape_options shape = {0};
    bench_run run = {0};
    bool done = parse_options(args, only, &run.options, &error) &&
                parse_scene(args, only, &shape, &run.options, &error) &&
                run_benchmarks(&run, only, &error) && present(args, &run, &error);
    int status = done ? STATUS_DONE : report_error(&error);
    bench_results_free(&run.results);
    trk_track_destroy(run.options.file);
    shape_free(&shape);
    return run.wrong_output ? STATUS_FAULT : status;
}

const command bench_command = {
    .name = "bench",
    .usage = "[regen|edit|pick|surface|upload|frame|ground|files|read|roads|rays|laps|race] [FILE] "
             "| compare OLD.json NEW.json",
    .summary = "Time trackmesh beside its peers, or compare two runs",
    .example = "bench examples/pit-lane.track.json",
    .options = options,
    .reads_tracks = true,
    .max_operands = 3,
    .run = run_bench,
};
