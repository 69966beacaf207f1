/* An update follows the paths that changed, and notes a box round each chunk that came, went or
 * moved. Every chunk that such a box touches is stale. Seams that then turn out different give more
 * boxes. Nothing else is looked at, so an edit costs the same however many junctions lie elsewhere.
 */
#include "track/surface/patches.h"

#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/surface/build.h"
#include "track/surface/follow.h"
#include "track/surface/level.h"

/* A round settles one more road of a chain in which each is lifted to the one before. */
enum { MAX_ROUNDS = 32 };

static void make_touched_stale(void *context, uint32_t id) {
    patch_update *job = context;
    road *on = &job->all->roads[id];
    for (uint32_t i = 0; on->can_join && i < on->slot_count; i++)
        if (on->chunks[i].revision && boxes_touch(&on->chunks[i].bounds, &job->searched))
            tm_make_stale(job, on, i);
}

static void spread_boxes(patch_update *job) {
    for (size_t i = 0; i < job->box_count; i++) {
        job->searched = box_grown(job->boxes[i], 0, MAX_JOINED_GAP);
        tm_box_tree_search(&job->meshed->boxes, &job->searched, make_touched_stale, job);
    }
    job->box_count = 0;
}

static void redo_endings(patch_update *job, road *on) {
    for (int end = 0; end < 2 && on->ends_are_stale && !on->closed; end++) {
        double now = tm_road_measure_ending(job->meshed, job->all->roads, on, end);
        double reach = greater(now, on->ending[end]);
        for (size_t i = 0; now != on->ending[end] && i < on->slot_count; i++) {
            const road_chunk *chunk = &on->chunks[i];
            if ((end ? on->length - chunk->s - chunk->length : chunk->s) <= reach)
                tm_note_chunk(job, on, chunk);
        }
        on->ending[end] = now;
    }
    on->ends_are_stale = false;
}

static bool redo_seams(patch_update *job, road *on, uint32_t id, trk_error *error) {
    road_chunk *chunk = &on->chunks[id];
    const seam_list *found = &job->seams;
    chunk->seams_are_stale = false;
    if (!tm_site_open(&job->at, on, id))
        return fail_memory(error);
    if (!tm_seams_find(&job->at, &job->seams, error))
        return false;
    size_t bytes = found->count * sizeof *found->items;
    if (found->count == chunk->seam_count &&
        (bytes == 0 || memcmp((const void *)found->items, (const void *)chunk->seams, bytes) == 0))
        return true;
    seam *copy = tm_allocate(job->allocator, found->count, sizeof *copy);
    if (!copy)
        return fail_memory(error);
    for (size_t i = 0; i < found->count; i++) {
        copy[i] = found->items[i];
        on->is_lifted = on->is_lifted || !tm_seam_is_flush(&copy[i]);
    }
    if (on->is_lifted)
        tm_note_box(job, on,
                    box_grown(chunk->bounds, LIFT_FADED * on->width, LIFT_FADED * on->width));
    job->all->bytes += bytes - chunk->seam_count * sizeof *copy;
    tm_release(job->allocator, chunk->seams);
    chunk->seams = copy;
    chunk->seam_count = found->count;
    return true;
}

static bool settle_seams(patch_update *job, trk_error *error) {
    road *roads = job->all->roads;
    spread_boxes(job);
    for (size_t i = 0; i < job->stale_count; i++)
        redo_endings(job, &roads[job->stale[i].road]);
    for (int round = 0; round < MAX_ROUNDS && (round == 0 || job->box_count > 0); round++) {
        spread_boxes(job);
        for (size_t i = 0; i < job->stale_count; i++) {
            road *on = &roads[job->stale[i].road];
            if (on->chunks[job->stale[i].chunk].seams_are_stale &&
                !redo_seams(job, on, job->stale[i].chunk, error))
                return false;
        }
    }
    spread_boxes(job);
    return true;
}

/* A lift can take a patch out of its path's box. */
static void grow_box_of_path(trk_meshed *meshed, uint32_t id, const trk_patch *patch) {
    box3 bounds = tm_box_tree_get(&meshed->boxes, id);
    if (patch->min.z < bounds.min.z || patch->max.z > bounds.max.z)
        tm_box_tree_set(&meshed->boxes, id, box_with(box_with(bounds, patch->min), patch->max));
}

static bool redo_patch(patch_update *job, road *on, uint32_t id, trk_error *error) {
    road_chunk *chunk = &on->chunks[id];
    trk_patch *patch;
    chunk->patch_is_stale = false;
    if (!tm_site_open(&job->at, on, id))
        return fail_memory(error);
    if (!tm_patch_build(&job->at, path_of(job->meshed, on->id), &job->draft, &patch,
                        &chunk->hidden_area, error))
        return false;
    if (tm_patches_equal(patch, chunk->patch)) {
        tm_release(job->allocator, patch);
        return true;
    }
    if (patch)
        patch->revision = ++job->all->revision;
    job->all->bytes += tm_patch_bytes(patch) - tm_patch_bytes(chunk->patch);
    tm_release(job->allocator, chunk->patch);
    chunk->patch = patch;
    tm_change_log_note(&job->meshed->changes, on->id, job->revision);
    return true;
}

static bool redo_patches(patch_update *job, trk_error *error) {
    trk_meshed *meshed = job->meshed;
    road *roads = job->all->roads;
    for (size_t i = 0; i < job->stale_count; i++)
        if (!redo_patch(job, &roads[job->stale[i].road], job->stale[i].chunk, error))
            return false;
    for (uint32_t id = change_log_first(&meshed->changes, job->all->seen); id != NO_ID;
         id = change_log_next(&meshed->changes, id, job->all->seen))
        for (size_t i = 0; roads[id].is_lifted && i < roads[id].slot_count; i++)
            if (roads[id].chunks[i].patch)
                grow_box_of_path(meshed, id, roads[id].chunks[i].patch);
    tm_box_tree_settle(&meshed->boxes);
    return true;
}

static bool catch_up(patch_update *job, trk_error *error) {
    if (!tm_follow_paths(job))
        return fail_memory(error);
    if (job->stale_count == 0 && job->box_count == 0 && !job->out_of_memory)
        return true;
    job->at.roads = job->all->roads;
    if (!settle_seams(job, error))
        return false;
    return job->out_of_memory ? fail_memory(error) : redo_patches(job, error);
}

/* Drops every patch, and all that is known of the paths. */
static void start_afresh(trk_meshed *meshed, uint64_t revision) {
    patches *all = &meshed->patches;
    for (uint32_t id = 0; id < all->road_count; id++)
        for (size_t i = 0; i < all->roads[id].slot_count; i++)
            if (all->roads[id].chunks[i].patch)
                tm_change_log_note(&meshed->changes, id, revision);
    tm_patches_free(all, &meshed->allocator);
    *all = (patches){.revision = all->revision, .junctions = all->junctions};
}

bool tm_patches_update(trk_meshed *meshed, trk_error *error) {
    patches *all = &meshed->patches;
    uint64_t revision = meshed->changes.revision + 1;
    bool junctions = trk_track_get_settings(meshed->track).junctions;
    if (junctions != all->junctions)
        start_afresh(meshed, revision);
    all->junctions = junctions;
    if (all->seen == meshed->changes.revision)
        return true;
    const trk_allocator *allocator = &meshed->allocator;
    patch_update job = {meshed,
                        all,
                        allocator,
                        revision,
                        .at = {.meshed = meshed, .allocator = allocator},
                        .draft = {.allocator = allocator}};
    bool done = catch_up(&job, error);
    tm_release(allocator, job.boxes);
    tm_release(allocator, job.stale);
    tm_release(allocator, job.seams.items);
    tm_site_free(&job.at);
    tm_patch_draft_free(&job.draft);
    if (done)
        all->seen = meshed->changes.revision;
    else
        start_afresh(meshed, revision);
    return done;
}

void tm_patches_free(patches *all, const trk_allocator *allocator) {
    for (size_t id = 0; id < all->road_count; id++)
        tm_road_empty(all, &all->roads[id], allocator);
    tm_release(allocator, all->roads);
}

bool tm_patches_can_join(const patches *all, uint32_t id) {
    return id < all->road_count && all->roads[id].can_join;
}

double tm_patches_hidden_area(const patches *all, uint32_t id) {
    double area = 0;
    for (size_t i = 0; id < all->road_count && i < all->roads[id].slot_count; i++)
        area += all->roads[id].chunks[i].hidden_area;
    return area;
}

bool tm_patches_join(const patches *all, uint32_t a, double s_a, uint32_t b, double s_b,
                     double gap) {
    return tm_patches_can_join(all, a) && tm_patches_can_join(all, b) &&
           tm_roads_meet(&all->roads[a], &(road_point){.s = s_a}, &all->roads[b],
                         &(road_point){{0, 0, gap}, s_b, gap});
}

double tm_patches_lift(const patches *all, uint32_t id, uint32_t chunk, double x, double y,
                       double s) {
    if (id >= all->road_count || !all->roads[id].is_lifted)
        return 0;
    const road *on = &all->roads[id];
    for (uint32_t i = 0; chunk == TRK_NO_CHUNK && i < on->slot_count; i++)
        if (on->chunks[i].revision && gap_along(on, s, s, on->chunks[i].s,
                                                on->chunks[i].s + on->chunks[i].length) < on->width)
            chunk = i;
    if (chunk >= on->slot_count || !on->chunks[chunk].revision)
        return 0;
    return tm_lift_at(on, chunk, (trk_vec3){x, y, 0}, s);
}

bool trk_meshed_patch(const trk_meshed *meshed, uint32_t id, uint32_t chunk, trk_patch *patch) {
    const patches *all = &meshed->patches;
    if (id >= all->road_count || chunk >= all->roads[id].slot_count)
        return false;
    const road *on = &all->roads[id];
    const road_chunk *held = &on->chunks[chunk];
    /* After an update that failed, the mesh may be newer than its patches. */
    if (!held->patch || !meshed->paths[id].mesh || on->created != meshed->paths[id].created ||
        held->revision != trk_mesh_revisions(on->mesh)[chunk])
        return false;
    *patch = *held->patch;
    return true;
}
