#include "io/json/user_keys.h"

#include "base/array.h"
#include "base/fail.h"
#include "track/track.h"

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

static bool is_model(const json_value *value) {
    return tm_json_model(value) != TRK_MODEL_KINDS;
}

static bool is_size(const json_value *value) {
    return json_is(value, KIND_NUMBER) && value->number >= 0 && value->number <= TRK_MAX_COORDINATE;
}

/* A stored file may have used one of these as its own before trackmesh gave it a meaning. So it is
 * still the user's if its value is of another kind. */
static const struct {
    const char *key;
    bool (*fits)(const json_value *value);
} later_keys[] = {{"ground", json_is_flag},
                  {"raised", json_is_flag},
                  {"model", is_model},
                  {"scale", is_size},
                  {"scatter", is_size}};

static bool has_known_name(object_kind kind, const char *key) {
    const char *const *known = known_keys[kind];
    while (*known && (**known != *key || strcmp(*known, key) != 0))
        known++;
    return *known != NULL;
}

static bool is_known(object_kind kind, const json_value *member) {
    for (size_t i = 0; i < COUNT_OF(later_keys); i++)
        if (*member->key == *later_keys[i].key && strcmp(member->key, later_keys[i].key) == 0 &&
            !later_keys[i].fits(member))
            return false;
    return has_known_name(kind, member->key);
}

const json_value *tm_known_member(const json_value *object, object_kind kind, const char *key) {
    const json_value *member = json_member(object, key);
    return member && is_known(kind, member) ? member : NULL;
}

trk_model_kind tm_json_model(const json_value *value) {
    trk_model_kind kind = TRK_MODEL_NONE;
    while (kind < TRK_MODEL_KINDS &&
           !(json_as_text(value) && strcasecmp(value->text, trk_model_name(kind)) == 0))
        kind++;
    return kind;
}

/* ---- Reading --------------------------------------------------------------------------------- */

static void add_value(const json_value *value, byte_list *text);

static void add_item(const char *lead, const json_value *item, byte_list *text) {
    tm_bytes_print(text, "%s", lead);
    if (item->key) {
        tm_json_add_text(text, item->key);
        tm_bytes_print(text, ": ");
    }
    add_value(item, text);
}

static void add_value(const json_value *value, byte_list *text) {
    if (value->kind == KIND_TEXT) {
        tm_json_add_text(text, value->text);
    } else if (value->kind == KIND_LIST || value->kind == KIND_OBJECT) {
        tm_bytes_print(text, value->kind == KIND_LIST ? "[" : "{");
        for (size_t i = 0; i < value->count; i++)
            add_item(i ? ", " : "", &value->items[i], text);
        tm_bytes_print(text, value->kind == KIND_LIST ? "]" : "}");
    } else {
        tm_bytes_print(text, "%s", value->text);
    }
}

bool tm_read_user_keys(key_reader *reader, const json_value *object, object_kind kind,
                       const char **text, trk_error *error) {
    *text = NULL;
    if (!json_is(object, KIND_OBJECT))
        return FAIL(error, TRK_ERROR_INPUT, "it must be an object, in { }");
    const json_value *first = json_next_member(object, NULL);
    while (first && is_known(kind, first))
        first = json_next_member(object, first);
    if (!first)
        return true;
    byte_list made = {.allocator = &reader->track->host.allocator};
    for (const json_value *at = first; at; at = json_next_member(object, at))
        if (!is_known(kind, at))
            add_item(made.size ? ", " : "{", at, &made);
    tm_bytes_print(&made, "}");
    if (!made.failed &&
        RESERVE(made.allocator, reader->texts, reader->text_capacity, reader->text_count + 1))
        *text = reader->texts[reader->text_count++] = tm_text_copy_with(made.allocator, made.items);
    tm_bytes_free(&made);
    if (!*text)
        return fail_memory(error);
    return tm_track_add_notice(reader->track, TRK_NOTICE_IGNORED, error,
                               has_known_name(kind, first->key)
                                   ? "the key \"%s\" has no effect, as its value is unknown"
                                   : "the unknown key \"%s\" has no effect",
                               tm_excerpt(first->key).text);
}

void tm_key_reader_free(key_reader *reader) {
    const trk_allocator *allocator = &reader->track->host.allocator;
    for (size_t i = 0; i < reader->text_count; i++)
        tm_release(allocator, reader->texts[i]);
    tm_release(allocator, reader->texts);
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* The keys as an object, or else NULL, with the cause in the reader's error. */
static const json_value *parse_keys(json_reader *reader, const char *text) {
    *reader->input = source_of_memory(text, strlen(text), NULL);
    return tm_source_advance(reader->input, reader->error) ? tm_json_next(reader) : NULL;
}

bool tm_print_later_key(FILE *stream, const char *lead, const char *key, const char *user_keys,
                        trk_error *error) {
    json_reader reader = {&(source){0}, .error = error};
    const json_value *object = parse_keys(&reader, user_keys ? user_keys : "{}");
    bool is_taken = json_member(object, key) != NULL, parsed = object != NULL;
    tm_json_free(&reader);
    fprintf(stream, "%s\"%s\": ", lead, key);
    return parsed &&
           (!is_taken || FAIL(error, TRK_ERROR_INPUT,
                              "the track has a key \"%s\" of your own; rename it first", key));
}

bool tm_print_user_keys(FILE *stream, const char *lead, const char *text, object_kind kind,
                        trk_error *error) {
    if (!text)
        return true;
    trk_error cause = {0};
    json_reader reader = {&(source){0}, .error = &cause};
    const json_value *object = parse_keys(&reader, text);
    bool valid = json_is(object, KIND_OBJECT);
    for (size_t i = 0; i < json_key_count(object); i++)
        valid = valid && !is_known(kind, &object->items[i]);
    if (valid && object->count > 0) {
        const char *members = strchr(text, '{') + 1;
        fputs(lead, stream);
        fwrite(members, 1, (size_t)(strrchr(text, '}') - members), stream);
    }
    tm_json_free(&reader);
    if (cause.status == TRK_ERROR_MEMORY)
        return fail_memory(error);
    return valid || FAIL(error, TRK_ERROR_INPUT,
                         "the user's keys %s must be a JSON object with no key of the format's own",
                         tm_excerpt(text).text);
}
