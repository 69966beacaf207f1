/* A meshed track on the GPU: all its paths in shared buffers, so that a pass is one draw.
 *
 * Vertices carry nothing that says whose they are. The vertex shader finds that from their number:
 *
 *     vertex / 16 -> owners -> path's row -> its chunk's row (origin, s)
 *                                         -> its column's style (material)
 *                                         -> its section's value (for a colouring)
 *
 * Each table is a mirror, and each path has its own part of each. A frame therefore sends the paths
 * that changed, and after a move of the camera the indices that differ, and nothing else.
 *
 * In a town, most roads are too far away for their surface to show. So where there are many paths,
 * a short one has only a sketch, a few points along its edges, until a view needs its vertices.
 * Memory then follows what is on screen.
 *
 * A change takes three steps to reach the screen. Each remembers how far it has caught up:
 *
 *     follow   the meshed track's changes    followed_revision; puts paths on the `stale` list
 *     upload   vertices, and their tables    `upload`, and tabled_generation
 *     list     indices, for a view           `lists`; empties the `stale` list */
#ifndef RENDER_TRACK_DRAWN_TRACK_H
#define RENDER_TRACK_DRAWN_TRACK_H

#include "base/array.h"
#include "gpu/stream.h"
#include "render/objects/props.h"
#include "render/track/index_buffer.h"
#include "render/track/patches.h"
#include "render/track/values.h"

enum { MANY_PATHS = 32 };

typedef enum path_form {
    PATH_UNUSED,   /* no path has this id */
    PATH_SKETCHED, /* the stream does not hold it */
    PATH_STREAMED
} path_form;

/* An upload gathers changes until it is sent. Only then may the next begin, so that no change goes
 * uncounted or untinted. */
typedef enum upload_state { UPLOAD_OPEN, UPLOAD_SENT } upload_state;

typedef enum lists_state {
    LISTS_VOID, /* every path must be listed again */
    LISTS_KEPT  /* they hold for `view`, apart from the stale paths */
} lists_state;

typedef struct drawn_path {
    path_form form;
    uint64_t created; /* as in trk_meshed_path */
    mesh_summary summary;
    bool closed;
    bool starts_at_junction;
    bool has_profile; /* an empty mesh has none yet */
    bool is_stale;    /* it is on that list */
    uint32_t profile; /* its number in the set */
    gpu_placement vertices;
    size_t first_row, first_value; /* in those tables */
    size_t tabled_vertices;        /* how many its parts of them can serve */
    index_range ranges[LIST_COUNT];
    size_t chunks_in_view;
    path_values values;
    path_props props;
} drawn_path;

typedef enum table_kind {
    TABLE_OWNERS, /* the path of each grain of the vertex buffer */
    TABLE_PATHS,
    TABLE_CHUNKS,
    TABLE_STYLES, /* for each profile: its main one, then each column's own and its cap's */
    TABLE_VALUES,
    TABLE_COUNT
} table_kind;

/* Starts as zeros. */
typedef struct drawn_track {
    const trk_meshed *meshed;
    uint64_t followed_revision; /* of `meshed` */
    bool has_many_paths;
    drawn_path *paths; /* by id */
    size_t id_count, id_capacity;
    id_list changed;      /* by the last upload */
    id_list stale;        /* their indices or values are out of date */
    size_t changed_count; /* chunks, by the last */
    upload_state upload;
    uint64_t upload_number;
    profile_set profiles;
    size_t styled_profiles; /* how many of those are in the table */

    gpu_stream *stream;
    uint64_t tabled_generation; /* of the stream; a new one has moved every path */
    size_t row_end, value_end;  /* what paths have taken of those tables */
    mirror tables[TABLE_COUNT];
    index_buffer indices[LIST_COUNT];
    GLuint vertex_array;
    patch_buffer patches;

    list_view view; /* what the indices were listed for */
    lists_state lists;
    size_t chunks_in_view;
    quantity colour_by; /* what the values are of */
    value_range colour_range;

    chunk_reader reader;
    draw_list draws;
} drawn_track;

/* `meshed` may be NULL. Call drawn_track_close afterwards, whatever the result. */
bool drawn_track_open(drawn_track *track, const trk_meshed *meshed, gpu_driver *driver,
                      const gpu_stream_desc *stream, trk_error *error);
void drawn_track_close(drawn_track *track);

/* Stops drawing and following the meshed track, which may be gone. */
void drawn_track_clear(drawn_track *track);

/* Ends what counts as rebuilt, unless that has yet to be uploaded. */
void drawn_track_next_upload(drawn_track *track);

/* Catches up with the meshed track, without sending anything. */
bool drawn_track_follow(drawn_track *track, trk_error *error);

/* Whether there is anything to follow, or an upload that has not been sent. */
bool drawn_track_needs_upload(const drawn_track *track);

/* Errors: those of gpu_stream_configure. */
bool drawn_track_set_stream(drawn_track *track, const gpu_stream_desc *stream, trk_error *error);

/* Sends the vertices that the stream lacks. */
bool drawn_track_upload(drawn_track *track, trk_error *error);

bool drawn_track_is_listed_for(const drawn_track *track, const list_view *view);

/* Chooses what to draw, sends what that changes, and adds to the counts. */
bool drawn_track_prepare(drawn_track *track, const list_view *view, quantity colour_by,
                         size_t *bytes_sent, size_t *vertex_bytes_sent, trk_error *error);

/* Binds the vertex array that a list refers to, and table i to texture unit i. */
void drawn_track_bind(drawn_track *track, list_kind list);

static inline bool is_of_patches(list_kind list) {
    return list == LIST_SOLID_PATCHES || list == LIST_TWO_SIDED_PATCHES || list == LIST_SKETCHES;
}

/* The bytes that it holds, on both sides of OpenGL. */
size_t drawn_track_memory(const drawn_track *track);

#endif
