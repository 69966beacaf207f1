/* What the JSON formats share. */
#include "io/json/json.h"

#include "base/fail.h"
#include "track/text.h"

enum { FORMAT_VERSION = 1 };

const char *const tm_curve_names[] = {"spline", "polyline", "smooth", NULL};
const char *const tm_frame_names[] = {"auto", "fixed", "transport", NULL};

/* Some loggers put a "[title]" above their columns. */
bool tm_json_opens(const source *input) {
    size_t first = tm_source_peek(input, 0) == JSON_RECORD_MARK;
    char opening = tm_source_peek(input, first);
    return opening == '{' || (opening == '[' && strchr("[]{\"", tm_source_peek(input, first + 1)));
}

const json_value *tm_json_get(const json_value *object, const char *key) {
    const json_value *value = json_member(object, key);
    return json_is(value, KIND_NULL) ? NULL : value;
}

bool tm_json_number(const json_value *object, const char *key, double *value, trk_error *error) {
    const json_value *given = tm_json_get(object, key);
    if (given && !json_is(given, KIND_NUMBER))
        return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be a number", key);
    if (given)
        *value = json_as_number(given);
    return true;
}

bool tm_json_flag(const json_value *object, const char *key, bool *value, trk_error *error) {
    const json_value *given = tm_json_get(object, key);
    if (given && !json_is_flag(given))
        return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be true or false", key);
    if (given)
        *value = json_is(given, KIND_TRUE);
    return true;
}

bool tm_json_choice(const json_value *object, const char *key, const char *const *choices,
                    int *index, trk_error *error) {
    const json_value *given = tm_json_get(object, key);
    int found = given ? tm_name_index(choices, json_as_text(given)) : *index;
    if (found >= 0) {
        *index = found;
        return true;
    }
    char list[TRK_MESSAGE_SIZE / 2];
    size_t length = 0;
    for (size_t i = 0; choices[i] && length < sizeof list; i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s\"%s\"", i ? ", " : "",
                                   choices[i]);
    return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be one of %s", key, list);
}

bool tm_json_check_format(const json_value *root, const char *format, trk_error *error) {
    const json_value *named = tm_json_get(root, "format");
    if (named && (!json_is(named, KIND_TEXT) || strcasecmp(json_as_text(named), format) != 0))
        return FAIL(error, TRK_ERROR_INPUT, "\"format\" must be \"%s\"", format);
    double version = FORMAT_VERSION;
    if (!tm_json_number(root, "version", &version, error))
        return false;
    if (version > FORMAT_VERSION)
        return FAIL(error, TRK_ERROR_INPUT,
                    "it is version %g of the format, which is later than the version %d that "
                    "this trackmesh reads; use a newer trackmesh",
                    version, FORMAT_VERSION);
    return version == FORMAT_VERSION ||
           FAIL(error, TRK_ERROR_INPUT, "\"version\" must be %d", FORMAT_VERSION);
}

const char *tm_json_unknown_key(const json_value *object, const char *const *known) {
    for (const json_value *at = json_next_member(object, NULL); at;
         at = json_next_member(object, at)) {
        const char *key = at->key;
        int index = tm_name_index(known, key);
        if (index < 0 || strcmp(known[index], key) != 0)
            return key;
    }
    return NULL;
}
