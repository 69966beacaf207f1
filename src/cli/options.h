/* A command's arguments, and their values as numbers and choices.
 *
 * Each function that returns bool leaves its result as it was when the option is absent, so set the
 * default first. It returns false only for a bad value. Of a repeated option, the last counts,
 * with a notice about the others; option_next reads them all. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <trackmesh/base.h>

#include "cli/command.h"

typedef struct given_option {
    const char *name;
    const char *value; /* "" for a flag */
    bool overridden;   /* a later one counts instead, and the user has been told */
} given_option;

struct arguments {
    char *const *operands;
    size_t operand_count;
    given_option *options; /* in the order given */
    size_t option_count;
};

/* The options of every command. */
extern const command_option common_option_table[];

/* Those that go with the shape options, and say which files a track may name. */
extern const command_option folder_option_table[];

/* argv[0] is skipped. Call arguments_free afterwards, whatever the result. */
bool arguments_parse(const command *chosen, int argc, char **argv, arguments *args,
                     trk_error *error);
void arguments_free(arguments *args);

/* NULL if the option is absent. */
const char *option_text(const arguments *args, const char *name);

bool option_given(const arguments *args, const char *name);

/* Each value of an option that may be repeated, and then NULL. `place` starts at 0. */
const char *option_next(const arguments *args, const char *name, size_t *place);

/* Errors: INPUT if `name` is given without `needed`, or together with `other`. */
bool option_needs(const arguments *args, const char *name, const char *needed, trk_error *error);
bool option_excludes(const arguments *args, const char *name, const char *other, trk_error *error);

bool option_number(const arguments *args, const char *name, double min, double max, double *value,
                   trk_error *error);

bool option_integer(const arguments *args, const char *name, uint64_t min, uint64_t max,
                    uint64_t *value, trk_error *error);

/* "X,Y" */
bool option_pair(const arguments *args, const char *name, double pair[2], trk_error *error);

/* "WxH", each from 1 to `max` */
bool option_size(const arguments *args, const char *name, int max, int *width, int *height,
                 trk_error *error);

/* The index of the value among `choices`, which end with NULL. Letter case is ignored. */
bool option_choice(const arguments *args, const char *name, const char *const *choices, int *index,
                   trk_error *error);

#endif
