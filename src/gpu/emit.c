/* The emit stage as strategies use it. */
#include "gpu/upload.h"
#include "platform/clock.h"

size_t gpu_used_bytes(const gpu_upload *upload) {
    size_t slots = trk_mesh_describe(upload->mesh).slot_count;
    return (slots < upload->capacity ? slots : upload->capacity) * upload->slot_bytes;
}

size_t gpu_batch_slots(const gpu_upload *upload) {
    size_t slots = GPU_BATCH_BYTES / upload->slot_bytes;
    return slots < upload->capacity ? slots : upload->capacity;
}

void gpu_take_changes(gpu_upload *upload) {
    double start = clock_seconds();
    uint64_t *held = &upload->revisions[upload->region];
    gpu_list_changes(&upload->changes, upload->mesh, *held, upload->capacity);
    *held = trk_mesh_describe(upload->mesh).revision;
    upload->stats.generate_seconds += clock_seconds() - start;
}

bool gpu_next_batched_run(const gpu_upload *upload, gpu_run *run) {
    return gpu_next_run(&upload->changes, upload->mesh, gpu_batch_slots(upload), run);
}

size_t gpu_emit_run(gpu_upload *upload, const gpu_run *run, void *vertices, bool mapped) {
    double start = clock_seconds();
    trk_target target = {.vertices = vertices,
                         .first_slot = run->first,
                         .slot_count = run->count,
                         .layout = upload->layout,
                         .mapped = mapped};
    size_t vertex_count = trk_mesh_emit(upload->mesh, &target);
    upload->stats.generate_seconds += clock_seconds() - start;
    return vertex_count * upload->vertex_bytes;
}

void gpu_emit_all(gpu_upload *upload, void *vertices) {
    gpu_run all = {.count = trk_mesh_describe(upload->mesh).slot_count};
    upload->stats.bytes += gpu_emit_run(upload, &all, vertices, true);
}

bool gpu_emit_region(gpu_upload *upload, void *vertices, bool mapped, trk_error *error) {
    double start = clock_seconds();
    trk_target target = {.vertices = vertices,
                         .slot_count = upload->capacity,
                         .since = upload->revisions[upload->region],
                         .layout = upload->layout,
                         .mapped = mapped};
    if (!upload->update_pending)
        trk_mesh_emit(upload->mesh, &target);
    else if (!trk_mesh_update_and_emit(upload->mesh, &target, error))
        return false;
    upload->update_pending = false;
    upload->stats.generate_seconds += clock_seconds() - start;
    gpu_take_changes(upload);
    return true;
}

void gpu_count_changes(gpu_upload *upload) {
    double start = clock_seconds();
    for (gpu_run run = {0}; gpu_next_batched_run(upload, &run);)
        upload->stats.bytes += run.vertices * upload->vertex_bytes;
    upload->stats.generate_seconds += clock_seconds() - start;
}
