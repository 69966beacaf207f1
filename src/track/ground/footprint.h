/* What the ground needs of a meshed track, copied. README.md in this folder has the words. */
#ifndef TRACK_GROUND_FOOTPRINT_H
#define TRACK_GROUND_FOOTPRINT_H

#include <trackmesh/ground.h>

#include "geom/box.h"
#include "track/surface/cross_section.h"

#define WALL_NORMAL_Z 0.25 /* no land follows a road that is steeper than this, or 75 degrees */

enum { MAX_FOOTPRINT_ROWS = 8000000 }; /* and faces, together */

typedef struct swath_row {
    trk_vec3 feet[2];
    double s;
    uint32_t swath;
    bool is_raised; /* the quad from here to the next row */
} swath_row;

typedef enum swath_kind {
    SWATH_ROAD,
    SWATH_RAILS, /* or any profile without a deck; its feet are its two sides */
    SWATH_CORNER /* the roadside round a junction's added corner, with its foot on the right */
} swath_kind;

typedef struct swath {
    swath_kind kind;
    bool closed; /* its last row repeats its first */
    size_t path;
    double width; /* the path's typical one */
    double drop;
    double depth;  /* of the profile, below the feet */
    double length; /* how much s grows along it */
} swath;

/* A triangle or a quad of a deck, where the rows do not tell its shape: in a junction, a fold or a
 * twist. */
typedef struct deck_face {
    trk_vec3 corners[4];
    size_t count;
} deck_face;

struct trk_footprint {
    trk_allocator allocator;
    swath *swaths;
    swath_row *rows; /* swath by swath */
    deck_face *faces;
    size_t swath_count, row_count, face_count;
    size_t swath_capacity, row_capacity, face_capacity;
};

/* How far a quad may be from the real surface, for each of three reasons: the mesh's own twist, the
 * rows that were left out, and its twist. The drop has room for them. */
static inline double slack_of(const swath *own) {
    return own->drop / 5;
}

static inline swath_row row_between(const swath_row *from, const swath_row *to, double share) {
    swath_row row = *from;
    for (int side = 0; side < 2; side++)
        row.feet[side] = v3_lerp(from->feet[side], to->feet[side], share);
    row.s += share * (to->s - from->s);
    return row;
}

/* Twice as long as the area of the quad from `row` to the next. */
static inline trk_vec3 normal_after(const swath_row *row) {
    return v3_cross(v3_sub(row[1].feet[RIGHT], row->feet[LEFT]),
                    v3_sub(row[1].feet[LEFT], row->feet[RIGHT]));
}

/* How far in height either diagonal of that quad is from its middle; infinite for a wall. */
double tm_twist_after(const swath_row *row);

#endif
