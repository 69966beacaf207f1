/* Culling and level of detail: what to draw of one mesh in one frame. It makes no GL call. */
#ifndef RENDER_BATCH_H
#define RENDER_BATCH_H

#include "render/pattern.h"

/* A track narrower than this many window units gets a spine: a line that keeps it visible. */
#define SPINE_BELOW_UNITS 8.0

/* The arguments of one glMultiDrawElementsBaseVertex. */
typedef struct draw_list {
    int32_t *counts;
    uintptr_t *offsets; /* in bytes */
    int32_t *base_vertices;
    size_t length;
    size_t index_count;
} draw_list;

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
    bool tint_rebuilt;
} batch_desc;

/* Starts as zeros. */
typedef struct batch {
    draw_list surface, spine;
    /* The arguments of a glMultiDrawArrays, of the chunks that are drawn in full. */
    int32_t *full_firsts, *full_counts;
    size_t full_length;
    chunk_row *rows; /* by slot; those of drawn chunks lie from first_slot to before end_slot */
    size_t first_slot, end_slot;
    size_t chunk_count;
    trk_vec3 anchor; /* the lattice point nearest to the eye */
    size_t slot_capacity;
} batch;

bool batch_fill(batch *draws, survey *map, const pattern_set *patterns, const batch_desc *desc,
                trk_error *error);

void batch_free(batch *draws);

#endif
