/* trackmesh bench: runs the benchmarks, and prints or saves their results. */
#include "cli/bench.h"

#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "bench/benchmark.h"
#include "bench/machine.h"
#include "bench/report/page.h"
#include "bench/report/stored.h"
#include "bench/report/table.h"
#include "cli/input.h"
#include "cli/report.h"

#define MIN_SECONDS 0.001
#define MAX_SECONDS 3600.0

static const command_option options[] = {
    {"size", "N", "run at this one size"},
    {"group", "NAME",
     "run only these rows: real, steps or sizes of regen; real, sizes or long of pick"},
    {"seconds", "S", "time each set of methods for this long"},
    {"full", NULL, "sweep everything, however long it takes"},
    {"json", NULL, "print JSON, which bench compare reads"},
    {"report", "FILE", "also write an HTML page of plots"},
    {"workload", "NAME", "upload: which workload to run"},
    {"strategy", "NAME", "upload, frame: which strategy to use"},
    {"device", "N", "upload, frame: which EGL device to use"},
    {0},
};

typedef struct request {
    const bench_benchmark *only;
    shape_options shape;
    trk_track *track;
    trk_path_desc path;
} request;

static void show_progress(const char *benchmark, const char *step) {
    report_notice("%s: %s", benchmark, step);
}

static bool fail_unknown(const char *name, trk_error *error) {
    char names[BENCH_TEXT_SIZE] = "";
    for (size_t i = 0; i < bench_benchmark_count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s, ",
                 bench_benchmarks[i].name);
    return FAIL(error, TRK_ERROR_INPUT, "\"%s\" is neither a file nor one of %sand compare", name,
                names);
}

static bool read_scene(const char *file, request *asked, bench_options *chosen, trk_error *error) {
    asked->track = input_read_track(file, &asked->shape, NULL, error);
    if (!asked->track)
        return false;
    size_t path_count = trk_track_describe(asked->track).path_count;
    for (size_t i = 0; i < path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(asked->track, i));
        if (path.knot_count > asked->path.knot_count) {
            asked->path = path;
            chosen->mesh.profile = trk_track_details(asked->track, i).profile;
        }
    }
    bool of_regen = !asked->only || asked->only->function == bench_regen;
    bool times_all = of_regen && chosen->group && strcmp(chosen->group, "sizes") != 0;
    if (path_count > 1 && !times_all)
        report_notice("%s: timing the path with the most knots, of %zu%s", file, path_count,
                      of_regen ? ", but all of them in regen's groups real and steps" : "");
    chosen->scene = basename(file);
    chosen->file = asked->track;
    chosen->track = &asked->path;
    return true;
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

static bool parse(const arguments *args, request *asked, bench_options *chosen, trk_error *error) {
    uint64_t size = 0;
    if (!shape_parse(args, &asked->shape, error) ||
        !option_integer(args, "size", 1, TRK_MAX_VERTICES, &size, error))
        return false;
    *chosen = (bench_options){.size = size,
                              .full = option_given(args, "full"),
                              .mesh = asked->shape.mesh,
                              .workload = option_text(args, "workload"),
                              .strategy = option_text(args, "strategy"),
                              .device = option_text(args, "device")};
    if (asked->shape.profile)
        chosen->mesh.profile = *asked->shape.profile;
    const char *page = option_text(args, "report");
    if (page && strcmp(page, "-") == 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--report needs a file: standard output has the results");

    asked->only = args->operand_count > 0 ? bench_find_benchmark(args->operands[0]) : NULL;
    if (!parse_group(args, asked->only, chosen, error) ||
        !option_number(args, "seconds", MIN_SECONDS, MAX_SECONDS, &chosen->seconds, error))
        return false;
    size_t file_count = args->operand_count - (asked->only != NULL);
    if (file_count == 0)
        return refuse_file_options(args, error);
    const char *file = args->operands[args->operand_count - file_count];
    if (!asked->only && strcmp(file, "-") != 0 && access(file, F_OK) != 0)
        return fail_unknown(file, error);
    if (file_count > 1)
        return FAIL(error, TRK_ERROR_INPUT, "bench takes one benchmark, then one file");
    return read_scene(file, asked, chosen, error);
}

/* Only a mesh knows which instruction set is best here. */
static const char *isa_in_use(trk_isa isa) {
    trk_path *path = trk_path_create(&(trk_path_desc){0}, NULL);
    trk_mesh *mesh = path ? trk_mesh_create(path, &(trk_mesh_desc){.isa = isa}, NULL) : NULL;
    if (mesh)
        isa = trk_mesh_describe(mesh).isa;
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return isa_names[isa];
}

static bool write_page(FILE *stream, void *results, trk_error *error) {
    (void)error;
    bench_write_page(stream, results);
    return true;
}

static bool present(const arguments *args, bench_results *results, trk_error *error) {
    if (option_given(args, "json")) {
        for (size_t i = 0; i < results->note_count; i++)
            report_notice("%s: %s", results->notes[i].benchmark, results->notes[i].text);
        if (!bench_write_json(stdout, results, error))
            return false;
    } else {
        bench_print(stdout, results);
    }
    const char *page = option_text(args, "report");
    return !page || trk_write_file(page, write_page, results, error);
}

static int run_bench(const arguments *args) {
    if (args->operand_count > 0 && strcmp(args->operands[0], "compare") == 0)
        return run_bench_compare(args);
    trk_error error;
    request asked = {0};
    bench_run run = {.on_progress = show_progress};
    bool done = parse(args, &asked, &run.options, &error);
    if (done) {
        run.results.machine = bench_describe_machine(isa_in_use(run.options.mesh.isa));
        done = bench_execute(&run, asked.only, &error) && present(args, &run.results, &error);
    }
    int status = done ? STATUS_DONE : report_error(&error);
    bench_results_free(&run.results);
    trk_track_destroy(asked.track);
    shape_free(&asked.shape);
    return run.wrong_output ? STATUS_FAULT : status;
}

const command bench_command = {
    .name = "bench",
    .usage = "[regen|edit|pick|upload|frame|read|roads|rays|surface|laps|race] [FILE] | compare "
             "OLD.json "
             "NEW.json",
    .summary = "Time trackmesh beside its peers, or compare two runs",
    .example = "bench regen --size 1000000",
    .options = options,
    .reads_tracks = true,
    .max_operands = 3,
    .run = run_bench,
};
