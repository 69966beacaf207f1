/* What verifying has found so far: for each pair of strategy and workload, over one seed or many.
 *
 * Each seed is played in two contexts. A debug context, checked after every allocation, explains
 * errors. But those checks make a driver wait for its own thread, or turn it off, and so hide
 * faults of synchronisation; the second context is an ordinary one, and is checked only at the end.
 */
#ifndef GPU_VERIFY_FINDINGS_H
#define GPU_VERIFY_FINDINGS_H

#include "gpu/headless.h"
#include "gpu/verify/trial.h"

enum { GPU_KEPT_FAULTS = 4, GPU_NAME_SIZE = 256 };

typedef struct gpu_fault {
    uint64_t seed;
    char reason[TRK_MESSAGE_SIZE];
} gpu_fault;

typedef struct gpu_pair {
    const gpu_strategy *strategy;
    const gpu_workload *workload;
    gpu_verdict total; /* its reason is the first */
    size_t failed_seeds;
    uint64_t last_failed_seed;
    gpu_fault faults[GPU_KEPT_FAULTS]; /* of the first of those */
} gpu_pair;

typedef struct gpu_findings {
    gpu_headless_desc context; /* says which device */
    uint64_t first_seed, seed_count;
    char vendor[GPU_NAME_SIZE], renderer[GPU_NAME_SIZE], version[GPU_NAME_SIZE];
    bool software;
    bool control_caught;
    size_t fault_count; /* the sum of the pairs' failed seeds */
    size_t strategy_count, workload_count;
    gpu_pair pairs[GPU_STRATEGY_COUNT][GPU_WORKLOAD_COUNT];
} gpu_findings;

/* Lists the pairs, in findings that are otherwise zeros. NULL is every strategy, or workload. */
void gpu_findings_plan(gpu_findings *findings, const gpu_strategy *strategy,
                       const gpu_workload *workload);

/* Plays the next seed. No context may be current. A strategy's errors become faults: false means
 * that the test itself could not run. */
bool gpu_findings_add_seed(gpu_findings *findings, trk_error *error);

size_t gpu_kept_faults(const gpu_pair *pair);

/* "pass", "fail" or "unsupported" */
const char *gpu_outcome_name(gpu_outcome outcome);

/* What the control's fate means, as a sentence. */
const char *gpu_describe_control(const gpu_findings *findings);

/* The command that plays one pair with one seed. */
void gpu_repeat_command(const gpu_findings *findings, const gpu_pair *pair, uint64_t seed,
                        char command[GPU_NAME_SIZE]);

#endif
