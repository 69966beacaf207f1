/* Reading profiles from JSON. Free each with tm_release. */
#ifndef IO_JSON_PROFILE_H
#define IO_JSON_PROFILE_H

#include "io/json/user_keys.h"
#include "track/profile.h"

/* From an object with "outlines" or a "base", which `input` holds. Errors do not name the file.
 * With no `keys`, as in a profile file, an unknown key of a material is an error. */
trk_profile *tm_profile_from_json(const json_value *object, const source *input, key_reader *keys,
                                  trk_error *error);

/* The source must be open. */
trk_profile *tm_profile_from_source(source *input, trk_error *error);

/* trk_profile_read, with an allocator. */
trk_profile *tm_profile_read(const char *name_or_file, const trk_allocator *allocator,
                             trk_error *error);

/* The built-in kind of this name, in any letter case, or else TRK_PROFILE_CUSTOM. */
trk_profile_kind tm_profile_kind_named(const char *name);

/* Each of these leaves its result as it was if the key is absent. The text is the object's. */
bool tm_json_anchor(const json_value *object, trk_anchor *anchor, trk_error *error);
bool tm_json_text(const json_value *object, const char *key, const char **text, trk_error *error);

/* Whether it is a list of from `least` to `most` numbers. */
bool tm_json_is_numbers(const json_value *list, size_t least, size_t most);

/* For an object in which every key changes a shape, so that a misspelt one is an error. */
bool tm_json_check_keys(const json_value *object, const char *const *known, trk_error *error);

/* The file that names in `input` are relative to, or NULL if it is in memory. */
static inline const char *holder_of(const source *input) {
    return input->file ? input->name : NULL;
}

/* The same, unless it is a pipe or the like, whose folder is not the track's. */
static inline const char *regular_holder_of(const source *input) {
    return input->total > 0 ? holder_of(input) : NULL;
}

extern const char *const tm_anchor_names[];
extern const char *const tm_pattern_names[];
extern const char *const tm_heights_names[];

#endif
