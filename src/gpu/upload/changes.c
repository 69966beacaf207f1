/* Turning a mesh's changes, which come in order along the path, into runs of slots. */
#include "gpu/upload/changes.h"

#include <stdlib.h>

/* If more than one slot in this many has changed, looking at all is faster than sorting. */
enum { SORT_ONE_IN = 32 };

static int compare_slots(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

void gpu_list_changes(gpu_changes *changes, const trk_mesh *mesh, uint64_t since, size_t limit) {
    size_t slot_count = trk_mesh_describe(mesh).slot_count;
    size_t few = limit / SORT_ONE_IN;
    changes->count = trk_mesh_changes(mesh, since, changes->slots, few);
    if (changes->count <= few && slot_count <= limit) {
        qsort(changes->slots, changes->count, sizeof *changes->slots, compare_slots);
        return;
    }
    const uint64_t *revisions = trk_mesh_revisions(mesh);
    changes->count = 0;
    for (uint32_t slot = 0; slot < slot_count && slot < limit; slot++)
        if (revisions[slot] > since)
            changes->slots[changes->count++] = slot;
}

bool gpu_next_run(const gpu_changes *changes, const trk_mesh *mesh, size_t max_count,
                  gpu_run *run) {
    if (run->next == changes->count)
        return false;
    size_t slot_vertices = trk_mesh_describe(mesh).slot_vertices;
    *run = (gpu_run){.first = changes->slots[run->next], .next = run->next};
    trk_chunk chunk;
    do {
        trk_mesh_chunk(mesh, changes->slots[run->next++], &chunk);
        run->vertices += chunk.vertex_count;
        run->extent = run->count++ * slot_vertices + chunk.vertex_count;
        /* To go on past a small chunk would send more padding than vertices. */
    } while (chunk.vertex_count >= slot_vertices / 2 && run->count < max_count &&
             run->next < changes->count && changes->slots[run->next] == run->first + run->count);
    return true;
}
