/* Parsing a command's arguments, with getopt_long. */
#include "cli/options.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "cli/report.h"
#include "cli/shape.h"

enum { MAX_OPTIONS = 128, FIRST_CODE = 256 /* past the letters of short options */ };

const command_option common_option_table[] = {
    {"help", NULL, "show this help"}, {"version", NULL, "show the version"}, {0}};

const command_option folder_option_table[] = {
    {"textures-from", "DIR", "a track may also name pictures and profiles under this folder"}, {0}};

static size_t add_options(struct option *table, size_t count, const command_option *options) {
    for (; options && options->name; options++, count++) {
        assert(count < MAX_OPTIONS);
        table[count] = (struct option){.name = options->name,
                                       .has_arg = options->value ? required_argument : no_argument,
                                       .val = FIRST_CODE + (int)count};
    }
    return count;
}

static const struct option *find_option(const struct option *table, int code) {
    const char *name = code == 'o' ? "output" : code == 'h' ? "help" : "";
    while (table->name && table->val != code && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

static bool fail_option(const command *chosen, int code, const char *word, trk_error *error) {
    char letter[] = {'-', (char)optopt, '\0'};
    if (code == ':' && !strchr(word, '=')) /* MinGW gives that code for a needless value too */
        return FAIL(error, TRK_ERROR_INPUT, "%s needs a value", word);
    if (optopt >= FIRST_CODE)
        return FAIL(error, TRK_ERROR_INPUT, "%s: this option takes no value", word);
    return FAIL(error, TRK_ERROR_INPUT, "%s has no option %s; see 'trackmesh %s --help'",
                chosen->name,
                code == 'o' ? "-o"
                : optopt    ? letter
                            : word,
                chosen->name);
}

bool arguments_parse(const command *chosen, int argc, char **argv, arguments *args,
                     trk_error *error) {
    struct option table[MAX_OPTIONS + 1] = {{0}};
    size_t count = add_options(table, 0, common_option_table);
    count = add_options(table, count, chosen->options);
    count = add_options(table, count, chosen->reads_tracks ? folder_option_table : NULL);
    add_options(table, count, chosen->reads_tracks ? shape_option_table : NULL);

    *args = (arguments){.options = calloc((size_t)argc, sizeof *args->options)};
    if (!args->options)
        return fail_memory(error);
    optind = 0; /* starts getopt afresh */
    for (int code; (code = getopt_long(argc, argv, ":ho:", table, NULL)) != -1;) {
        const struct option *found = find_option(table, code);
        if (!found)
            return fail_option(chosen, code, argv[optind - 1], error);
        args->options[args->option_count++] =
            (given_option){.name = found->name, .value = optarg ? optarg : ""};
        if (code == 'h') /* "-hhh" is one word, but would take many places */
            return true;
    }
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    return true;
}

void arguments_free(arguments *args) {
    free(args->options);
}

const char *option_next(const arguments *args, const char *name, size_t *place) {
    while (*place < args->option_count) {
        const given_option *given = &args->options[(*place)++];
        if (strcmp(given->name, name) == 0)
            return given->value;
    }
    return NULL;
}

bool option_given(const arguments *args, const char *name) {
    return option_next(args, name, &(size_t){0}) != NULL;
}

const char *option_text(const arguments *args, const char *name) {
    const char *last = NULL;
    for (size_t i = args->option_count; i-- > 0;) {
        given_option *given = &args->options[i];
        if (strcmp(given->name, name) != 0)
            continue;
        last = last ? last : given->value;
        if (!given->overridden && strcmp(given->value, last) != 0) {
            report_notice("--%s %s is ignored, as --%s %s follows it", name, given->value, name,
                          last);
            given->overridden = true;
        }
    }
    return last;
}

bool option_needs(const arguments *args, const char *name, const char *needed, trk_error *error) {
    return !option_given(args, name) || option_given(args, needed) ||
           FAIL(error, TRK_ERROR_INPUT, "--%s needs --%s", name, needed);
}

bool option_excludes(const arguments *args, const char *name, const char *other, trk_error *error) {
    return !option_given(args, name) || !option_given(args, other) ||
           FAIL(error, TRK_ERROR_INPUT, "give --%s or --%s, not both", name, other);
}

/* Reads a finite number that `end` follows, and returns the text after that, or NULL. */
static const char *scan_number(const char *text, char end, double *value) {
    char *rest;
    *value = strtod(text, &rest);
    return rest > text && rest[strspn(rest, " ")] == end && isfinite(*value) ? strchr(rest, end) + 1
                                                                             : NULL;
}

bool option_number(const arguments *args, const char *name, double min, double max, double *value,
                   trk_error *error) {
    const char *text = option_text(args, name);
    double number;
    if (!text)
        return true;
    if (!scan_number(text, '\0', &number) || number < min || number > max)
        return FAIL(error, TRK_ERROR_INPUT, "--%s must be a number from %g to %g, not \"%s\"", name,
                    min, max, text);
    *value = number;
    return true;
}

bool option_integer(const arguments *args, const char *name, uint64_t min, uint64_t max,
                    uint64_t *value, trk_error *error) {
    const char *text = option_text(args, name);
    if (!text)
        return true;
    char *rest;
    errno = 0;
    uint64_t number = strtoull(text, &rest, 10);
    if (rest == text || *rest || errno || strchr(text, '-') || number < min || number > max)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", name,
                    min, max, text);
    *value = number;
    return true;
}

bool option_pair(const arguments *args, const char *name, double pair[2], trk_error *error) {
    const char *text = option_text(args, name);
    if (!text)
        return true;
    double numbers[2];
    const char *second = scan_number(text, ',', &numbers[0]);
    if (!second || !scan_number(second, '\0', &numbers[1]) ||
        fmax(fabs(numbers[0]), fabs(numbers[1])) > TRK_MAX_COORDINATE)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--%s must be two numbers within %g of zero, such as 12.5,-3, not \"%s\"", name,
                    TRK_MAX_COORDINATE, text);
    memcpy(pair, numbers, sizeof numbers);
    return true;
}

bool option_size(const arguments *args, const char *name, int max, int *width, int *height,
                 trk_error *error) {
    const char *text = option_text(args, name);
    if (!text)
        return true;
    char *rest;
    long across = strtol(text, &rest, 10);
    long down = *rest == 'x' || *rest == 'X' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || across < 1 || across > max || down < 1 || down > max)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--%s must be a width and a height from 1 to %d, such as 1280x720, not \"%s\"",
                    name, max, text);
    *width = (int)across;
    *height = (int)down;
    return true;
}

bool option_choice(const arguments *args, const char *name, const char *const *choices, int *index,
                   trk_error *error) {
    const char *text = option_text(args, name);
    if (!text)
        return true;
    char list[TRK_MESSAGE_SIZE] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], text) == 0) {
            *index = i;
            return true;
        }
        const char *lead = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", lead, choices[i]);
    }
    return FAIL(error, TRK_ERROR_INPUT, "--%s must be %s, not \"%s\"", name, list, text);
}
