/* Telling the caller how a long job is going, and asking whether it should go on. */
#ifndef TRACK_PROGRESS_H
#define TRACK_PROGRESS_H

#include <trackmesh/track.h>

#include "base/fail.h"

/* `cancelled` may be NULL. Errors: CANCELLED. */
static inline bool tm_progress_continues(const trk_progress *progress, trk_cancel_check *cancelled,
                                         double share, trk_error *error) {
    if (progress->report)
        progress->report(progress->context, share);
    return !cancelled || !cancelled(progress->context) ||
           FAIL(error, TRK_ERROR_CANCELLED, "cancelled");
}

#endif
