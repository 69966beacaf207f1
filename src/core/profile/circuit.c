/* A race track: a slab with a low kerb outside each edge, and a verge of grass beyond that. A kerb
 * rises gently from the road, so that a car can ride it. Where one is absent there is grass.
 *
 *           11                          2
 *   9 ____10/""--.__________________.--""\3____ 4
 *   8|           0                  1          |5
 *   7|_________________________________________|6
 */
#include "base/array.h"
#include "core/profile/materials.h"
#include "core/profile/outlines.h"

/* As shares of the track's typical width, and from its edge. */
#define CREST_OUT 0.08
#define CREST_HEIGHT 0.005
#define KERB_OUT 0.11
#define VERGE_OUT 0.22
#define VERGE_DROP 0.006 /* so that it passes under a road that comes close */
#define TURF 0.02 /* the grass goes down the side, as far as the ground may leave that bare */
#define THICKNESS 0.04

static struct edge fixed(uint8_t material, double u_start, double u_end) {
    return (struct edge){.material = material, .own_u = true, .u = {u_start, u_end}};
}

static struct edge kerb(uint8_t part, double u_start, double u_end) {
    struct edge edge = fixed(TRK_MATERIAL_KERB, u_start, u_end);
    edge.part = part;
    edge.lies_on = 1 + MATERIAL_GRASS;
    return edge;
}

static struct outline_point corner(trk_anchor anchor, double out, double up, struct edge edge) {
    return (struct outline_point){
        .anchor = anchor, .across = anchor == TRK_ANCHOR_LEFT ? out : -out, .up = up, .edge = edge};
}

void tm_draw_circuit(struct outlines *outlines, double width) {
    uint8_t left = tm_outlines_part(outlines, "left_kerb");
    uint8_t right = tm_outlines_part(outlines, "right_kerb");
    double crest = CREST_OUT * width, top = CREST_HEIGHT * width, foot = KERB_OUT * width;
    double out = VERGE_OUT * width, drop = -VERGE_DROP * width, bottom = -THICKNESS * width;
    double turf = -TURF * width;
    const struct outline_point points[] = {
        corner(TRK_ANCHOR_LEFT, 0, 0, fixed(TRK_MATERIAL_ASPHALT, 0, 1)),
        corner(TRK_ANCHOR_RIGHT, 0, 0, kerb(right, 1.01, 1.08)),
        corner(TRK_ANCHOR_RIGHT, crest, top, kerb(right, 1.08, 1.11)),
        corner(TRK_ANCHOR_RIGHT, foot, drop / 2, fixed(MATERIAL_GRASS, 1.11, 1.22)),
        corner(TRK_ANCHOR_RIGHT, out, drop, fixed(MATERIAL_GRASS, 1.22, 1.24)),
        corner(TRK_ANCHOR_RIGHT, out, turf, fixed(TRK_MATERIAL_CONCRETE, 1.24, 1.3)),
        corner(TRK_ANCHOR_RIGHT, out, bottom, fixed(TRK_MATERIAL_CONCRETE, 1.3, 1.9)),
        corner(TRK_ANCHOR_LEFT, out, bottom, fixed(TRK_MATERIAL_CONCRETE, -0.3, -0.24)),
        corner(TRK_ANCHOR_LEFT, out, turf, fixed(MATERIAL_GRASS, -0.24, -0.22)),
        corner(TRK_ANCHOR_LEFT, out, drop, fixed(MATERIAL_GRASS, -0.22, -0.11)),
        corner(TRK_ANCHOR_LEFT, foot, drop / 2, kerb(left, -0.11, -0.08)),
        corner(TRK_ANCHOR_LEFT, crest, top, kerb(left, -0.08, -0.01)),
    };
    tm_outlines_add(outlines, points, COUNT_OF(points), true);
}
