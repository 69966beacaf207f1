/* The steps of reshaping a track.
 *
 * Each step reads one track and fills a new one, path by path. The user's track takes the last
 * one's paths only when all has gone well, so a failure leaves it as it was. */
#ifndef TRACK_SHAPE_STEPS_H
#define TRACK_SHAPE_STEPS_H

#include <trackmesh/props.h>
#include <trackmesh/shape.h>

#include "track/shape/knots.h"
#include "track/track.h"

/* What the notices will tell. */
typedef struct shape_tally {
    double old_guess, new_guess; /* of the width; 0 if the file gave every one */
    size_t ignored_points;
    double greatest_error, noise; /* of the fits; the noise only of logs */
} shape_tally;

/* One path on its way through a step. It starts as a copy of the old one, whose parts the step may
 * change or replace; all that is replaced must come from the allocator. */
typedef struct path_draft {
    const trk_shape_desc *wanted;
    const trk_allocator *allocator;
    shape_tally *tally;
    trk_error *error;

    size_t index;
    trk_path *old;
    trk_path_desc desc; /* its knots are set from `knots` at the end */
    trk_path_details details;
    trk_knot *knots;      /* with room for one more */
    double *places;       /* NULL, or for each knot its old index, with a fraction between two */
    trk_profile *profile; /* NULL, or one that replaces the old */
    trk_prop_row *props;  /* a copy of the rows, with their names borrowed */
    bool mirror_time;     /* the times run from the other end */
} path_draft;

typedef bool path_step(path_draft *draft);

path_step tm_scale_path;   /* sizes.c */
path_step tm_flatten_path; /* sizes.c */
path_step tm_set_heights;  /* sizes.c */
path_step tm_reverse_path; /* direction.c */
path_step tm_restart_path; /* direction.c */

/* A mesh to take samples from, which do not depend on the subdivision. */
trk_mesh *tm_rough_mesh(trk_path *path, trk_error *error);

/* Shortens the climb of handles so that no span leaves the heights of its two knots. */
void tm_keep_heights_between(trk_knot *knots, size_t count, bool closed);

/* The width for a track whose file gives none, by the diagonal of its box. */
double tm_guess_width(double diagonal);

/* A new track whose one path is a whole lap of a log, as a loop. */
trk_track *tm_lap_as_loop(const trk_track *log, const trk_shape_desc *wanted, trk_error *error);

#endif
