/* A request to end is only noted where it arrives, and the main loop acts on it. */
#include "viewer/files/endings.h"

#include <stdlib.h>

#include "platform/process.h"

static struct {
    last_words *rescue;
    void *context;
    bool sees_exit;
} guard;

static void rescue_now(void) {
    if (guard.rescue)
        guard.rescue(guard.context);
}

void endings_guard(last_words *rescue, void *context) {
    bool was_guarding = guard.rescue != NULL;
    guard.rescue = rescue;
    guard.context = context;
    if (rescue && !was_guarding) {
        tm_hold_endings();
        guard.sees_exit = guard.sees_exit || atexit(rescue_now) == 0;
    } else if (!rescue && was_guarding) {
        tm_release_endings();
    }
}

void endings_poll(void) {
    if (tm_ending_has_come()) {
        rescue_now();
        endings_guard(NULL, NULL);
    }
}
