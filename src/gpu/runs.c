/* Comparing revisions. */
#include "gpu/runs.h"

#include <string.h>

/* Nearly all slots are up to date after an edit, and memcmp passes over them fastest. */
enum { BLOCK_SLOTS = 256 };

static bool is_stale(uint64_t revision, uint64_t held) {
    return revision != held && revision != 0;
}

size_t gpu_next_stale(const uint64_t *revisions, const uint64_t *held, size_t slot, size_t end) {
    while (slot < end) {
        size_t stop = end - slot > BLOCK_SLOTS ? slot + BLOCK_SLOTS : end;
        if (memcmp(revisions + slot, held + slot, (stop - slot) * sizeof *held) != 0)
            for (; slot < stop; slot++)
                if (is_stale(revisions[slot], held[slot]))
                    return slot;
        slot = stop;
    }
    return end;
}

bool gpu_next_run(const trk_mesh *mesh, const uint64_t *held, size_t held_count, size_t max_count,
                  gpu_run *run) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    const uint64_t *revisions = trk_mesh_revisions(mesh);
    size_t end = info.slot_count < held_count ? info.slot_count : held_count;
    *run = (gpu_run){.first = gpu_next_stale(revisions, held, run->first + run->count, end)};

    for (size_t slot = run->first; slot < end && run->count < max_count; slot++) {
        trk_chunk chunk;
        if (!is_stale(revisions[slot], held[slot]) || !trk_mesh_chunk(mesh, (uint32_t)slot, &chunk))
            break;
        run->vertices += chunk.vertex_count;
        run->extent = run->count++ * info.slot_vertices + chunk.vertex_count;
        /* To go on would send more padding than vertices. */
        if (chunk.vertex_count < info.slot_vertices / 2)
            break;
    }
    return run->count > 0;
}
