/* Cuts a triangle along the rims that cross it, and keeps the pieces that no cover hides.
 *
 * Pieces are convex, and a rim splits one only if it runs right across it. Where a rim ends inside
 * a piece, the piece first becomes a fan round that point. So an edge gains a vertex only where a
 * rim crosses it, its neighbour gains the same one, and the surface has no cracks.
 *
 * | Of a road that...  | Deck              | Underside           | The rest            |
 * | gives way          | under a deck      | under deck or verge | under deck or verge |
 * | is given way to    | stays             | stays               | under a deck        |
 *
 * is what goes. Where the top of a solid is cut away, a wall closes what is left. */
#ifndef TRACK_SURFACE_CUT_H
#define TRACK_SURFACE_CUT_H

#include "track/surface/covers.h"
#include "track/surface/draft.h"

/* All but the last field are blended along an edge. */
typedef struct corner {
    trk_vec3 position, normal;
    double u;
    double t;        /* from 0 at the quad's first section to 1 at its second */
    double rise;     /* above the driving surface */
    double depth;    /* of the solid under it */
    bool starts_cut; /* the edge to the next corner lies along a rim */
} corner;

/* Starts as zeros, but for the first two fields. */
typedef struct cutter {
    const site *at; /* its `near` covers apply */
    patch_draft *draft;
    double v[2], centre_z[2]; /* at the quad's two sections */
    double t[2];              /* the share of the quad that is wanted */
    bool has_hidden;          /* some piece was left out */
    double hidden_area;       /* of the pieces of deck among those */
    struct piece *pieces;     /* that wait to be cut */
    size_t piece_count, piece_capacity;
} cutter;

/* Adds what is left of the triangle to the draft, which notes a failure. */
void tm_cut_triangle(cutter *knife, const corner corners[3], face_kind kind, uint8_t material);

void tm_cutter_free(cutter *knife);

#endif
