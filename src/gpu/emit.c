/* The emit stage as strategies use it. */
#include <string.h>

#include "base/clock.h"
#include "gpu/upload.h"

uint64_t *gpu_held(const gpu_upload *upload) {
    return upload->held + upload->region * upload->capacity;
}

size_t gpu_used_bytes(const gpu_upload *upload) {
    size_t slots = trk_mesh_describe(upload->mesh).slot_count;
    return (slots < upload->capacity ? slots : upload->capacity) * upload->slot_bytes;
}

size_t gpu_batch_slots(const gpu_upload *upload) {
    size_t slots = GPU_BATCH_BYTES / upload->slot_bytes;
    return slots < upload->capacity ? slots : upload->capacity;
}

static trk_target target_of(const gpu_upload *upload, size_t first, size_t count, void *vertices,
                            bool mapped) {
    return (trk_target){.vertices = vertices,
                        .first_slot = first,
                        .slot_count = count,
                        .revisions = gpu_held(upload) + first,
                        .layout = upload->layout,
                        .mapped = mapped};
}

bool gpu_emit_region(gpu_upload *upload, void *vertices, bool mapped, trk_error *error) {
    double start = clock_seconds();
    trk_target target = target_of(upload, 0, upload->capacity, vertices, mapped);
    memcpy(upload->before, target.revisions, upload->capacity * sizeof *upload->before);
    bool done = true;
    if (upload->update_pending)
        done = trk_mesh_update_and_emit(upload->mesh, &target, error);
    else
        trk_mesh_emit(upload->mesh, &target);
    upload->update_pending = false;
    upload->stats.generate_seconds += clock_seconds() - start;
    return done;
}

bool gpu_next_written(const gpu_upload *upload, gpu_run *run) {
    return gpu_next_run(upload->mesh, upload->before, upload->capacity, SIZE_MAX, run);
}

void gpu_count_written(gpu_upload *upload) {
    double start = clock_seconds();
    for (gpu_run run = {0}; gpu_next_written(upload, &run);)
        upload->stats.bytes += run.vertices * upload->vertex_bytes;
    upload->stats.generate_seconds += clock_seconds() - start;
}

bool gpu_next_lacking(const gpu_upload *upload, gpu_run *run) {
    return gpu_next_run(upload->mesh, gpu_held(upload), upload->capacity, gpu_batch_slots(upload),
                        run);
}

size_t gpu_emit_run(gpu_upload *upload, const gpu_run *run, void *vertices, bool mapped) {
    double start = clock_seconds();
    trk_target target = target_of(upload, run->first, run->count, vertices, mapped);
    size_t vertex_count = trk_mesh_emit(upload->mesh, &target);
    upload->stats.generate_seconds += clock_seconds() - start;
    return vertex_count * upload->vertex_bytes;
}

void gpu_emit_all(gpu_upload *upload, void *vertices) {
    gpu_run all = {.count = trk_mesh_describe(upload->mesh).slot_count};
    memset(gpu_held(upload), 0, upload->capacity * sizeof *upload->held);
    upload->stats.bytes += gpu_emit_run(upload, &all, vertices, true);
}
