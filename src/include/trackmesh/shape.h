/* Reshaping: from a noisy log or a dense drawing to a clean track. */
#ifndef TRACKMESH_SHAPE_H
#define TRACKMESH_SHAPE_H

#include <trackmesh/mesh.h>
#include <trackmesh/track.h>

struct trk_read_desc;

/* ---- A whole track --------------------------------------------------------------------------- */

#define TRK_BEST_LAP SIZE_MAX

/* The steps are taken in the order of the fields. Zero leaves a step out. */
typedef struct trk_shape_desc {
    double scale;       /* multiplies every length */
    size_t lap;         /* keeps this whole lap of a log, from 1, or TRK_BEST_LAP, as a loop */
    const double *gate; /* for `lap`, as in trk_laps_desc */
    bool flat;          /* every height and bank becomes 0 */
    const double *fit;  /* fits every path to within this distance, as trk_track_fit does */
    bool reverse;       /* the same surface, driven the other way */
    double start;       /* the first path, which must be a loop, starts at this s */
    bool junctions;     /* paths that meet at one level are joined */
    const trk_heights *heights;
    const struct trk_read_desc
        *read; /* optional: what the track was read with. A width or a profile that
           is set there is not the file's, so it is not scaled. If that profile is
           the circuit, a path that leaves no part out gets its kerbs on its bends. */
    const double *junction_radius; /* as in trk_track_settings; above 0, it turns junctions on */
    bool join; /* straight after `lap`, open paths whose ends meet, two at a place, become one */
    trk_ground_choice ground; /* replaces the track's own */
} trk_shape_desc;

/* Reshapes a track, and adds to its notices. Unless `desc` asks for nothing, its paths are replaced
 * by new ones, so mesh it afterwards. To reshape one path, copy it into a track of its own. Errors:
 * INPUT for a bad option or one that cannot apply, LIMIT, MEMORY. */
TRK_API bool trk_track_shape(trk_track *track, const trk_shape_desc *desc, trk_error *error);

/* ---- A range of knots ------------------------------------------------------------------------ */

/* What might replace a range of knots: show it as a preview, or give it to trk_track_splice. */
typedef struct trk_replacement {
    const trk_knot *knots;
    size_t knot_count;
    const double *values;  /* for each knot in turn, one for each channel of the path */
    double greatest_error; /* no old knot is further from the new curve, but for the ignored */
    size_t ignored_count;  /* lone wild knots */
} trk_replacement;

/* Both functions below take the `count` knots from `first` of the path at `index`, and change
 * nothing. On a loop the range may run on past the last knot, and a range of all its knots has no
 * ends. An end of the range keeps its place; where the path goes on, it keeps its direction too,
 * and gets handles that leave the rest of the path as it is; a smooth curve settles a
 * little over the next few knots. The cost is linear in `count`.
 * Errors: INPUT for a bad range or distance, MEMORY. */

/* A least-squares fit: few knots, with handles and continuous curvature, that pass within
 * `max_error` of every old knot; with 0, through them. Corners stay sharp. Widths, bank and
 * channels follow. */
TRK_API trk_replacement *trk_track_fit(const trk_track *track, size_t index, size_t first,
                                       size_t count, double max_error, trk_error *error);

/* The same number of knots, moved so as to take out wiggles that are shorter than about `length`
 * along the path. Long bends keep their radius. Widths and bank are smoothed alike. */
TRK_API trk_replacement *trk_track_smooth(const trk_track *track, size_t index, size_t first,
                                          size_t count, double length, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_replacement_destroy(trk_replacement *replacement);

/* ---- A copy of some knots -------------------------------------------------------------------- */

/* Sets the bank in a copy of all the knots of a mesh's path, so that a car at `speed`, in m/s,
 * feels no sideways force, but to no more than `max_bank`. With a speed of 0, the sharpest bend
 * gets `max_bank` and the others their share of it. The ends of an open path are level. */
TRK_API void trk_bank_bends(const trk_mesh *mesh, double speed, double max_bank, trk_knot *knots,
                            size_t knot_count);

/* Reflects knots in the upright plane through `point` that runs along `direction`, or along X if
 * that is upright too. They keep their order, so their widths, bank and absent parts change sides.
 */
TRK_API void trk_knots_mirror(trk_knot *knots, size_t knot_count, const trk_profile *profile,
                              trk_vec3 point, trk_vec3 direction);

#endif
