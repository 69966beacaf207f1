/* The driving surface alone. */
#include "core/profile/outlines.h"

void tm_draw_ribbon(struct outlines *outlines, double width) {
    (void)width;
    const struct outline_point points[] = {
        {.anchor = TRK_ANCHOR_LEFT, .edge.material = TRK_MATERIAL_ASPHALT},
        {.anchor = TRK_ANCHOR_RIGHT}};
    tm_outlines_add(outlines, points, 2, false);
}
