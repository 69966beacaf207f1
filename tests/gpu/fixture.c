/* The fixture of the tests of streaming. */
#include "gpu/fixture.h"

#include <string.h>

trk_error last_error;
gpu_headless context;

int open_context(void **state) {
    (void)state;
    succeed(gpu_headless_open(&context, &(gpu_headless_desc){.debug = true}, &last_error));
    return 0;
}

int close_context(void **state) {
    (void)state;
    gpu_headless_close(&context);
    return 0;
}

trk_knot winding_knot(size_t index) {
    double i = (double)index;
    return (trk_knot){.position = {20 * i, 5 * sin(i), cos(i / 3)},
                      .width_left = 4,
                      .width_right = 4,
                      .bank = 0.2 * sin(i / 2)};
}

static trk_knot lifted_knot(const rig *test, size_t index) {
    trk_knot knot = winding_knot(index);
    knot.position.z += sin(test->edits * (1.0 + (double)index));
    return knot;
}

rig rig_create(size_t knot_count, const trk_mesh_desc *mesh) {
    rig test = {.path = trk_path_create(&(trk_path_desc){0}, &last_error)};
    succeed(test.path);
    rig_replace(&test, knot_count);
    test.mesh = trk_mesh_create(test.path, mesh, &last_error);
    succeed(test.mesh);
    return test;
}

void rig_stream(rig *test, const gpu_strategy *strategy, trk_layout layout) {
    gpu_stream_desc desc = {test->mesh, strategy, layout};
    if (test->stream) {
        succeed(gpu_stream_configure(test->stream, &desc, &last_error));
    } else {
        test->stream = gpu_stream_create(&context.driver, &desc, &last_error);
        test->probe = gpu_probe_create(&context.driver, &last_error);
        succeed(test->stream && test->probe);
    }
    gpu_probe_forget(test->probe);
    succeed(gpu_stream_sync(test->stream, &last_error));
}

void rig_lift(rig *test, size_t knot) {
    test->edits++;
    trk_knot lifted = lifted_knot(test, knot);
    succeed(trk_path_splice(test->path, knot, 1, &lifted, 1, &last_error));
}

void rig_replace(rig *test, size_t knot_count) {
    test->edits++;
    trk_knot *knots = calloc(knot_count + 1, sizeof *knots);
    require(knots);
    for (size_t i = 0; i < knot_count; i++)
        knots[i] = lifted_knot(test, i);
    size_t old_count = trk_path_describe(test->path).knot_count;
    bool spliced = trk_path_splice(test->path, 0, old_count, knots, knot_count, &last_error);
    free(knots);
    succeed(spliced);
}

void assert_draws_the_mesh(rig *test) {
    gpu_stream_desc desc = gpu_stream_describe(test->stream);
    gpu_reference reference = {.layout = desc.layout};
    succeed(gpu_reference_add(&reference, test->mesh, SIZE_MAX, &last_error));
    assert_int_equal(reference.count, 3 * trk_mesh_describe(test->mesh).triangle_count);
    succeed(gpu_probe_begin(test->probe, &reference, &last_error));
    succeed(gpu_probe_draw(test->probe, test->stream, &last_error));
    if (gpu_probe_end(test->probe, &reference, desc.strategy, &last_error))
        fail_msg("%s: %s", gpu_strategy_name(desc.strategy), last_error.message);
    gpu_reference_free(&reference);
}

void rig_free(rig *test) {
    gpu_probe_destroy(test->probe);
    gpu_stream_destroy(test->stream);
    trk_mesh_destroy(test->mesh);
    trk_path_destroy(test->path);
}

const gpu_strategy *strategy_named(const char *name) {
    const gpu_strategy *strategy = gpu_strategy_find(name, &last_error);
    succeed(strategy);
    return strategy;
}

gpu_verdict verify_briefly(const gpu_strategy *strategy, const char *workload) {
    gpu_verify_desc desc = {.workload = gpu_workload_find(workload, &last_error),
                            .seed = 7,
                            .frames = 7,
                            .knot_count = 28};
    gpu_verdict verdict = {.strategy = strategy};
    succeed(desc.workload && gpu_verify(&context.driver, &desc, &verdict, 1, &last_error));
    return verdict;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text);
}
