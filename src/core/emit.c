/* Writes chunks as vertices, indices or plain sections. */
#include "core/emit.h"

#include <stdatomic.h>

/* A job this large would only push everything else out of the cache. */
#define STREAM_BYTES ((size_t)8 << 20)

static size_t slot_bytes(const trk_mesh *mesh, trk_layout layout) {
    return mesh_slot_vertices(mesh) *
           (layout == TRK_LAYOUT_PACKED ? sizeof(trk_packed_vertex) : sizeof(trk_vertex));
}

static struct source source_of(const trk_mesh *mesh, const struct chunk *chunk,
                               const float *planes) {
    return (struct source){.planes = planes,
                           .edges = chunk->repair == NO_REPAIR ? planes + PLANE_EDGES
                                                               : chunk_edges(mesh, chunk),
                           .section_count = chunk->quad_count + 1,
                           .length = (float)chunk->length,
                           .step = (float)mesh->scale.step,
                           .start_cap = chunk_has_cap(mesh, chunk, false),
                           .end_cap = chunk_has_cap(mesh, chunk, true)};
}

bool tm_emit_streams(const trk_mesh *mesh, const trk_target *target, size_t chunk_count) {
    return target->mapped || chunk_count * slot_bytes(mesh, target->layout) >= STREAM_BYTES;
}

void tm_emit_to_slot(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk,
                     const float *planes, bool stream) {
    size_t slot = chunk->id - target->first_slot; /* wraps if it is before the first */
    if (slot >= target->slot_count)
        return;
    struct source source = source_of(mesh, chunk, planes);
    mesh->kernel->emit(&source, &mesh->profile, target->layout,
                       (char *)target->vertices + slot * slot_bytes(mesh, target->layout), stream);
    if (target->revisions)
        target->revisions[slot] = mesh->revisions[chunk->id];
}

struct emit_job {
    const trk_mesh *mesh;
    const trk_target *target;
    bool stream;
    atomic_size_t vertex_count;
};

static void emit_batch(void *context, size_t first, size_t end) {
    struct emit_job *job = context;
    const trk_mesh *mesh = job->mesh;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const struct chunk *chunk = mesh->chunks[mesh->workspace.ids[i]];
        tm_emit_to_slot(mesh, job->target, chunk, chunk->planes, job->stream);
        count += chunk_vertex_count(mesh, chunk);
    }
    if (job->stream)
        mesh->kernel->fence();
    atomic_fetch_add(&job->vertex_count, count);
}

/* Lists the chunks that may need writing, in whichever way visits fewer. */
static size_t list_candidates(const trk_mesh *mesh, const trk_target *target, uint32_t *ids) {
    if (target->since)
        return tm_tree_changes(&mesh->tree, target->since, ids, mesh->slot_count);
    size_t count = 0;
    for (size_t id = target->first_slot; id < mesh->slot_count && count < target->slot_count; id++)
        ids[count++] = (uint32_t)id;
    return count;
}

size_t tm_emit_except(trk_mesh *mesh, const trk_target *target, uint64_t skipped) {
    uint32_t *ids = mesh->workspace.ids;
    size_t candidates = list_candidates(mesh, target, ids), count = 0;
    for (size_t i = 0; i < candidates; i++) {
        size_t slot = ids[i] - target->first_slot;
        uint64_t revision = mesh->revisions[ids[i]];
        if (revision && revision != skipped && slot < target->slot_count &&
            !(target->revisions && target->revisions[slot] == revision))
            ids[count++] = ids[i];
    }
    struct emit_job job = {mesh, target, tm_emit_streams(mesh, target, count), 0};
    tm_pool_run(&mesh->pool, (struct pool_job){emit_batch, &job, count, 2 * BATCH_CHUNKS});
    return atomic_load(&job.vertex_count);
}

size_t trk_mesh_emit(trk_mesh *mesh, const trk_target *target) {
    return tm_emit_except(mesh, target, 0);
}

size_t trk_mesh_emit_chunk(const trk_mesh *mesh, uint32_t id, trk_layout layout, void *vertices) {
    const struct chunk *chunk = mesh_chunk(mesh, id);
    if (!chunk)
        return 0;
    struct source source = source_of(mesh, chunk, chunk->planes);
    mesh->kernel->emit(&source, &mesh->profile, layout, vertices, false);
    return chunk_vertex_count(mesh, chunk);
}

static uint16_t *put_cap(uint16_t *to, const struct profile *profile, uint32_t row, bool reversed) {
    for (uint32_t i = 0, count = profile->cap_index_count; i < count; i++)
        *to++ =
            (uint16_t)(row * profile->column_count + profile->cap[reversed ? count - 1 - i : i]);
    return to;
}

size_t trk_mesh_emit_indices(const trk_mesh *mesh, uint32_t id, uint32_t stride,
                             uint16_t *indices) {
    const struct chunk *chunk = mesh_chunk(mesh, id);
    if (!chunk)
        return 0;
    const struct profile *profile = &mesh->profile;
    uint32_t last = chunk->quad_count;
    uint16_t *to = indices;
    stride = stride ? stride : 1;
    for (uint32_t row = 0, next; row < last; row = next) {
        next = stride < last - row ? row + stride : last;
        uint32_t near = row * profile->column_count, far = next * profile->column_count;
        for (uint32_t i = 0; i < profile->strip_count; i++) {
            uint32_t left = profile->strips[i][0], right = profile->strips[i][1];
            const uint32_t corners[] = {near + left,  near + right, far + left,
                                        near + right, far + right,  far + left};
            for (int k = 0; k < 6; k++)
                *to++ = (uint16_t)corners[k];
        }
    }
    bool start_cap = chunk_has_cap(mesh, chunk, false);
    if (start_cap)
        to = put_cap(to, profile, last + 1, true);
    if (chunk_has_cap(mesh, chunk, true))
        to = put_cap(to, profile, last + 1 + start_cap, false);
    return (size_t)(to - indices);
}

const trk_column *trk_mesh_columns(const trk_mesh *mesh) {
    return mesh->profile.ribbon ? NULL : mesh->profile.columns;
}

static float *put_vector(float *to, const float *planes) {
    for (int axis = 0; axis < 3; axis++)
        *to++ = planes[axis * PLANE_FLOATS];
    return to;
}

size_t trk_mesh_emit_sections(const trk_mesh *mesh, uint32_t id, float *sections) {
    const struct chunk *chunk = mesh_chunk(mesh, id);
    if (!chunk)
        return 0;
    float *to = sections;
    for (uint32_t i = 0; i <= chunk->quad_count; i++) {
        const float *planes = chunk->planes + i, *edges = chunk_edges(mesh, chunk) + i;
        to = put_vector(to, edges);
        to = put_vector(to, edges + EDGE_RIGHT * VECTOR_FLOATS);
        to = put_vector(to, planes + PLANE_NORMAL);
        *to++ = planes[PLANE_V];
        if (mesh->profile.ribbon)
            continue;
        to = put_vector(to, planes + PLANE_CENTRE);
        to = put_vector(to, planes + PLANE_SIDE);
        to = put_vector(to, edges + EDGE_OUTER_LEFT * VECTOR_FLOATS);
        to = put_vector(to, edges + EDGE_OUTER_RIGHT * VECTOR_FLOATS);
    }
    return (size_t)(to - sections);
}
