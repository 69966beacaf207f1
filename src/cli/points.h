/* The points that `pick` and `place` are asked about: one from --at, or a stream from --points. */
#ifndef CLI_POINTS_H
#define CLI_POINTS_H

#include "cli/input.h"

typedef struct point_task {
    const char *columns;                                        /* of an answer, between commas */
    void (*print_answer)(void *context, const double point[2]); /* without a line end */
    void *context;
    bool track_coordinates;   /* the points are s and d, not x and y */
    const trk_origin *origin; /* of the track, for points in latitude and longitude */
} point_task;

/* Checks --at and --points before the track is read. */
bool points_check_options(const arguments *args, trk_error *error);

/* Answers every point as soon as its row has arrived, in constant memory. A row without a point
 * gets an empty answer. With --keep-columns, the row's own fields follow the answer. */
bool points_answer(const arguments *args, const point_task *task, trk_error *error);

/* Prints a length for CSV, to the micrometre and without needless zeros, and then `end`, unless
 * that is 0. */
void points_print_length(double value, char end);

#endif
