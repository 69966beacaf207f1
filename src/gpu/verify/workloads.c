/* The workloads, and their table. */
#include "gpu/verify/workloads.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"
#include "gpu/names.h"

/* A knot strays from its place by this share of its width, which keeps the track's character. */
#define REACH 0.1

enum {
    SCATTER_ONE_IN = 200, /* knots */
    MIN_SCATTERED = 3,
    GROW_STEPS = 32 /* from nothing to the whole track */
};

static trk_knot displaced(gpu_script *script, size_t index) {
    trk_knot knot = script->knots[index];
    double reach = REACH * (knot.width_left + knot.width_right);
    knot.position.x += random_between(&script->random, -reach, reach);
    knot.position.y += random_between(&script->random, -reach, reach);
    knot.position.z += random_between(&script->random, -reach, reach);
    return knot;
}

static bool move_knots(gpu_script *script, size_t first, size_t count, trk_error *error) {
    for (size_t i = 0; i < count; i++)
        script->moved[i] = displaced(script, first + i);
    return trk_path_splice(script->path, first, count, script->moved, count, error);
}

/* Knots that come back are displaced afresh, so that what a slot held before is never right. */
static bool set_knot_count(gpu_script *script, size_t count, trk_error *error) {
    size_t old_count = trk_path_describe(script->path).knot_count;
    if (count <= old_count)
        return trk_path_splice(script->path, count, old_count - count, NULL, 0, error);
    for (size_t i = old_count; i < count; i++)
        script->moved[i - old_count] = displaced(script, i);
    return trk_path_splice(script->path, old_count, 0, script->moved, count - old_count, error);
}

static bool step_all(gpu_script *script, trk_error *error) {
    return move_knots(script, 0, script->knot_count, error);
}

static bool step_drag(gpu_script *script, trk_error *error) {
    return move_knots(script, script->knot_count / 2, 1, error);
}

static bool step_scatter(gpu_script *script, trk_error *error) {
    for (size_t i = 0; i < MIN_SCATTERED || i < script->knot_count / SCATTER_ONE_IN; i++)
        if (!move_knots(script, random_below(&script->random, script->knot_count), 1, error))
            return false;
    return true;
}

static bool step_grow(gpu_script *script, trk_error *error) {
    size_t steps = script->step % GROW_STEPS + 1;
    return set_knot_count(script, script->knot_count * steps / GROW_STEPS, error);
}

/* Large, tiny and nearly as large again, then nothing at all, with random sizes between. */
static bool step_resize(gpu_script *script, trk_error *error) {
    const double chance = random_between(&script->random, 0, 1);
    const double shares[] = {0.01, 0.9, chance, 0, chance, 1};
    double count = ceil(shares[script->step % COUNT_OF(shares)] * (double)script->knot_count);
    return set_knot_count(script, count == 1 ? 2 : (size_t)count, error);
}

const gpu_workload gpu_workloads[] = {
    {"all", step_all},   {"drag", step_drag},     {"scatter", step_scatter},
    {"grow", step_grow}, {"resize", step_resize},
};

const gpu_workload *gpu_workload_find(const char *name, trk_error *error) {
    const char *names[GPU_WORKLOAD_COUNT];
    size_t index;
    for (size_t i = 0; i < GPU_WORKLOAD_COUNT; i++)
        names[i] = gpu_workloads[i].name;
    return gpu_find_name("workload", name, names, GPU_WORKLOAD_COUNT, &index, error)
               ? &gpu_workloads[index]
               : NULL;
}

bool gpu_script_start(gpu_script *script, const gpu_workload *workload, const trk_path_desc *track,
                      const trk_mesh_desc *mesh, uint64_t seed, trk_error *error) {
    *script = (gpu_script){.workload = workload,
                           .knots = track->knots,
                           .moved = malloc(track->knot_count * sizeof *script->moved),
                           .knot_count = track->knot_count,
                           .random = seed};
    if (!script->moved)
        return fail_memory(error);

    trk_path_desc start = *track;
    start.closed = false;
    /* A mesh never gives slots back, so only one that starts small makes its buffer grow. */
    if (workload->step == step_grow)
        start.knot_count = 2;
    script->path = trk_path_create(&start, error);
    script->mesh = script->path ? trk_mesh_create(script->path, mesh, error) : NULL;
    return script->mesh != NULL;
}

bool gpu_script_step(gpu_script *script, trk_error *error) {
    bool stepped = script->workload->step(script, error);
    script->step++;
    return stepped;
}

void gpu_script_free(gpu_script *script) {
    trk_mesh_destroy(script->mesh);
    trk_path_destroy(script->path);
    free(script->moved);
    *script = (gpu_script){0};
}
