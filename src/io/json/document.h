/* A parsed JSON document (RFC 8259), which is only read.
 *
 * A long track is millions of short lists of numbers. jansson takes five times as long over those,
 * as it gives each value an allocation and each object a hash table. Here the items of a list lie
 * side by side in large blocks. jansson still decodes any text that is not plain ASCII. */
#ifndef IO_JSON_DOCUMENT_H
#define IO_JSON_DOCUMENT_H

#include "io/source.h"
#include "io/write/bytes.h"

enum { JSON_RECORD_MARK = 0x1e }; /* before each text of a sequence, in RFC 7464 */

typedef enum json_kind {
    KIND_NULL,
    KIND_FALSE,
    KIND_TRUE,
    KIND_NUMBER,
    KIND_TEXT,
    KIND_LIST,
    KIND_OBJECT
} json_kind;

typedef struct json_value {
    json_kind kind;
    uint32_t count;   /* of items */
    const char *key;  /* if it is an item of an object */
    const char *text; /* a word has it too, and a number as it is spelt, unless lenient */
    union {
        double number;
        const struct json_value *items;
    };
} json_value;

/* Starts as zeros, but for its first three fields. */
typedef struct json_reader {
    source *input;
    trk_error *error;
    bool lenient; /* documents may follow each other, and a repeated key keeps its last value */

    byte_list window; /* the text that is being parsed, with a '\0' after it */
    const char *at;
    uint64_t window_offset, line_offset, lines;
    bool has_ended, has_failed;
    byte_list open_items; /* of the lists and objects that are not yet closed */
    struct json_block *blocks;
    char *room, *room_end; /* in the newest of them */
} json_reader;

/* A document lasts until the next is read, or the reader is freed. Errors: INPUT, with the line and
 * the column; LIMIT, MEMORY; those of the source. */
const json_value *tm_json_next(json_reader *reader);

/* For a lenient reader. It is true after an error too, which tm_json_next then gives. */
bool tm_json_has_more(json_reader *reader);

void tm_json_free(json_reader *reader);

/* ---- Each of these takes NULL, or a value of another kind, and then gives nothing ---- */

static inline bool json_is(const json_value *value, json_kind kind) {
    return value && value->kind == kind;
}

static inline bool json_is_flag(const json_value *value) {
    return json_is(value, KIND_TRUE) || json_is(value, KIND_FALSE);
}

static inline double json_as_number(const json_value *value) {
    return value && value->kind == KIND_NUMBER ? value->number : 0;
}

static inline const char *json_as_text(const json_value *value) {
    return value && value->kind == KIND_TEXT ? value->text : NULL;
}

static inline size_t json_length(const json_value *list) {
    return list && list->kind == KIND_LIST ? list->count : 0;
}

static inline const json_value *json_item(const json_value *list, size_t index) {
    return list && index < json_length(list) ? &list->items[index] : NULL;
}

static inline size_t json_key_count(const json_value *object) {
    return object && object->kind == KIND_OBJECT ? object->count : 0;
}

static inline const json_value *json_member(const json_value *object, const char *key) {
    for (size_t i = object ? json_key_count(object) : 0; i-- > 0;)
        if (*object->items[i].key == *key && strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    return NULL;
}

/* Steps through an object's members in the file's order, from a `member` of NULL. */
static inline const json_value *json_next_member(const json_value *object,
                                                 const json_value *member) {
    size_t index = member ? (size_t)(member - object->items) + 1 : 0;
    return object && index < json_key_count(object) ? &object->items[index] : NULL;
}

#endif
