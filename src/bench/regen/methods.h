/* The ways of regenerating a scene that the regen benchmark compares. */
#ifndef BENCH_REGEN_METHODS_H
#define BENCH_REGEN_METHODS_H

#include "bench/harness.h"
#include "bench/job.h"
#include "bench/textbook.h"

typedef enum regen_kind {
    REGEN_FUSED,  /* splice every knot, then update and emit in one pass */
    REGEN_UPDATE, /* splice every knot, then update */
    REGEN_EMIT,
    REGEN_TEXTBOOK,
    REGEN_MEMSET
} regen_kind;

/* Zero leaves the scene as it is. */
typedef struct regen_variant {
    const char *name;
    regen_kind kind;
    uint32_t threads; /* 0 is 1 */
    bool coarse;      /* on the scene with few sections to a span */
    bool adaptive;
    trk_frame frame;
    trk_layout layout;
    trk_isa isa;
} regen_variant;

typedef struct regen_state {
    regen_variant variant;
    bench_job job;
    size_t textbook_triangles; /* the least that it must make; 0 takes the scene's subdivisions */
    textbook_track textbook;
    unsigned char filler; /* the byte that memset last wrote */
} regen_state;

/* `state` names its variant, and its job's scene and buffer. Free it even on failure. */
bool regen_method_create(bench_method *method, regen_state *state, const bench_options *options,
                         trk_error *error);

void regen_state_free(regen_state *state);

#endif
