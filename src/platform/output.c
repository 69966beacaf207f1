/* The part of process.h that both systems do alike. */
#include <stdio.h>
#include <unistd.h>

#include "platform/process.h"

int tm_divert_output(void) {
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return saved;
}

void tm_restore_output(int saved) {
    if (saved < 0)
        return;
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
}
