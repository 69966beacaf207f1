/* Work on a second thread, so that no frame waits for it.
 *
 * A job runs one function. From job_start until job_collect returns true, what that function uses
 * is its own, so nothing needs a lock. The loader is a plain job. The checker, the recovery file
 * and the ground are track jobs, which read a copy of the track while the user edits on. */
#ifndef VIEWER_EDIT_JOB_H
#define VIEWER_EDIT_JOB_H

#include <stdatomic.h>

#include "platform/thread.h"
#include "viewer/edit/model.h"
#include "viewer/edit/replica.h"

/* Zero is idle. It must not move while it is busy. */
typedef struct job {
    bool busy; /* from job_start until job_collect returns true */
    bool has_thread;
    struct thread thread;
    atomic_bool finished;
    atomic_bool cancelled; /* set it to ask the work to stop; job_start clears it */
    void (*work)(void *context);
    void *context;
} job;

/* If no thread can be had, the work is done before this returns. */
void job_start(job *task, void (*work)(void *context), void *context);

/* Returns true once for each job, when it has finished; with `wait`, it waits for that. */
bool job_collect(job *task, bool wait);

typedef struct track_job track_job;

/* It reads `task->replica.copy`, or track_job_meshed. */
typedef bool track_work(track_job *task, void *context, trk_error *error);

/* Zero is idle. It must not move. */
struct track_job {
    job job;
    replica replica;
    journal_mark saw; /* the last job had the track as it was then */

    /* Of the last job, once it has been collected. */
    bool succeeded;
    trk_error error;
    double seconds;

    trk_meshed *meshed;
    trk_mesh_desc meshed_with;
    track_work *work;
    void *context;
};

/* Copies a slice of what has changed or, `at_once`, all of it. When the copy is whole, the work
 * starts and the result is true. A copy that cannot be made is a job that fails. */
bool track_job_start(track_job *task, const model *m, bool at_once, track_work *work,
                     void *context);

/* As job_collect. Call it on every turn of the loop, as it also keeps up with the journal. */
bool track_job_collect(track_job *task, const model *m, bool wait);

/* For the work: the copy's meshes, of which only what has changed is made again; or NULL. */
const trk_meshed *track_job_meshed(track_job *task, const trk_mesh_desc *options, trk_error *error);

/* A trk_cancel_check, whose context is the track job. */
bool track_job_is_cancelled(void *task);

/* Cancels the work, waits for it, and leaves the job zero. */
void track_job_close(track_job *task);

#endif
