/* A handler may do next to nothing, so it notes the signal, and the main loop acts on it. */
#include "viewer/files/endings.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/array.h"

static const int signals[] = {SIGTERM, SIGHUP, SIGINT};

static volatile sig_atomic_t arrived;
static struct {
    last_words *rescue;
    void *context;
    struct sigaction before[COUNT_OF(signals)];
    bool sees_exit;
} guard;

static void note_signal(int number) {
    arrived = number;
}

static void rescue_now(void) {
    if (guard.rescue)
        guard.rescue(guard.context);
}

/* A signal that was being ignored, as under nohup, stays so. */
static void catch_signals(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], NULL, &guard.before[i]);
        if (guard.before[i].sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
    guard.sees_exit = guard.sees_exit || atexit(rescue_now) == 0;
}

static void release_signals(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &guard.before[i], NULL);
    int number = arrived;
    arrived = 0;
    if (number)
        raise(number);
}

void endings_guard(last_words *rescue, void *context) {
    bool was_guarding = guard.rescue != NULL;
    guard.rescue = rescue;
    guard.context = context;
    if (rescue && !was_guarding)
        catch_signals();
    else if (!rescue && was_guarding)
        release_signals();
}

void endings_poll(void) {
    if (arrived) {
        rescue_now();
        endings_guard(NULL, NULL);
    }
}
