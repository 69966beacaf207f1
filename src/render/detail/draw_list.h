/* Culling and level of detail: the indices that draw one mesh as one camera sees it.
 *
 * A far chunk skips sections. Chunks so far that one step would do are gathered into a run,
 * which is drawn as one step from its first section to its last:
 *
 *     near  |||||||||| | | | | |   |   |       |               |  far
 *           chunk      chunk       chunk       three chunks
 *
 * No edge strays by half a pixel, and the work follows the detail on screen, not the size of the
 * mesh. It makes no GL call. */
#ifndef RENDER_DETAIL_DRAW_LIST_H
#define RENDER_DETAIL_DRAW_LIST_H

#include "render/detail/frustum.h"
#include "render/detail/profiles.h"
#include "render/detail/summary.h"

/* A track narrower than this many window units gets a hairline: a line that keeps it visible. */
#define HAIRLINE_BELOW_UNITS 8.0

/* Numbers of vertices in the whole vertex buffer. */
typedef struct index_list {
    uint32_t *indices;
    size_t count, capacity;
} index_list;

typedef enum list_kind {
    LIST_SOLID,         /* triangles whose backs are hidden */
    LIST_TWO_SIDED,     /* other triangles */
    LIST_SOLID_PATCHES, /* these two are the same for patches, in their own vertex buffer */
    LIST_TWO_SIDED_PATCHES,
    LIST_HAIRLINE, /* lines with adjacency */
    LIST_SKETCHES, /* the same, for sketches, whose vertices are with the patches' */
    LIST_POINTS,   /* the vertices of the chunks that are drawn in full, if asked for */
    LIST_COUNT
} list_kind;

/* What track.vert knows of a chunk, in two texels. */
typedef struct chunk_row {
    float origin[3]; /* from the anchor */
    float phase;     /* of the markings' cycle, at the chunk's start */
    float s;
    float rebuilt; /* 1 to tint it, or 0 */
    float steps;   /* later sections are caps */
    float length;
} chunk_row;

typedef struct listed_row {
    uint32_t id;
    chunk_row row;
} listed_row;

/* All that a list depends on, apart from its mesh. */
typedef struct list_view {
    frustum sides;
    trk_vec3 anchor;
    bool fine;    /* keep every section that can be told from its neighbours */
    bool edge_on; /* a flat track may have no thickness in this view, so all get a hairline */
    bool points;
    bool tint_rebuilt;
} list_view;

typedef struct listed_mesh {
    const trk_meshed *meshed; /* this and the path's id are for finding its patches */
    uint32_t id;
    mesh_summary *summary;
    const drawn_profile *profile;
    bool is_sketched; /* it is one chunk, of which only the sketch can be drawn */
    uint32_t first_vertex;
    double cycle_length; /* metres in which the markings repeat */
    uint64_t upload;     /* the chunks that changed in this one count as rebuilt */
} listed_mesh;

/* Starts as zeros. */
typedef struct draw_list {
    index_list lists[LIST_COUNT];
    listed_row *rows; /* of the chunks that the lists refer to */
    size_t row_count, row_capacity;
    size_t chunk_count; /* in view */
} draw_list;

/* Replaces what `draws` holds. Returns false if memory runs out. */
bool draw_list_fill(draw_list *draws, const listed_mesh *mesh, const list_view *view,
                    chunk_reader *reader);

/* Whether the sketch of a mesh of one chunk, which has been measured, shows all that its vertices
 * would. */
bool sketch_suffices(const mesh_summary *summary, const list_view *view);

bool list_views_equal(const list_view *a, const list_view *b);

void draw_list_free(draw_list *draws);

#endif
