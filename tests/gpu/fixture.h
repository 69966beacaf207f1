/* What the tests of streaming share: a context, a track, and a check of what a stream draws. */
#ifndef TESTS_GPU_FIXTURE_H
#define TESTS_GPU_FIXTURE_H

#include "gpu/headless.h"
#include "gpu/verify/probe.h"
#include "gpu/verify/trial.h"
#include "support/test.h"

/* For a call that takes `&last_error`. */
#define succeed(call)                                                                              \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s", last_error.message);                                                    \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Puts a function of the test's in front of the driver's, which it keeps in `real`. */
#define STAND_IN(real, function, replacement) ((real) = (function), (function) = (replacement))

extern trk_error last_error;
extern gpu_headless context;

/* A group's setup and teardown: a debug context, in which any GL error fails the next check. */
int open_context(void **state);
int close_context(void **state);

typedef struct rig {
    trk_path *path;
    trk_mesh *mesh;
    gpu_stream *stream; /* this and the probe are NULL until rig_stream */
    gpu_probe *probe;
    unsigned edits;
} rig;

/* Knot `index` of a gently winding track, 8 m wide with knots 20 m apart. */
trk_knot winding_knot(size_t index);

rig rig_create(size_t knot_count, const trk_mesh_desc *mesh);

/* Gives the rig a stream by that strategy, or switches to it, and syncs. */
void rig_stream(rig *test, const gpu_strategy *strategy, trk_layout layout);

/* These two splice, and leave the update to the caller. Each gives knots a new height. */
void rig_lift(rig *test, size_t knot);
void rig_replace(rig *test, size_t knot_count);

/* Draws the stream as it is, and fails the test unless that fetches the mesh as it is. */
void assert_draws_the_mesh(rig *test);

void rig_free(rig *test);

const gpu_strategy *strategy_named(const char *name);

/* A short run of gpu_verify. */
gpu_verdict verify_briefly(const gpu_strategy *strategy, const char *workload);

void assert_contains(const char *text, const char *part);

#endif
