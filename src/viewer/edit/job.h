/* One piece of work at a time on a second thread, so that no frame waits for it. */
#ifndef VIEWER_EDIT_JOB_H
#define VIEWER_EDIT_JOB_H

#include <stdatomic.h>

#include "platform/thread.h"

/* Zero is idle. It must not move while it is busy. */
typedef struct job {
    bool busy; /* from job_start until job_collect returns true */
    bool has_thread;
    struct thread thread;
    atomic_bool finished;
    void (*work)(void *context);
    void *context;
} job;

/* If no thread can be had, the work is done before this returns. */
void job_start(job *task, void (*work)(void *context), void *context);

/* Returns true once for each job, when it has finished; with `wait`, it waits for that. What the
 * work used then belongs to the caller again. */
bool job_collect(job *task, bool wait);

#endif
