/* Mesa prints some warnings on standard output as a context is made, where they would spoil a
 * command's results. Between these two calls, that stream goes to standard error. */
#ifndef GPU_CHATTER_H
#define GPU_CHATTER_H

#include <stdio.h>
#include <unistd.h>

/* Returns what to pass to gpu_restore_stdout. */
static inline int gpu_divert_stdout(void) {
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return saved;
}

static inline void gpu_restore_stdout(int saved) {
    if (saved < 0)
        return;
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
}

#endif
