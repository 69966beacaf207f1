/* Tracing SVG's lines, curves and arcs as knots with handles. */
#ifndef IO_SVG_OUTLINE_H
#define IO_SVG_OUTLINE_H

#include <trackmesh/read.h>

#include "io/svg/transform.h"

/* Gets each subpath of two knots or more. A loop's last knot repeats its first. */
typedef bool outline_receiver(void *context, const trk_knot *knots, size_t count,
                              trk_closure closure);

/* Starts as zeros, but for its first five fields. Release its knots with its allocator. Points are
 * given before the matrix, with z = 0. Each function fails if the receiver does, or for MEMORY. */
typedef struct outline {
    outline_receiver *receive;
    void *context;
    const trk_allocator *allocator;
    trk_error *error;
    svg_matrix matrix;

    trk_vec3 start, at; /* of the subpath */
    trk_knot *knots;
    size_t count, capacity;
    double length; /* of its chords, after the matrix */
} outline;

typedef struct svg_arc {
    double radius_x, radius_y, rotation_deg;
    bool large, sweeps_up; /* whether the angle grows */
} svg_arc;

bool tm_outline_move(outline *shape, trk_vec3 to);
bool tm_outline_line(outline *shape, trk_vec3 to);
bool tm_outline_curve(outline *shape, trk_vec3 first, trk_vec3 second, trk_vec3 to);
bool tm_outline_arc(outline *shape, svg_arc arc, trk_vec3 to);

/* Ends the subpath. What is traced next without a move starts where a closed one did. */
bool tm_outline_end(outline *shape, bool closed);

/* Traces the `d` of a path. Errors: also INPUT. */
bool tm_outline_path_data(outline *shape, const char *data);

#endif
