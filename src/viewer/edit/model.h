/* A track, its meshes, and the journal of its changes. Edits go through history.h. */
#ifndef VIEWER_EDIT_MODEL_H
#define VIEWER_EDIT_MODEL_H

#include <trackmesh/io.h>
#include <trackmesh/meshed.h>

#include "viewer/edit/journal.h"

typedef struct model {
    trk_track *track;
    trk_meshed *meshed;
    size_t path_count;
    trk_mesh_desc options; /* without a profile: each path has its own */

    journal log;
    double update_seconds; /* spent on meshing, for whoever draws the model to read and reset */
} model;

/* Takes `track`, also on failure. `m` is zeroed, or holds a model, which this one replaces. */
bool model_open(model *m, trk_track *track, const trk_mesh_desc *options, trk_error *error);

/* The same, for a track that may take long to mesh. */
bool model_open_with(model *m, trk_track *track, const trk_meshed_desc *desc, trk_error *error);
void model_close(model *m);

/* After a failure the old meshes stay. */
bool model_set_options(model *m, const trk_mesh_desc *options, trk_error *error);

/* Meshes what has changed in the track, and nothing else. After a failure, take the change back
 * and call it again. */
bool model_refresh(model *m, trk_error *error);

/* The same, for a track that was changed directly, with no entry in the journal. */
bool model_refresh_unlogged(model *m, trk_error *error);

static inline const trk_mesh *model_mesh(const model *m, size_t path) {
    return trk_meshed_mesh(m->meshed, path);
}

/* A path that does not exist has no knots. */
trk_path_desc model_path(const model *m, size_t path);
double model_length(const model *m, size_t path);

/* It visits every path. */
size_t model_knot_count(const model *m);

/* Whether any path has something to draw. A file with nothing cannot be opened. */
bool model_has_length(const model *m);

/* Adds a copy of one track's path to the end of another. */
bool copy_path(trk_track *to, const trk_track *from, size_t path, trk_error *error);

#endif
