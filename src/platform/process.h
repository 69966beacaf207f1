/* What belongs to the whole process, and so is for the program and never for a library. */
#ifndef PLATFORM_PROCESS_H
#define PLATFORM_PROCESS_H

#include <limits.h>
#include <stdbool.h>

/* Call it first. Afterwards the arguments are names as file.h wants them, with wildcards expanded,
 * the standard streams pass every byte unchanged, and a terminal shows UTF-8. */
bool tm_process_start(int *argc, char ***argv);

/* The user's own folder, and the one where programs keep state between runs. The second need not
 * exist yet. Each fails if the environment names none. */
bool tm_home_folder(char folder[PATH_MAX]);
bool tm_state_folder(char folder[PATH_MAX]);

/* Requests to end, such as Ctrl+C or a terminal that is closed, are held back between these two
 * calls. If one has come, the second does not return. */
void tm_hold_endings(void);
bool tm_ending_has_come(void);
void tm_release_endings(void);

/* Between these two calls, what is printed on standard output goes to standard error. The first
 * returns what to pass to the second. */
int tm_divert_output(void);
void tm_restore_output(int saved);

/* Loads a shared library for good. Returns the function, or NULL and why in `reason`. */
typedef void any_function(void);
any_function *tm_load_function(const char *library, const char *name, const char **reason);

#endif
