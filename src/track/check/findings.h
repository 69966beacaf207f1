/* A report while it is being made. */
#ifndef TRACK_CHECK_FINDINGS_H
#define TRACK_CHECK_FINDINGS_H

#include <trackmesh/check.h>

enum { PROBLEM_KINDS = TRK_PROBLEM_RAMP + 1 };

typedef struct findings {
    trk_report report; /* first, so that a report leads back here */
    trk_allocator allocator;
    trk_problem *problems;
    size_t count, capacity;
    size_t max_listed; /* of each kind; 0 while there is no need for a limit */
    size_t listed[PROBLEM_KINDS], unlisted[PROBLEM_KINDS];
    double *margins;
    trk_error *error;
} findings;

findings *tm_findings_create(const trk_allocator *allocator, trk_error *error);

static inline bool findings_have_room(const findings *found, trk_problem_kind kind) {
    return found->max_listed == 0 || found->listed[kind] < found->max_listed;
}

/* Lists the problem, room or no room. */
bool tm_findings_list(findings *found, const trk_problem *problem);

/* Lists the problem if there is room, and otherwise counts it. */
bool tm_findings_add(findings *found, const trk_problem *problem);

/* Sorts a track's problems by path and s, and keeps the first of each kind. */
void tm_findings_keep_first(findings *found);

/* Unless `complete`, it frees all and returns NULL. */
trk_report *tm_findings_close(findings *found, bool complete);

#endif
