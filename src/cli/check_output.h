/* What `check` has found, as text and as JSON. */
#ifndef CLI_CHECK_OUTPUT_H
#define CLI_CHECK_OUTPUT_H

#include <trackmesh/io.h>

enum { PROBLEM_KIND_COUNT = TRK_PROBLEM_RAMP + 1 };

extern const char *const problem_kind_names[PROBLEM_KIND_COUNT];

/* One --line, with the points of all its paths in turn. */
typedef struct checked_line {
    const char *file;
    size_t point_count, outside_count;
    trk_problem *stretches;
    size_t stretch_count, stretch_capacity;
    double min_margin;
    trk_location min_location;
    bool is_nearer_left; /* there, than to the right edge */
    size_t min_point;
    double min_time; /* NaN if the line has no times */
} checked_line;

typedef struct check_result {
    bool allowed[PROBLEM_KIND_COUNT];
    trk_report *track;
    checked_line *lines;
    size_t line_count;
} check_result;

/* Each returns an exit status. */
int check_print_text(const check_result *result);
int check_print_json(const check_result *result);

#endif
