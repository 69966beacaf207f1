/* A slab with a kerb outside each edge.
 *
 *    6 __ 7          2 __ 3
 *     |  |____________|  |
 *     |  0            1  |
 *    5|__________________|4
 */
#include "base/array.h"
#include "core/profile/outlines.h"

/* As shares of the track's typical width. */
#define KERB_WIDTH 0.08
#define KERB_HEIGHT 0.012
#define THICKNESS 0.04

static struct outline_point corner(trk_anchor anchor, double across, double up, uint8_t material,
                                   uint8_t part, double u_start, double u_end) {
    return (struct outline_point){
        .anchor = anchor,
        .across = across,
        .up = up,
        .edge = {.material = material, .part = part, .own_u = true, .u = {u_start, u_end}}};
}

void tm_draw_road(struct outlines *outlines, double width) {
    uint8_t left = tm_outlines_part(outlines, "left_kerb");
    uint8_t right = tm_outlines_part(outlines, "right_kerb");
    double out = KERB_WIDTH * width, top = KERB_HEIGHT * width, bottom = -THICKNESS * width;
    const struct outline_point points[] = {
        corner(TRK_ANCHOR_LEFT, 0, 0, TRK_MATERIAL_ASPHALT, 0, 0, 1),
        corner(TRK_ANCHOR_RIGHT, 0, 0, TRK_MATERIAL_KERB, right, 1.01, 1.02),
        corner(TRK_ANCHOR_RIGHT, 0, top, TRK_MATERIAL_KERB, right, 1.02, 1.1),
        corner(TRK_ANCHOR_RIGHT, -out, top, TRK_MATERIAL_CONCRETE, right, 1.11, 1.2),
        corner(TRK_ANCHOR_RIGHT, -out, bottom, TRK_MATERIAL_CONCRETE, 0, 1.2, 1.9),
        corner(TRK_ANCHOR_LEFT, out, bottom, TRK_MATERIAL_CONCRETE, left, -0.2, -0.11),
        corner(TRK_ANCHOR_LEFT, out, top, TRK_MATERIAL_KERB, left, -0.1, -0.02),
        corner(TRK_ANCHOR_LEFT, 0, top, TRK_MATERIAL_KERB, left, -0.02, -0.01),
    };
    tm_outlines_add(outlines, points, COUNT_OF(points), true);
}
