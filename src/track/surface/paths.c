/* Brings a meshed track up to date with its track.
 *
 * The track's log names the paths that have changed, so no other is looked at. New paths are meshed
 * first, apart from the meshed track, which a failure therefore leaves as it was. Then they are
 * taken in and removed paths are dropped, which cannot fail. Spliced paths are updated last. */
#include <assert.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/surface/new_meshes.h"
#include "track/track.h"

/* Whether the track has a path with this id that the meshed track lacks. */
static bool is_new(const trk_meshed *meshed, uint32_t id) {
    const track_path *source = track_path_by_id(meshed->track, id);
    return source && !(meshed->paths[id].mesh && meshed->paths[id].inserted == source->inserted);
}

/* Whether the meshed track has a path with this id that the track lacks. */
static bool is_gone(const trk_meshed *meshed, uint32_t id) {
    return meshed->paths[id].mesh && (!track_path_by_id(meshed->track, id) || is_new(meshed, id));
}

static uint32_t first_change(const trk_meshed *meshed) {
    return change_log_first(&meshed->track->changes, meshed->track_revision);
}

static uint32_t next_change(const trk_meshed *meshed, uint32_t id) {
    return change_log_next(&meshed->track->changes, id, meshed->track_revision);
}

/* Lists the new paths in the order of their changes, and counts the vertices that will stay. */
static bool list_new_paths(const trk_meshed *meshed, new_meshes *made) {
    made->other_vertices = meshed->totals.vertices;
    for (uint32_t id = first_change(meshed); id != NO_ID; id = next_change(meshed, id)) {
        made->count += is_new(meshed, id);
        if (is_gone(meshed, id))
            made->other_vertices -= meshed->paths[id].totals.vertices;
    }
    if (made->count == 0)
        return true;
    made->items = tm_allocate(&meshed->allocator, made->count, sizeof *made->items);
    if (!made->items)
        return false;
    size_t place = made->count;
    for (uint32_t id = first_change(meshed); id != NO_ID; id = next_change(meshed, id))
        if (is_new(meshed, id))
            made->items[--place] = (new_mesh){.source = track_path_by_id(meshed->track, id)};
    return true;
}

/* Returns the lowest index that a dropped path had. */
static size_t drop_gone_paths(trk_meshed *meshed, uint64_t revision) {
    size_t lowest = SIZE_MAX;
    for (uint32_t id = first_change(meshed); id != NO_ID; id = next_change(meshed, id)) {
        meshed_path *path = &meshed->paths[id];
        if (!is_gone(meshed, id))
            continue;
        lowest = path->index < lowest ? path->index : lowest;
        trk_mesh_destroy(path->mesh);
        path->mesh = NULL;
        tm_meshed_note_change(meshed, id, revision);
    }
    return lowest;
}

static void take_order_of_track(trk_meshed *meshed, const new_meshes *made, uint64_t revision) {
    const trk_track *track = meshed->track;
    size_t first_moved = drop_gone_paths(meshed, revision);
    for (size_t i = 0; i < made->count; i++) {
        const track_path *source = made->items[i].source;
        size_t index = (size_t)(source - track->paths);
        first_moved = index < first_moved ? index : first_moved;
        meshed->paths[source->id] = (meshed_path){.mesh = made->items[i].mesh,
                                                  .start = source->start,
                                                  .inserted = source->inserted,
                                                  .created = revision};
        tm_meshed_note_change(meshed, source->id, revision);
    }
    meshed->path_count = track->path_count;
    for (size_t index = first_moved; index < track->path_count; index++) {
        meshed->ids[index] = track->paths[index].id;
        assert(meshed->paths[meshed->ids[index]].mesh);
        meshed->paths[meshed->ids[index]].index = index;
    }
}

static bool update_spliced_paths(trk_meshed *meshed, uint64_t revision, trk_error *error) {
    for (uint32_t id = first_change(meshed); id != NO_ID; id = next_change(meshed, id)) {
        meshed_path *path = &meshed->paths[id];
        if (!path->mesh || path->created == revision)
            continue;
        size_t vertices_before = meshed->totals.vertices;
        bool updated = trk_mesh_update(path->mesh, error);
        double start = track_path_by_id(meshed->track, id)->start;
        if (trk_mesh_describe(path->mesh).revision != path->mesh_revision)
            tm_meshed_note_change(meshed, id, revision);
        if (updated && start != path->start) {
            path->start = start;
            tm_change_log_note(&meshed->changes, id, revision);
        }
        if (!updated || (meshed->totals.vertices > vertices_before &&
                         !tm_check_vertex_total(meshed->totals.vertices, error)))
            return false;
    }
    return tm_check_vertex_total(meshed->totals.vertices, error);
}

bool tm_meshed_is_up_to_date(const trk_meshed *meshed) {
    return meshed->track_revision == meshed->track->changes.revision &&
           tm_surface_has_settings(&meshed->surface, meshed->track);
}

bool tm_meshed_catch_up(trk_meshed *meshed, const trk_meshed_desc *desc, trk_error *error) {
    const trk_track *track = meshed->track;
    if (meshed->track_revision == track->changes.revision)
        return tm_surface_update(meshed, error);
    new_meshes made = {0};
    if (!tm_meshed_reserve(meshed, track->id_count, track->path_count) ||
        !list_new_paths(meshed, &made))
        return fail_memory(error);
    bool done = tm_make_new_meshes(meshed, &made, desc, error);
    if (done) {
        uint64_t revision = meshed->changes.revision + 1;
        take_order_of_track(meshed, &made, revision);
        done = update_spliced_paths(meshed, revision, error);
        tm_box_tree_settle(&meshed->boxes);
        if (!done) /* some meshes may have changed under it */
            tm_surface_forget(meshed);
    }
    tm_release(&meshed->allocator, made.items);
    if (done)
        meshed->track_revision = track->changes.revision;
    return done && tm_surface_update(meshed, error);
}

bool trk_meshed_update(trk_meshed *meshed, trk_error *error) {
    static const trk_meshed_desc unwatched;
    return tm_meshed_catch_up(meshed, &unwatched, error);
}
