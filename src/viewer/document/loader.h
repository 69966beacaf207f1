/* open_files as a job, so that the window stays alive while a large file is read. */
#ifndef VIEWER_DOCUMENT_LOADER_H
#define VIEWER_DOCUMENT_LOADER_H

#include "viewer/document/opening.h"

typedef struct loader loader;

typedef struct loader_progress {
    char step[TRK_MESSAGE_SIZE]; /* such as "Reading day.csv" */
    double share;                /* of that step; NaN if it is unknown */

} loader_progress;

/* Whether the files are so large that the user would notice the wait. */
bool is_slow_to_open(const opening_desc *desc);

/* Copies the names and the origin. The description's progress and cancel hooks are not used. */
loader *loader_start(const opening_desc *desc, trk_error *error);

loader_progress loader_describe(loader *l);

/* Asks it to stop, with TRK_ERROR_CANCELLED. It hears that while it reads, and between steps. */
void loader_cancel(loader *l);
bool loader_is_cancelled(const loader *l);
bool loader_has_finished(const loader *l);

/* Waits for the end, destroys the loader, and gives what open_files gave. */
bool loader_finish(loader *l, opened_files *opened, trk_error *error);

/* Cancels it without waiting for the step in hand, and adds it to a list that starts as NULL. */
void loader_abandon(loader *l, loader **abandoned);

/* Destroys those of the list that have ended or, with `wait`, all of them. */
void loader_collect(loader **abandoned, bool wait);

#endif
