/* Small questions about knots and the spans between them. */
#include "track/shape/knots.h"

#include <trackmesh/parts.h>
#include <trackmesh/shape.h>

trk_knot tm_knot_between(const trk_knot *from, const trk_knot *to, double share) {
    trk_knot knot = {.position = v3_lerp(from->position, to->position, share),
                     .width_left = from->width_left + share * (to->width_left - from->width_left),
                     .width_right =
                         from->width_right + share * (to->width_right - from->width_right),
                     .bank = from->bank + share * (to->bank - from->bank)};
    copy_span_details(&knot, from);
    if (share == 0 && from->flags & TRK_KNOT_UP) {
        knot.up = from->up;
        knot.flags |= TRK_KNOT_UP;
    }
    return knot;
}

trk_knot tm_knot_frozen(const trk_path *path, size_t index) {
    trk_path_desc desc = trk_path_describe(path);
    size_t count = desc.knot_count;
    trk_knot knot = trk_path_resolve_knot(path, index);
    if ((desc.closed || index > 0) &&
        !is_same_place(&knot, &desc.knots[(index + count - 1) % count]))
        knot.flags |= TRK_KNOT_IN;
    if ((desc.closed || index + 1 < count) &&
        !is_same_place(&knot, &desc.knots[(index + 1) % count]))
        knot.flags |= TRK_KNOT_OUT;
    return knot;
}

static trk_vec3 reflected(trk_vec3 v, trk_vec3 normal) {
    return v3_add_scaled(v, normal, -2 * v3_dot(v, normal));
}

void trk_knots_mirror(trk_knot *knots, size_t knot_count, const trk_profile *profile,
                      trk_vec3 point, trk_vec3 direction) {
    trk_vec3 normal = v3_unit((trk_vec3){-direction.y, direction.x, 0});
    normal = v3_length(normal) > 0 ? normal : (trk_vec3){0, 1, 0};
    for (trk_knot *knot = knots; knot < knots + knot_count; knot++) {
        const trk_knot old = *knot;
        knot->position = v3_add(point, reflected(v3_sub(old.position, point), normal));
        knot->in = reflected(old.in, normal);
        knot->out = reflected(old.out, normal);
        knot->up = reflected(old.up, normal);
        knot->width_left = old.width_right;
        knot->width_right = old.width_left;
        knot->bank = 0 - old.bank;
        knot->absent_parts = trk_parts_mirror(profile, old.absent_parts);
    }
}
