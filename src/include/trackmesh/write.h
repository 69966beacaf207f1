/* Saving and exporting tracks. Part of libtrackmesh-io. */
#ifndef TRACKMESH_WRITE_H
#define TRACKMESH_WRITE_H

#include <stdio.h>
#include <trackmesh/laps.h>

/* Where a height map lies in the track. Its pixels are points, with north at the top. */
typedef struct trk_height_map {
    trk_vec3 min, max; /* the places of its corner pixels, and the heights of black and white */
    size_t side;       /* pixels each way */
} trk_height_map;

typedef struct trk_write_desc {
    /* A name of formats.h, such as "glb" or "track.json"; NULL goes by the file's name. */
    const char *format;
    trk_mesh_desc mesh; /* for all but .track.json; each path's own profile is used */
    bool z_up;          /* OBJ and GLB keep the track's axes, and are not turned to Y up */
    bool force;         /* replaces the track's own track file even if that loses something */
    double step;        /* metres between rows, or a height map's pixels; 0 suits the track */
    trk_progress progress;
    trk_cancel_check *cancelled; /* optional */
    /* OBJ and GLB: v counts tiles of about this length, a whole number of them round a loop. With
     * 0 it counts metres in GLB, and repeats of the picture in OBJ. */
    double tile;
    bool collider;    /* GLB: a coarser node NAME-colonly for each path */
    bool keep_origin; /* CSV: a first line "# origin: LAT, LON", if there is one */
    /* GLB: each path of these tracks is added as a line, for a game's own drivers. */
    const trk_track *const *lines;
    size_t line_count;
    const char *textures_from;  /* OBJ and GLB: textures under this folder may be embedded too */
    const char *const *keep;    /* further inputs, which must not be replaced; NULL ends the list */
    bool keep_channels;         /* CSV: a column for each channel */
    trk_height_map *height_map; /* optional: filled in by that format */
} trk_write_desc;

/* Saves or exports, as trk_write_file does. `desc` may be NULL. The track is meshed meanwhile, but
 * not changed. OBJ and GLB hold its ground if its settings say TRK_GROUND_ON. NAME.obj gets
 * NAME.mtl beside it, and a picture NAME-MATERIAL.png or .jpg for each texture.
 *
 * None of these files may be an input of the track or of a line, as trk_track_may_overwrite tells.
 * But a track file may replace the one that the track was read from, unless that has changed since,
 * or would lose keys of the user's.
 *
 * Errors: INPUT for such a file, an unknown format, a texture that cannot be read or is outside, or
 * nothing to export; LIMIT, MEMORY, SYSTEM, CANCELLED. */
TRK_API bool trk_track_write(trk_track *track, const char *file, const trk_write_desc *desc,
                             trk_error *error);

/* Fails if `file`, under any name, is one that the track was read from, or its picture or one of
 * its textures. Errors: INPUT. */
TRK_API bool trk_track_may_overwrite(const trk_track *track, const char *file, trk_error *error);

/* Fails if a track file of this track would lack keys of the user's, as after fitting away a knot
 * that had some. Ask before you save. Errors: INPUT, which quotes some of the keys; MEMORY. */
TRK_API bool trk_track_keeps_user_keys(const trk_track *track, trk_error *error);

/* Writes one HTML page that needs no other file, on where the lap at index `b` gained and lost
 * against that at `a`: a map, a chart and a table of the corners. `names` is optional, as in
 * trk_laps_desc. Errors: those of trk_laps_compare; INPUT if `file` is one of the logs; SYSTEM. */
TRK_API bool trk_laps_write_report(const trk_laps *laps, size_t a, size_t b,
                                   const char *const *names, const char *file, trk_error *error);

/* Writes a file's content. It may leave write errors to be found on the stream afterwards. */
typedef bool trk_writer(FILE *stream, void *context, trk_error *error);

/* Has `writer` fill a temporary file, which then replaces `file` in one step: after a failure or a
 * crash, an existing file is whole. Devices and pipes are written directly. Errors: the writer's,
 * MEMORY, SYSTEM. */
TRK_API bool trk_write_file(const char *file, trk_writer *writer, void *context, trk_error *error);

#endif
