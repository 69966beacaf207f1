/* Cuts: the repair that always works.
 *
 *     L1   L0
 *       \ /
 *        X
 *       / \  (the sections of one quad, crossing)
 *     R0---R1
 *
 * A quad's first triangle stands on its first section, L0 to R0, and is turned over if L1 is behind
 * that. So L1 slides along its own section to X. The triangle then has no area, and the second one
 * covers all that the quad sweeps on this side of X. What it sweeps beyond X is nearer to some
 * other part of the centre line, and is covered from there. The right edge is the mirror image.
 *
 * Each vertex is the tip of one triangle and stays on its section's line, so no cut can spoil
 * another, and each section keeps its centre. Where the centre line itself turns back within a
 * step, no cut will do, and the section that it turns back from is pinched to its centre.
 *
 * A lane is a quad. */
#ifndef CORE_KERNEL_CUT_H
#define CORE_KERNEL_CUT_H

#include "core/kernel/folds.h"

/* On a steep slope, a triangle that is cut to no area in plan stands upright, and rounding would
 * tip half of those over. So there a tip stays a little ahead, by at most this share of its
 * centre's lead. */
#define MOST_MARGIN 0.05f

/* How much of its way from the centre a tip can keep. */
struct kept {
    wide share;
    uint32_t cut, pinched;
};

/* `towards` is a unit vector square to the base. A cut tip is left up to `margin` ahead of it. */
INLINE void keep_ahead(struct kept *kept, wide3 towards, wide3 to_centre, wide3 to_tip, float slack,
                       float margin, wide_int wanted) {
    wide centre_lead = w3_dot(to_centre, towards), tip_lead = w3_dot(to_tip, towards);
    kept->pinched |= wide_bits(wanted & (centre_lead < -slack));
    centre_lead = wide_max(centre_lead, (wide){0});
    wide lead = wide_min(MOST_MARGIN * centre_lead, wide_all(margin));
    wide_int behind = wanted & (tip_lead < wide_select(lead < slack, wide_all(-slack), lead));
    kept->cut |= wide_bits(behind);
    wide share = (centre_lead - lead) / (centre_lead - tip_lead);
    kept->share = wide_select(behind, wide_min(share, kept->share), kept->share);
}

INLINE wide_int lanes_of(uint32_t bits) {
    return (((wide_int){0} + (int32_t)bits) >> (wide_int){EACH_FOUR(COUNTING)} & 1) != 0;
}

INLINE void add_section_bits(uint64_t words[QUAD_WORDS + 1], size_t section, uint64_t bits) {
    words[section / 64] |= bits << (section % 64);
    if (section % 64 + LANES > 64)
        words[section / 64 + 1] |= bits >> (64 - section % 64);
}

/* The first triangles of the quads have their tips on a left edge, and the second on a right. */
INLINE void cut_triangles(struct sections *sections, struct cuts *cuts, int edge, size_t quad,
                          uint32_t wanted) {
    bool is_right = edge % 2;
    size_t base = quad + is_right, tip = quad + !is_right;
    wide sign = wide_all(is_right ? -1 : 1), step = wide_all((float)sections->step);
    float slack = ROUNDING_BACK * (float)sections->step,
          *points = sections_edge(sections, edge) + tip;
    wide3 from = w3_load(sections->centres + base), centre = w3_load(sections->centres + tip);
    wide3 point = w3_load(points), to_centre = w3_sub(centre, from), to_tip = w3_sub(point, from);
    struct kept kept = {.share = wide_all(1)};
    keep_ahead(&kept, w3_scale(w3_unit(w3_load(sections->tangents + base)), sign), to_centre,
               to_tip, slack, 0, lanes_of(wanted));
    uint32_t climbing = wanted & quad_bits(sections->suspects.climbing, quad);
    if (climbing)
        keep_ahead(&kept, w3_scale(ahead_in_plan(sections, base), sign), to_centre, to_tip, slack,
                   slack, lanes_of(climbing));
    kept.cut &= ~kept.pinched;
    wide3 offset = w3_round(w3_scale(w3_sub(point, centre), kept.share / step));
    w3_store(points, w3_select(lanes_of(kept.cut), w3_add_scaled(centre, offset, step), point));
    add_section_bits(cuts->moved[edge], tip, kept.cut);
    add_section_bits(cuts->pinched[edge / 2], base, kept.pinched);
}

INLINE void pinch_sections(struct sections *sections, struct cuts *cuts, int edge) {
    const uint64_t *pinched = cuts->pinched[edge / 2];
    for (uint32_t word = 0; word <= QUAD_WORDS; word++) {
        cuts->moved[edge][word] |= pinched[word];
        for (uint64_t bits = pinched[word]; bits; bits &= bits - 1) {
            uint32_t section = 64 * word + (uint32_t)__builtin_ctzll(bits);
            planes_set(sections_edge(sections, edge), section,
                       planes_get(sections->centres, section));
        }
    }
}

static void cut_folds(struct sections *sections, struct cuts *cuts) {
    for (int left = 0; left < sections->edge_count; left += 2) {
        for (size_t quad = 0; quad < CHUNK_QUADS; quad += LANES) {
            uint32_t wanted = quad_bits(cuts->quads[left / 2], quad);
            if (!wanted)
                continue;
            cut_triangles(sections, cuts, left, quad, wanted);
            cut_triangles(sections, cuts, left + 1, quad, wanted);
        }
        pinch_sections(sections, cuts, left);
        pinch_sections(sections, cuts, left + 1);
    }
}

#endif
