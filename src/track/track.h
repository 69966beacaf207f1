/* The inside of a track.
 *
 * A path's index changes as others come and go, so each also has an id, which does not. A log of
 * the ids that have changed lets any number of meshed tracks follow, without the track knowing. */
#ifndef TRACK_TRACK_H
#define TRACK_TRACK_H

#include <trackmesh/trackmesh.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "platform/file.h"
#include "track/change_log.h"
#include "track/channels.h"

typedef struct track_path {
    trk_path *path;
    char *name;
    trk_profile *profile;
    trk_prop_row *props;
    size_t prop_count;
    channel_set channels;
    trk_path_keys *user_keys; /* may be NULL */
    double start;             /* the s of its first knot */
    uint32_t id;
    uint64_t inserted; /* the revision of the track's log that brought it */
} track_path;

typedef struct id_use {
    uint32_t index;       /* of the path that has the id, or NO_ID */
    uint32_t next_unused; /* the unused ids are a list */
} id_use;

typedef struct notice_list {
    char **texts;
    trk_notice_kind *kinds;
    size_t count, text_capacity, kind_capacity;
} notice_list;

/* A regular file that the track was read from, and that writing must not destroy. */
typedef struct source_file {
    char *name;       /* absolute; NULL for standard input */
    file_facts facts; /* when it was read, or last saved */
    bool is_track_file;
} source_file;

struct trk_track {
    trk_host host;

    track_path *paths; /* by index */
    size_t path_count, path_capacity;
    id_use *id_uses;
    size_t id_count, id_capacity;
    uint32_t first_unused_id;
    change_log changes;

    /* The settings. */
    bool placed, has_gate, junctions;
    trk_origin origin;
    trk_vec3 gate, splits[TRK_MAX_SPLITS];
    size_t split_count;
    double junction_radius;
    trk_ground_choice ground;
    trk_picture picture; /* its file is NULL if there is none */
    const char *user_keys, *origin_keys;
    char *texts; /* one block, with those of the settings */

    source_file *sources; /* the file that was opened, and then the profile files that it names */
    size_t source_count, source_capacity;

    notice_list notices;
    double guessed_width;
};

/* Returns NULL if no path has this id. */
static inline const track_path *track_path_by_id(const trk_track *track, uint32_t id) {
    uint32_t index = track->id_uses[id].index;
    return index == NO_ID ? NULL : &track->paths[index];
}

/* A track of no paths or notices, with this one's settings, sources and host. Errors: MEMORY. */
trk_track *tm_track_create_like(const trk_track *track, trk_error *error);

/* Errors: INPUT. */
bool tm_check_junction_radius(double radius, trk_error *error);
bool tm_check_ground_choice(trk_ground_choice choice, trk_error *error);

/* Adds a copy, unless the track has it already. Errors: MEMORY. */
bool tm_track_add_source(trk_track *track, const source_file *file, trk_error *error);

/* As trk_track_insert_path. With `taken`, the knots are that array's, and the path may keep it: see
 * tm_path_take_knots. */
bool tm_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                          trk_knot **taken, const trk_path_details *details, trk_error *error);

/* Replaces the track's paths with those of `donor`, which has the same host and is left with none.
 * Errors: MEMORY. */
bool tm_track_take_paths(trk_track *track, trk_track *donor, trk_error *error);

/* Adds a notice, unless the track has it already. */
__attribute__((format(PRINTF_STYLE, 4, 5))) bool tm_track_add_notice(trk_track *track,
                                                                     trk_notice_kind kind,
                                                                     trk_error *error,
                                                                     const char *format, ...);

void tm_track_drop_notices(trk_track *track, trk_notice_kind kind);
void tm_track_free_notices(trk_track *track);

static inline trk_vec3 up_before_bank(const trk_sample *at) {
    return v3_add_scaled(v3_scale(at->normal, cos(at->bank)), at->side, sin(at->bank));
}

#endif
