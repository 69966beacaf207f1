/* trackmesh verify: proves that each upload strategy delivers the right vertices. */
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "cli/json_output.h"
#include "cli/options.h"
#include "cli/report.h"
#include "gpu/headless.h"
#include "gpu/verify.h"

typedef struct verification {
    const gpu_strategy *strategies[GPU_STRATEGY_COUNT];
    size_t strategy_count;
    const gpu_workload *workloads;
    size_t workload_count;
    uint64_t seed;
    gpu_headless_desc context;

    gpu_verdict verdicts[GPU_WORKLOAD_COUNT][GPU_STRATEGY_COUNT];
    gpu_verdict control;
} verification;

static const char *const outcome_names[] = {
    [GPU_PASS] = "pass", [GPU_FAIL] = "fail", [GPU_UNSUPPORTED] = "unsupported"};

static bool choose_strategies(verification *test, const char *name, trk_error *error) {
    test->strategy_count = name ? 1 : GPU_STRATEGY_COUNT;
    if (!name)
        for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++)
            test->strategies[i] = gpu_strategy_at(i);
    else if (strcasecmp(name, gpu_strategy_name(&gpu_control)) == 0)
        test->strategies[0] = &gpu_control;
    else
        test->strategies[0] = gpu_strategy_find(name, error);
    return test->strategies[0] != NULL;
}

static bool read_options(verification *test, const arguments *args, trk_error *error) {
    const char *workload = option_text(args, "workload");
    test->workloads = workload ? gpu_workload_find(workload, error) : gpu_workloads;
    test->workload_count = workload ? 1 : GPU_WORKLOAD_COUNT;
    return test->workloads && choose_strategies(test, option_text(args, "strategy"), error) &&
           option_integer(args, "seed", 0, INT64_MAX, &test->seed, error) &&
           gpu_headless_choose(&test->context, option_text(args, "device"), error);
}

static bool run_all(verification *test, gpu_driver *driver, trk_error *error) {
    progress_meter meter;
    progress_start(&meter, "verifying");
    /* When every vertex changes in every frame, any region that is overwritten early shows. */
    gpu_verify_desc desc = {.workload = gpu_workload_find("all", NULL), .seed = test->seed};
    test->control.strategy = &gpu_control;
    bool ran = gpu_verify(driver, &desc, &test->control, 1, error);
    for (size_t w = 0; ran && w < test->workload_count; w++) {
        progress_update(&meter, (double)w / (double)test->workload_count);
        for (size_t s = 0; s < test->strategy_count; s++)
            test->verdicts[w][s].strategy = test->strategies[s];
        desc.workload = &test->workloads[w];
        ran = gpu_verify(driver, &desc, test->verdicts[w], test->strategy_count, error);
    }
    progress_finish(&meter);
    return ran;
}

static void print_table(const verification *test, const gpu_driver *driver) {
    printf("%s%s, OpenGL %s\n\n%-17s", driver->renderer,
           driver->software ? ", a software renderer" : "", driver->version, "strategy");
    for (size_t w = 0; w < test->workload_count; w++)
        printf("%8s", test->workloads[w].name);
    for (size_t s = 0; s < test->strategy_count; s++) {
        printf("\n%-17s", gpu_strategy_name(test->strategies[s]));
        if (test->verdicts[0][s].outcome == GPU_UNSUPPORTED)
            printf("    unsupported: %s", test->verdicts[0][s].reason);
        else
            for (size_t w = 0; w < test->workload_count; w++)
                printf("%8s", test->verdicts[w][s].outcome == GPU_PASS ? "pass" : "FAIL");
    }
    printf("\n\nThe control, a ring without fences, was %s\n",
           test->control.outcome == GPU_FAIL
               ? "caught: this driver can show a fault of synchronisation."
               : "missed: this driver hides faults of synchronisation,\n"
                 "so a pass here does not rule them out.");
}

static json_t *verdict_json(const gpu_verdict *verdict, const gpu_workload *workload) {
    return json_pack("{ss ss ss sI sI ss*}", "strategy", gpu_strategy_name(verdict->strategy),
                     "workload", workload->name, "status", outcome_names[verdict->outcome],
                     "frames", (json_int_t)verdict->frames, "mismatches",
                     (json_int_t)verdict->mismatches, "reason",
                     verdict->outcome == GPU_PASS ? NULL : verdict->reason);
}

static int print_json(const verification *test, const gpu_driver *driver) {
    json_t *results = json_array();
    for (size_t s = 0; s < test->strategy_count; s++)
        for (size_t w = 0; w < test->workload_count; w++)
            results = json_output_append(results,
                                         verdict_json(&test->verdicts[w][s], &test->workloads[w]));
    return json_output_print(
        json_pack("{ss sb sI ss so}", "gl_renderer", driver->renderer, "software", driver->software,
                  "seed", (json_int_t)test->seed, "control",
                  test->control.outcome == GPU_FAIL ? "caught" : "missed", "results", results));
}

/* Returns whether there were any. */
static bool report_failures(const verification *test) {
    char device[32] = "";
    if (test->context.choose_device)
        snprintf(device, sizeof device, " --device %u", test->context.device);
    bool any = false;
    for (size_t s = 0; s < test->strategy_count; s++) {
        for (size_t w = 0; w < test->workload_count; w++) {
            const gpu_verdict *verdict = &test->verdicts[w][s];
            const char *strategy = gpu_strategy_name(verdict->strategy);
            const char *workload = test->workloads[w].name;
            if (verdict->outcome != GPU_FAIL)
                continue;
            any = true;
            report_notice("%s failed on '%s' with seed %" PRIu64 ": %s", strategy, workload,
                          test->seed, verdict->reason);
            report_notice("repeat it with: trackmesh verify --strategy %s --workload %s --seed "
                          "%" PRIu64 "%s",
                          strategy, workload, test->seed, device);
        }
    }
    return any;
}

static int run(const arguments *args) {
    verification test = {.seed = 1, .context.debug = true};
    gpu_headless headless;
    trk_error error;
    if (!read_options(&test, args, &error) || !gpu_headless_open(&headless, &test.context, &error))
        return report_error(&error);

    int status = STATUS_DONE;
    if (!run_all(&test, &headless.driver, &error))
        status = report_error(&error);
    else if (option_given(args, "json"))
        status = print_json(&test, &headless.driver);
    else
        print_table(&test, &headless.driver);
    gpu_headless_close(&headless);
    fflush(stdout); /* so that the failures come last in a log of both streams */
    return status == STATUS_DONE && report_failures(&test) ? STATUS_FAULT : status;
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
            {"seed", "N", "makes the track and its edits (default 1)"},
            {"device", "N", "the EGL device, counted from 0 (default: the first GPU)"},
            {"json", NULL, "print JSON"},
            {0}},
    .run = run};
