/* What is drawn beside the meshes: drop lines, a lap, and the pick. */
#ifndef RENDER_OVERLAY_H
#define RENDER_OVERLAY_H

#include "render/lap.h"
#include "render/pen.h"
#include "render/survey.h"

/* Posts from a raised path down to the ground, at least `spacing` metres apart. */
void overlay_drop_lines(pen *tool, const survey *map, double spacing, double ground);

typedef struct trace_point {
    trk_vec3 position;
    colour ink;
    bool joined, outside;
} trace_point;

/* A lap, coloured. Zero is none. */
typedef struct trace {
    trace_point *points;
    size_t count;
} trace;

/* Replaces `line` with a copy of `source`, which may be NULL. */
bool trace_set(trace *line, const lap *source, size_t channel, trk_error *error);

/* `width` is the track's. */
void overlay_trace(pen *tool, const trace *line, double width);

void overlay_highlight(pen *tool, const trk_hit *hit);

/* A ring round a point that is on no triangle. */
void overlay_miss(pen *tool, trk_vec3 point);

#endif
