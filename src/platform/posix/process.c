/* The process on POSIX. A signal's handler may do next to nothing, so it only notes the signal. */
#include "platform/process.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces the arguments
bool tm_process_start(int *argc, char ***argv) {
    (void)argc, (void)argv;
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends the program quietly, whatever was inherited */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    return true;
}

static bool folder_from(const char *variable, const char *below, char folder[PATH_MAX]) {
    const char *base = getenv(variable);
    return base && base[0] == '/' && snprintf(folder, PATH_MAX, "%s%s", base, below) < PATH_MAX;
}

bool tm_home_folder(char folder[PATH_MAX]) {
    return folder_from("HOME", "", folder);
}

/* By the XDG Base Directory Specification, which also has a relative name ignored. */
bool tm_state_folder(char folder[PATH_MAX]) {
    return folder_from("XDG_STATE_HOME", "", folder) ||
           folder_from("HOME", "/.local/state", folder);
}

static const int endings[] = {SIGTERM, SIGHUP, SIGINT};
static struct sigaction before[COUNT_OF(endings)];
static volatile sig_atomic_t arrived;

static void note_signal(int number) {
    arrived = number;
}

/* A signal that was being ignored, as under nohup, stays so. */
void tm_hold_endings(void) {
    const struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaction(endings[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(endings[i], &note, NULL);
    }
}

bool tm_ending_has_come(void) {
    return arrived != 0;
}

void tm_release_endings(void) {
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &before[i], NULL);
    int number = arrived;
    arrived = 0;
    if (number)
        raise(number);
}

any_function *tm_load_function(const char *library, const char *name, const char **reason) {
    void *loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void *address = loaded ? dlsym(loaded, name) : NULL;
    if (!address)
        *reason = dlerror();
    any_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}
