/* Playing a seed in both kinds of context, and adding up the verdicts. */
#include "gpu/verify/findings.h"

#include <inttypes.h>
#include <stdio.h>

/* An error of OpenGL shows at once, where a race needs many frames in flight. */
enum { DEBUG_FRAMES = 12 };

void gpu_findings_plan(gpu_findings *findings, const gpu_strategy *strategy,
                       const gpu_workload *workload) {
    findings->strategy_count = strategy ? 1 : GPU_STRATEGY_COUNT;
    findings->workload_count = workload ? 1 : GPU_WORKLOAD_COUNT;
    for (size_t s = 0; s < findings->strategy_count; s++)
        for (size_t w = 0; w < findings->workload_count; w++)
            findings->pairs[s][w] = (gpu_pair){.strategy = strategy ? strategy : gpu_strategy_at(s),
                                               .workload = workload ? workload : &gpu_workloads[w]};
}

size_t gpu_kept_faults(const gpu_pair *pair) {
    return pair->failed_seeds < GPU_KEPT_FAULTS ? pair->failed_seeds : GPU_KEPT_FAULTS;
}

static void add_fault(gpu_findings *findings, gpu_pair *pair, uint64_t seed, const char *reason) {
    if (pair->failed_seeds > 0 && pair->last_failed_seed == seed)
        return; /* the other context has found it already */
    if (pair->failed_seeds < GPU_KEPT_FAULTS) {
        gpu_fault *fault = &pair->faults[pair->failed_seeds];
        fault->seed = seed;
        snprintf(fault->reason, sizeof fault->reason, "%s", reason);
    }
    pair->last_failed_seed = seed;
    pair->failed_seeds++;
    findings->fault_count++;
}

static void add_verdict(gpu_verdict *total, const gpu_verdict *verdict) {
    total->frames += verdict->frames;
    total->mismatches += verdict->mismatches;
    if (total->outcome == GPU_PASS) {
        total->outcome = verdict->outcome;
        snprintf(total->reason, sizeof total->reason, "%s", verdict->reason);
    }
}

static bool play_workload(gpu_findings *findings, gpu_driver *driver, gpu_verify_desc desc,
                          size_t workload, trk_error *error) {
    gpu_verdict verdicts[GPU_STRATEGY_COUNT] = {0};
    for (size_t s = 0; s < findings->strategy_count; s++)
        verdicts[s].strategy = findings->pairs[s][workload].strategy;
    desc.workload = findings->pairs[0][workload].workload;
    if (!gpu_verify(driver, &desc, verdicts, findings->strategy_count, error))
        return false;
    for (size_t s = 0; s < findings->strategy_count; s++) {
        gpu_pair *pair = &findings->pairs[s][workload];
        add_verdict(&pair->total, &verdicts[s]);
        if (verdicts[s].outcome == GPU_FAIL)
            add_fault(findings, pair, desc.seed, verdicts[s].reason);
    }
    return true;
}

/* When every vertex changes in every frame, any region that is overwritten early shows. */
static bool play_control(gpu_findings *findings, gpu_driver *driver, gpu_verify_desc desc,
                         trk_error *error) {
    gpu_verdict control = {.strategy = &gpu_control};
    desc.workload = gpu_workload_find("all", NULL);
    bool ran = gpu_verify(driver, &desc, &control, 1, error);
    findings->control_caught = control.outcome == GPU_FAIL;
    return ran;
}

static void name_driver(gpu_findings *findings, const gpu_driver *driver) {
    snprintf(findings->vendor, sizeof findings->vendor, "%s", driver->vendor);
    snprintf(findings->renderer, sizeof findings->renderer, "%s", driver->renderer);
    snprintf(findings->version, sizeof findings->version, "%s", driver->version);
    findings->software = driver->software;
}

static bool play_in_new_context(gpu_findings *findings, gpu_verify_desc desc, trk_error *error) {
    gpu_headless headless;
    gpu_headless_desc context = findings->context;
    context.debug = !desc.quiet;
    if (!gpu_headless_open(&headless, &context, error))
        return false;
    name_driver(findings, &headless.driver);
    bool ran = findings->control_caught || play_control(findings, &headless.driver, desc, error);
    for (size_t w = 0; ran && w < findings->workload_count; w++)
        ran = play_workload(findings, &headless.driver, desc, w, error);
    gpu_headless_close(&headless);
    return ran;
}

bool gpu_findings_add_seed(gpu_findings *findings, trk_error *error) {
    uint64_t seed = findings->first_seed + findings->seed_count++;
    return play_in_new_context(findings, (gpu_verify_desc){.seed = seed, .frames = DEBUG_FRAMES},
                               error) &&
           play_in_new_context(findings, (gpu_verify_desc){.seed = seed, .quiet = true}, error);
}

const char *gpu_outcome_name(gpu_outcome outcome) {
    static const char *const names[] = {
        [GPU_PASS] = "pass", [GPU_FAIL] = "fail", [GPU_UNSUPPORTED] = "unsupported"};
    return names[outcome];
}

const char *gpu_describe_control(const gpu_findings *findings) {
    return findings->control_caught
               ? "The control, a ring without fences, was caught: this driver can show a fault of "
                 "synchronisation."
               : "The control, a ring without fences, was missed: this driver hides faults of "
                 "synchronisation,\nso a pass here does not rule them out.";
}

void gpu_repeat_command(const gpu_findings *findings, const gpu_pair *pair, uint64_t seed,
                        char command[GPU_NAME_SIZE]) {
    char device[GPU_NAME_SIZE / 4] = "";
    if (findings->context.choose_device)
        snprintf(device, sizeof device, " --device %u", findings->context.device);
    snprintf(command, GPU_NAME_SIZE,
             "trackmesh verify --strategy %s --workload %s --seed %" PRIu64 "%s",
             gpu_strategy_name(pair->strategy), pair->workload->name, seed, device);
}
