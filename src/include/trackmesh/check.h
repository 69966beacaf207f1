/* Checks of a track, and of a line that is driven on it. Part of libtrackmesh-io. */
#ifndef TRACKMESH_CHECK_H
#define TRACKMESH_CHECK_H

#include <trackmesh/meshed.h>

#define TRK_MAX_PROBLEMS 100000 /* that one check of a track lists */

typedef enum trk_problem_kind {
    TRK_PROBLEM_FOLD,     /* a bend is tighter than the width on its inside */
    TRK_PROBLEM_CROSSING, /* the centre line crosses itself in plan */
    TRK_PROBLEM_KINK,     /* the direction changes sharply at a knot */
    TRK_PROBLEM_JUMP,     /* a step between knots is out of keeping with its neighbours */
    TRK_PROBLEM_OUTSIDE   /* a line leaves the track */
} trk_problem_kind;

typedef struct trk_problem {
    trk_problem_kind kind;
    size_t path;     /* the index of the mesh */
    double s, s_end; /* from where to where; for a crossing, the two passes */
    /* A fold's least radius, a crossing's clearance, a kink's angle, a jump's size, or the furthest
     * that a line is outside. */
    double amount;
    trk_vec3 position;              /* where it is worst */
    size_t first_point, last_point; /* of the line's stretch that is outside */
    char message[160];
    uint64_t reserved[4];
} trk_problem;

/* Made only by the library, so it may grow at its end. */
typedef struct trk_report {
    const trk_problem *problems; /* by path and s; a line's in the order driven */
    size_t problem_count;
    /* The rest is about a line, whose points are its knots. */
    const double *margins; /* of each point, less half the vehicle's width; negative outside */
    size_t point_count, outside_count;
    double min_margin;
} trk_report;

/* Finds folds, crossings, kinks and jumps. `meshes` holds an up-to-date mesh for each of the
 * track's paths. Errors: LIMIT, MEMORY. */
TRK_API trk_report *trk_check_track(const trk_track *track, trk_mesh *const *meshes,
                                    trk_error *error);

/* Finds each stretch where a vehicle that follows `line` is on none of the meshes. The line keeps
 * to its branch at crossings. The meshes are only read. Errors: INPUT for a bad width or if every
 * mesh is empty, MEMORY. */
TRK_API trk_report *trk_check_line(trk_mesh *const *meshes, size_t mesh_count, const trk_path *line,
                                   double vehicle_width, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_report_destroy(trk_report *report);

#endif
