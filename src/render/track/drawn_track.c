/* The three steps from a meshed track to its draws: follow, upload and list. */
#include "render/track/drawn_track.h"

#include <trackmesh/patch.h>

#include "base/array.h"
#include "base/fail.h"

static const double CYCLE_WIDTHS = 1.2; /* from one dash of the centre line to the next */

/* ---- Following the meshed track -------------------------------------------------------------- */

bool drawn_track_open(drawn_track *track, const trk_meshed *meshed, gpu_driver *driver,
                      const gpu_stream_desc *stream, trk_error *error) {
    track->meshed = meshed;
    track->has_many_paths = meshed && trk_meshed_describe(meshed).path_count > MANY_PATHS;
    glGenVertexArrays(1, &track->vertex_array);
    track->stream = gpu_stream_create(driver, stream, error);
    return track->stream != NULL;
}

void drawn_track_close(drawn_track *track) {
    for (size_t id = 0; id < track->id_count; id++) {
        summary_free(&track->paths[id].summary);
        values_free(&track->paths[id].values);
        props_free(&track->paths[id].props);
    }
    free(track->paths);
    free(track->changed.items);
    free(track->stale.items);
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
        !ARRAY_RESERVE(track->changed.items, track->changed.capacity, id_count) ||
        !ARRAY_RESERVE(track->stale.items, track->stale.capacity, id_count))
        return false;
    while (track->id_count < id_count)
        track->paths[track->id_count++] = (drawn_path){0};
    return true;
}

static void mark_stale(drawn_track *track, uint32_t id) {
    if (!track->paths[id].is_stale)
        track->stale.items[track->stale.count++] = id;
    track->paths[id].is_stale = true;
}

/* What the old path drew stays on record, for the next listing to take away. */
static void forget(drawn_path *path, patch_buffer *patches) {
    patches_release(patches, &path->summary);
    props_free(&path->props);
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

/* Its profile is NULL if the path has nothing to draw. */
static listed_mesh listed_mesh_of(const drawn_track *track, uint32_t id) {
    drawn_path *path = &track->paths[id];
    if (!path->has_profile)
        return (listed_mesh){.summary = &path->summary};
    return (listed_mesh){.meshed = track->meshed,
                         .id = id,
                         .summary = &path->summary,
                         .profile = &track->profiles.profiles[path->profile],
                         .is_sketched = path->form == PATH_SKETCHED,
                         .first_vertex = (uint32_t)path->vertices.first,
                         .cycle_length = cycle_length(path),
                         .upload = track->upload_number};
}

static void follow_patches(drawn_track *track, uint32_t id) {
    listed_mesh mesh = listed_mesh_of(track, id);
    if (mesh.profile)
        (mesh.is_sketched ? patches_sketch : patches_update)(&track->patches, &mesh,
                                                             &track->reader);
}

static bool may_sketch(const drawn_track *track, uint32_t id) {
    const trk_mesh_info *info = &track->paths[id].summary.info;
    return track->has_many_paths && info->slot_count == 1 && info->chunk_count == 1;
}

static void set_form(drawn_track *track, uint32_t id, path_form form) {
    drawn_path *path = &track->paths[id];
    trk_meshed_path source = {0};
    trk_meshed_find(track->meshed, id, &source);
    /* The stream knows the id already, so this needs no memory. */
    gpu_stream_set_member(track->stream, id, form == PATH_STREAMED ? source.mesh : NULL, NULL);
    path->form = form;
    follow_patches(track, id);
    mark_stale(track, id);
}

static void pack_patches(drawn_track *track) {
    for (uint32_t id = 0; id < track->id_count; id++)
        patches_release(&track->patches, &track->paths[id].summary);
    for (uint32_t id = 0; id < track->id_count; id++)
        follow_patches(track, id);
    track->lists = LISTS_VOID;
}

static bool describe(drawn_track *track, uint32_t id, size_t index) {
    drawn_path *path = &track->paths[id];
    mesh_summary *summary = &path->summary;
    const trk_track *source = trk_meshed_describe(track->meshed).track;
    trk_path_details details = trk_track_details(source, index);
    if (!summary_update(summary, &track->reader, track->upload_number) ||
        !props_place(&path->props, track->meshed, index, &details))
        return false;
    track->changed_count += summary->changed_count;
    if (!path->has_profile && summary->info.chunk_count) {
        if (!profile_set_find(&track->profiles, summary->mesh, &details.profile,
                              track->reader.indices, &path->profile))
            return false;
        path->has_profile = true;
    }
    if (path->form == PATH_SKETCHED && !may_sketch(track, id))
        set_form(track, id, PATH_STREAMED);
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
    if (!exists || path->form == PATH_UNUSED || path->created != source.created) {
        forget(path, &track->patches);
        if (!gpu_stream_set_member(track->stream, id, NULL, error))
            return false;
        path->form = exists ? PATH_SKETCHED : PATH_UNUSED;
        path->created = source.created;
        path->summary.mesh = exists ? source.mesh : NULL;
    }
    gpu_stream_touch(track->stream, id);
    mark_stale(track, id);
    return !exists || describe(track, id, source.index) || fail_memory(error);
}

void drawn_track_clear(drawn_track *track) {
    for (uint32_t id = 0; id < track->id_count; id++) {
        if (track->paths[id].form == PATH_STREAMED)
            gpu_stream_set_member(track->stream, id, NULL, NULL);
        forget(&track->paths[id], &track->patches);
    }
    track->meshed = NULL;
    track->lists = LISTS_VOID;
}

void drawn_track_next_upload(drawn_track *track) {
    if (track->upload == UPLOAD_OPEN)
        return;
    for (size_t i = 0; track->view.tint_rebuilt && i < track->changed.count; i++)
        mark_stale(track, track->changed.items[i]);
    track->changed.count = track->changed_count = 0;
    track->upload = UPLOAD_OPEN;
    track->upload_number++;
}

bool drawn_track_follow(drawn_track *track, trk_error *error) {
    if (!track->meshed)
        return true;
    trk_meshed_info info = trk_meshed_describe(track->meshed);
    if (info.revision == track->followed_revision)
        return true;
    if (!make_room(track, info.id_count))
        return fail_memory(error);
    id_list *changed = &track->changed;
    changed->count = trk_meshed_changes(track->meshed, track->followed_revision, changed->items,
                                        changed->capacity);
    for (size_t i = 0; i < changed->count; i++)
        if (!follow_path(track, changed->items[i], error))
            return false;
    if (patches_are_sparse(&track->patches))
        pack_patches(track);
    track->followed_revision = info.revision;
    return true;
}

/* ---- Uploading the vertices, and the tables that say whose they are -------------------------- */

/* What track.vert knows of a path, in three texels. */
typedef struct path_row {
    uint32_t first_vertex, slot_vertices, column_count, first_row;
    uint32_t first_value, first_style;
    float road_u[2];
    float typical_width, cycle_length, length, has_start_line;
} path_row;

enum { PROFILE_STYLES = 1 + 2 * MAX_COLUMNS };

static void write_styles(drawn_track *track) {
    for (; track->styled_profiles < track->profiles.count; track->styled_profiles++) {
        const drawn_profile *profile = &track->profiles.profiles[track->styled_profiles];
        material_style styles[PROFILE_STYLES] = {profile->styles[profile->main_material]};
        for (size_t i = 0; i < profile->column_count; i++) {
            styles[2 * i + 1] = profile->styles[profile->materials[i]];
            styles[2 * i + 2] = profile->styles[profile->cap_materials[i]];
        }
        mirror_write(&track->tables[TABLE_STYLES], track->styled_profiles * sizeof styles, styles,
                     (1 + 2 * profile->column_count) * sizeof *styles);
    }
}

/* A path that has outgrown its parts of the tables gets new ones at their ends. */
static void take_room(drawn_track *track, drawn_path *path, size_t vertex_count) {
    const trk_mesh_info *info = &path->summary.info;
    if (vertex_count <= path->tabled_vertices)
        return;
    path->tabled_vertices = vertex_count + (path->tabled_vertices ? vertex_count / 2 : 0);
    path->first_row = track->row_end;
    path->first_value = track->value_end;
    track->row_end += (path->tabled_vertices + info->slot_vertices - 1) / info->slot_vertices;
    track->value_end += path->tabled_vertices / info->column_count;
    values_free(&path->values);
}

static void write_path(drawn_track *track, uint32_t id) {
    enum { CAP_SECTIONS = 2 };
    drawn_path *path = &track->paths[id];
    if (!path->has_profile)
        return;
    gpu_placement vertices = gpu_stream_placement(track->stream, id);
    if (vertices.first != path->vertices.first || vertices.room != path->vertices.room)
        mirror_fill(&track->tables[TABLE_OWNERS], vertices.first / GPU_GRAIN_VERTICES * sizeof id,
                    id, (vertices.room + GPU_GRAIN_VERTICES - 1) / GPU_GRAIN_VERTICES);
    path->vertices = vertices;
    const trk_mesh_info *info = &path->summary.info;
    take_room(track, path,
              path->form == PATH_SKETCHED
                  ? (info->section_count + CAP_SECTIONS) * info->column_count
                  : vertices.room);
    path_row row = {
        .first_vertex = (uint32_t)vertices.first,
        .slot_vertices = info->slot_vertices,
        .column_count = info->column_count,
        .first_row = (uint32_t)path->first_row,
        .first_value = (uint32_t)path->first_value,
        .first_style = path->profile * PROFILE_STYLES,
        .typical_width = (float)info->typical_width,
        .cycle_length = (float)listed_mesh_of(track, id).cycle_length,
        .length = (float)info->length,
        .has_start_line = path->starts_at_junction ? 0.0F : 1.0F,
    };
    memcpy(row.road_u, track->profiles.profiles[path->profile].road_u, sizeof row.road_u);
    mirror_write(&track->tables[TABLE_PATHS], id * sizeof row, &row, sizeof row);
    mark_stale(track, id);
}

bool drawn_track_needs_upload(const drawn_track *track) {
    return track->upload == UPLOAD_OPEN ||
           (track->meshed &&
            trk_meshed_describe(track->meshed).revision != track->followed_revision);
}

bool drawn_track_set_stream(drawn_track *track, const gpu_stream_desc *stream, trk_error *error) {
    track->upload = UPLOAD_OPEN;
    return gpu_stream_configure(track->stream, stream, error);
}

bool drawn_track_upload(drawn_track *track, trk_error *error) {
    if (!gpu_stream_sync(track->stream, error))
        return false;
    track->upload = UPLOAD_SENT;
    write_styles(track);
    if (track->tabled_generation == gpu_stream_generation(track->stream)) {
        for (size_t i = 0; i < track->stale.count; i++)
            write_path(track, track->stale.items[i]);
        return true;
    }
    track->tabled_generation = gpu_stream_generation(track->stream);
    track->row_end = track->value_end = 0;
    track->lists = LISTS_VOID;
    for (uint32_t id = 0; id < track->id_count; id++) {
        track->paths[id].vertices = (gpu_placement){0};
        track->paths[id].tabled_vertices = 0;
        write_path(track, id);
    }
    return true;
}

void drawn_track_bind(drawn_track *track, list_kind list) {
    static const GLenum formats[TABLE_COUNT] = {
        [TABLE_OWNERS] = GL_R32UI,    [TABLE_PATHS] = GL_RGBA32UI, [TABLE_CHUNKS] = GL_RGBA32F,
        [TABLE_STYLES] = GL_RGBA32UI, [TABLE_VALUES] = GL_R32F,
    };
    if (is_of_patches(list)) {
        patches_bind(&track->patches);
    } else {
        glBindVertexArray(track->vertex_array);
        gpu_stream_set_attributes(track->stream);
    }
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        mirror_bind_texture(&track->tables[kind], formats[kind], UNIT_OWNERS + kind);
}

/* ---- Listing what a view needs --------------------------------------------------------------- */

/* So many paths may keep vertices that the view has no use for, and as many again as it uses. */
enum { TOLERATED_IDLE_PATHS = 256 };

bool drawn_track_is_listed_for(const drawn_track *track, const list_view *view) {
    return track->lists == LISTS_KEPT && list_views_equal(view, &track->view);
}

static bool sketch_will_do(const drawn_track *track, uint32_t id, const list_view *view) {
    return may_sketch(track, id) && track->paths[id].summary.chunks->measured &&
           sketch_suffices(&track->paths[id].summary, view);
}

/* Returns whether the path now needs its vertices sent. */
static bool fill_in(drawn_track *track, uint32_t id, const list_view *view) {
    bool falls_short = track->paths[id].form == PATH_SKETCHED && !sketch_will_do(track, id, view);
    if (falls_short)
        set_form(track, id, PATH_STREAMED);
    return falls_short;
}

static bool sketch_idle_paths(drawn_track *track, const list_view *view) {
    size_t idle = 0;
    size_t used = 0;
    for (uint32_t id = 0; id < track->id_count; id++)
        if (track->paths[id].has_profile && track->paths[id].form == PATH_STREAMED)
            *(sketch_will_do(track, id, view) ? &idle : &used) += 1;
    if (idle <= used + TOLERATED_IDLE_PATHS)
        return false;
    for (uint32_t id = 0; id < track->id_count; id++)
        if (track->paths[id].form == PATH_STREAMED && sketch_will_do(track, id, view))
            set_form(track, id, PATH_SKETCHED);
    return true;
}

/* Returns whether any path has changed between its sketch and its vertices. */
static bool choose_sketches(drawn_track *track, const list_view *view) {
    bool changed = false;
    if (drawn_track_is_listed_for(track, view)) {
        for (size_t i = 0; i < track->stale.count; i++)
            changed |= fill_in(track, track->stale.items[i], view);
        return changed;
    }
    for (uint32_t id = 0; id < track->id_count; id++)
        changed |= fill_in(track, id, view);
    return sketch_idle_paths(track, view) || changed;
}

static bool list_path(drawn_track *track, uint32_t id) {
    drawn_path *path = &track->paths[id];
    listed_mesh mesh = listed_mesh_of(track, id);
    draw_list *draws = &track->draws;
    if (!draw_list_fill(draws, &mesh, &track->view, &track->reader))
        return false;
    for (int kind = 0; kind < LIST_COUNT; kind++)
        index_buffer_put(&track->indices[kind], &path->ranges[kind], &draws->lists[kind]);
    for (size_t i = 0; i < draws->row_count; i++)
        mirror_write(&track->tables[TABLE_CHUNKS],
                     (path->first_row + draws->rows[i].id) * sizeof(chunk_row), &draws->rows[i].row,
                     sizeof(chunk_row));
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
    bool keep = drawn_track_is_listed_for(track, view);
    for (int kind = 0; kind < LIST_COUNT; kind++)
        keep = keep && !index_buffer_is_sparse(&track->indices[kind]);
    track->view = *view;
    if (!keep)
        return list_all(track);
    for (size_t i = 0; i < track->stale.count; i++)
        if (!list_path(track, track->stale.items[i]))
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
    if (track->has_many_paths && choose_sketches(track, view)) {
        if (!drawn_track_upload(track, error))
            return false;
        *vertex_bytes_sent += gpu_stream_stats(track->stream).bytes;
        *bytes_sent += gpu_stream_stats(track->stream).bytes;
    }
    track->lists = list_changes(track, view) ? LISTS_KEPT : LISTS_VOID;
    if (track->lists == LISTS_VOID || !sample_values(track, colour_by))
        return fail_memory(error);
    while (track->stale.count > 0)
        track->paths[track->stale.items[--track->stale.count]].is_stale = false;
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        if (!mirror_send(&track->tables[kind], bytes_sent, error))
            return false;
    for (int kind = 0; kind < LIST_COUNT; kind++)
        if (!mirror_send(&track->indices[kind].indices, bytes_sent, error))
            return false;
    return mirror_send(&track->patches.vertices, bytes_sent, error);
}

size_t drawn_track_memory(const drawn_track *track) {
    size_t bytes = gpu_stream_memory(track->stream) + track->id_capacity * sizeof(drawn_path) +
                   (track->changed.capacity + track->stale.capacity) * sizeof(uint32_t) +
                   track->profiles.capacity * sizeof(drawn_profile) +
                   mirror_memory(&track->patches.vertices);
    for (size_t id = 0; id < track->id_count; id++)
        bytes += track->paths[id].summary.info.slot_count * sizeof(chunk_summary) +
                 track->paths[id].values.count * sizeof(chunk_values) +
                 track->paths[id].props.pin_capacity * sizeof(prop_pin) +
                 track->paths[id].props.models.capacity * sizeof(placed_model);
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        bytes += mirror_memory(&track->tables[kind]);
    for (int kind = 0; kind < LIST_COUNT; kind++)
        bytes += mirror_memory(&track->indices[kind].indices) +
                 track->draws.lists[kind].capacity * sizeof(uint32_t);
    return bytes;
}
