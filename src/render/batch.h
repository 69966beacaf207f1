/* Culling and level of detail: what to draw of one mesh in one frame. It makes no GL call. */
#ifndef RENDER_BATCH_H
#define RENDER_BATCH_H

#include "render/pattern.h"
#include "render/survey.h"

/* A track narrower than this many window units gets a spine: a line that keeps it visible. */
#define SPINE_BELOW_UNITS 8.0

/* Numbers of vertices in the whole vertex buffer. */
typedef struct index_list {
    uint32_t *indices;
    size_t count, capacity;
} index_list;

typedef enum list_kind {
    LIST_SURFACE, /* triangles */
    LIST_SPINE,   /* lines with adjacency */
    LIST_POINTS,  /* the vertices of the chunks that are drawn in full, if asked for */
    LIST_COUNT
} list_kind;

/* Two texels of the table that track.vert reads. */
typedef struct chunk_row {
    float origin[3]; /* from batch.anchor */
    float phase;     /* of the markings' cycle, at the chunk's start */
    float s;
    float rebuilt; /* 1 to tint it, or 0 */
    float unused[2];
} chunk_row;

typedef struct batch_desc {
    const camera *cam;
    double ground;       /* a chunk whose shadow is in view is drawn too */
    double cycle_length; /* metres in which the markings repeat */
    bool fine;           /* keep every section that can be told from its neighbours */
    bool points;
    bool tint_rebuilt;
} batch_desc;

/* Starts as zeros. */
typedef struct batch {
    index_list lists[LIST_COUNT];
    chunk_row *rows; /* by slot; those in use lie from first_slot to before end_slot */
    size_t row_capacity;
    size_t first_slot, end_slot;
    size_t chunk_count; /* in view */
    trk_vec3 anchor;    /* the lattice point nearest to the eye */
    pattern step;
    uint16_t *scratch; /* room for one chunk's indices */
    size_t scratch_capacity;
} batch;

/* Takes a little time for each chunk, and otherwise time that follows the detail on screen. */
bool batch_fill(batch *draws, survey *map, const batch_desc *desc, trk_error *error);

void batch_free(batch *draws);

#endif
