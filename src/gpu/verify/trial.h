/* Proving that strategies deliver the right vertices, with many frames in flight. */
#ifndef GPU_VERIFY_TRIAL_H
#define GPU_VERIFY_TRIAL_H

#include "gpu/strategies.h"
#include "gpu/verify/workloads.h"

typedef enum gpu_outcome { GPU_PASS, GPU_FAIL, GPU_UNSUPPORTED } gpu_outcome;

typedef struct gpu_verdict {
    const gpu_strategy *strategy; /* the caller sets this, and the rest to zero */
    gpu_outcome outcome;
    size_t frames;
    size_t mismatches;             /* wrong corners of triangles */
    char reason[TRK_MESSAGE_SIZE]; /* the first fault, or what the driver lacks */
} gpu_verdict;

typedef struct gpu_verify_desc {
    const gpu_workload *workload;
    uint64_t seed;
    bool quiet;        /* the frames are played with a quiet driver */
    size_t frames;     /* of each profile and layout; 0 is the default */
    size_t knot_count; /* of the track, which has 32 sections a span; 0 is the default */
} gpu_verify_desc;

/* Runs each verdict's strategy through the workload, on a ribbon and on a capped profile, in both
 * layouts. A strategy's errors go into its verdict: false means that the test itself could not
 * run. */
bool gpu_verify(gpu_driver *driver, const gpu_verify_desc *desc, gpu_verdict *verdicts,
                size_t count, trk_error *error);

#endif
