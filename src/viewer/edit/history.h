/* Changes to a model that can be undone, without limit.
 *
 * Changes gather in a step until history_end_step. Within a step, changing the same knots again
 * records nothing more, so a drag of any length costs one change. */
#ifndef VIEWER_HISTORY_H
#define VIEWER_HISTORY_H

#include "viewer/model.h"

typedef struct history {
    struct change *changes;
    size_t count, capacity;
    size_t done;  /* the changes from here on are undone */
    size_t saved; /* what `done` was at the last save; SIZE_MAX if there is no way back there */
    bool in_step;
} history;

/* Leaves it empty and saved, as a zeroed one is. */
void history_clear(history *h);

/* As trk_path_splice. */
bool history_splice(history *h, model *m, size_t path, size_t first, size_t remove_count,
                    const trk_knot *knots, size_t knot_count, trk_error *error);

/* Replaces a whole path. A `path` of path_count adds one, and a NULL `desc` removes it. */
bool history_set_path(history *h, model *m, size_t path, const trk_path_desc *desc,
                      const trk_path_details *details, trk_error *error);

void history_end_step(history *h);

/* Takes back the step that has not ended, if there is one, and forgets it. */
bool history_cancel_step(history *h, model *m, trk_error *error);

/* These do nothing if there is no step to take. */
bool history_undo(history *h, model *m, trk_error *error);
bool history_redo(history *h, model *m, trk_error *error);

void history_mark_saved(history *h);

static inline bool history_is_saved(const history *h) {
    return h->done == h->saved;
}

#endif
