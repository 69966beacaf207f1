/* What the JSON formats share. */
#include "io/json/json.h"

#include <errno.h>

#include "base/fail.h"
#include "track/text.h"

enum {
    FORMAT_VERSION = 1,
    JSON_RECORD_MARK = 0x1e /* before each text of a sequence, in RFC 7464 */
};

const char *const tm_curve_names[] = {"spline", "polyline", "smooth", NULL};
const char *const tm_frame_names[] = {"auto", "fixed", "transport", NULL};

/* Follows the brackets and quotes of the bytes that jansson is about to get, as it would gather a
 * text or a number of any length, and read on past a document's end. Returns how many to give. */
static size_t follow(json_reader *reader, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char c = bytes[i];
        reader->in_text ^= c == '"' && !reader->escaped;
        reader->escaped = c == '\\' && !reader->escaped;
        reader->value_size = c == ',' && !reader->in_text ? 0 : reader->value_size + 1;
        if (reader->in_text || !reader->lenient)
            continue;
        reader->depth += c == '{' || c == '[';
        reader->ended = (c == '}' || c == ']') && --reader->depth == 0;
        if (reader->ended)
            return i + 1;
    }
    return size;
}

static void load_block(json_reader *reader) {
    if (reader->used == reader->input->size && !reader->failed) {
        reader->used = 0;
        reader->failed |= !tm_source_advance(reader->input, reader->error);
    }
}

static size_t feed_parser(void *buffer, size_t room, void *context) {
    json_reader *reader = context;
    const source *input = reader->input;
    load_block(reader);
    if (reader->failed || reader->ended)
        return 0;
    size_t size = input->size - reader->used < room ? input->size - reader->used : room;
    size = follow(reader, input->bytes + reader->used, size);
    memcpy(buffer, input->bytes + reader->used, size);
    if (reader->copy)
        tm_bytes_add(reader->copy, buffer, size);
    reader->used += size;
    reader->failed = reader->value_size > TRK_MAX_LINE_BYTES;
    if (reader->failed)
        set_error(reader->error, TRK_ERROR_LIMIT, "a value is over the limit of %d bytes",
                  TRK_MAX_LINE_BYTES);
    return reader->failed ? 0 : size;
}

bool tm_json_has_more(json_reader *reader) {
    for (;; reader->used++) {
        load_block(reader);
        if (reader->failed || reader->input->size == 0)
            return reader->failed;
        char c = reader->input->bytes[reader->used];
        if (!is_space(c) && c != JSON_RECORD_MARK && c != ',')
            return true;
    }
}

json_t *tm_json_load(source *input, trk_error *error) {
    return tm_json_next(&(json_reader){.input = input, .error = error});
}

json_t *tm_json_next(json_reader *reader) {
    trk_error *error = reader->error;
    size_t flags = JSON_DECODE_INT_AS_REAL | (reader->lenient ? 0 : JSON_REJECT_DUPLICATES);
    json_error_t fault;
    errno = 0;
    reader->ended = false;
    reader->value_size = 0;
    json_t *root = json_load_callback(feed_parser, reader, flags, &fault);
    if (reader->failed) {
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

/* Some loggers put a "[title]" above their columns. */
bool tm_json_opens(const source *input) {
    size_t first = tm_source_peek(input, 0) == JSON_RECORD_MARK;
    char opening = tm_source_peek(input, first);
    return opening == '{' || (opening == '[' && strchr("[]{\"", tm_source_peek(input, first + 1)));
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
    char list[TRK_MESSAGE_SIZE / 2];
    size_t length = 0;
    for (size_t i = 0; choices[i] && length < sizeof list; i++)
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
