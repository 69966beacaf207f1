/* Expected fetches. They come from trk_mesh_emit_chunk, which no strategy uses, so they owe nothing
 * to revisions, slots or threads. */
#include "gpu/verify/reference.h"

#include <float.h>
#include <math.h>

#include "base/array.h"
#include "base/fail.h"

#define NORMAL_BOUND 1e-5F /* in each component */

enum { NORMAL = 3, U = 6, V = 7, NORMAL_BITS = 10 };

static void unpack(const trk_packed_vertex *vertex, float values[GPU_FETCH_VALUES]) {
    const int range = 1 << NORMAL_BITS;
    memcpy(values, vertex->position, sizeof vertex->position);
    for (int i = 0; i < 3; i++) {
        int field = (int)(vertex->normal >> (NORMAL_BITS * i)) & (range - 1);
        values[NORMAL + i] = (float)(field < range / 2 ? field : field - range);
    }
    values[U] = vertex->u;
    values[V] = vertex->v;
}

static bool add_chunks(gpu_reference *reference, const trk_mesh *mesh, size_t limit, void *vertices,
                       uint16_t *indices) {
    size_t added = 0;
    trk_chunk chunk;
    for (uint32_t id = trk_mesh_describe(mesh).first_chunk; trk_mesh_chunk(mesh, id, &chunk);
         id = chunk.next) {
        size_t index_count = trk_mesh_emit_indices(mesh, id, 1, indices);
        added += index_count;
        if (added > limit)
            break;
        if (!ARRAY_RESERVE(reference->fetches, reference->capacity, reference->count + index_count))
            return false;
        trk_mesh_emit_chunk(mesh, id, reference->layout, vertices);
        for (size_t i = 0; i < index_count; i++) {
            gpu_fetch *fetch = &reference->fetches[reference->count++];
            fetch->vertex = id * reference->slot_vertices + indices[i];
            if (reference->layout == TRK_LAYOUT_PACKED)
                unpack((trk_packed_vertex *)vertices + indices[i], fetch->values);
            else
                memcpy(fetch->values, (trk_vertex *)vertices + indices[i], sizeof(trk_vertex));
        }
    }
    return true;
}

bool gpu_reference_add(gpu_reference *reference, const trk_mesh *mesh, size_t limit,
                       trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    reference->slot_vertices = info.slot_vertices;
    reference->lattice_step = info.lattice_step;
    void *vertices = malloc(info.slot_vertices * sizeof(trk_vertex));
    uint16_t *indices = malloc(info.slot_indices * sizeof *indices);
    bool added = vertices && indices &&
                 ARRAY_RESERVE(reference->frame_ends, reference->frame_capacity,
                               reference->frame_count + 1) &&
                 add_chunks(reference, mesh, limit, vertices, indices);
    free(vertices);
    free(indices);
    if (!added)
        return fail_memory(error);
    reference->frame_ends[reference->frame_count++] = reference->count;
    return true;
}

/* A GPU may flush a denormal number to zero, so even "equal" allows for that. */
static float bound_of(const gpu_reference *reference, size_t value, bool approximate) {
    if (!approximate)
        return FLT_MIN;
    if (value < NORMAL)
        return (float)reference->lattice_step;
    if (reference->layout == TRK_LAYOUT_PACKED)
        return 1;
    return value < U ? NORMAL_BOUND : FLT_MIN;
}

/* GPU_FETCH_VALUES if all are right. NaN is always wrong. */
static size_t first_wrong_value(const gpu_fetch *got, const gpu_fetch *wanted,
                                const float *bounds) {
    size_t i = 0;
    while (i < GPU_FETCH_VALUES && fabsf(got->values[i] - wanted->values[i]) <= bounds[i])
        i++;
    return i;
}

static void describe(const gpu_reference *reference, const gpu_fetch *fetches, size_t index,
                     size_t value, trk_error *description) {
    static const char *const names[GPU_FETCH_VALUES] = {
        "position.x", "position.y", "position.z", "normal.x", "normal.y", "normal.z", "u", "v"};
    const gpu_fetch *got = &fetches[index], *wanted = &reference->fetches[index];
    size_t frame = 0;
    while (reference->frame_ends[frame] <= index)
        frame++;
    uint32_t chunk = wanted->vertex / reference->slot_vertices;
    uint32_t vertex = wanted->vertex % reference->slot_vertices;
    if (got->vertex != wanted->vertex)
        set_error(description, TRK_ERROR_SYSTEM,
                  "frame %zu, vertex %u of chunk %u: the index gave %u, not %u", frame, vertex,
                  chunk, got->vertex, wanted->vertex);
    else
        set_error(description, TRK_ERROR_SYSTEM,
                  "frame %zu, vertex %u of chunk %u: %s is %.9g, not %.9g", frame, vertex, chunk,
                  names[value], got->values[value], wanted->values[value]);
}

size_t gpu_reference_compare(const gpu_reference *reference, const gpu_fetch *fetches,
                             bool approximate, trk_error *first) {
    float bounds[GPU_FETCH_VALUES];
    for (size_t i = 0; i < GPU_FETCH_VALUES; i++)
        bounds[i] = bound_of(reference, i, approximate);

    size_t wrong = 0;
    for (size_t i = 0; i < reference->count; i++) {
        size_t value = first_wrong_value(&fetches[i], &reference->fetches[i], bounds);
        if (value == GPU_FETCH_VALUES && fetches[i].vertex == reference->fetches[i].vertex)
            continue;
        if (wrong++ == 0)
            describe(reference, fetches, i, value, first);
    }
    return wrong;
}

void gpu_reference_free(gpu_reference *reference) {
    free(reference->fetches);
    free(reference->frame_ends);
    *reference = (gpu_reference){0};
}
