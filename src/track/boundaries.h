/* A centre line and widths from the points of a track's two boundaries. */
#ifndef TRACK_BOUNDARIES_H
#define TRACK_BOUNDARIES_H

#include <trackmesh/path.h>

typedef enum boundary_side { LEFT_SIDE, RIGHT_SIDE } boundary_side;

/* The points of each side come in any order and number, and need not face each other. */
typedef struct boundary_points {
    trk_vec3 *points[2]; /* by side; they are reordered */
    size_t counts[2];
    trk_vec3 start; /* a loop starts near here */
} boundary_points;

typedef struct centre_line {
    trk_knot *knots; /* in the direction that has the left side on the left */
    size_t knot_count;
    bool closed;
    size_t unused; /* points that lie along no part of it */
} centre_line;

/* Each side needs a point. Release the knots with the allocator. Errors: MEMORY. */
bool tm_centre_line(const boundary_points *sides, const trk_allocator *allocator, centre_line *line,
                    trk_error *error);

/* Sets a knot's position, widths and bank from two points that face each other. Heights may be
 * NaN. */
void tm_span_edges(trk_vec3 left, trk_vec3 right, trk_knot *knot);

#endif
