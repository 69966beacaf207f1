/* trackmesh verify: proves that each upload strategy delivers the right vertices. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/fail.h"
#include "bench/report/report.h"
#include "bench/report/stored.h"
#include "cli/bench.h"
#include "cli/json_output.h"
#include "cli/options.h"
#include "cli/report.h"
#include "gpu/verify/page.h"
#include "platform/clock.h"
#include "platform/machine.h"

#define MAX_SOAK_SECONDS 1e7
#define SEEDS_A_SECOND 1000 /* more than any soak plays, so that a later one repeats none */

typedef struct verify_request {
    double soak_seconds;
    const char *page;
    const gpu_findings *findings;
    double sweep_seconds;
    const bench_run *sweep; /* once it has run */
} verify_request;

static bool choose_pairs(const arguments *args, gpu_findings *findings, trk_error *error) {
    const char *name = option_text(args, "strategy");
    const gpu_strategy *strategy = NULL;
    if (name)
        strategy = strcasecmp(name, gpu_strategy_name(&gpu_control)) == 0
                       ? &gpu_control
                       : gpu_strategy_find(name, error);
    if (name && !strategy)
        return false;
    name = option_text(args, "workload");
    const gpu_workload *workload = name ? gpu_workload_find(name, error) : NULL;
    gpu_findings_plan(findings, strategy, workload);
    return workload || !name;
}

static bool read_options(const arguments *args, verify_request *asked, gpu_findings *findings,
                         trk_error *error) {
    asked->page = option_text(args, "report");
    if (asked->page && strcmp(asked->page, "-") == 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--report needs a file: standard output has the results");
    findings->first_seed = option_given(args, "soak") ? (uint64_t)time(NULL) * SEEDS_A_SECOND : 1;
    return choose_pairs(args, findings, error) &&
           option_integer(args, "seed", 0, INT64_MAX, &findings->first_seed, error) &&
           option_number(args, "seconds", MIN_BENCH_SECONDS, MAX_BENCH_SECONDS,
                         &asked->sweep_seconds, error) &&
           option_number(args, "soak", 0, MAX_SOAK_SECONDS, &asked->soak_seconds, error) &&
           gpu_headless_choose(&findings->context, option_text(args, "device"), error);
}

static bool write_page(FILE *stream, void *context, trk_error *error) {
    const verify_request *asked = context;
    char name[BENCH_NAME_SIZE], processor[BENCH_TEXT_SIZE], system[TRK_MESSAGE_SIZE];
    (void)error;
    tm_name_system(name, sizeof name);
    tm_name_processor(processor, sizeof processor);
    snprintf(system, sizeof system, "%s, %s", name, processor);
    gpu_write_page(stream, asked->findings, system);
    if (asked->sweep)
        bench_write_sections(stream, asked->sweep);
    fputs("</html>\n", stream);
    return true;
}

static bool save_page(verify_request *asked, trk_error *error) {
    return !asked->page || trk_write_file(asked->page, write_page, asked, error);
}

/* A soak saves its page after the first seed and after each fault, since a driver that is failing
 * may go on to hang the machine. */
static bool play_seeds(verify_request *asked, gpu_findings *findings, trk_error *error) {
    progress_meter meter;
    progress_start(&meter, "verifying");
    double start = clock_seconds();
    size_t saved_faults = SIZE_MAX;
    bool ran = gpu_findings_add_seed(findings, error);
    while (ran && clock_seconds() - start < asked->soak_seconds &&
           findings->first_seed + findings->seed_count <= INT64_MAX) {
        progress_update(&meter, (clock_seconds() - start) / asked->soak_seconds);
        ran = findings->fault_count == saved_faults || save_page(asked, error);
        saved_faults = findings->fault_count;
        ran = ran && gpu_findings_add_seed(findings, error);
    }
    progress_finish(&meter);
    return ran;
}

static void print_table(const gpu_findings *findings) {
    printf("%s%s, OpenGL %s, by %s\n\n%-17s", findings->renderer,
           findings->software ? ", a software renderer" : "", findings->version, findings->vendor,
           "strategy");
    for (size_t w = 0; w < findings->workload_count; w++)
        printf("%8s", findings->pairs[0][w].workload->name);
    for (size_t s = 0; s < findings->strategy_count; s++) {
        const gpu_pair *row = findings->pairs[s];
        printf("\n%-17s", gpu_strategy_name(row->strategy));
        if (row->total.outcome == GPU_UNSUPPORTED)
            printf("    unsupported: %s", row->total.reason);
        else
            for (size_t w = 0; w < findings->workload_count; w++)
                printf("%8s", row[w].total.outcome == GPU_PASS ? "pass" : "FAIL");
    }
    printf("\n\n%s\n", gpu_describe_control(findings));
    if (findings->seed_count > 1 || findings->first_seed != 1)
        printf("Seeds played: %" PRIu64 ", from %" PRIu64 ".\n", findings->seed_count,
               findings->first_seed);
}

static json_t *pair_json(const gpu_pair *pair) {
    const gpu_verdict *total = &pair->total;
    return json_pack("{ss ss ss sI sI ss* sI so*}", "strategy", gpu_strategy_name(pair->strategy),
                     "workload", pair->workload->name, "status", gpu_outcome_name(total->outcome),
                     "frames", (json_int_t)total->frames, "mismatches",
                     (json_int_t)total->mismatches, "reason",
                     total->outcome == GPU_PASS ? NULL : total->reason, "failed_seeds",
                     (json_int_t)pair->failed_seeds, "seed",
                     pair->failed_seeds ? json_integer((json_int_t)pair->faults[0].seed) : NULL);
}

static int print_json(const gpu_findings *findings, const bench_run *sweep) {
    json_t *results = json_array();
    for (size_t s = 0; s < findings->strategy_count; s++)
        for (size_t w = 0; w < findings->workload_count; w++)
            results = json_output_append(results, pair_json(&findings->pairs[s][w]));
    return json_output_print(json_pack(
        "{ss ss ss sb sI sI ss so so*}", "gl_renderer", findings->renderer, "gl_version",
        findings->version, "gl_vendor", findings->vendor, "software", findings->software, "seed",
        (json_int_t)findings->first_seed, "seeds", (json_int_t)findings->seed_count, "control",
        findings->control_caught ? "caught" : "missed", "results", results, "sweep",
        sweep ? bench_pack(&sweep->results) : NULL));
}

static void report_first_fault(const gpu_findings *findings, const gpu_pair *pair) {
    char repeat[GPU_NAME_SIZE];
    gpu_repeat_command(findings, pair, pair->faults[0].seed, repeat);
    report_notice("%s failed on '%s' with seed %" PRIu64 ": %s", gpu_strategy_name(pair->strategy),
                  pair->workload->name, pair->faults[0].seed, pair->faults[0].reason);
    report_notice("repeat it with: %s", repeat);
}

static void report_faults(const gpu_findings *findings) {
    fflush(stdout); /* so that they come last in a log of both streams */
    for (size_t s = 0; s < findings->strategy_count; s++)
        for (size_t w = 0; w < findings->workload_count; w++)
            if (findings->pairs[s][w].failed_seeds > 0)
                report_first_fault(findings, &findings->pairs[s][w]);
}

/* The page is saved first, so that it keeps the faults whatever the sweep does to the driver. */
static bool run_sweep(const arguments *args, verify_request *asked, bench_run *sweep,
                      trk_error *error) {
    if (!option_given(args, "sweep"))
        return true;
    sweep->options = (bench_options){.sweep = true,
                                     .seconds = asked->sweep_seconds,
                                     .strategy = option_text(args, "strategy"),
                                     .device = option_text(args, "device")};
    if (!save_page(asked, error) || !run_benchmarks(sweep, bench_find_benchmark("upload"), error))
        return false;
    asked->sweep = sweep;
    return true;
}

static int verify(const arguments *args, gpu_findings *findings, bench_run *sweep) {
    verify_request asked = {.findings = findings};
    trk_error error;
    if (!read_options(args, &asked, findings, &error) || !play_seeds(&asked, findings, &error)) {
        report_faults(findings);
        return report_error(&error);
    }
    bool wants_json = option_given(args, "json");
    if (!wants_json)
        print_table(findings);
    fflush(stdout);
    int status = run_sweep(args, &asked, sweep, &error) ? STATUS_DONE : report_error(&error);
    if (wants_json) {
        int printed = print_json(findings, asked.sweep);
        status = status == STATUS_DONE ? printed : status;
    } else if (asked.sweep) {
        putchar('\n');
        bench_print(stdout, sweep);
    }
    report_faults(findings);
    if (!save_page(&asked, &error))
        return report_error(&error);
    return sweep->wrong_output || findings->fault_count > 0 ? STATUS_FAULT : status;
}

static int run(const arguments *args) {
    gpu_findings *findings = calloc(1, sizeof *findings);
    if (!findings) {
        trk_error error;
        fail_memory(&error);
        return report_error(&error);
    }
    bench_run sweep = {0};
    int status = verify(args, findings, &sweep);
    bench_results_free(&sweep.results);
    free(findings);
    return status;
}

const command verify_command = {
    .name = "verify",
    .usage = "[OPTION...]",
    .summary = "Prove that each upload strategy delivers the right vertices",
    .example = "verify --strategy persistent --workload drag",
    .options =
        (const command_option[]){
            {"strategy", "NAME", "only this strategy; 'control' is a ring without fences"},
            {"workload", "NAME", "only this workload: all, drag, scatter, grow or resize"},
            {"seed", "N", "makes the track and its edits (default 1; for a soak, a new one)"},
            {"soak", "SECONDS", "go on to further seeds until the time is up"},
            {"sweep", NULL, "then time each strategy, as bench upload --sweep does"},
            {"seconds", "S", "time each size of the sweep for this long"},
            {"report", "FILE", "also write an HTML page to attach to a driver's bug report"},
            {"device", "N", "the EGL device, counted from 0 (default: the first GPU)"},
            {"json", NULL, "print JSON"},
            {0}},
    .run = run};
