/* Checks of a track, and of a line that is driven on it. */
#ifndef TRACKMESH_CHECK_H
#define TRACKMESH_CHECK_H

#include <trackmesh/meshed.h>

#define TRK_MAX_PROBLEMS 100000 /* that one check of a track lists, unless it is asked for more */

typedef enum trk_problem_kind {
    TRK_PROBLEM_FOLD,     /* a bend is tighter than the width on its inside */
    TRK_PROBLEM_CROSSING, /* the centre line crosses itself in plan */
    TRK_PROBLEM_KINK,     /* the direction changes sharply at a knot */
    TRK_PROBLEM_JUMP,     /* a step between knots is out of keeping with its neighbours */
    TRK_PROBLEM_OUTSIDE,  /* a line leaves the track */
    TRK_PROBLEM_OVERLAP,  /* surfaces overlap without being joined, and with no fold or crossing */
    TRK_PROBLEM_GAP,      /* with junctions, a path ends just short of a road */
    TRK_PROBLEM_RAMP      /* a junction moves a road much in height, or steepens it much */
} trk_problem_kind;

typedef struct trk_problem {
    trk_problem_kind kind;
    size_t path;     /* its index */
    double s, s_end; /* from where to where; for a crossing, the two passes */
    /* A fold's least radius, a crossing's clearance, a kink's angle, a jump's size, an overlap's
     * area in plan, a gap's length, how far a junction moves a road, or the furthest that a line is
     * outside. */
    double amount;
    trk_vec3 position;              /* where it is worst */
    size_t first_point, last_point; /* of the line's stretch that is outside */
    char message[160];
    size_t other_path; /* where two meet; it may be `path` */
} trk_problem;

typedef struct trk_report {
    const trk_problem *problems; /* by path and s; a line's in the order driven */
    size_t problem_count;

    /* About a line, whose points are its knots. */
    const double *margins; /* of each point, less half the vehicle's width; negative outside */
    size_t point_count, outside_count;
    double min_margin;
    size_t min_point;          /* the first that has that margin */
    trk_location min_location; /* of that point; its s is NaN if the line has none */

    /* About a track with more problems than are listed. A log of many laps lies over itself so
     * often that going through every place would take far longer than meshing it. */
    const size_t *unlisted_counts; /* by trk_problem_kind */
    bool is_estimate;              /* the count of crossings comes from a sample of the track */
    bool lacks_overlaps;           /* the search for them was given up */
} trk_report;

typedef struct trk_check_desc {
    /* A bridge with this much room under it is no problem, and any surface with less above another
     * is one. With 0, every crossing is a problem, and so are overlaps at one level. */
    double clearance;
    /* How many problems of each kind to list. With 0, all are listed up to TRK_MAX_PROBLEMS, and
     * the first 100 of each kind if there are more. */
    size_t max_listed;
    /* With a clearance of 0, a crossing is still no problem if it has room for traffic: 5 m, or
     * half the wider road's width if that is less. */
    bool accepts_bridges;
} trk_check_desc;

/* Finds folds, crossings, kinks, jumps, overlaps, gaps and ramps. Paths that a junction joins
 * neither cross nor overlap there. `meshed` must be up to date, and `desc` may be NULL. The report
 * is allocated as the meshed track is. Errors: INPUT for a bad clearance or a track that has
 * changed, MEMORY. */
TRK_API trk_report *trk_meshed_check(const trk_meshed *meshed, const trk_check_desc *desc,
                                     trk_error *error);

/* Finds each stretch where a vehicle that follows `line` is on no path. The line keeps to its
 * branch at crossings, and each point counts on the path that gives it the greatest margin. Errors:
 * INPUT for a bad width or if every mesh is empty, MEMORY. */
TRK_API trk_report *trk_meshed_check_line(const trk_meshed *meshed, const trk_path *line,
                                          double vehicle_width, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_report_destroy(trk_report *report);

#endif
