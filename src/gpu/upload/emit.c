/* The emit stage as strategies use it: which runs a region lacks, and writing them. */
#include "base/array.h"
#include "base/fail.h"
#include "gpu/upload/upload.h"
#include "platform/clock.h"

size_t gpu_used_bytes(const gpu_upload *upload) {
    return upload->offered ? upload->offered_bytes
                           : gpu_members_extent(&upload->members) * upload->vertex_bytes;
}

size_t gpu_batch_bytes(const gpu_upload *upload) {
    return upload->region_bytes < GPU_BATCH_BYTES ? upload->region_bytes : GPU_BATCH_BYTES;
}

/* Adds the runs that the current region lacks of one member. */
static bool list_runs(gpu_upload *upload, const gpu_member *member) {
    trk_mesh_info info = trk_mesh_describe(member->mesh);
    size_t slots = gpu_member_slots(member);
    gpu_changes *changes = &upload->changes;
    if (!ARRAY_RESERVE(changes->slots, upload->change_capacity, slots))
        return false;
    gpu_list_changes(changes, member->mesh, member->revisions[upload->region], slots);
    if (!ARRAY_RESERVE(upload->runs, upload->run_capacity, upload->run_count + changes->count))
        return false;
    upload->whole_meshes += changes->count == info.chunk_count;

    size_t slot_bytes = info.slot_vertices * upload->vertex_bytes;
    size_t start = member->first_vertex * upload->vertex_bytes;
    for (gpu_run run = {0};
         gpu_next_run(changes, member->mesh, GPU_BATCH_BYTES / slot_bytes, &run);)
        upload->runs[upload->run_count++] = (gpu_range){
            .mesh = member->mesh,
            .first_slot = run.first,
            .slot_count = run.count,
            .offset = start + run.first * slot_bytes,
            .size = run.extent * upload->vertex_bytes,
            .chunk_bytes = run.vertices * upload->vertex_bytes,
        };
    return true;
}

static bool list_offered_runs(gpu_upload *upload) {
    for (size_t offset = 0; offset < upload->offered_bytes; offset += GPU_BATCH_BYTES) {
        size_t rest = upload->offered_bytes - offset;
        size_t size = rest < GPU_BATCH_BYTES ? rest : GPU_BATCH_BYTES;
        if (!ARRAY_RESERVE(upload->runs, upload->run_capacity, upload->run_count + 1))
            return false;
        upload->runs[upload->run_count++] =
            (gpu_range){.offset = offset, .size = size, .chunk_bytes = size};
    }
    return true;
}

bool gpu_take_changes(gpu_upload *upload, trk_error *error) {
    double start = clock_seconds();
    gpu_members *members = &upload->members;
    upload->run_count = upload->whole_meshes = 0;
    if (!list_offered_runs(upload))
        return fail_memory(error);
    for (size_t i = 0; i < members->stale_count; i++) {
        gpu_member *member = &members->items[members->stale[i]];
        if (!member->mesh)
            continue;
        if (!list_runs(upload, member))
            return fail_memory(error);
        member->revisions[upload->region] = trk_mesh_describe(member->mesh).revision;
    }
    upload->stats.generate_seconds += clock_seconds() - start;
    return true;
}

void gpu_emit_run(gpu_upload *upload, const gpu_range *run, void *vertices, bool mapped) {
    double start = clock_seconds();
    trk_target target = {.vertices = vertices,
                         .first_slot = run->first_slot,
                         .slot_count = run->slot_count,
                         .layout = upload->layout,
                         .mapped = mapped};
    if (upload->offered)
        memcpy(vertices, upload->offered + run->offset, run->size);
    else
        trk_mesh_emit(run->mesh, &target);
    upload->stats.generate_seconds += clock_seconds() - start;
}

static trk_target target_of(const gpu_upload *upload, const gpu_member *member, char *region,
                            bool mapped) {
    return (trk_target){.vertices = region + member->first_vertex * upload->vertex_bytes,
                        .slot_count = gpu_member_slots(member),
                        .layout = upload->layout,
                        .mapped = mapped};
}

void gpu_emit_all(gpu_upload *upload, void *vertices) {
    double start = clock_seconds();
    if (upload->offered)
        memcpy(vertices, upload->offered, upload->offered_bytes);
    upload->stats.bytes += upload->offered_bytes;
    for (size_t id = 0; id < upload->members.id_count; id++) {
        const gpu_member *member = &upload->members.items[id];
        if (!member->mesh)
            continue;
        trk_target target = target_of(upload, member, vertices, true);
        upload->stats.bytes += trk_mesh_emit(member->mesh, &target) * upload->vertex_bytes;
    }
    upload->stats.generate_seconds += clock_seconds() - start;
}

bool gpu_emit_region(gpu_upload *upload, void *vertices, bool mapped, trk_error *error) {
    double start = clock_seconds();
    const gpu_members *members = &upload->members;
    if (upload->offered)
        memcpy(vertices, upload->offered, upload->offered_bytes);
    for (size_t i = 0; i < members->stale_count; i++) {
        const gpu_member *member = &members->items[members->stale[i]];
        if (!member->mesh)
            continue;
        trk_target target = target_of(upload, member, vertices, mapped);
        target.since = member->revisions[upload->region];
        if (!upload->update_pending)
            trk_mesh_emit(member->mesh, &target);
        else if (!trk_mesh_update_and_emit(member->mesh, &target, error))
            return false;
    }
    upload->update_pending = false;
    upload->stats.generate_seconds += clock_seconds() - start;
    return gpu_take_changes(upload, error);
}

const void *gpu_stage_run(gpu_upload *upload, const gpu_range *run) {
    if (upload->offered)
        return upload->offered + run->offset;
    gpu_emit_run(upload, run, upload->memory, false);
    return upload->memory;
}

const void *gpu_stage_region(gpu_upload *upload, trk_error *error) {
    if (upload->offered)
        return upload->offered;
    return gpu_emit_region(upload, upload->memory, false, error) ? upload->memory : NULL;
}

void gpu_count_changes(gpu_upload *upload) {
    for (size_t i = 0; i < upload->run_count; i++)
        upload->stats.bytes += upload->runs[i].chunk_bytes;
}
