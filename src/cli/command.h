/* What a command declares. A new command is one file that defines a `command`, a line below and a
 * row in the table of main.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "base/fail.h"

typedef struct arguments arguments;

typedef struct command_option {
    const char *name;  /* without its dashes; "output" is also -o */
    const char *value; /* what --help calls its value; NULL for a flag */
    const char *help;
} command_option;

typedef struct command {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *example;           /* what follows "trackmesh " */
    const command_option *options; /* up to a row of zeros */
    bool reads_tracks;             /* and so takes the shape options */
    size_t min_operands, max_operands;
    int (*run)(const arguments *args); /* returns an exit status of report.h */
} command;

extern const command view_command;
extern const command render_command;
extern const command info_command;
extern const command export_command;
extern const command pick_command;
extern const command place_command;
extern const command check_command;
extern const command laps_command;
extern const command verify_command;
extern const command bench_command;

#endif
