/* What the JSON formats share. */
#include "io/json/json.h"

#include <errno.h>

#include "base/fail.h"
#include "track/text.h"

enum { FORMAT_VERSION = 1 };

const char *const tm_curve_names[] = {"spline", "polyline", NULL};
const char *const tm_frame_names[] = {"auto", "fixed", "transport", NULL};

typedef struct feeder {
    source *input;
    trk_error *error;
    bool failed;
    size_t used;       /* of the source's block */
    size_t value_size; /* bytes since the last comma between values */
    bool in_text, escaped;
} feeder;

/* jansson would gather a text or a number of any length. */
static bool check_value_size(feeder *feed, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        feed->in_text ^= bytes[i] == '"' && !feed->escaped;
        feed->escaped = bytes[i] == '\\' && !feed->escaped;
        feed->value_size = bytes[i] == ',' && !feed->in_text ? 0 : feed->value_size + 1;
    }
    return feed->value_size <= TRK_MAX_LINE_BYTES ||
           FAIL(feed->error, TRK_ERROR_LIMIT, "a value is over the limit of %d bytes",
                TRK_MAX_LINE_BYTES);
}

static size_t feed_parser(void *buffer, size_t room, void *context) {
    feeder *feed = context;
    source *input = feed->input;
    if (feed->used == input->size) {
        feed->used = 0;
        feed->failed |= !tm_source_advance(input, feed->error);
    }
    size_t size = input->size - feed->used < room ? input->size - feed->used : room;
    memcpy(buffer, input->bytes + feed->used, size);
    feed->used += size;
    feed->failed = feed->failed || !check_value_size(feed, buffer, size);
    return feed->failed ? 0 : size;
}

json_t *tm_json_load(source *input, trk_error *error) {
    feeder feed = {.input = input, .error = error};
    json_error_t fault;
    errno = 0;
    json_t *root = json_load_callback(feed_parser, &feed,
                                      JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
    if (feed.failed) {
        json_decref(root);
        return NULL;
    }
    if (root)
        return root;
    /* jansson reports a failed allocation as a fault of syntax, or not at all. */
    if (errno == ENOMEM || fault.text[0] == '\0')
        fail_memory(error);
    else if (json_error_code(&fault) == json_error_stack_overflow)
        set_error(error, TRK_ERROR_LIMIT, "line %d: brackets are nested over the limit of %d",
                  fault.line, JSON_PARSER_MAX_DEPTH);
    else
        set_error(error, TRK_ERROR_INPUT, "line %d, column %d: not valid JSON: %s", fault.line,
                  fault.column, tm_excerpt(fault.text).text);
    return NULL;
}

json_t *tm_json_get(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

bool tm_json_number(const json_t *object, const char *key, double *value, trk_error *error) {
    const json_t *given = tm_json_get(object, key);
    if (given && !json_is_real(given))
        return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be a number", key);
    if (given)
        *value = json_real_value(given);
    return true;
}

bool tm_json_flag(const json_t *object, const char *key, bool *value, trk_error *error) {
    const json_t *given = tm_json_get(object, key);
    if (given && !json_is_boolean(given))
        return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be true or false", key);
    if (given)
        *value = json_is_true(given);
    return true;
}

bool tm_json_choice(const json_t *object, const char *key, const char *const *choices, int *index,
                    trk_error *error) {
    const json_t *given = tm_json_get(object, key);
    int found = given ? tm_name_index(choices, json_string_value(given)) : *index;
    if (found >= 0) {
        *index = found;
        return true;
    }
    char list[TRK_MESSAGE_SIZE / 4];
    size_t length = 0;
    for (size_t i = 0; choices[i]; i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s\"%s\"", i ? ", " : "",
                                   choices[i]);
    return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be one of %s", key, list);
}

bool tm_json_check_format(const json_t *root, const char *format, trk_error *error) {
    const json_t *named = tm_json_get(root, "format");
    if (named && (!json_is_string(named) || strcasecmp(json_string_value(named), format) != 0))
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

const char *tm_json_unknown_key(json_t *object, const char *const *known) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        int index = tm_name_index(known, key);
        if (index < 0 || strcmp(known[index], key) != 0)
            return key;
    }
    return NULL;
}

bool tm_json_print_text(FILE *stream, const char *text, trk_error *error) {
    json_t *value = json_string(text);
    if (!value)
        return fail_memory(error);
    bool printed = json_dumpf(value, stream, JSON_ENCODE_ANY) == 0 || ferror(stream);
    json_decref(value);
    return printed || fail_memory(error);
}
