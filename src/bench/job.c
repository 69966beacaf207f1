/* A scene's path and mesh, writing into a vertex buffer. */
#include "bench/job.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

enum { PAGE_SIZE = 4096, SPARE_SLOTS = 16, CHECKED_KNOTS = 1000 };
#define LIFT 0.25 /* in typical widths */

bool bench_buffer_reserve(bench_buffer *buffer, size_t size, trk_error *error) {
    if (size <= buffer->size)
        return true;
    free(buffer->bytes);
    size = (size + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE;
    buffer->bytes = aligned_alloc(PAGE_SIZE, size);
    buffer->size = buffer->bytes ? size : 0;
    return buffer->bytes || fail_memory(error);
}

size_t bench_job_vertex_size(const bench_job *job) {
    return job->target.layout == TRK_LAYOUT_PACKED ? sizeof(trk_packed_vertex) : sizeof(trk_vertex);
}

bool bench_job_create(bench_job *job, const trk_path_desc *path, const trk_mesh_desc *mesh,
                      trk_error *error) {
    job->path = trk_path_create(path, error);
    job->mesh = job->path ? trk_mesh_create(job->path, mesh, error) : NULL;
    if (!job->mesh)
        return false;
    trk_mesh_info info = trk_mesh_describe(job->mesh);
    if (info.vertex_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the track has no length");

    job->lifted = malloc(path->knot_count * sizeof *job->lifted);
    if (!job->lifted)
        return fail_memory(error);
    for (size_t i = 0; i < path->knot_count; i++) {
        job->lifted[i] = path->knots[i];
        job->lifted[i].position.z += LIFT * info.typical_width;
    }
    /* Edits split chunks. Pages that are never written cost nothing. */
    job->target.slot_count = 2 * info.slot_count + SPARE_SLOTS;
    if (job->incremental) {
        job->target.revisions = calloc(job->target.slot_count, sizeof *job->target.revisions);
        if (!job->target.revisions)
            return fail_memory(error);
    }
    size_t slot_size = info.slot_vertices * bench_job_vertex_size(job);
    return bench_buffer_reserve(job->buffer, job->target.slot_count * slot_size, error);
}

void bench_job_free(bench_job *job) {
    trk_mesh_destroy(job->mesh);
    trk_path_destroy(job->path);
    free(job->lifted);
    free(job->target.revisions);
}

static const trk_target *aim(bench_job *job) {
    job->target.vertices = job->buffer->bytes;
    return &job->target;
}

bool bench_job_edit(bench_job *job, size_t first, size_t remove_count, const trk_knot *knots,
                    size_t knot_count, trk_error *error) {
    if (!trk_path_splice(job->path, first, remove_count, knots, knot_count, error) ||
        !trk_mesh_update_and_emit(job->mesh, aim(job), error))
        return false;
    job->target.since = job->incremental ? trk_mesh_describe(job->mesh).revision : 0;
    return true;
}

static bool change_every_knot(bench_job *job, trk_error *error) {
    size_t count = job->scene->path.knot_count;
    job->is_lifted = !job->is_lifted;
    const trk_knot *knots = job->is_lifted ? job->lifted : job->scene->knots;
    return trk_path_splice(job->path, 0, count, knots, count, error);
}

bool bench_job_update(void *state, trk_error *error) {
    bench_job *job = state;
    return change_every_knot(job, error) && trk_mesh_update(job->mesh, error);
}

bool bench_job_regenerate(void *state, trk_error *error) {
    bench_job *job = state;
    return change_every_knot(job, error) && trk_mesh_update_and_emit(job->mesh, aim(job), error);
}

bool bench_job_emit(void *state, trk_error *error) {
    bench_job *job = state;
    return trk_mesh_emit(job->mesh, aim(job)) > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "no vertex was written");
}

static bool is_in_box(trk_vec3 point, const trk_chunk *chunk, double tolerance) {
    return v3_distance(point, v3_min(v3_max(point, chunk->min), chunk->max)) <= tolerance;
}

bool bench_job_check_mesh(void *state, trk_error *error) {
    const bench_job *job = state;
    trk_path_desc path = trk_path_describe(job->path);
    double tolerance = trk_mesh_describe(job->mesh).typical_width * LIFT / 100;
    size_t stride = path.knot_count / CHECKED_KNOTS + 1;
    for (size_t i = 0; i + 1 < path.knot_count; i += stride) {
        trk_vec3 position = trk_mesh_sample_span(job->mesh, i, 0).position;
        if (!(v3_distance(position, path.knots[i].position) <= tolerance))
            return FAIL(error, TRK_ERROR_INPUT, "the mesh misses knot %zu", i);
    }
    return true;
}

static bool holds_chunk(const bench_job *job, const trk_mesh_info *info, uint32_t id,
                        const trk_chunk *chunk, void *scratch) {
    size_t vertex_size = bench_job_vertex_size(job);
    const char *slot = (char *)job->buffer->bytes + (size_t)id * info->slot_vertices * vertex_size;
    size_t count = trk_mesh_emit_chunk(job->mesh, id, job->target.layout, scratch);
    if (id >= job->target.slot_count || memcmp(slot, scratch, count * vertex_size) != 0)
        return false;
    const float *first = scratch;
    trk_vec3 position = v3_add(chunk->origin, (trk_vec3){first[0], first[1], first[2]});
    return is_in_box(position, chunk, info->lattice_step);
}

bool bench_job_check_buffer(void *state, trk_error *error) {
    const bench_job *job = state;
    trk_mesh_info info = trk_mesh_describe(job->mesh);
    void *scratch = malloc(info.slot_vertices * bench_job_vertex_size(job));
    if (!scratch)
        return fail_memory(error);
    uint32_t id = info.first_chunk;
    trk_chunk chunk;
    while (trk_mesh_chunk(job->mesh, id, &chunk) && holds_chunk(job, &info, id, &chunk, scratch))
        id = chunk.next;
    free(scratch);
    if (id != TRK_NO_CHUNK)
        return FAIL(error, TRK_ERROR_INPUT, "the buffer does not hold chunk %u", id);
    return bench_job_check_mesh(state, error);
}
