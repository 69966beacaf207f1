/* Threads, locks and conditions, as POSIX or Windows has them. */
#ifndef PLATFORM_THREAD_H
#define PLATFORM_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
/* A HANDLE, an SRWLOCK and a CONDITION_VARIABLE are each one pointer. */
typedef void *system_thread, *system_lock, *system_condition;
#define UNLOCKED                                                                                   \
    { 0 }
#define NO_WAITERS                                                                                 \
    { 0 }
#else
#include <pthread.h>
typedef pthread_t system_thread;
typedef pthread_mutex_t system_lock;
typedef pthread_cond_t system_condition;
#define UNLOCKED                                                                                   \
    { PTHREAD_MUTEX_INITIALIZER }
#define NO_WAITERS                                                                                 \
    { PTHREAD_COND_INITIALIZER }
#endif

/* It must stay where it is from its start until it is joined. */
struct thread {
    system_thread handle;
    void (*run)(void *context);
    void *context;
};

/* A lock starts as UNLOCKED, and a condition as NO_WAITERS. Neither needs destroying. */
struct lock {
    system_lock handle;
};

struct condition {
    system_condition handle;
};

/* The new thread takes no signals, so that they reach the program's own threads. */
bool tm_thread_start(struct thread *thread, void (*run)(void *context), void *context);
void tm_thread_join(struct thread *thread);

void tm_lock(struct lock *lock);
void tm_unlock(struct lock *lock);

/* Lets go of the lock while it waits. It may return without having been woken. */
void tm_wait(struct condition *condition, struct lock *lock);
void tm_wait_at_most(struct condition *condition, struct lock *lock, double seconds);
void tm_wake_all(struct condition *condition);

/* The cores that this process may use: at least 1. */
uint32_t tm_core_count(void);

/* For each turn of a loop that waits for another thread. */
static inline void pause_briefly(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

#endif
