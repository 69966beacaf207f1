/* What a mesh's columns say of its profile: what each face is, and which faces it has when some
 * parts are absent.
 *
 *      __                     __
 *     |  |___________________|  |      The deck is driven on. A roadside is all that lies at or
 *     |          deck           |      beyond one of its edges, such as a kerb or a barrier.
 *     |_________________________|
 *
 * A part is one or more runs of faces. Where a run is absent, a chord from its first column to its
 * last keeps the outline whole, unless nothing of the outline is left to join. */
#ifndef TRACK_SURFACE_CROSS_SECTION_H
#define TRACK_SURFACE_CROSS_SECTION_H

#include <trackmesh/sweep.h>

enum { MAX_COLUMNS = 2 * TRK_MAX_PROFILE_POINTS, MAX_FACES = TRK_MAX_PROFILE_POINTS };
enum { LEFT, RIGHT };

typedef enum face_kind { FACE_LEFT = LEFT, FACE_RIGHT = RIGHT, FACE_DECK, FACE_MIDDLE } face_kind;

typedef struct face {
    uint8_t left, right; /* columns */
    uint8_t material;
    uint8_t outline;
    uint8_t kind; /* a face_kind */
    bool is_chord;
    bool tapers; /* where its part ends */
} face;

typedef struct face_list {
    face items[MAX_FACES];
    uint32_t count;
} face_list;

typedef struct cross_section {
    const trk_column *columns;
    uint32_t column_count;
    double width, step, max_error;               /* the mesh's */
    double across[MAX_COLUMNS], up[MAX_COLUMNS]; /* of each column, at that width */
    face_list faces;                             /* no run passes the end of its outline's */
    bool has_fixed_steps;
    uint32_t parts; /* a bit for each */

    /* The rest is set only if the profile has a deck. */
    face_list deck;     /* from left to right, with a chord across any gap */
    double widest_face; /* of the deck, as a share of all */
    uint8_t edge[2];    /* columns: where the deck ends on each side, */
    uint8_t outer[2];   /* the one that is furthest out, */
    uint8_t bottom[2];  /* and where the roadside joins the underside */
    bool has_underside;
    uint8_t underside_material;
} cross_section;

/* A mesh's error bound; with fixed subdivisions, the usual one. */
static inline double error_bound(const trk_mesh_info *info) {
    return info->max_error > 0 ? info->max_error : 1e-3 * info->typical_width;
}

void tm_cross_section_read(cross_section *section, const trk_mesh *mesh);

/* How far a column lies outside the deck on one side, and how far above its edge. */
static inline double outside_of(const cross_section *section, int side, uint8_t column) {
    double edge = section->across[section->edge[side]];
    return side == LEFT ? section->across[column] - edge : edge - section->across[column];
}

static inline double height_of(const cross_section *section, int side, uint8_t column) {
    return section->up[column] - section->up[section->edge[side]];
}

static inline double roadside_width(const cross_section *section, int side) {
    return outside_of(section, side, section->outer[side]);
}

/* The unit normal at one end (0 or 1) of a face: to the left, and up. */
void tm_face_normal(const cross_section *section, const face *strip, int end, double normal[2]);

void tm_list_faces(const cross_section *section, uint32_t absent, face_list *faces);

/* Visits the faces round each cap, in order, where a stretch that lacks the parts `absent` meets
 * one that lacks `*beyond`, or ends if that is NULL. */
typedef void cap_visitor(void *context, const face *faces, uint32_t count);
void tm_visit_caps(const cross_section *section, uint32_t absent, const uint32_t *beyond,
                   cap_visitor *visit, void *context);

/* The same for each run of faces of one kind, closed by a chord. */
void tm_visit_runs(const face_list *faces, face_kind kind, cap_visitor *visit, void *context);

#endif
