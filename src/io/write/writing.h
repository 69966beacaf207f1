/* What the writer of a format works with. */
#ifndef IO_WRITE_WRITING_H
#define IO_WRITE_WRITING_H

#include <trackmesh/io.h>

typedef struct writing {
    const trk_track *track;
    size_t path_count;
    trk_mesh **meshes; /* one for each path, if the format needs them */
    const trk_write_desc *desc;
    FILE *stream;
    trk_error *error;
} writing;

bool tm_write_track_json(const writing *to);
bool tm_write_csv(const writing *to);
bool tm_write_obj(const writing *to);
bool tm_write_glb(const writing *to);

/* Call it for each of a path's `count` items. It reports progress, and returns false once the
 * stream has failed and there is no point in going on. */
bool tm_writing_continues(const writing *to, size_t path, size_t item, size_t count);

#endif
