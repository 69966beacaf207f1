/* Subdivision of careful spans: how many steps one takes, and where. */
#ifndef CORE_SWEEP_DIVIDE_H
#define CORE_SWEEP_DIVIDE_H

#include "core/sweep/settings.h"

enum { MAX_PIECES = 128 };

/* A part of a span with even steps. */
struct piece {
    double t, dt;
    uint32_t steps;
};

/* Sets a live span's steps, SPAN_SPLIT and SPAN_MAY_FOLD. */
void tm_divide_span(const struct mesh_settings *settings, struct span *span);

/* The pieces of a divided span, which are cheaper to find again than to keep. */
size_t tm_span_pieces(const struct mesh_settings *settings, const struct span *span,
                      struct piece pieces[MAX_PIECES]);

/* How many of a span's steps are sure to stay within a chunk's extent. */
uint32_t tm_steps_per_chunk(const struct mesh_settings *settings, const struct span *span);

#endif
