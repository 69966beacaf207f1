/* Writes chunks as vertices or as plain sections. A chunk keeps too little for that, so unless an
 * update has just swept it, it is swept again here, in cache. */
#include "core/mesh/emit.h"

#include <stdatomic.h>

#include "core/sweep/sweep.h"

/* A job this large would only push everything else out of the cache. */
#define STREAM_BYTES ((size_t)8 << 20)

static size_t vertex_bytes(trk_layout layout) {
    return layout == TRK_LAYOUT_PACKED ? sizeof(trk_packed_vertex) : sizeof(trk_vertex);
}

static size_t slot_bytes(const trk_mesh *mesh, trk_layout layout) {
    return mesh_slot_vertices(mesh) * vertex_bytes(layout);
}

/* Returns NULL if the target has no slot for the chunk. */
static char *slot_of(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk) {
    size_t slot = chunk->id - target->first_slot; /* wraps if it is before the first */
    return slot < target->slot_count
               ? (char *)target->vertices + slot * slot_bytes(mesh, target->layout)
               : NULL;
}

static void sweep_as_drawn(const trk_mesh *mesh, const struct chunk *chunk, struct outlet outlet,
                           struct sections *sections) {
    sections->outlet = chunk->repaired ? (struct outlet){0} : outlet;
    tm_sweep_again(&mesh->settings, &mesh->spans, &mesh->tree, chunk, false, sections);
    if (chunk->repaired)
        tm_copy_planes(chunk, sections_edge(sections, EDGE_LEFT), PLANE_FLOATS, chunk->repaired,
                       chunk->stride, 3 * sections->edge_count);
}

static void write_vertices(const trk_mesh *mesh, const struct chunk *chunk,
                           const struct sections *sections, trk_layout layout, bool stream,
                           void *vertices) {
    const struct emit_options options = {.section_count = chunk->content.quad_count + 1,
                                         .length = (float)chunk->length,
                                         .start_cap = chunk_has_cap(mesh, chunk, false),
                                         .end_cap = chunk_has_cap(mesh, chunk, true),
                                         .layout = layout,
                                         .stream = stream};
    mesh->settings.kernel->emit(sections, &mesh->settings.profile, &options, vertices);
}

bool tm_emit_streams(const trk_mesh *mesh, const trk_target *target, size_t chunk_count) {
    return target->mapped || (chunk_count >= STREAM_BYTES / slot_bytes(mesh, target->layout) &&
                              tm_streaming_is_faster());
}

struct outlet tm_emit_outlet(const trk_mesh *mesh, const trk_target *target,
                             const struct chunk *chunk, bool stream) {
    if (!target || target->layout == TRK_LAYOUT_PACKED || !mesh->settings.profile.ribbon)
        return (struct outlet){0};
    return (struct outlet){.vertices = (trk_vertex *)slot_of(mesh, target, chunk),
                           .stream = stream};
}

void tm_emit_to_slot(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk,
                     const struct sections *sections, bool stream) {
    char *slot = slot_of(mesh, target, chunk);
    if (!slot)
        return;
    write_vertices(mesh, chunk, sections, target->layout, stream, slot);
    if (target->revisions)
        target->revisions[chunk->id - target->first_slot] = mesh->chunks.revisions[chunk->id];
}

/* Both layouts start with the position. */
void tm_emit_repairs(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk) {
    assert(mesh->settings.profile.ribbon && chunk->repaired);
    char *slot = slot_of(mesh, target, chunk);
    size_t stride = chunk->stride, bytes = vertex_bytes(target->layout);
    for (size_t edge = 0; slot && edge < 2; edge++) {
        const float *drawn = chunk->repaired + 3 * stride * edge;
        for (uint32_t word = 0; word <= QUAD_WORDS; word++) {
            for (uint64_t bits = chunk->moved->bits[edge][word]; bits; bits &= bits - 1) {
                size_t i = 64 * word + (size_t)__builtin_ctzll(bits);
                const float position[3] = {drawn[i], drawn[stride + i], drawn[2 * stride + i]};
                memcpy(slot + (2 * i + edge) * bytes, position, sizeof position);
            }
        }
    }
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
    struct sections sections;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const struct chunk *chunk = mesh->chunks.chunks[mesh->scratch.ids[i]];
        sweep_as_drawn(mesh, chunk, tm_emit_outlet(mesh, job->target, chunk, job->stream),
                       &sections);
        tm_emit_to_slot(mesh, job->target, chunk, &sections, job->stream);
        count += chunk_vertex_count(mesh, chunk);
    }
    if (job->stream)
        mesh->settings.kernel->fence();
    atomic_fetch_add(&job->vertex_count, count);
}

/* A buffer that has just been enlarged ends in slots that were never written, whatever its `since`
 * says. Only those are looked at here. */
static bool has_unwritten_slots(const struct chunk_storage *chunks, const trk_target *target) {
    if (!target->revisions || target->first_slot >= chunks->slot_count)
        return false;
    size_t slot = chunks->slot_count - target->first_slot;
    for (slot = slot < target->slot_count ? slot : target->slot_count;
         slot && !target->revisions[slot - 1]; slot--) {
        uint64_t revision = chunks->revisions[target->first_slot + slot - 1];
        if (revision && revision <= target->since)
            return true;
    }
    return false;
}

/* Lists the chunks that may need writing, in whichever way visits fewer. */
static size_t list_candidates(const trk_mesh *mesh, const trk_target *target, uint32_t *ids) {
    size_t slot_count = mesh->chunks.slot_count, count = 0;
    if (target->since && !has_unwritten_slots(&mesh->chunks, target))
        return tm_tree_changes(&mesh->tree, target->since, ids, slot_count);
    for (size_t id = target->first_slot; id < slot_count && count < target->slot_count; id++)
        ids[count++] = (uint32_t)id;
    return count;
}

size_t tm_emit_except(trk_mesh *mesh, const trk_target *target, uint64_t skipped) {
    uint32_t *ids = mesh->scratch.ids;
    size_t candidates = list_candidates(mesh, target, ids), count = 0;
    for (size_t i = 0; i < candidates; i++) {
        size_t slot = ids[i] - target->first_slot;
        uint64_t revision = mesh->chunks.revisions[ids[i]];
        if (revision && revision != skipped && slot < target->slot_count &&
            !(target->revisions && target->revisions[slot] == revision))
            ids[count++] = ids[i];
    }
    struct emit_job job = {mesh, target, tm_emit_streams(mesh, target, count), 0};
    tm_pool_run(&mesh->pool, (struct pool_job){emit_batch, &job, count, BATCH_CHUNKS});
    return atomic_load(&job.vertex_count);
}

size_t trk_mesh_emit(trk_mesh *mesh, const trk_target *target) {
    return tm_emit_except(mesh, target, 0);
}

size_t trk_mesh_emit_chunk(const trk_mesh *mesh, uint32_t id, trk_layout layout, void *vertices) {
    const struct chunk *chunk = storage_chunk(&mesh->chunks, id);
    if (!chunk)
        return 0;
    struct sections sections;
    sweep_as_drawn(mesh, chunk, (struct outlet){0}, &sections);
    write_vertices(mesh, chunk, &sections, layout, false, vertices);
    return chunk_vertex_count(mesh, chunk);
}

static float *put_vector(float *to, const float *planes) {
    for (int axis = 0; axis < 3; axis++)
        *to++ = planes[axis * PLANE_FLOATS];
    return to;
}

size_t trk_mesh_emit_sections(const trk_mesh *mesh, uint32_t id, float *sections) {
    const struct chunk *chunk = storage_chunk(&mesh->chunks, id);
    if (!chunk)
        return 0;
    struct sections swept;
    sweep_as_drawn(mesh, chunk, (struct outlet){0}, &swept);
    float *to = sections;
    for (uint32_t i = 0; i <= chunk->content.quad_count; i++) {
        to = put_vector(to, sections_edge(&swept, EDGE_LEFT) + i);
        to = put_vector(to, sections_edge(&swept, EDGE_RIGHT) + i);
        to = put_vector(to, swept.normals + i);
        *to++ = swept.v[i];
        if (mesh->settings.profile.ribbon)
            continue;
        to = put_vector(to, swept.centres + i);
        to = put_vector(to, swept.sides + i);
        to = put_vector(to, sections_edge(&swept, EDGE_OUTER_LEFT) + i);
        to = put_vector(to, sections_edge(&swept, EDGE_OUTER_RIGHT) + i);
    }
    return (size_t)(to - sections);
}
