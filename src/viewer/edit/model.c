/* A track and its meshes. */
#include "viewer/edit/model.h"

#include "base/array.h"
#include "base/fail.h"
#include "platform/clock.h"

static trk_mesh *make_mesh(model *m, size_t path, trk_error *error) {
    trk_mesh_desc desc = m->options;
    desc.profile = trk_track_details(m->track, path).profile;
    double start = clock_seconds();
    trk_mesh *mesh = trk_mesh_create(trk_track_path(m->track, path), &desc, error);
    m->update_seconds += clock_seconds() - start;
    m->changed = m->meshes_replaced = true;
    return mesh;
}

static void destroy_meshes(model *m) {
    while (m->path_count > 0)
        trk_mesh_destroy(m->meshes[--m->path_count]);
    free(m->meshes);
}

static bool make_meshes(model *made, trk_track *track, const trk_mesh_desc *options,
                        trk_error *error) {
    *made = (model){.track = track, .options = *options, .changed = true, .meshes_replaced = true};
    size_t count = trk_track_describe(track).path_count;
    if (!ARRAY_RESERVE(made->meshes, made->capacity, count))
        return fail_memory(error);
    for (; made->path_count < count; made->path_count++) {
        trk_mesh *mesh = make_mesh(made, made->path_count, error);
        if (!mesh) {
            destroy_meshes(made);
            return false;
        }
        made->meshes[made->path_count] = mesh;
    }
    return true;
}

bool model_open(model *m, trk_track *track, const trk_mesh_desc *options, trk_error *error) {
    model made;
    if (!make_meshes(&made, track, options, error)) {
        trk_track_destroy(track);
        return false;
    }
    model_close(m);
    *m = made;
    return true;
}

void model_close(model *m) {
    destroy_meshes(m);
    trk_track_destroy(m->track);
    *m = (model){0};
}

bool model_set_options(model *m, const trk_mesh_desc *options, trk_error *error) {
    model made;
    if (!make_meshes(&made, m->track, options, error))
        return false;
    destroy_meshes(m);
    *m = made;
    return true;
}

bool model_update(model *m, size_t path, trk_error *error) {
    double start = clock_seconds();
    bool updated = trk_mesh_update(m->meshes[path], error);
    m->update_seconds += clock_seconds() - start;
    m->changed = true;
    return updated;
}

bool model_insert_path(model *m, size_t path, const trk_path_desc *desc,
                       const trk_path_details *details, trk_error *error) {
    if (!ARRAY_RESERVE(m->meshes, m->capacity, m->path_count + 1))
        return fail_memory(error);
    if (!trk_track_insert_path(m->track, path, desc, details, error))
        return false;
    trk_mesh *mesh = make_mesh(m, path, error);
    if (!mesh) {
        trk_track_remove_path(m->track, path);
        return false;
    }
    memmove(m->meshes + path + 1, m->meshes + path, (m->path_count++ - path) * sizeof *m->meshes);
    m->meshes[path] = mesh;
    return true;
}

void model_remove_path(model *m, size_t path) {
    trk_mesh_destroy(m->meshes[path]);
    trk_track_remove_path(m->track, path);
    memmove(m->meshes + path, m->meshes + path + 1, (--m->path_count - path) * sizeof *m->meshes);
    m->changed = m->meshes_replaced = true;
}

trk_path_desc model_path(const model *m, size_t path) {
    return path < m->path_count ? trk_path_describe(trk_track_path(m->track, path))
                                : (trk_path_desc){0};
}

double model_length(const model *m, size_t path) {
    return path < m->path_count ? trk_mesh_describe(m->meshes[path]).length : 0;
}

bool model_has_length(const model *m) {
    for (size_t path = 0; path < m->path_count; path++)
        if (model_length(m, path) > 0)
            return true;
    return false;
}

size_t model_knot_count(const model *m) {
    size_t count = 0;
    for (size_t path = 0; path < m->path_count; path++)
        count += model_path(m, path).knot_count;
    return count;
}

bool copy_path(trk_track *to, const trk_track *from, size_t path, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(from, path));
    trk_path_details details = trk_track_details(from, path);
    return trk_track_insert_path(to, trk_track_describe(to).path_count, &desc, &details, error);
}
