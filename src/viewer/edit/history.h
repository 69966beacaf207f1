/* Changes to a model that can be undone, without limit.
 *
 * Changes gather in a step until history_end_step. A change keeps only the knots that it replaced.
 * Within a step, changing the same knots again records nothing more, so a drag of any length costs
 * what one move does. A call that fails changes nothing. */
#ifndef VIEWER_EDIT_HISTORY_H
#define VIEWER_EDIT_HISTORY_H

#include "viewer/edit/model.h"
#include "viewer/edit/selection.h"

typedef struct history {
    struct undo_change *changes;
    size_t count, capacity;
    size_t done;  /* the changes from here on are undone */
    size_t saved; /* what `done` was at the last save; SIZE_MAX if there is no way back there */
    bool in_step;

} history;

/* The arguments of trk_track_splice. */
typedef struct knot_splice {
    knot_range replaced;
    const trk_knot *knots;
    size_t knot_count;
    const double *values;
} knot_splice;

/* What was selected on the other side of a step. */
typedef struct bookmark {
    selection knots;
    size_t path, knot;
} bookmark;

/* Leaves it empty and saved, as a zeroed one is. */
void history_clear(history *h);

/* Makes the splices in turn, and then updates the meshes. */
bool history_splice(history *h, model *m, const knot_splice *splices, size_t count,
                    trk_error *error);

/* Puts all the paths of `made` in place of `count` paths from `first`. Takes `made`, also on
 * failure. */
bool history_replace_paths(history *h, model *m, size_t first, size_t count, trk_track *made,
                           trk_error *error);

/* Gives the model's track the settings of `made`, which it takes in the same way. */
bool history_replace_settings(history *h, model *m, trk_track *made, trk_error *error);

void history_end_step(history *h);

/* These do nothing if there is no step to take. */
bool history_undo(history *h, model *m, trk_error *error);
bool history_redo(history *h, model *m, trk_error *error);

/* Leaves nothing to redo. */
void history_forget_undone(history *h);

/* The bookmark of the step that starts with the change at `index`. The history frees it. */
bookmark *history_bookmark(history *h, size_t index);

void history_mark_saved(history *h);

/* For a track that differs from its file in a way that no undo mends. */
void history_mark_unsaved(history *h);

static inline bool history_is_saved(const history *h) {
    return h->done == h->saved;
}

#endif
