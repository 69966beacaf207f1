/* The problems that `trackmesh check` would list, found again on a second thread after each edit.
 */
#ifndef VIEWER_EDIT_PROBLEMS_H
#define VIEWER_EDIT_PROBLEMS_H

#include <trackmesh/check.h>

#include "viewer/edit/editor.h"
#include "viewer/edit/job.h"
#include "viewer/edit/replica.h"

/* A larger track is checked only on request, as a check needs a second copy of it. */
enum { MAX_KNOTS_CHECKED_UNASKED = 200000 };

/* Zero has found nothing yet. It must not move. */
typedef struct problem_watch {
    trk_report *report;   /* the latest, or NULL */
    trk_error error;      /* of the latest check, if it has no report */
    journal_mark checked; /* what that check saw */
    bool asked;           /* set it to check a track of any size once */
    bool working;         /* call problems_update again soon */

    replica snapshot;
    job checker;
    journal_mark checking;
    double next_time;
    struct { /* the checker has these and the snapshot's copy to itself */
        trk_meshed *meshed;
        trk_report *report;
        trk_error error;
        double seconds;
    } found;
} problem_watch;

/* Never waits. Returns whether a check has just ended. */
bool problems_update(problem_watch *watch, const editor *ed, double now);

static inline bool problems_are_current(const problem_watch *watch, const editor *ed) {
    return !journal_has_news(&ed->history.log, watch->checked);
}

void problems_close(problem_watch *watch);

#endif
