/* The ways in which a track is drawn. Each is at most four draws, however many paths there are. */
#ifndef RENDER_TRACK_PASSES_H
#define RENDER_TRACK_PASSES_H

#include "render/draw/frame.h"
#include "render/track/drawn_track.h"

/* In the order that they are drawn. */
typedef enum pass {
    PASS_HAIRLINE_CASING, /* a dark edge, without which a light colouring is lost on the ground */
    PASS_HAIRLINE_VERGE,  /* a pale one, for asphalt on grass */
    PASS_HAIRLINE,
    PASS_SURFACE,
    PASS_WIREFRAME,
    PASS_NORMALS
} pass;

typedef struct pass_options {
    bool sections;      /* a line across each */
    double opacity;     /* of the surface */
    int32_t band_path;  /* the id of the path that takes the band's colours, or -1 */
    size_t band_length; /* how many of those there are */
} pass_options;

/* The track has been prepared for this frame. */
void pass_draw(scene_frame *frame, drawn_track *track, pass kind, const pass_options *options);

#endif
