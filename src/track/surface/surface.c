/* Follows the paths that have changed. The core rebuilds whole chunks, of which an edit moves a few
 * quads. A hash of each quad tells which those are, so a junction in the same chunk stays. */
#include <string.h>

#include "base/fail.h"
#include "track/surface/junction.h"
#include "track/surface/meshed.h"
#include "track/surface/patch.h"
#include "track/surface/update.h"
#include "track/track.h"

/* The quads from `first` to `old_end` have become those up to `end`. */
typedef struct quad_change {
    size_t first, old_end, end;
} quad_change;

/* Of lattice coordinates, which do not depend on the chunk's origin. */
static void hash_quads(const trk_meshed *meshed, const road *on, const chunk_edges *edges,
                       uint32_t *restrict hashes) {
    uint32_t sections[MAX_CHUNK_QUADS + 1], absent[MAX_CHUNK_QUADS], base = 0, factor = 1;
    const double origin[3] = {edges->origin.x, edges->origin.y, edges->origin.z};
    size_t count = edges->quad_count;
    float scale = (float)(1 / on->step);
    memset(sections, 0, (count + 1) * sizeof *sections);
    for (size_t plane = 0; plane < 3 * edges->edge_count; plane++) {
        const float *restrict values = edges->planes + plane * edges->stride;
        factor *= 0x9e3779b1U;
        base += factor * (uint32_t)(int64_t)(origin[plane % 3] / on->step);
        for (size_t i = 0; i <= count; i++)
            sections[i] += factor * (uint32_t)(int32_t)(values[i] * scale);
    }
    for (size_t i = 0; i < count; i++)
        hashes[i] = (sections[i] + base) * 0x85ebca6bU + sections[i + 1] + base;
    if (!tm_lacks_parts(meshed, on, edges))
        return;
    tm_absent_in_quads(meshed, on, edges->id, 0, edges->quad_count, absent);
    for (size_t i = 0; i < count; i++)
        hashes[i] += absent[i] * 0xc2b2ae35U;
}

/* Narrows a change of whole chunks to the quads that differ, and keeps their new hashes. */
static bool narrow_change(surface_update *job, road *on, size_t old_count, quad_change *edit) {
    size_t first = edit->first, count = edit->end - first;
    if (!RESERVE(job->allocator, on->hashes, on->hash_capacity,
                 (on->quad_count > old_count ? on->quad_count : old_count) + 1))
        return false;
    uint32_t *fresh = tm_allocate(job->allocator, count + 1, sizeof *fresh);
    if (!fresh)
        return false;
    for (size_t done = 0; done < count;) {
        chunk_edges edges = tm_edges_at_quad(on->mesh, first + done);
        hash_quads(job->meshed, on, &edges, fresh + done);
        done += edges.quad_count;
    }
    while (edit->first < edit->end && edit->first < edit->old_end &&
           fresh[edit->first - first] == on->hashes[edit->first])
        edit->first++;
    while (edit->first < edit->end && edit->first < edit->old_end &&
           fresh[edit->end - 1 - first] == on->hashes[edit->old_end - 1]) {
        edit->end--;
        edit->old_end--;
    }
    if (edit->end != edit->old_end)
        memmove(on->hashes + edit->end, on->hashes + edit->old_end,
                (old_count - edit->old_end) * sizeof *on->hashes);
    memcpy(on->hashes + first, fresh, count * sizeof *fresh);
    tm_release(job->allocator, fresh);
    return true;
}

static double position_after(const quad_change *edit, double position, bool is_end) {
    if (position < (double)edit->first)
        return position;
    return position > (double)edit->old_end ? position + (double)edit->end - (double)edit->old_end
                                            : (double)(is_end ? edit->end : edit->first);
}

static void move_pieces(const road *on, size_t old_count, const quad_change *edit) {
    for (size_t i = 0; i < on->piece_count; i++) {
        interval *along = &on->pieces[i]->along;
        bool wraps = along->to > (double)old_count;
        along->from = position_after(edit, along->from, false);
        along->to = position_after(edit, along->to - (wraps ? (double)old_count : 0), true) +
                    (wraps ? (double)on->quad_count : 0);
    }
}

static bool follow_edit(surface_update *job, road *on, const trk_mesh_info *info) {
    size_t old_count = on->quad_count;
    on->quad_count = info->section_count - (info->section_count > 0);
    on->width = info->typical_width;
    on->step = info->lattice_step;
    on->max_error = error_bound(info);
    on->overhang = tm_mesh_overhang(on->mesh);
    quad_change edit = {0};
    tm_changed_quads(on->mesh, on->mesh_revision, &edit.first, &edit.end);
    on->mesh_revision = info->revision;
    if (edit.end == 0 || edit.end + old_count < on->quad_count + edit.first)
        edit = (quad_change){0, 0, on->quad_count};
    edit.old_end = edit.end + old_count - on->quad_count;
    tm_touch(job, on, (interval){(double)edit.first, (double)edit.end}, false);
    if (!on->can_join)
        return true;
    if (!narrow_change(job, on, old_count, &edit))
        return false;
    if (edit.first == edit.end && edit.first == edit.old_end)
        return true;
    interval moved = {(double)edit.first, (double)edit.end};
    move_pieces(on, old_count, &edit);
    tm_condemn_edited(job, on, moved);
    tm_touch(job, on, moved, true);
    return true;
}

static void free_road(surface *all, road *on, const trk_allocator *allocator) {
    tm_patches_free(all, on, allocator);
    tm_release(allocator, on->hashes);
    tm_release(allocator, (void *)on->pieces);
    *on = (road){0};
}

/* A path needs no following if it joins nothing and its profile has no parts. */
static bool start_road(surface_update *job, uint32_t id) {
    surface *all = job->all;
    const meshed_path *path = &job->meshed->paths[id];
    if (!all->has_junctions && !trk_mesh_columns(path->mesh))
        return true;
    cross_section section;
    tm_cross_section_read(&section, path->mesh);
    bool can_join = all->has_junctions && section.deck.count > 0;
    if (!can_join && !section.parts)
        return true;
    if (!RESERVE(job->allocator, all->roads, all->road_capacity, job->meshed->id_count))
        return false;
    while (all->road_count < job->meshed->id_count)
        all->roads[all->road_count++] = (road){0};
    all->roads[id] =
        (road){.mesh = path->mesh,
               .created = path->created,
               .id = id,
               .parts = section.parts,
               .closed = trk_path_describe(trk_track_path(job->meshed->track, path->index)).closed,
               .can_join = can_join};
    return true;
}

static bool follow_path(surface_update *job, uint32_t id) {
    surface *all = job->all;
    const meshed_path *path = &job->meshed->paths[id];
    if (road_by_id(all, id) && (!path->mesh || all->roads[id].created != path->created)) {
        tm_condemn(job, &all->roads[id], (interval){-INFINITY, INFINITY});
        free_road(all, &all->roads[id], job->allocator);
    }
    if (!path->mesh)
        return true;
    trk_mesh_info info = trk_mesh_describe(path->mesh);
    if (!road_by_id(all, id) && info.chunk_count > 0 && !start_road(job, id))
        return false;
    return !road_by_id(all, id) || all->roads[id].mesh_revision == info.revision ||
           follow_edit(job, &all->roads[id], &info);
}

/* A patch may reach out of its mesh's box. */
static void fit_box(trk_meshed *meshed, const road *on) {
    trk_mesh_info info = trk_mesh_describe(on->mesh);
    box3 bounds = info.chunk_count ? (box3){info.min, info.max} : EMPTY_BOX3;
    for (size_t id = 0; id < on->patch_count; id++)
        if (on->patches[id])
            bounds = box_union(bounds, on->patches[id]->bounds);
    tm_box_tree_set(&meshed->boxes, on->id, bounds);
}

static bool catch_up(surface_update *job, uint64_t revision, trk_error *error) {
    trk_meshed *meshed = job->meshed;
    surface *all = job->all;
    for (uint32_t id = change_log_first(&meshed->changes, all->seen); id != NO_ID;
         id = change_log_next(&meshed->changes, id, all->seen))
        if (!follow_path(job, id))
            return fail_memory(error);
    if (all->has_junctions && !tm_join_roads(job, error))
        return false;
    bool done = !job->out_of_memory;
    for (size_t i = 0; done && i < job->touched.count; i++) {
        road *on = &all->roads[job->touched.items[i]];
        bool changed;
        done = tm_patches_update(meshed, on, &changed);
        on->is_touched = false;
        if (changed)
            tm_change_log_note(&meshed->changes, on->id, revision);
        if (on->patch_count > 0)
            fit_box(meshed, on);
    }
    tm_box_tree_settle(&meshed->boxes);
    return done || fail_memory(error);
}

void tm_surface_free(surface *all, const trk_allocator *allocator) {
    for (size_t id = 0; id < all->road_count; id++)
        free_road(all, &all->roads[id], allocator);
    for (size_t id = 0; id < all->junction_count; id++)
        tm_junction_destroy(all->junctions[id], allocator);
    tm_release(allocator, all->roads);
    tm_release(allocator, (void *)all->junctions);
    tm_release(allocator, all->unused_ids);
    tm_box_tree_free(&all->junction_boxes, allocator);
    *all = (surface){.serial = all->serial};
}

void tm_surface_forget(trk_meshed *meshed) {
    surface *all = &meshed->surface;
    uint64_t revision = meshed->changes.revision + 1;
    for (uint32_t id = 0; id < all->road_count; id++)
        for (uint32_t chunk = 0; chunk < all->roads[id].patch_count; chunk++)
            if (patch_of(all, id, chunk))
                tm_meshed_note_change(meshed, id, revision);
    tm_box_tree_settle(&meshed->boxes);
    tm_surface_free(all, &meshed->allocator);
}

bool tm_surface_has_settings(const surface *all, const trk_track *track) {
    return all->has_junctions == track->junctions &&
           all->junction_radius == (track->junctions ? track->junction_radius : 0);
}

bool tm_surface_update(trk_meshed *meshed, trk_error *error) {
    surface *all = &meshed->surface;
    if (!tm_surface_has_settings(all, meshed->track)) {
        tm_surface_forget(meshed);
        all->has_junctions = meshed->track->junctions;
        all->junction_radius = all->has_junctions ? meshed->track->junction_radius : 0;
    }
    if (all->seen == meshed->changes.revision)
        return true;
    surface_update job = {.meshed = meshed, .all = all, .allocator = &meshed->allocator};
    bool done = catch_up(&job, meshed->changes.revision + 1, error);
    tm_release(job.allocator, job.searched.items);
    tm_release(job.allocator, job.condemned.items);
    tm_release(job.allocator, job.touched.items);
    if (done)
        all->seen = meshed->changes.revision;
    else
        tm_surface_forget(meshed);
    return done;
}
