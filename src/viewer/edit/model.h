/* A track and the meshes of its paths, kept in step. A call that fails changes neither. */
#ifndef VIEWER_MODEL_H
#define VIEWER_MODEL_H

#include <trackmesh/io.h>

typedef struct model {
    trk_track *track;
    trk_mesh **meshes; /* one for each path, always up to date */
    size_t path_count, capacity;
    trk_mesh_desc options; /* without a profile: each path has its own */

    /* For whoever draws the model to read and reset. */
    bool changed;
    bool meshes_replaced;
    double update_seconds;
} model;

/* Takes `track`, also on failure. `m` is zeroed, or holds a model, which this one replaces. */
bool model_open(model *m, trk_track *track, const trk_mesh_desc *options, trk_error *error);
void model_close(model *m);

bool model_set_options(model *m, const trk_mesh_desc *options, trk_error *error);

/* Brings a mesh up to date after its path was spliced. */
bool model_update(model *m, size_t path, trk_error *error);

/* Both may describe a path of the model. */
bool model_insert_path(model *m, size_t path, const trk_path_desc *desc,
                       const trk_path_details *details, trk_error *error);
void model_remove_path(model *m, size_t path);

static inline const trk_mesh *model_mesh(const model *m, size_t path) {
    return m->meshes[path];
}

/* A path that does not exist has no knots. */
trk_path_desc model_path(const model *m, size_t path);
double model_length(const model *m, size_t path);
size_t model_knot_count(const model *m);

/* Whether any path has something to draw. A file with nothing cannot be opened. */
bool model_has_length(const model *m);

/* Adds a copy of one track's path to the end of another. */
bool copy_path(trk_track *to, const trk_track *from, size_t path, trk_error *error);

#endif
