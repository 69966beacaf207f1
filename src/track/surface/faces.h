/* What a mesh's columns say of its profile: where its deck is, and which strips it has when some
 * parts are absent.
 *
 * A part is one or more runs of strips. Where a run is absent, a chord from its first column to its
 * last keeps the outline whole, unless nothing of the outline is left to join.
 *
 *      __                                     cap: the run, closed by its chord
 *     |  |________          ________           __
 *     |                   /                   |  |
 *     |___________      /___________          |/
 */
#ifndef TRACK_SURFACE_FACES_H
#define TRACK_SURFACE_FACES_H

#include <trackmesh/sweep.h>

enum { MAX_COLUMNS = 2 * TRK_MAX_PROFILE_POINTS, MAX_FACES = TRK_MAX_PROFILE_POINTS };

typedef enum face_kind { FACE_DECK, FACE_UNDERSIDE, FACE_OTHER } face_kind;

/* A strip or a chord. */
typedef struct face {
    uint8_t left, right; /* columns */
    uint8_t material;
    uint8_t outline;
    bool is_chord;
    face_kind kind;
    double depth[2]; /* of the solid under each column, if the face is the top of one */
} face;

typedef struct cross_section {
    const trk_column *columns;
    uint32_t column_count;
    double across[MAX_COLUMNS], up[MAX_COLUMNS]; /* at the typical width; overhangs not to scale */
    face strips[MAX_FACES];                      /* no run passes the end of its outline's */
    uint32_t strip_count;
    uint32_t parts; /* a bit for each */
    bool has_deck;
    uint8_t deck_edge[2], verge_edge[2]; /* columns: on the left, then on the right */
} cross_section;

/* Some columns, in order round a polygon that faces the path's end. */
typedef struct cap {
    uint32_t count;
    uint8_t columns[MAX_FACES + 1];
    uint8_t material;
} cap;

/* The parts that a mesh's profile has. */
uint32_t tm_parts_of(const trk_mesh *mesh);

void tm_cross_section_read(cross_section *section, const trk_mesh *mesh);

/* Writes at most MAX_FACES faces, and returns their number. */
uint32_t tm_faces_list(const cross_section *section, uint32_t absent, face *faces);

/* The caps where a stretch that lacks the parts `absent` meets one that lacks `*beyond`, or ends
 * if that is NULL. Writes at most MAX_FACES, and returns their number. */
uint32_t tm_caps_list(const cross_section *section, uint32_t absent, const uint32_t *beyond,
                      cap *caps);

#endif
