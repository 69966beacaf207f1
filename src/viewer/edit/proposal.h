/* New knots for the selected stretches, which can be looked at before they replace the old. */
#ifndef VIEWER_EDIT_PROPOSAL_H
#define VIEWER_EDIT_PROPOSAL_H

#include "viewer/edit/editor.h"
#include "viewer/edit/knot_list.h"

typedef enum proposal_kind {
    PROPOSE_FIT,      /* few knots, within `metres` of the old */
    PROPOSE_SMOOTH,   /* without wiggles shorter than `metres` */
    PROPOSE_STRAIGHT, /* from each stretch's first knot to its last */
    PROPOSE_ARC       /* through its ends and its middle */
} proposal_kind;

typedef struct proposed_stretch {
    knot_range replaced; /* it may run on through the start of a loop */
    knot_list knots;
    trk_path *preview; /* of those knots alone */
} proposed_stretch;

/* Zero is empty. */
typedef struct proposal {
    proposed_stretch *stretches;
    size_t count, capacity;
    size_t old_knot_count, new_knot_count;
    double greatest_error; /* of a fit or a smoothing */
    size_t ignored_count;  /* wild knots that a fit has passed by */
} proposal;

/* Lone knots are left out. Errors: INPUT if no two neighbouring knots are selected. */
bool proposal_make(proposal *p, const editor *ed, proposal_kind kind, double metres,
                   trk_error *error);
void proposal_free(proposal *p);

/* Selects the new knots. The track must not have changed since the proposal was made. */
bool proposal_apply(const proposal *p, editor *ed, trk_error *error);

/* All three at once. */
bool editor_replace_selection(editor *ed, proposal_kind kind, double metres, trk_error *error);

#endif
