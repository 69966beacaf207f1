/* What the program says on standard error, and its exit status. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <trackmesh/io.h>

#include "base/fail.h"
#include "platform/thread.h"

enum {
    STATUS_DONE = 0,
    STATUS_FAULT = 1, /* a check found a fault */
    STATUS_BAD_INPUT = 2,
    STATUS_SYSTEM = 3
};

/* Prints the error, and returns the exit status that goes with it. */
int report_error(const trk_error *error);

typedef struct command_words {
    char text[2 * TRK_MESSAGE_SIZE];
} command_words;

/* A library's message, in which "the option `max_error`" becomes "--max-error". */
command_words in_command_words(const char *message);

/* Prints a line after the program's name. */
__attribute__((format(PRINTF_STYLE, 1, 2))) void report_notice(const char *format, ...);

typedef struct progress_meter {
    const char *label;
    _Atomic int percent; /* -1 if unknown */
    bool running, drawn;
    struct thread thread;
    struct lock lock; /* guards `is_over` */
    struct condition ended;
    bool is_over;
} progress_meter;

/* A meter that appears, on a terminal only, once the work has taken a second. A thread draws it,
 * so it also shows during calls that report nothing. Every start needs its finish. */
trk_progress progress_start(progress_meter *meter, const char *label);
void progress_update(progress_meter *meter, double share);
void progress_finish(progress_meter *meter);

#endif
