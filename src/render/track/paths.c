/* Following a meshed track: which paths there are, and what each is like. */
#include "render/track/paths.h"

#include <trackmesh/patch.h>

#include "base/array.h"
#include "base/fail.h"

static const double CYCLE_WIDTHS = 1.2; /* from one dash of the centre line to the next */

bool drawn_track_open(drawn_track *track, const trk_meshed *meshed, gpu_driver *driver,
                      const gpu_stream_desc *stream, trk_error *error) {
    track->meshed = meshed;
    track->sketches = meshed && trk_meshed_describe(meshed).path_count > MANY_PATHS;
    glGenVertexArrays(1, &track->vertex_array);
    track->stream = gpu_stream_create(driver, stream, error);
    return track->stream != NULL;
}

void drawn_track_close(drawn_track *track) {
    for (size_t id = 0; id < track->id_count; id++) {
        summary_free(&track->paths[id].summary);
        values_free(&track->paths[id].values);
        free(track->paths[id].props.markers);
    }
    free(track->paths);
    free(track->changed.ids);
    free(track->stale.ids);
    profile_set_free(&track->profiles);
    gpu_stream_destroy(track->stream);
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        mirror_free(&track->tables[kind]);
    for (int kind = 0; kind < LIST_COUNT; kind++)
        mirror_free(&track->indices[kind].indices);
    glDeleteVertexArrays(1, &track->vertex_array);
    patches_free(&track->patches);
    chunk_reader_free(&track->reader);
    draw_list_free(&track->draws);
    *track = (drawn_track){0};
}

static bool make_room(drawn_track *track, size_t id_count) {
    if (!ARRAY_RESERVE(track->paths, track->id_capacity, id_count) ||
        !ARRAY_RESERVE(track->changed.ids, track->changed.capacity, id_count) ||
        !ARRAY_RESERVE(track->stale.ids, track->stale.capacity, id_count))
        return false;
    while (track->id_count < id_count)
        track->paths[track->id_count++] = (drawn_path){0};
    return true;
}

void drawn_track_mark_stale(drawn_track *track, uint32_t id) {
    if (!track->paths[id].is_stale)
        track->stale.ids[track->stale.count++] = id;
    track->paths[id].is_stale = true;
}

/* What the old path drew stays on record, for the next listing to take away. */
static void forget(drawn_path *path, patch_buffer *patches) {
    patches_release(patches, &path->summary);
    free(path->props.markers);
    summary_free(&path->summary);
    values_free(&path->values);
    drawn_path empty = {.is_stale = path->is_stale, .chunks_in_view = path->chunks_in_view};
    memcpy(empty.ranges, path->ranges, sizeof empty.ranges);
    *path = empty;
}

/* A loop holds a whole number of cycles, so that its markings have no seam. */
static double cycle_length(const drawn_path *path) {
    double length = path->summary.info.length;
    double wanted = greater(CYCLE_WIDTHS * path->summary.info.typical_width, length * 1e-9);
    return path->closed ? length / ceil(length / wanted) : wanted;
}

listed_mesh drawn_track_listed_mesh(const drawn_track *track, uint32_t id) {
    drawn_path *path = &track->paths[id];
    if (!path->has_profile)
        return (listed_mesh){.summary = &path->summary};
    return (listed_mesh){.meshed = track->meshed,
                         .id = id,
                         .summary = &path->summary,
                         .profile = &track->profiles.profiles[path->profile],
                         .is_sketched = path->is_sketched,
                         .first_vertex = (uint32_t)path->vertices.first,
                         .cycle_length = cycle_length(path),
                         .upload = track->upload};
}

static void follow_patches(drawn_track *track, uint32_t id) {
    listed_mesh mesh = drawn_track_listed_mesh(track, id);
    if (mesh.profile)
        (mesh.is_sketched ? patches_sketch : patches_update)(&track->patches, &mesh,
                                                             &track->reader);
}

bool drawn_track_may_sketch(const drawn_track *track, uint32_t id) {
    const trk_mesh_info *info = &track->paths[id].summary.info;
    return track->sketches && info->slot_count == 1 && info->chunk_count == 1;
}

void drawn_track_set_sketched(drawn_track *track, uint32_t id, bool is_sketched) {
    drawn_path *path = &track->paths[id];
    trk_meshed_path source = {0};
    trk_meshed_find(track->meshed, id, &source);
    /* The stream knows the id already, so this needs no memory. */
    gpu_stream_set_member(track->stream, id, is_sketched ? NULL : source.mesh, NULL);
    path->is_sketched = is_sketched;
    follow_patches(track, id);
    drawn_track_mark_stale(track, id);
}

static void pack_patches(drawn_track *track) {
    for (uint32_t id = 0; id < track->id_count; id++)
        patches_release(&track->patches, &track->paths[id].summary);
    for (uint32_t id = 0; id < track->id_count; id++)
        follow_patches(track, id);
    track->is_listed = false;
}

static bool describe(drawn_track *track, uint32_t id, size_t index) {
    drawn_path *path = &track->paths[id];
    mesh_summary *summary = &path->summary;
    const trk_track *source = trk_meshed_describe(track->meshed).track;
    trk_path_details details = trk_track_details(source, index);
    if (!summary_update(summary, &track->reader, track->upload) ||
        !props_place(&path->props, track->meshed, index, &details))
        return false;
    track->changed_count += summary->changed_count;
    if (!path->has_profile && summary->info.chunk_count) {
        if (!profile_set_find(&track->profiles, summary->mesh, &details.profile,
                              track->reader.indices, &path->profile))
            return false;
        path->has_profile = true;
    }
    if (path->is_sketched && !drawn_track_may_sketch(track, id))
        drawn_track_set_sketched(track, id, false);
    else
        follow_patches(track, id);
    path->closed = trk_path_describe(trk_track_path(source, index)).closed;
    path->starts_at_junction =
        !path->closed && trk_track_get_settings(source).junctions && summary->info.chunk_count &&
        trk_meshed_patch(track->meshed, id, summary->info.first_chunk, &(trk_patch){0});
    return true;
}

static bool follow_path(drawn_track *track, uint32_t id, trk_error *error) {
    drawn_path *path = &track->paths[id];
    trk_meshed_path source = {0};
    bool exists = trk_meshed_find(track->meshed, id, &source);
    if (!exists || !path->summary.mesh || path->created != source.created) {
        forget(path, &track->patches);
        if (!gpu_stream_set_member(track->stream, id, NULL, error))
            return false;
        path->is_sketched = exists;
        path->created = source.created;
        path->summary.mesh = exists ? source.mesh : NULL;
    }
    gpu_stream_touch(track->stream, id);
    drawn_track_mark_stale(track, id);
    return !exists || describe(track, id, source.index) || fail_memory(error);
}

void drawn_track_clear(drawn_track *track) {
    for (uint32_t id = 0; id < track->id_count; id++) {
        if (track->paths[id].summary.mesh)
            gpu_stream_set_member(track->stream, id, NULL, NULL);
        forget(&track->paths[id], &track->patches);
    }
    track->meshed = NULL;
    track->is_listed = false;
}

void drawn_track_next_upload(drawn_track *track) {
    if (!track->is_uploaded)
        return;
    for (size_t i = 0; track->view.tint_rebuilt && i < track->changed.count; i++)
        drawn_track_mark_stale(track, track->changed.ids[i]);
    track->changed.count = track->changed_count = 0;
    track->is_uploaded = false;
    track->upload++;
}

bool drawn_track_follow(drawn_track *track, trk_error *error) {
    if (!track->meshed)
        return true;
    trk_meshed_info info = trk_meshed_describe(track->meshed);
    if (info.revision == track->revision)
        return true;
    if (!make_room(track, info.id_count))
        return fail_memory(error);
    id_list *changed = &track->changed;
    changed->count =
        trk_meshed_changes(track->meshed, track->revision, changed->ids, changed->capacity);
    for (size_t i = 0; i < changed->count; i++)
        if (!follow_path(track, changed->ids[i], error))
            return false;
    if (patches_are_sparse(&track->patches))
        pack_patches(track);
    track->revision = info.revision;
    return true;
}

size_t drawn_track_memory(const drawn_track *track) {
    size_t bytes = gpu_stream_memory(track->stream) + track->id_capacity * sizeof(drawn_path) +
                   (track->changed.capacity + track->stale.capacity) * sizeof(uint32_t) +
                   track->profiles.capacity * sizeof(drawn_profile) +
                   mirror_memory(&track->patches.vertices);
    for (size_t id = 0; id < track->id_count; id++)
        bytes += track->paths[id].summary.info.slot_count * sizeof(chunk_summary) +
                 track->paths[id].values.count * sizeof(chunk_values) +
                 track->paths[id].props.capacity * sizeof(prop_marker);
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        bytes += mirror_memory(&track->tables[kind]);
    for (int kind = 0; kind < LIST_COUNT; kind++)
        bytes += mirror_memory(&track->indices[kind].indices) +
                 track->draws.lists[kind].capacity * sizeof(uint32_t);
    return bytes;
}
