/* The problems that `trackmesh check` would list, found again on a second thread after each edit.
 */
#ifndef VIEWER_EDIT_PROBLEMS_H
#define VIEWER_EDIT_PROBLEMS_H

#include <trackmesh/check.h>

#include "viewer/edit/job.h"

/* A larger track is checked only on request, as a check needs a second copy of it. */
enum { MAX_KNOTS_CHECKED_UNASKED = 200000 };

/* Zero has found nothing yet. It must not move. */
typedef struct problem_watch {
    trk_report *report;   /* the latest, or NULL */
    trk_error error;      /* of the latest check, if it has no report */
    journal_mark checked; /* what that check saw */
    bool asked;           /* set it to check a track of any size once */
    bool working;         /* call problems_update again soon */

    track_job checker;
    trk_report *found; /* the checker's, until it is collected */
    double next_time;
} problem_watch;

/* Never waits. Returns whether a check has just ended. */
bool problems_update(problem_watch *watch, const model *m, double now);

static inline bool problems_are_current(const problem_watch *watch, const model *m) {
    return !journal_has_news(&m->log, watch->checked);
}

void problems_close(problem_watch *watch);

#endif
