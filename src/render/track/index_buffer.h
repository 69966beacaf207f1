/* The indices of many paths in one buffer, which one call draws.
 *
 *     | road 0 | road 1 . . | . . . . | road 3 | road 2 . . |
 *
 * Each path keeps its range for as long as the camera is still, so an edit sends that path alone.
 * A path that outgrows its range moves to the end. Gaps hold the index that restarts a primitive,
 * and so draw nothing. */
#ifndef RENDER_TRACK_INDEX_BUFFER_H
#define RENDER_TRACK_INDEX_BUFFER_H

#include "render/detail/draw_list.h"
#include "render/draw/mirror.h"

/* One path's part. Zero is none. */
typedef struct index_range {
    size_t first, count, room;
} index_range;

/* Starts as zeros. */
typedef struct index_buffer {
    mirror indices;
    size_t end;   /* of the last range */
    size_t count; /* without the gaps */
} index_buffer;

/* Forgets every range. Their owners must then zero them. */
void index_buffer_restart(index_buffer *buffer);

/* Replaces a range's indices. */
void index_buffer_put(index_buffer *buffer, index_range *range, const index_list *list);

/* Whether gaps have taken so much of it that a restart would pay. */
bool index_buffer_is_sparse(const index_buffer *buffer);

/* Draws what has been sent, with the bound vertex array. */
void index_buffer_draw(const index_buffer *buffer, GLenum primitive);

#endif
