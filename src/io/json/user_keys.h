/* The keys of a track file that trackmesh does not know, and keeps for the user.
 *
 * Those of one object become the text of an object of their own. The parser rounds every number to
 * a double, which would spoil a long identifier, so numbers are copied from the file's own text. */
#ifndef IO_JSON_USER_KEYS_H
#define IO_JSON_USER_KEYS_H

#include "io/json/json.h"

/* The objects that may have such keys. */
typedef enum object_kind {
    OBJECT_TRACK,
    OBJECT_ORIGIN,
    OBJECT_PICTURE,
    OBJECT_PATH,
    OBJECT_KNOT,
    OBJECT_PROP_ROW,
    OBJECT_PROFILE,
    OBJECT_MATERIAL
} object_kind;

/* The keys that trackmesh gives a meaning, up to a NULL. */
const char *const *tm_known_keys(object_kind kind);

/* NULL if the object lacks the key, or has it as the user's. */
const json_value *tm_known_member(const json_value *object, object_kind kind, const char *key);

/* TRK_MODEL_KINDS unless the value names one. */
trk_model_kind tm_json_model(const json_value *value);

/* Starts as zeros, but for the track, which gets the notices. */
typedef struct key_reader {
    trk_track *track;
    char **texts;
    size_t text_count, text_capacity;
} key_reader;

/* Sets `*text` to the user's keys in `object`, or to NULL. It lasts as long as the reader. A key
 * may be a misspelling, so it gets a notice. Errors: INPUT if it is no object, MEMORY. */
bool tm_read_user_keys(key_reader *reader, const json_value *object, object_kind kind,
                       const char **text, trk_error *error);

void tm_key_reader_free(key_reader *reader);

/* Prints `lead` and then the keys in `text` without their braces, unless there are none. Errors:
 * INPUT for a text that would spoil the file, MEMORY. */
bool tm_print_user_keys(FILE *stream, const char *lead, const char *text, object_kind kind,
                        trk_error *error);

/* Prints `lead`, and up to its value a key that older files may have had as the user's. Errors:
 * INPUT if the same object's `user_keys`, which may be NULL, have it. */
bool tm_print_later_key(FILE *stream, const char *lead, const char *key, const char *user_keys,
                        trk_error *error);

#endif
