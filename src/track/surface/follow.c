/* A path's chunks are compared, by revision, with those that were last seen. A path that can need
 * no patch keeps no list of them, and only the spans that have changed are looked at. */
#include "track/surface/follow.h"

#include <assert.h>
#include <string.h>

#include "platform/memory.h"
#include "track/surface/build.h"

void tm_note_box(patch_update *job, const road *on, box3 bounds) {
    if (!on->can_join)
        return;
    if (RESERVE(job->allocator, job->boxes, job->box_capacity, job->box_count + 1))
        job->boxes[job->box_count++] = bounds;
    else
        job->out_of_memory = true;
}

void tm_make_stale(patch_update *job, road *on, uint32_t id) {
    if (id == TRK_NO_CHUNK)
        return;
    road_chunk *chunk = &on->chunks[id];
    on->ends_are_stale = chunk->seams_are_stale = on->can_join;
    if (chunk->patch_is_stale)
        return;
    chunk->patch_is_stale = true;
    if (RESERVE(job->allocator, job->stale, job->stale_capacity, job->stale_count + 1))
        job->stale[job->stale_count++] = (chunk_name){on->id, id};
    else
        job->out_of_memory = true;
}

static void empty_chunk(patches *all, road_chunk *chunk, const trk_allocator *allocator) {
    all->bytes -= chunk->seam_count * sizeof *chunk->seams + tm_patch_bytes(chunk->patch);
    tm_release(allocator, chunk->seams);
    tm_release(allocator, chunk->patch);
    *chunk = (road_chunk){0};
}

void tm_road_empty(patches *all, road *on, const trk_allocator *allocator) {
    for (size_t i = 0; i < on->slot_count; i++)
        empty_chunk(all, &on->chunks[i], allocator);
    all->bytes -= on->slot_count * sizeof *on->chunks;
    tm_release(allocator, on->chunks);
    *on = (road){0};
}

void tm_note_chunk(patch_update *job, const road *on, const road_chunk *chunk) {
    double reach = on->is_lifted && chunk->seam_count ? LIFT_FADED * on->width : 0;
    if (chunk->revision)
        tm_note_box(job, on, box_grown(chunk->bounds, reach, reach));
}

static void follow_chunks(patch_update *job, road *on, const trk_mesh_info *info) {
    const uint64_t *revisions = trk_mesh_revisions(on->mesh);
    for (size_t id = 0; id < on->slot_count; id++)
        if (on->chunks[id].revision != revisions[id]) {
            tm_note_chunk(job, on, &on->chunks[id]);
            empty_chunk(job->all, &on->chunks[id], job->allocator);
        }
    uint32_t last = TRK_NO_CHUNK;
    trk_chunk now;
    for (uint32_t id = info->first_chunk; trk_mesh_chunk(on->mesh, id, &now); id = now.next) {
        road_chunk *chunk = &on->chunks[id];
        chunk->previous = last;
        chunk->next = now.next == TRK_NO_CHUNK && on->closed ? info->first_chunk : now.next;
        chunk->s = now.s;
        chunk->length = now.length;
        chunk->bounds = (box3){now.min, now.max};
        last = id;
    }
    if (on->closed && last != TRK_NO_CHUNK)
        on->chunks[info->first_chunk].previous = last;
    for (uint32_t id = 0; id < on->slot_count; id++) {
        road_chunk *chunk = &on->chunks[id];
        if (chunk->revision == revisions[id])
            continue;
        chunk->revision = revisions[id];
        tm_note_chunk(job, on, chunk);
        tm_make_stale(job, on, id);
        tm_make_stale(job, on, chunk->previous); /* for the caps between them */
        tm_make_stale(job, on, chunk->next);
    }
}

/* Whether a chunk that has changed since the road was last seen lacks a part. */
static bool has_come_to_lack_parts(const trk_meshed *meshed, const road *on) {
    enum { FEW = 16 };
    uint32_t ids[FEW];
    const trk_path *path = path_of(meshed, on->id);
    size_t count =
        on->mesh_revision ? trk_mesh_changes(on->mesh, on->mesh_revision, ids, FEW) : SIZE_MAX;
    bool lacks = false;
    for (size_t i = 0; count <= FEW && i < count; i++)
        lacks = lacks || tm_chunk_lacks_parts(on->mesh, path, ids[i]);
    trk_path_desc desc = trk_path_describe(path);
    for (size_t i = 0; count > FEW && i < desc.knot_count && !lacks; i++)
        lacks = desc.knots[i].absent_parts != 0;
    return lacks;
}

static bool reserve_chunks(patch_update *job, road *on, size_t count) {
    if (count <= on->slot_count)
        return true;
    road_chunk *chunks =
        tm_resize(job->allocator, on->chunks, on->slot_count, count, sizeof *chunks);
    if (!chunks)
        return false;
    memset(chunks + on->slot_count, 0, (count - on->slot_count) * sizeof *chunks);
    job->all->bytes += (count - on->slot_count) * sizeof *chunks;
    on->chunks = chunks;
    on->slot_count = count;
    return true;
}

static bool reserve_roads(patch_update *job) {
    patches *all = job->all;
    size_t before = all->road_capacity;
    if (!RESERVE(job->allocator, all->roads, all->road_capacity, job->meshed->id_count))
        return false;
    assert(all->roads);
    all->bytes += (all->road_capacity - before) * sizeof *all->roads;
    while (all->road_count < job->meshed->id_count)
        all->roads[all->road_count++] = (road){0};
    return true;
}

static bool has_deck(const trk_mesh *mesh) {
    cross_section section;
    tm_cross_section_read(&section, mesh);
    return section.has_deck;
}

static bool follow_path(patch_update *job, uint32_t id) {
    patches *all = job->all;
    const meshed_path *source = &job->meshed->paths[id];
    road *on = id < all->road_count ? &all->roads[id] : NULL;
    if (on && on->mesh && (!source->mesh || on->created != source->created)) {
        for (size_t i = 0; i < on->slot_count; i++)
            tm_note_chunk(job, on, &on->chunks[i]);
        tm_road_empty(all, on, job->allocator);
    }
    if (!source->mesh || !(all->junctions || tm_parts_of(source->mesh)))
        return true;
    if (!reserve_roads(job))
        return false;
    assert(all->roads && id < all->road_count);
    trk_mesh_info info = trk_mesh_describe(source->mesh);
    on = &all->roads[id];
    on->mesh = source->mesh;
    on->created = source->created;
    on->id = id;
    on->closed = trk_path_describe(path_of(job->meshed, id)).closed;
    on->can_join = all->junctions && info.typical_width > 0 && has_deck(on->mesh);
    on->length = info.length;
    on->width = info.typical_width;
    on->chunk_count = info.chunk_count;
    if (on->can_join || on->chunks || has_come_to_lack_parts(job->meshed, on)) {
        if (!reserve_chunks(job, on, info.slot_count))
            return false;
        follow_chunks(job, on, &info);
    }
    on->mesh_revision = info.revision;
    return true;
}

bool tm_follow_paths(patch_update *job) {
    const change_log *log = &job->meshed->changes;
    if (job->all->roads && !reserve_roads(job))
        return false;
    for (uint32_t id = change_log_first(log, job->all->seen); id != NO_ID;
         id = change_log_next(log, id, job->all->seen))
        if (!follow_path(job, id))
            return false;
    return true;
}
