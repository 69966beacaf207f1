/* Threads on POSIX. */
#include "platform/thread.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static void *enter(void *address) {
    const struct thread *thread = address;
    thread->run(thread->context);
    return NULL;
}

/* A thread inherits the signal mask of the one that starts it. */
bool tm_thread_start(struct thread *thread, void (*run)(void *context), void *context) {
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    *thread = (struct thread){.run = run, .context = context};
    bool started = pthread_create(&thread->handle, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return started;
}

void tm_thread_join(struct thread *thread) {
    pthread_join(thread->handle, NULL);
}

void tm_lock(struct lock *lock) {
    pthread_mutex_lock(&lock->handle);
}

void tm_unlock(struct lock *lock) {
    pthread_mutex_unlock(&lock->handle);
}

void tm_wait(struct condition *condition, struct lock *lock) {
    pthread_cond_wait(&condition->handle, &lock->handle);
}

void tm_wait_at_most(struct condition *condition, struct lock *lock, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    double beyond = seconds + 1e-9 * (double)until.tv_nsec;
    until.tv_sec += (time_t)beyond;
    until.tv_nsec = (long)(1e9 * (beyond - (double)(time_t)beyond));
    pthread_cond_timedwait(&condition->handle, &lock->handle, &until);
}

void tm_wake_all(struct condition *condition) {
    pthread_cond_broadcast(&condition->handle);
}

uint32_t tm_core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (uint32_t)CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (uint32_t)online : 1;
}
