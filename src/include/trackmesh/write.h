/* Saving and exporting tracks. Part of libtrackmesh-io. */
#ifndef TRACKMESH_WRITE_H
#define TRACKMESH_WRITE_H

#include <stdio.h>
#include <trackmesh/track.h>

typedef struct trk_write_desc {
    const char *format; /* "track.json", "csv", "obj" or "glb"; NULL goes by the file's name */
    trk_mesh_desc mesh; /* for all but .track.json; each path's own profile is used */
    bool z_up;          /* OBJ and GLB keep the track's axes, and are not turned to Y up */
    double step;        /* metres between the rows of CSV; 0 suits the track */
    trk_progress progress;
    uint64_t reserved[8];
} trk_write_desc;

/* Saves or exports, as trk_write_file does. `desc` may be NULL. The track is meshed meanwhile, but
 * not changed. Errors: INPUT for an unknown format or nothing to export, LIMIT, MEMORY, SYSTEM. */
TRK_API bool trk_track_write(trk_track *track, const char *file, const trk_write_desc *desc,
                             trk_error *error);

/* Writes a file's content. It may leave write errors to be found on the stream afterwards. */
typedef bool trk_writer(FILE *stream, void *context, trk_error *error);

/* Has `writer` fill a temporary file, which then replaces `file` in one step: after a failure or a
 * crash, an existing file is whole. Devices and pipes are written directly. Errors: the writer's,
 * MEMORY, SYSTEM. */
TRK_API bool trk_write_file(const char *file, trk_writer *writer, void *context, trk_error *error);

#endif
