#include "io/json/user_keys.h"

#include <errno.h>
#include <stdlib.h>

#include "base/fail.h"
#include "track/track.h"

#define NUMBER_CHARACTERS "0123456789+-.eE"

enum { MAX_KNOWN_KEYS = 16 };

static const char *const known_keys[][MAX_KNOWN_KEYS] = {
    [OBJECT_TRACK] = {"format", "version", "origin", "gate", "sector_ends", "junctions",
                      "junction_radius", "ground", "picture", "paths"},
    [OBJECT_ORIGIN] = {"lat", "lon"},
    [OBJECT_PICTURE] = {"file", "centre", "width", "angle_deg", "opacity"},
    [OBJECT_PATH] = {"name", "closed", "curve", "frame", "heights", "profile", "props", "knots",
                     "channels", "units"},
    [OBJECT_KNOT] = {"position", "in", "out", "up", "width", "bank_deg", "absent", "raised"},
    [OBJECT_PROP_ROW] = {"name", "spacing", "from", "to", "anchor", "across", "up", "turn_deg",
                         "upright", "model", "scale", "scatter"},
    [OBJECT_PROFILE] = {"format", "version", "base", "outlines", "materials"},
    [OBJECT_MATERIAL] = {"colour", "color", "texture", "pattern", "metal"},
};

const char *const *tm_known_keys(object_kind kind) {
    return known_keys[kind];
}

/* Files from before "ground" and "raised" may have those as the user's, with other values. */
static bool is_known(object_kind kind, void *member) {
    const char *key = json_object_iter_key(member);
    const json_t *value = json_object_iter_value(member);
    if ((strcmp(key, "ground") == 0 || strcmp(key, "raised") == 0) && !json_is_boolean(value))
        return false;
    int index = tm_name_index(known_keys[kind], key);
    return index >= 0 && strcmp(known_keys[kind][index], key) == 0;
}

/* ---- Numbers as the file has them ------------------------------------------------------------ */

typedef struct number_text {
    uintptr_t value; /* the address of its json_t */
    const char *text;
} number_text;

static int order_numbers(const void *first, const void *second) {
    const number_text *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

/* In valid JSON that has one more. */
static const char *next_number(const char *at) {
    for (bool in_text = false; in_text || !(*at == '-' || is_digit(*at)); at++) {
        in_text ^= *at == '"';
        at += *at == '\\';
    }
    return at;
}

/* The parser keeps the order of the file, and bounds the depth. */
static bool list_numbers(key_reader *reader, json_t *value, const char **at) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!list_numbers(reader, json_array_get(value, i), at))
            return false;
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each))
        if (!list_numbers(reader, json_object_iter_value(each), at))
            return false;
    if (!json_is_number(value))
        return true;
    if (!RESERVE(&reader->track->host.allocator, reader->numbers, reader->number_capacity,
                 reader->number_count + 1))
        return false;
    *at = next_number(*at);
    reader->numbers[reader->number_count++] = (number_text){(uintptr_t)value, *at};
    *at += strspn(*at, NUMBER_CHARACTERS);
    return true;
}

static void add_number(key_reader *reader, const json_t *value, byte_list *text) {
    if (reader->number_count == 0) {
        const char *at = reader->document;
        text->failed |= !list_numbers(reader, reader->root, &at);
        if (!text->failed)
            qsort(reader->numbers, reader->number_count, sizeof *reader->numbers, order_numbers);
    }
    if (text->failed)
        return;
    const number_text *found = bsearch(&(number_text){(uintptr_t)value, NULL}, reader->numbers,
                                       reader->number_count, sizeof *found, order_numbers);
    tm_bytes_add(text, found->text, strspn(found->text, NUMBER_CHARACTERS));
}

/* ---- Reading --------------------------------------------------------------------------------- */

static int add_piece(const char *piece, size_t size, void *text) {
    tm_bytes_add(text, piece, size);
    return 0;
}

/* A text, true, false or null. It fails for NULL, which a failed allocation gives. */
static void add_plain(const json_t *value, byte_list *text) {
    if (json_dump_callback(value, add_piece, text, JSON_ENCODE_ANY) != 0)
        text->failed = true;
}

static void add_key(const char *lead, const char *key, byte_list *text) {
    json_t *name = json_string(key);
    tm_bytes_print(text, "%s", lead);
    add_plain(name, text);
    tm_bytes_print(text, ": ");
    json_decref(name);
}

static void add_value(key_reader *reader, json_t *value, byte_list *text) {
    if (json_is_number(value)) {
        add_number(reader, value, text);
        return;
    }
    if (!json_is_array(value) && !json_is_object(value)) {
        add_plain(value, text);
        return;
    }
    tm_bytes_print(text, json_is_array(value) ? "[" : "{");
    for (size_t i = 0; i < json_array_size(value); i++) {
        tm_bytes_print(text, "%s", i ? ", " : "");
        add_value(reader, json_array_get(value, i), text);
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        add_key(at == json_object_iter(value) ? "" : ", ", json_object_iter_key(at), text);
        add_value(reader, json_object_iter_value(at), text);
    }
    tm_bytes_print(text, json_is_array(value) ? "]" : "}");
}

bool tm_read_user_keys(key_reader *reader, json_t *object, object_kind kind, const char **text,
                       trk_error *error) {
    *text = NULL;
    if (!json_is_object(object))
        return FAIL(error, TRK_ERROR_INPUT, "it must be an object, in { }");
    void *first = json_object_iter(object);
    while (first && is_known(kind, first))
        first = json_object_iter_next(object, first);
    if (!first)
        return true;
    byte_list made = {.allocator = &reader->track->host.allocator};
    for (void *at = first; at; at = json_object_iter_next(object, at))
        if (!is_known(kind, at)) {
            add_key(made.size ? ", " : "{", json_object_iter_key(at), &made);
            add_value(reader, json_object_iter_value(at), &made);
        }
    tm_bytes_print(&made, "}");
    if (!made.failed &&
        RESERVE(made.allocator, reader->texts, reader->text_capacity, reader->text_count + 1))
        *text = reader->texts[reader->text_count++] = tm_text_copy_with(made.allocator, made.items);
    tm_bytes_free(&made);
    if (!*text)
        return fail_memory(error);
    return tm_track_add_notice(reader->track, TRK_NOTICE_IGNORED, error,
                               "the unknown key \"%s\" has no effect",
                               tm_excerpt(json_object_iter_key(first)).text);
}

void tm_key_reader_free(key_reader *reader) {
    const trk_allocator *allocator = &reader->track->host.allocator;
    for (size_t i = 0; i < reader->text_count; i++)
        tm_release(allocator, reader->texts[i]);
    tm_release(allocator, reader->texts);
    tm_release(allocator, reader->numbers);
}

/* ---- Writing --------------------------------------------------------------------------------- */

bool tm_print_flag(FILE *stream, const char *lead, const char *key, bool value,
                   const char *user_keys, trk_error *error) {
    json_t *object = user_keys ? json_loads(user_keys, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    bool is_taken = json_object_get(object, key) != NULL;
    json_decref(object);
    fprintf(stream, "%s\"%s\": %s", lead, key, value ? "true" : "false");
    return !is_taken || FAIL(error, TRK_ERROR_INPUT,
                             "the track has a key \"%s\" of your own; rename it first", key);
}

bool tm_print_user_keys(FILE *stream, const char *lead, const char *text, object_kind kind,
                        trk_error *error) {
    if (!text)
        return true;
    errno = 0;
    json_t *object = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    bool starved = errno == ENOMEM, valid = json_is_object(object);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        valid = valid && !is_known(kind, at);
    if (valid && json_object_size(object) > 0) {
        const char *members = strchr(text, '{') + 1;
        fputs(lead, stream);
        fwrite(members, 1, (size_t)(strrchr(text, '}') - members), stream);
    }
    json_decref(object);
    if (starved)
        return fail_memory(error);
    return valid || FAIL(error, TRK_ERROR_INPUT,
                         "the user's keys %s must be a JSON object with no key of the format's own",
                         tm_excerpt(text).text);
}
