/* The user's own keys on a path, on its profile and on its knots.
 *
 * A knot has no room for them, and most paths have none, so they are a sparse list beside the
 * knots. Whatever gives a path other knots is followed by comparing the old with the new, so that
 * edits need not know of the keys. Keys whose knot has gone stay in the list, detached: a knot that
 * returns to that position takes them back, as after an undo, and saving tells of the rest. */
#ifndef TRACK_USER_KEYS_H
#define TRACK_USER_KEYS_H

#include <trackmesh/track.h>

#define DETACHED SIZE_MAX

typedef struct knot_keys {
    size_t knot;       /* or DETACHED */
    trk_vec3 position; /* of the knot that they were detached from */
    size_t serial;     /* tells copies of one knot's keys, as a split makes, from equal texts */
    char *text;
} knot_keys;

struct trk_path_keys {
    const trk_path *path; /* whose knots the list counts */
    char *own, *profile;  /* each may be NULL */
    char *lost;           /* keys that nothing can take back, such as a replaced profile's */
    knot_keys *items;     /* by knot, and then the detached ones */
    size_t count, capacity;
};

/* Makes `*keys` if it is NULL. */
bool tm_path_keys_start(trk_path_keys **keys, const trk_allocator *allocator, trk_error *error);

/* Adds to the end of the list, with a copy of the text. */
bool tm_path_keys_add(trk_path_keys *keys, const knot_keys *item, const trk_allocator *allocator,
                      trk_error *error);

/* Sets `*text` to a copy of `from`, unless that is NULL or `*text` is not. */
bool tm_keys_text_fill(char **text, const char *from, const trk_allocator *allocator,
                       trk_error *error);

/* A copy of `from`, which may be NULL, for the knots of `path`. Free it whatever the result. */
bool tm_path_keys_clone(trk_path_keys **copy, const trk_path_keys *from, const trk_path *path,
                        const trk_allocator *allocator, trk_error *error);

/* Accepts NULL. */
void tm_path_keys_free(trk_path_keys *keys, const trk_allocator *allocator);

/* Call these round a splice of the path; the second only if it succeeds. Both accept NULL. */
void tm_path_keys_before_splice(trk_path_keys *keys, size_t first, size_t removed);
void tm_path_keys_after_splice(trk_path_keys *keys, size_t first, size_t removed, size_t added);

/* Sets `*text` to some keys that a track file of this track would lack, or to NULL, and `*count` to
 * the number of objects that would lose theirs. Errors: MEMORY. */
bool tm_track_find_lost_keys(const trk_track *track, const char **text, size_t *count,
                             trk_error *error);

#endif
