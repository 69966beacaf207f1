/* Tracks: any number of named paths, each with a profile and channels. */
#ifndef TRACKMESH_TRACK_H
#define TRACKMESH_TRACK_H

#include <trackmesh/mesh.h>
#include <trackmesh/props.h>

#define TRK_MAX_PATHS 100000
#define TRK_MAX_SPLITS 32
#define TRK_MAX_COLUMNS 1024 /* of a CSV file; also the most channels of a path */

/* Told now and then what share of a long job is done, from 0 to 1, or NaN if that is unknown. */
typedef struct trk_progress {
    void (*report)(void *context, double share);
    void *context;
} trk_progress;

/* Asked at the same times, with the same context. True ends the job with TRK_ERROR_CANCELLED. */
typedef bool trk_cancel_check(void *context);

/* The place on the WGS 84 ellipsoid that is x = y = 0. X points east and Y north. */
typedef struct trk_origin {
    double latitude_deg, longitude_deg;
} trk_origin;

/* The channel of times, in seconds; since 1970 UTC where the file has dates. */
#define TRK_CHANNEL_TIME "time"

/* A number at each knot, such as a speed. */
typedef struct trk_channel {
    const char *name;
    const double *values; /* NaN where there is none */
} trk_channel;

typedef enum trk_channel_role {
    TRK_ROLE_NONE,
    TRK_ROLE_TIME,
    TRK_ROLE_SPEED,
    TRK_ROLE_LAP,         /* the lap's number */
    TRK_ROLE_LAP_INVALID, /* not 0 in a lap that does not count */
    TRK_ROLE_LAP_VALID    /* 0 in such a lap */
} trk_channel_role;

/* What a channel's numbers stand for. They stay in the unit that their file has them in. */
typedef struct trk_channel_meaning {
    const char *unit; /* such as "km/h"; "" if it is unknown, for which NULL may be given */
    trk_channel_role role;
    double to_si; /* a value times this is in SI units; 1 if unknown, for which 0 may be given */
} trk_channel_meaning;

/* The keys of a track file that trackmesh does not know are the user's own, and are written back.
 * A `user_keys` text holds those of one object, as a JSON object such as {"id": 7}.
 *
 * Those of a path, its profile and its knots are a trk_path_keys, which goes wherever the path's
 * details are copied. If the knots are then the same ones in another order, or as many others, each
 * keeps its keys. Otherwise the keys go to the knot at the same position, once there is one. */
typedef struct trk_path_keys trk_path_keys;

/* What a track keeps beside the knots of each path. Texts are UTF-8; stray bytes become '?'. */
typedef struct trk_path_details {
    const char *name; /* NULL is taken as "" */
    trk_profile profile;
    const trk_channel *channels;
    size_t channel_count;
    const trk_channel_meaning *meanings; /* of each channel; NULL may be given */
    const trk_prop_row *props;
    size_t prop_count;
    const trk_path_keys *user_keys; /* NULL if there are none */
} trk_path_details;

/* A map or a plan that lies under the track, to trace over. */
typedef struct trk_picture {
    const char *file;
    trk_vec3 centre;
    double width;   /* in metres, from its left edge to its right */
    double angle;   /* anticlockwise, seen from above */
    double opacity; /* from 0 to 1 */
    const char *user_keys;
    bool is_outside; /* as a material's `texture_is_outside`: do not put it in a file to hand on */
} trk_picture;

/* Whether a track has the landscape and supports of ground.h. */
typedef enum trk_ground_choice {
    TRK_GROUND_AUTO, /* in pictures, but not in exports */
    TRK_GROUND_ON,
    TRK_GROUND_OFF
} trk_ground_choice;

/* What belongs to a track as a whole. Each pointer is NULL if the track has no such thing. */
typedef struct trk_track_settings {
    const trk_origin *origin;
    const trk_vec3 *gate; /* a point of the start and finish line, if the file states one */
    const trk_picture *picture;
    bool junctions; /* paths that meet at one level are joined */
    const char *user_keys, *origin_user_keys;
    double junction_radius; /* rounds the inner corners of junctions; 0 leaves them sharp */
    trk_ground_choice ground;
    const trk_vec3 *splits; /* a point where each sector but the last ends */
    size_t split_count;
} trk_track_settings;

/* More kinds may come. */
typedef enum trk_notice_kind {
    TRK_NOTICE_OTHER,
    TRK_NOTICE_SKIPPED,         /* some of the file's data was left out */
    TRK_NOTICE_IGNORED,         /* a key or an option does not apply */
    TRK_NOTICE_GUESSED_WIDTH,   /* the file gives none */
    TRK_NOTICE_GUESSED_CLOSURE, /* a path was taken to be a loop */
    TRK_NOTICE_SUSPECT          /* the file may mean something else, such as degrees */
} trk_notice_kind;

typedef struct trk_track_info {
    size_t path_count;
    const trk_origin *origin;   /* NULL unless the track is placed on the Earth */
    const char *const *notices; /* what reading skipped or guessed, a line each */
    size_t notice_count;
    double guessed_width; /* of the knots whose file gave none; 0 if there are no such knots */
    const trk_notice_kind *notice_kinds; /* one for each notice */
    const trk_host *host;                /* never NULL */
} trk_track_info;

typedef struct trk_track trk_track;

/* A track of no paths. `origin` may be NULL. Errors: INPUT for an origin off the globe, MEMORY. */
TRK_API trk_track *trk_track_create(const trk_origin *origin, trk_error *error);

/* The same, with a program's allocator and tasks for the track, its paths and their meshes. Both
 * arguments may be NULL. Errors: also INPUT for half an allocator or a bad setting. */
TRK_API trk_track *trk_track_create_with(const trk_track_settings *settings, const trk_host *host,
                                         trk_error *error);

/* Accepts NULL. Destroys the track's paths too. */
TRK_API void trk_track_destroy(trk_track *track);

/* The pointers in the result last as long as the track. */
TRK_API trk_track_info trk_track_describe(const trk_track *track);

/* The pointers in the result are valid until the settings are next set. */
TRK_API trk_track_settings trk_track_get_settings(const trk_track *track);

/* Replaces them all; they may be this track's or another's. No knot moves with the origin. Errors:
 * INPUT for a number that is out of range or a picture without a file, MEMORY. */
TRK_API bool trk_track_set_settings(trk_track *track, const trk_track_settings *settings,
                                    trk_error *error);

/* The path at `index`, which must exist. The track owns it: mesh it freely, but change it only
 * through trk_track_splice. */
TRK_API trk_path *trk_track_path(const trk_track *track, size_t index);

/* The pointers in the result are valid until that path is spliced, renamed or removed. */
TRK_API trk_path_details trk_track_details(const trk_track *track, size_t index);

/* Creates a path at `index`, which may be path_count. `details` may be NULL. Both may describe a
 * path of this track, so to change what is fixed at creation, insert a copy and remove the
 * original. Errors: those of trk_path_create; INPUT for a bad index, profile or channel. */
TRK_API bool trk_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                                   const trk_path_details *details, trk_error *error);

/* Renames the path at `index`, which must exist. Errors: MEMORY. */
TRK_API bool trk_track_rename_path(trk_track *track, size_t index, const char *name,
                                   trk_error *error);

/* Gives the open path at `index`, which must exist, the s of its first knot, which is 0 at first.
 * An endless track raises it by the length that it drops, so that nothing on the rest moves. A
 * meshed track counts from it in its queries, its welded v and its props; a mesh alone always
 * counts from 0. It is not saved in files. Errors: INPUT for a loop, or an s that is negative or
 * not finite. */
TRK_API bool trk_track_set_start(trk_track *track, size_t index, double s, trk_error *error);

/* Destroys the path at `index`, which must exist. */
TRK_API void trk_track_remove_path(trk_track *track, size_t index);

/* trk_path_splice on the path at `index`, with its channels kept in step. `values` holds
 * channel_count numbers for each new knot in turn. If it is NULL, knots that replace others keep
 * their values, and further knots get values between their neighbours', or NaN past an end. */
TRK_API bool trk_track_splice(trk_track *track, size_t index, size_t first, size_t remove_count,
                              const trk_knot *knots, size_t knot_count, const double *values,
                              trk_error *error);

/* Call it before you splice the knots of the path with the details `other` into the path at
 * `index`, so that the user's keys come along. Where both have some, the latter's stay, and
 * trk_track_keeps_user_keys tells of the others. Errors: MEMORY. */
TRK_API bool trk_track_merge_user_keys(trk_track *track, size_t index,
                                       const trk_path_details *other, trk_error *error);

#endif
