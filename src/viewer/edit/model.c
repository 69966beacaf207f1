/* A track and its meshes. */
#include "viewer/edit/model.h"

#include "platform/clock.h"

static bool mesh_track(model *made, trk_track *track, const trk_meshed_desc *desc,
                       trk_error *error) {
    double start = clock_seconds();
    trk_meshed *meshed = trk_meshed_create(track, desc, error);
    *made = (model){.track = track,
                    .meshed = meshed,
                    .path_count = trk_track_describe(track).path_count,
                    .options = desc->mesh,

                    .update_seconds = clock_seconds() - start};
    return meshed != NULL;
}

bool model_open_with(model *m, trk_track *track, const trk_meshed_desc *desc, trk_error *error) {
    model made;
    if (!mesh_track(&made, track, desc, error)) {
        trk_track_destroy(track);
        return false;
    }
    static _Atomic uint64_t last_identity; /* a track may be opened on a second thread */
    made.log.identity = ++last_identity;
    model_close(m);
    *m = made;
    return true;
}

bool model_open(model *m, trk_track *track, const trk_mesh_desc *options, trk_error *error) {
    return model_open_with(m, track, &(trk_meshed_desc){.mesh = *options}, error);
}

void model_close(model *m) {
    trk_meshed_destroy(m->meshed);
    trk_track_destroy(m->track);
    *m = (model){0};
}

bool model_set_options(model *m, const trk_mesh_desc *options, trk_error *error) {
    model made;
    if (!mesh_track(&made, m->track, &(trk_meshed_desc){.mesh = *options}, error))
        return false;
    made.log = m->log;
    journal_add(&made.log, (journal_entry){.kind = CHANGE_MESHING});
    trk_meshed_destroy(m->meshed);
    *m = made;
    return true;
}

bool model_refresh(model *m, trk_error *error) {
    double start = clock_seconds();
    bool updated = trk_meshed_update(m->meshed, error);
    m->update_seconds += clock_seconds() - start;
    m->path_count = trk_meshed_describe(m->meshed).path_count;

    return updated;
}

bool model_refresh_unlogged(model *m, trk_error *error) {
    journal_add(&m->log, (journal_entry){.kind = CHANGE_ANYTHING});
    return model_refresh(m, error);
}

trk_path_desc model_path(const model *m, size_t path) {
    return path < m->path_count ? trk_path_describe(trk_track_path(m->track, path))
                                : (trk_path_desc){0};
}

double model_length(const model *m, size_t path) {
    return path < m->path_count ? trk_mesh_describe(model_mesh(m, path)).length : 0;
}

bool model_has_length(const model *m) {
    return m->meshed && trk_meshed_describe(m->meshed).triangle_count > 0;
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
