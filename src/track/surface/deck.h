/* A piece while its junction is made: its rows are read from the mesh, it is raised to meet the
 * pieces that it gives way to, and it says where any point lies on it or beside it. */
#ifndef TRACK_SURFACE_DECK_H
#define TRACK_SURFACE_DECK_H

#include "track/surface/surface.h"

/* Rows that turn so little that a point's place among them can be found by halving. */
typedef struct row_run {
    size_t first, last;
    box3 bounds;
} row_run;

typedef struct deck {
    piece *own;
    cross_section section;
    row_run *runs;
    size_t run_count;
} deck;

typedef struct deck_place {
    size_t row;
    double along;   /* the share of the way to the next row */
    double across;  /* 0 at the left edge and 1 at the right */
    double outside; /* metres past an edge or an end; negative on the deck */
    double beyond;  /* metres ahead of the rows, or if negative behind them */
} deck_place;

static inline const trk_vertex *deck_row(const deck *on, size_t row) {
    return on->own->row_vertices + row * on->section.column_count;
}

static inline double deck_v(const deck *on, size_t row) {
    return on->own->rows[row].v;
}

/* Gives the piece its rows. Unless the junction `is_level`, long quads get some more, which a lift
 * can bend. Returns false if memory runs out; the runs must be released in any case. */
bool tm_deck_read(deck *made, piece *own, trk_meshed *meshed, bool is_level);

/* Raises the last of `count` decks onto the surface of the others, and chooses its strips. */
void tm_deck_fit(deck *decks, size_t count, double reach);

/* The place that is least outside. Its `outside` is infinite if none is within `reach`. */
deck_place tm_deck_locate(const deck *on, trk_vec3 point, double reach);

/* The face of the deck that is at a place, or nearest to it. */
uint32_t tm_deck_face(const deck *on, const deck_place *at, trk_vec3 point);

/* The vertex of a face at a place; beside the face, of its plane. */
trk_vertex tm_deck_vertex(const deck *on, const deck_place *at, uint32_t face_number,
                          trk_vec3 point);

/* The height at a point of the decks within `reach`, each carried on past its edges; the nearer
 * counts for much more. NaN if there is none. */
double tm_decks_height(const deck *decks, size_t count, trk_vec3 point, double reach);

#endif
