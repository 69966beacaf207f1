/* The built-in demo: a circuit that moves, so that all of it is regenerated in every frame. */
#ifndef RENDER_DEMO_H
#define RENDER_DEMO_H

#include <trackmesh/io.h>

/* A track of one path, as at time 0. `options` may be NULL; its width, closure, curve, frame and
 * profile apply. */
trk_track *demo_create(const trk_read_desc *options, trk_error *error);

/* Splices every knot of a track from demo_create to where it is at this time. Widths are kept. */
bool demo_animate(trk_track *demo, double seconds, trk_error *error);

#endif
