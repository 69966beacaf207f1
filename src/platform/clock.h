/* The monotonic clock. */
#ifndef PLATFORM_CLOCK_H
#define PLATFORM_CLOCK_H

#ifdef _WIN32

double tm_clock_seconds(void); /* in thread.c, to keep windows.h and its macros out of here */

static inline double clock_seconds(void) {
    return tm_clock_seconds();
}

#else

#include <time.h>

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif

#endif
