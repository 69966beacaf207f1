/* Subdivision: how many steps a span takes, and where. */
#ifndef CORE_DIVIDE_H
#define CORE_DIVIDE_H

#include "core/mesh.h"

enum { MAX_PIECES = 128 };

/* A part of a span with even steps. */
struct piece {
    double t, dt;
    uint32_t steps;
};

/* Sets the steps of the live ones among `count` spans. */
void tm_divide_spans(const trk_mesh *mesh, const struct scale *scale, struct span *spans,
                     size_t count);

/* The pieces of a span with SPAN_SPLIT, which are cheaper to find again than to keep. */
size_t tm_span_pieces(const trk_mesh *mesh, const struct scale *scale, const struct span *span,
                      struct piece pieces[MAX_PIECES]);

#endif
