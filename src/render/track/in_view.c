/* What one view needs of the paths: whose vertices, which indices, and what values. */
#include <string.h>

#include "base/fail.h"
#include "render/track/paths.h"

/* So many paths may keep vertices that the view has no use for, and as many again as it uses. */
enum { TOLERATED_IDLE_PATHS = 256 };

static bool sketch_will_do(const drawn_track *track, uint32_t id, const list_view *view) {
    return drawn_track_may_sketch(track, id) && track->paths[id].summary.chunks->measured &&
           sketch_suffices(&track->paths[id].summary, view);
}

/* Returns whether the path now needs its vertices sent. */
static bool fill_in(drawn_track *track, uint32_t id, const list_view *view) {
    bool falls_short = track->paths[id].is_sketched && !sketch_will_do(track, id, view);
    if (falls_short)
        drawn_track_set_sketched(track, id, false);
    return falls_short;
}

static bool sketch_idle_paths(drawn_track *track, const list_view *view) {
    size_t idle = 0;
    size_t used = 0;
    for (uint32_t id = 0; id < track->id_count; id++)
        if (track->paths[id].has_profile && !track->paths[id].is_sketched)
            *(sketch_will_do(track, id, view) ? &idle : &used) += 1;
    if (idle <= used + TOLERATED_IDLE_PATHS)
        return false;
    for (uint32_t id = 0; id < track->id_count; id++)
        if (!track->paths[id].is_sketched && sketch_will_do(track, id, view))
            drawn_track_set_sketched(track, id, true);
    return true;
}

/* Returns whether any path has changed between its sketch and its vertices. */
static bool choose_sketches(drawn_track *track, const list_view *view) {
    bool changed = false;
    if (track->is_listed && list_views_equal(view, &track->view)) {
        for (size_t i = 0; i < track->stale.count; i++)
            changed |= fill_in(track, track->stale.ids[i], view);
        return changed;
    }
    for (uint32_t id = 0; id < track->id_count; id++)
        changed |= fill_in(track, id, view);
    return sketch_idle_paths(track, view) || changed;
}

static bool list_path(drawn_track *track, uint32_t id) {
    drawn_path *path = &track->paths[id];
    listed_mesh mesh = drawn_track_listed_mesh(track, id);
    draw_list *draws = &track->draws;
    if (!draw_list_fill(draws, &mesh, &track->view, &track->reader))
        return false;
    for (int kind = 0; kind < LIST_COUNT; kind++)
        index_buffer_put(&track->indices[kind], &path->ranges[kind], &draws->lists[kind]);
    for (const listed_row *row = draws->rows; row < draws->rows + draws->row_count; row++)
        mirror_write(&track->tables[TABLE_CHUNKS], (path->first_row + row->id) * sizeof(chunk_row),
                     &row->row, sizeof(chunk_row));
    track->chunks_in_view = track->chunks_in_view - path->chunks_in_view + draws->chunk_count;
    path->chunks_in_view = draws->chunk_count;
    return true;
}

static bool list_all(drawn_track *track) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        index_buffer_restart(&track->indices[kind]);
    for (uint32_t id = 0; id < track->id_count; id++) {
        memset(track->paths[id].ranges, 0, sizeof track->paths[id].ranges);
        if (!list_path(track, id))
            return false;
    }
    return true;
}

static bool list_changes(drawn_track *track, const list_view *view) {
    bool keep = track->is_listed && list_views_equal(view, &track->view);
    for (int kind = 0; kind < LIST_COUNT; kind++)
        keep = keep && !index_buffer_is_sparse(&track->indices[kind]);
    track->view = *view;
    if (!keep)
        return list_all(track);
    for (size_t i = 0; i < track->stale.count; i++)
        if (!list_path(track, track->stale.ids[i]))
            return false;
    return true;
}

static bool sample_values(drawn_track *track, quantity kind) {
    if (kind == track->colour_by && !track->stale.count)
        return true;
    value_tally tally = VALUE_TALLY_EMPTY;
    for (size_t id = 0; kind && id < track->id_count; id++) {
        drawn_path *path = &track->paths[id];
        if (!path->has_profile)
            continue;
        if ((path->is_stale || kind != track->colour_by) &&
            !values_update(&path->values, &path->summary, kind, &track->reader,
                           &track->tables[TABLE_VALUES], path->first_value))
            return false;
        tally_add(&tally, &path->values.tally);
    }
    track->colour_by = kind;
    track->colour_range = tally_range(&tally, kind);
    return true;
}

bool drawn_track_prepare(drawn_track *track, const list_view *view, quantity colour_by,
                         size_t *bytes_sent, size_t *vertex_bytes_sent, trk_error *error) {
    if (track->sketches && choose_sketches(track, view)) {
        if (!drawn_track_upload(track, error))
            return false;
        *vertex_bytes_sent += gpu_stream_stats(track->stream).bytes;
        *bytes_sent += gpu_stream_stats(track->stream).bytes;
    }
    track->is_listed = list_changes(track, view);
    if (!track->is_listed || !sample_values(track, colour_by))
        return fail_memory(error);
    while (track->stale.count > 0)
        track->paths[track->stale.ids[--track->stale.count]].is_stale = false;
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        if (!mirror_send(&track->tables[kind], bytes_sent, error))
            return false;
    for (int kind = 0; kind < LIST_COUNT; kind++)
        if (!mirror_send(&track->indices[kind].indices, bytes_sent, error))
            return false;
    return mirror_send(&track->patches.vertices, bytes_sent, error);
}
