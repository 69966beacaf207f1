/* What the JSON formats share. Errors name the key but not the file. */
#ifndef IO_JSON_JSON_H
#define IO_JSON_JSON_H

#include <jansson.h>

#include "io/source.h"
#include "io/write/bytes.h"
#include "track/text.h"

/* Whether the source starts as JSON does. */
bool tm_json_opens(const source *input);

/* The source's one document. Every number in the result is a real. */
json_t *tm_json_load(source *input, trk_error *error);

/* Starts as zeros, but for its first four fields. */
typedef struct json_reader {
    source *input;
    trk_error *error;
    bool lenient;    /* documents may follow each other, and a repeated key keeps its last value */
    byte_list *copy; /* optional: gets the text that is parsed */

    size_t used;       /* of the source's block */
    size_t value_size; /* bytes since the last comma between values */
    size_t depth;
    bool in_text, escaped, ended, failed;
} json_reader;

/* For a lenient reader: call the second while the first is true. */
bool tm_json_has_more(json_reader *reader);
json_t *tm_json_next(json_reader *reader);

/* NULL if the key is absent or its value is null. */
json_t *tm_json_get(const json_t *object, const char *key);

/* Each of these leaves its result as it was if the key is absent. */
bool tm_json_number(const json_t *object, const char *key, double *value, trk_error *error);
bool tm_json_flag(const json_t *object, const char *key, bool *value, trk_error *error);
bool tm_json_choice(const json_t *object, const char *key, const char *const *choices, int *index,
                    trk_error *error);

/* Checks "format" and "version", which are both optional. */
bool tm_json_check_format(const json_t *root, const char *format, trk_error *error);

/* The first key that is not among `known`, or NULL. */
const char *tm_json_unknown_key(json_t *object, const char *const *known);

/* Prints `text`, which is UTF-8, in quotes. */
bool tm_json_print_text(FILE *stream, const char *text, trk_error *error);

extern const char *const tm_curve_names[];
extern const char *const tm_frame_names[];

#endif
