/* The points that `pick` and `place` are asked about: one from --at, or a stream from --points. */
#ifndef CLI_POINTS_H
#define CLI_POINTS_H

#include "base/digits.h"
#include "cli/input.h"

enum { ANSWER_BYTES = 10 * NUMBER_BYTES };

typedef struct point_task {
    const char *columns; /* of an answer, between commas */
    /* Writes the fields, with a comma after each, and returns their end. */
    char *(*put_answer)(void *context, const double point[2], char text[ANSWER_BYTES]);
    void *context;
    bool track_coordinates;   /* the points are s and d, not x and y */
    const trk_origin *origin; /* of the track, for points in latitude and longitude */
} point_task;

/* Checks --at and --points before the track is read. */
bool points_check_options(const arguments *args, trk_error *error);

/* Answers every point as soon as its row has arrived, in constant memory. A row without a point
 * gets an empty answer. With --keep-columns, the row's own fields follow the answer. */
bool points_answer(const arguments *args, const point_task *task, trk_error *error);

/* Prints an answer as a whole row. */
void points_print_row(char *text, char *end);

/* A field and its comma: to the micrometre, and without needless zeros. */
static inline char *put_length(char *at, double value) {
    at = isfinite(value) ? put_trimmed(at, value, 6) : at;
    return PUT_LITERAL(at, ",");
}

#endif
