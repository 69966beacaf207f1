/* Each function of thread.h, for Windows and then for POSIX. */
#include "platform/thread.h"

#ifdef _WIN32

#include <windows.h>

#include "platform/clock.h"

double tm_clock_seconds(void) {
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart / (double)each_second.QuadPart;
}

static DWORD WINAPI enter(void *address) {
    const struct thread *thread = address;
    thread->run(thread->context);
    return 0;
}

bool tm_thread_start(struct thread *thread, void (*run)(void *context), void *context) {
    *thread = (struct thread){.run = run, .context = context};
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void tm_thread_join(struct thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void tm_lock(struct lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void tm_unlock(struct lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void tm_wait(struct condition *condition, struct lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void tm_wake_all(struct condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

uint32_t tm_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

#else

#include <sched.h>
#include <signal.h>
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

#endif
