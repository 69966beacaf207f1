/* Sending the paths' vertices, and the tables that say whose they are. */
#include <string.h>

#include "render/track/paths.h"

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
              path->is_sketched ? (info->section_count + CAP_SECTIONS) * info->column_count
                                : vertices.room);
    path_row row = {
        .first_vertex = (uint32_t)vertices.first,
        .slot_vertices = info->slot_vertices,
        .column_count = info->column_count,
        .first_row = (uint32_t)path->first_row,
        .first_value = (uint32_t)path->first_value,
        .first_style = path->profile * PROFILE_STYLES,
        .typical_width = (float)info->typical_width,
        .cycle_length = (float)drawn_track_listed_mesh(track, id).cycle_length,
        .length = (float)info->length,
        .has_start_line = path->starts_at_junction ? 0.0F : 1.0F,
    };
    memcpy(row.road_u, track->profiles.profiles[path->profile].road_u, sizeof row.road_u);
    mirror_write(&track->tables[TABLE_PATHS], id * sizeof row, &row, sizeof row);
    drawn_track_mark_stale(track, id);
}

bool drawn_track_upload(drawn_track *track, trk_error *error) {
    if (!gpu_stream_sync(track->stream, error))
        return false;
    track->is_uploaded = true;
    write_styles(track);
    if (track->generation == gpu_stream_generation(track->stream)) {
        for (size_t i = 0; i < track->stale.count; i++)
            write_path(track, track->stale.ids[i]);
        return true;
    }
    track->generation = gpu_stream_generation(track->stream);
    track->row_end = track->value_end = 0;
    track->is_listed = false;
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
        mirror_bind_texture(&track->tables[kind], formats[kind], kind);
}
