/* What the writer of a format works with. */
#ifndef IO_WRITE_WRITING_H
#define IO_WRITE_WRITING_H

#include <trackmesh/ground.h>
#include <trackmesh/io.h>

#include "platform/pool.h"

typedef struct writing {
    const trk_track *track;
    size_t path_count;
    const trk_meshed *meshed;       /* if the format needs it */
    const trk_ground *ground;       /* if the file is to hold it */
    const trk_footprint *footprint; /* that the ground was made from */
    const trk_allocator *allocator;
    const char *file; /* NULL or "-" if the stream is in no folder */
    bool *cancelled;  /* NULL if it cannot be */
    const trk_write_desc *desc;
    struct pool *pool;
    struct printer *printer;
    FILE *stream;
    trk_error *error;
} writing;

bool tm_write_track_json(const writing *to);
bool tm_write_csv(const writing *to);
bool tm_write_obj(const writing *to);
bool tm_write_glb(const writing *to);
bool tm_write_heightmap(const writing *to);
bool tm_write_tum(const writing *to);
bool tm_write_geojson(const writing *to);

/* In inputs.c. Whether an export may write `file`, and whether a track file may be written to the
 * writing's own. Once one has been, the track is told. */
bool tm_may_export(const writing *to, const char *file);
bool tm_may_save(const writing *to);
void tm_note_saved(trk_track *track, const char *file);

static inline const trk_mesh *writing_mesh(const writing *to, size_t path) {
    return trk_meshed_mesh(to->meshed, path);
}

/* The distance between the rows of a centre line: the one asked for, or one that suits the track.
 */
bool tm_writing_step(const writing *to, double *step);

#define NO_AREA_TEXT                                                                               \
    "there is nothing to export: the track has no area; the option `width` sets a width"

static inline bool writing_has_stopped(const writing *to) {
    return ferror(to->stream) || (to->cancelled && *to->cancelled);
}

/* Reports progress, and returns false once the stream has failed or the job is cancelled. The
 * writer then just stops; its caller finds out why. */
bool tm_writing_reports(const writing *to, double paths_done);

/* The share of a path's triangles that lies before a chunk. */
static inline double share_before(const trk_mesh *mesh, const trk_chunk *chunk) {
    return (double)chunk->first_triangle / (double)trk_mesh_describe(mesh).triangle_count;
}

#endif
