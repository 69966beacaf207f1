/* Threads and the clock on Windows. */
#include "platform/thread.h"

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

void tm_wait_at_most(struct condition *condition, struct lock *lock, double seconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock,
                              (DWORD)(1000 * seconds) + 1, 0);
}

void tm_wake_all(struct condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

uint32_t tm_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}
