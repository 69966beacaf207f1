/* A pipe as wide as the track. */
#include "core/profile/outlines.h"

enum { SIDES = 24 };

void tm_draw_tube(struct outlines *outlines, double width) {
    (void)width;
    struct outline_point middle = {
        .anchor = TRK_ANCHOR_RIGHT, .across_share = 0.5, .edge.material = TRK_MATERIAL_STEEL};
    tm_outlines_add_circle(outlines, middle, 0, 0.5, SIDES);
}
