/* The thread sleeps until `job` is set, does it, and clears it. */
#include "gpu/context/thread.h"

#include <stdlib.h>

#include "base/fail.h"
#include "platform/thread.h"

struct gpu_thread {
    gpu_sharing sharing;
    void *context;
    bool is_current, is_running, stop;
    struct thread handle;
    struct lock lock; /* guards the job and its state */
    struct condition job_changed;
    gpu_job *job;
    void *state;
};

static void serve(void *opaque) {
    gpu_thread *thread = opaque;
    tm_lock(&thread->lock);
    while (!thread->stop) {
        while (!thread->job)
            tm_wait(&thread->job_changed, &thread->lock);
        tm_unlock(&thread->lock);
        thread->job(thread->state);
        tm_lock(&thread->lock);
        thread->job = NULL;
        tm_wake_all(&thread->job_changed);
    }
    tm_unlock(&thread->lock);
}

static void take_context(void *opaque) {
    gpu_thread *thread = opaque;
    thread->is_current = thread->sharing.make_current(thread->sharing.owner, thread->context);
}

static void leave_context_and_stop(void *opaque) {
    gpu_thread *thread = opaque;
    thread->sharing.make_current(thread->sharing.owner, NULL);
    thread->stop = true;
}

static bool launch(gpu_thread *thread, trk_error *error) {
    thread->context = thread->sharing.create(thread->sharing.owner);
    if (!thread->context)
        return FAIL(error, TRK_ERROR_SYSTEM, "the driver gives no shared context");
    thread->is_running = tm_thread_start(&thread->handle, serve, thread);
    if (!thread->is_running)
        return FAIL(error, TRK_ERROR_SYSTEM, "cannot start a thread to upload from");
    gpu_thread_start(thread, take_context, thread);
    gpu_thread_wait(thread);
    return thread->is_current ||
           FAIL(error, TRK_ERROR_SYSTEM, "the driver refuses a context on a second thread");
}

gpu_thread *gpu_thread_create(const gpu_sharing *sharing, trk_error *error) {
    gpu_thread *thread = calloc(1, sizeof *thread);
    if (!thread) {
        fail_memory(error);
        return NULL;
    }
    *thread = (gpu_thread){.sharing = *sharing, .lock = UNLOCKED, .job_changed = NO_WAITERS};
    if (launch(thread, error))
        return thread;
    gpu_thread_destroy(thread);
    return NULL;
}

void gpu_thread_destroy(gpu_thread *thread) {
    if (!thread)
        return;
    if (thread->is_running) {
        gpu_thread_start(thread, leave_context_and_stop, thread);
        tm_thread_join(&thread->handle);
    }
    if (thread->context)
        thread->sharing.destroy(thread->sharing.owner, thread->context);
    free(thread);
}

void gpu_thread_start(gpu_thread *thread, gpu_job *job, void *state) {
    gpu_thread_wait(thread);
    tm_lock(&thread->lock);
    thread->job = job;
    thread->state = state;
    tm_wake_all(&thread->job_changed);
    tm_unlock(&thread->lock);
}

void gpu_thread_wait(gpu_thread *thread) {
    tm_lock(&thread->lock);
    while (thread->job)
        tm_wait(&thread->job_changed, &thread->lock);
    tm_unlock(&thread->lock);
}
