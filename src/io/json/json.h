/* What the JSON formats share. Errors name the key but not the file. */
#ifndef IO_JSON_JSON_H
#define IO_JSON_JSON_H

#include "io/json/document.h"
#include "io/json/strings.h"
#include "track/text.h"

/* Whether the source starts as JSON does. */
bool tm_json_opens(const source *input);

/* NULL if the key is absent or its value is null. */
const json_value *tm_json_get(const json_value *object, const char *key);

/* Each of these leaves its result as it was if the key is absent. */
bool tm_json_number(const json_value *object, const char *key, double *value, trk_error *error);
bool tm_json_flag(const json_value *object, const char *key, bool *value, trk_error *error);
bool tm_json_choice(const json_value *object, const char *key, const char *const *choices,
                    int *index, trk_error *error);

/* Checks "format" and "version", which are both optional. */
bool tm_json_check_format(const json_value *root, const char *format, trk_error *error);

/* The first key that is not among `known`, or NULL. */
const char *tm_json_unknown_key(const json_value *object, const char *const *known);

extern const char *const tm_curve_names[];
extern const char *const tm_frame_names[];

#endif
