/* A thread for each job: they come a few times a second at most. */
#include "viewer/edit/job.h"

#include <assert.h>

#include "platform/clock.h"

static void run(void *argument) {
    job *task = argument;
    task->work(task->context);
    atomic_store(&task->finished, true);
}

void job_start(job *task, void (*work)(void *context), void *context) {
    assert(!task->busy);
    task->busy = true;
    task->work = work;
    task->context = context;
    atomic_store(&task->finished, false);
    atomic_store(&task->cancelled, false);
    task->has_thread = tm_thread_start(&task->thread, run, task);
    if (!task->has_thread)
        run(task);
}

bool job_collect(job *task, bool wait) {
    if (!task->busy || !(wait || atomic_load(&task->finished)))
        return false;
    if (task->has_thread)
        tm_thread_join(&task->thread);
    task->busy = false;
    return true;
}

static void run_on_track(void *context) {
    track_job *task = context;
    double start = clock_seconds();
    task->succeeded = task->succeeded && task->work(task, task->context, &task->error);
    task->seconds = clock_seconds() - start;
}

bool track_job_start(track_job *task, const model *m, bool at_once, track_work *work,
                     void *context) {
    assert(!task->job.busy);
    task->succeeded = replica_catch_up(&task->replica, &m->log, m->track, at_once, &task->error);
    if (task->succeeded && !task->replica.complete)
        return false;
    task->saw = journal_end(&m->log);
    task->work = work;
    task->context = context;
    job_start(&task->job, run_on_track, task);
    return true;
}

bool track_job_collect(track_job *task, const model *m, bool wait) {
    replica_listen(&task->replica, &m->log, m->track,
                   NULL); /* if it fails, so will the next start */
    return job_collect(&task->job, wait);
}

bool track_job_is_cancelled(void *task) {
    return atomic_load(&((track_job *)task)->job.cancelled);
}

const trk_meshed *track_job_meshed(track_job *task, const trk_mesh_desc *options,
                                   trk_error *error) {
    if (task->meshed && options->subdivisions == task->meshed_with.subdivisions &&
        options->max_error == task->meshed_with.max_error)
        return trk_meshed_update(task->meshed, error) ? task->meshed : NULL;
    trk_meshed_desc desc = {
        .mesh = *options, .progress.context = task, .cancelled = track_job_is_cancelled};
    desc.mesh.threads = 1;
    task->meshed_with = *options;
    trk_meshed_destroy(task->meshed);
    return task->meshed = trk_meshed_create(task->replica.copy, &desc, error);
}

void track_job_close(track_job *task) {
    atomic_store(&task->job.cancelled, true);
    job_collect(&task->job, true);
    trk_meshed_destroy(task->meshed);
    replica_free(&task->replica);
    *task = (track_job){0};
}
