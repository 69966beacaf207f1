/* A thread for each job: they come a few times a second at most. */
#include "viewer/edit/job.h"

#include <assert.h>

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
