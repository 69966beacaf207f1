/* A coaster's track: a rail along each edge, and a spine under the centre. */
#include "core/profile/outlines.h"

/* As shares of the track's typical width. */
#define RAIL_RADIUS 0.06
#define SPINE_RADIUS 0.13
#define SPINE_DEPTH 0.35

enum { SIDES = 10 };

static void add_pipe(struct outlines *outlines, const char *part, trk_anchor anchor, double up,
                     double radius) {
    struct edge edge = {.material = TRK_MATERIAL_STEEL, .part = tm_outlines_part(outlines, part)};
    struct outline_point middle = {.anchor = anchor, .up = up, .edge = edge};
    tm_outlines_add_circle(outlines, middle, radius, 0, SIDES);
}

void tm_draw_rails(struct outlines *outlines, double width) {
    add_pipe(outlines, "left_rail", TRK_ANCHOR_LEFT, 0, RAIL_RADIUS * width);
    add_pipe(outlines, "right_rail", TRK_ANCHOR_RIGHT, 0, RAIL_RADIUS * width);
    add_pipe(outlines, "spine", TRK_ANCHOR_CENTRE, -SPINE_DEPTH * width, SPINE_RADIUS * width);
}
