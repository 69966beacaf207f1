/* Small questions about knots and the spans between them. */
#include "track/shape/knots.h"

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
