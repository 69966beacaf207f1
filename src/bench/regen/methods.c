/* Setting up, running and checking each way of regenerating a scene. */
#include "bench/regen/methods.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

enum { MAX_SEARCH_STEPS = 6, CHECKED_GROUPS = 1000, POISON = 0xff /* NaN in every float */ };
#define CLOSE_ENOUGH 0.05 /* how far the adaptive vertex count may be from the scene's */

static uint32_t thread_count(const regen_variant *variant) {
    return variant->threads ? variant->threads : 1;
}

static size_t memset_size(const regen_state *state) {
    return state->job.scene->size * sizeof(trk_vertex);
}

static bool run_memset(void *opaque, trk_error *error) {
    regen_state *state = opaque;
    (void)error;
    state->filler = (unsigned char)(state->filler % 100 + 1);
    memset(state->job.buffer->bytes, state->filler, memset_size(state));
    return true;
}

static bool check_memset(void *opaque, trk_error *error) {
    const regen_state *state = opaque;
    const unsigned char *bytes = state->job.buffer->bytes;
    return (bytes[0] == state->filler && memcmp(bytes, bytes + 1, memset_size(state) - 1) == 0) ||
           FAIL(error, TRK_ERROR_INPUT, "the buffer is not filled");
}

static bool run_textbook(void *opaque, trk_error *error) {
    const regen_state *state = opaque;
    (void)error;
    textbook_ribbon(&state->textbook, state->job.buffer->bytes);
    return true;
}

/* The two methods bank and corner differently, but must agree on the centre line. */
static bool check_textbook(void *opaque, trk_error *error) {
    const regen_state *state = opaque;
    const textbook_track *track = &state->textbook;
    const trk_vertex *vertices = state->job.buffer->bytes;
    double width = trk_mesh_describe(state->job.mesh).typical_width;
    for (size_t i = 0; i < track->span_count; i += track->span_count / CHECKED_GROUPS + 1) {
        size_t node = i % (track->subdivisions + 1);
        const trk_vertex *pair = vertices + i * textbook_span_vertices(track) + 2 * node;
        const float *left = pair[0].position, *right = pair[1].position;
        trk_vec3 sum = {left[0] + right[0], left[1] + right[1], left[2] + right[2]};
        const trk_vec3 *points = track->spans[i].points;
        double t = (double)node / track->subdivisions;
        size_t span = track->spans[i].index;
        trk_sample ours = trk_mesh_sample_span(state->job.mesh, span, t);
        double miss = v3_distance(v3_add_scaled(points[0], sum, 0.5), ours.position);
        if (!(miss <= 1e-3 * (width + v3_distance(points[0], points[3]))))
            return FAIL(error, TRK_ERROR_INPUT, "span %zu is %g m from trackmesh's", span, miss);
    }
    return true;
}

/* The buffer is shared, so it may hold right vertices that another method wrote. */
static bool check_fresh_output(void *opaque, trk_error *error) {
    regen_state *state = opaque;
    bench_job *job = &state->job;
    trk_mesh_info info = trk_mesh_describe(job->mesh);
    size_t used = info.slot_count * info.slot_vertices * bench_job_vertex_size(job);
    memset(job->buffer->bytes, POISON, used < job->buffer->size ? used : job->buffer->size);
    bench_step *run = state->variant.kind == REGEN_EMIT ? bench_job_emit : bench_job_regenerate;
    return run(job, error) && bench_job_check_buffer(job, error);
}

/* Finds the error bound that gives about the scene's number of vertices. The count goes with the
 * inverse of the bound where the track twists, and with that of its root where it bends; a step by
 * a power between the two converges for both. */
static bool match_error_bound(const bench_scene *scene, trk_mesh_desc *desc, trk_error *error) {
    trk_path *path = trk_path_create(&scene->path, error);
    trk_mesh *mesh = path ? trk_mesh_create(path, desc, error) : NULL;
    bool started = mesh != NULL;
    for (int step = 0; mesh; step++) {
        trk_mesh_info info = trk_mesh_describe(mesh);
        trk_mesh_destroy(mesh);
        desc->max_error = info.max_error;
        double share = (double)info.vertex_count / (double)scene->size;
        trk_mesh_desc next = *desc;
        next.max_error =
            clamp(info.max_error * pow(share, 4.0 / 3), info.lattice_step, info.typical_width);
        bool found = fabs(share - 1) <= CLOSE_ENOUGH || step == MAX_SEARCH_STEPS;
        mesh = found ? NULL : trk_mesh_create(path, &next, NULL);
    }
    trk_path_destroy(path);
    return started;
}

static bool create_job(regen_state *state, const bench_options *options, trk_error *error) {
    const regen_variant *variant = &state->variant;
    const bench_scene *scene = state->job.scene;
    trk_path_desc path = scene->path;
    trk_mesh_desc mesh = scene->mesh;
    path.frame = variant->frame ? variant->frame : path.frame;
    mesh.isa = variant->isa ? variant->isa : mesh.isa;
    if (variant->kind == REGEN_TEXTBOOK) { /* its mesh serves only to sample the centre line */
        mesh.subdivisions = 1;
        mesh.max_error = 0;
        mesh.profile = (trk_profile){0};
    }
    if (variant->adaptive) {
        mesh.subdivisions = 0;
        mesh.max_error = options->mesh.max_error;
        if (mesh.max_error == 0 && !match_error_bound(scene, &mesh, error))
            return false;
    }
    mesh.threads = thread_count(variant);
    state->job.target.layout = variant->layout;
    return bench_job_create(&state->job, &path, &mesh, error);
}

static bool run_trackmesh(void *opaque, trk_error *error) {
    static bench_step *const steps[] = {[REGEN_FUSED] = bench_job_regenerate,
                                        [REGEN_UPDATE] = bench_job_update,
                                        [REGEN_EMIT] = bench_job_emit};
    regen_state *state = opaque;
    return steps[state->variant.kind](&state->job, error);
}

static bool check_trackmesh(void *opaque, trk_error *error) {
    regen_state *state = opaque;
    return state->variant.kind == REGEN_UPDATE ? bench_job_check_mesh(&state->job, error)
                                               : check_fresh_output(state, error);
}

static bool create_trackmesh(bench_method *method, regen_state *state, const bench_options *options,
                             trk_error *error) {
    if (!create_job(state, options, error))
        return false;
    trk_mesh_info info = trk_mesh_describe(state->job.mesh);
    method->work = (double)info.vertex_count;
    method->run = run_trackmesh;
    method->check = check_trackmesh;
    method->result.figures[0] = (bench_figure){"vertices", method->work};
    if (state->variant.adaptive)
        method->result.figures[1] = (bench_figure){"max_error", info.max_error};
    return true;
}

static bool create_textbook(bench_method *method, regen_state *state, const bench_options *options,
                            trk_error *error) {
    textbook_track *track = &state->textbook;
    if (!create_job(state, options, error))
        return false;
    if (!textbook_from_path(track, state->job.path, state->job.mesh))
        return fail_memory(error);
    size_t a_step = 2 * track->span_count; /* triangles */
    track->subdivisions = state->textbook_triangles
                              ? (uint32_t)((state->textbook_triangles + a_step - 1) / a_step)
                              : state->job.scene->mesh.subdivisions;
    /* As for trackmesh, the vertices that two groups repeat count once. */
    method->work = 2.0 * (double)track->span_count * track->subdivisions;
    method->result.figures[0] = (bench_figure){"vertices", method->work};
    method->run = run_textbook;
    method->check = check_textbook;
    size_t size = track->span_count * textbook_span_vertices(track) * sizeof(trk_vertex);
    return bench_buffer_reserve(state->job.buffer, size, error);
}

static bool create_memset(bench_method *method, regen_state *state, trk_error *error) {
    method->work = (double)state->job.scene->size;
    method->run = run_memset;
    method->check = check_memset;
    return bench_buffer_reserve(state->job.buffer, memset_size(state), error);
}

bool regen_method_create(bench_method *method, regen_state *state, const bench_options *options,
                         trk_error *error) {
    regen_kind kind = state->variant.kind;
    *method = (bench_method){.result = {.benchmark = "regen",
                                        .method = state->variant.name,
                                        .scene = options->scene,
                                        .size = state->job.scene->size,
                                        .threads = thread_count(&state->variant),
                                        .unit = "ns/vertex",
                                        .peer = kind == REGEN_TEXTBOOK || kind == REGEN_MEMSET},
                             .state = state};
    if (kind == REGEN_MEMSET)
        return create_memset(method, state, error);
    return kind == REGEN_TEXTBOOK ? create_textbook(method, state, options, error)
                                  : create_trackmesh(method, state, options, error);
}

void regen_state_free(regen_state *state) {
    bench_job_free(&state->job);
    free(state->textbook.spans);
}
