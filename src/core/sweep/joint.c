/* Mitres, bevels and other sections that need double precision. */
#include "core/sweep/joint.h"

#define STRAIGHT_ON 1e-6 /* radians */
#define PLAIN_TURN 2e-5  /* more than floats could make of none */
#define SAME_BANK 1e-4
#define LONG_STEP 0.125 /* widths */
#define FLIPPED 1e-3    /* 1 + the cosine between two normals that have no useful mean */

/* Whether two spans are level and unbanked at one knot, and plainly turn there by less than a right
 * angle. Drawings and polylines have such a corner at nearly every knot. */
static bool is_level_mitre(const struct span_store *store, size_t before, size_t after) {
    const uint32_t odd = SPAN_OWN_FRAME | SPAN_REPEAT | SPAN_SHARP;
    if (after != before + 1 || store_values(store, VALUE_BANK)[after] != 0 ||
        store->flags[before] & odd || store->flags[after] & (odd | SPAN_LARGE))
        return false;
    trk_vec3 in = store_velocity(store, before, true), out = store_velocity(store, after, false);
    double along = v3_dot(in, out);
    return in.z == 0 && out.z == 0 && along > 0 && fabs(v3_cross(in, out).z) > PLAIN_TURN * along;
}

uint32_t tm_joint_kind(const struct span_store *store, size_t before, size_t after, double step) {
    if (is_level_mitre(store, before, after))
        return SPAN_MITRE | SPAN_LEVEL_MITRE;
    const double *left = store_values(store, VALUE_LEFT), *right = store_values(store, VALUE_RIGHT);
    const double *bank = store_values(store, VALUE_BANK);
    double jump =
        greater(fabs(left[before + 1] - left[after]), fabs(right[before + 1] - right[after]));
    double roll = bank[before + 1] - bank[after];
    if (jump > step || (fabs(roll) > SAME_BANK && fabs(remainder(roll, 2 * PI)) > SAME_BANK))
        return SPAN_BEVEL;
    struct frame a = tm_store_end_frame(store, before, true),
                 b = tm_store_end_frame(store, after, false);
    trk_vec3 turn = v3_sub(a.side, b.side), tilt = v3_sub(a.normal, b.normal);
    if (v3_dot(turn, turn) + v3_dot(tilt, tilt) < STRAIGHT_ON * STRAIGHT_ON)
        return 0;
    /* A mitre's length is sqrt(2 / (1 + cosine)) half-widths. */
    bool fits = 1 + v3_dot(a.side, b.side) >= 2.0 / (MITRE_LIMIT * MITRE_LIMIT);
    /* Where a banked road turns right back, the two means are parallel, and give no frame. */
    trk_vec3 ahead = v3_cross(v3_add(a.side, b.side), v3_add(a.normal, b.normal));
    return fits && 1 + v3_dot(a.normal, b.normal) > FLIPPED && v3_length(ahead) > FLIPPED
               ? SPAN_MITRE
               : SPAN_BEVEL;
}

struct section {
    trk_vec3 centre;
    struct frame frame;
    double offsets[MAX_EDGES]; /* along the side vector */
};

static struct section section_of(const struct sections *sections, trk_vec3 centre,
                                 struct frame frame, double left, double right) {
    double overhang = sections->overhang;
    return (struct section){centre, frame, {left, -right, left + overhang, -right - overhang}};
}

static inline struct section end_section(const struct sections *sections,
                                         const struct span_store *store, size_t span, bool at_end,
                                         trk_vec3 centre) {
    return section_of(sections, centre, tm_store_end_frame(store, span, at_end),
                      store_values(store, VALUE_LEFT)[span + at_end],
                      store_values(store, VALUE_RIGHT)[span + at_end]);
}

static inline void write_section(struct sections *sections, uint32_t index,
                                 const struct section *section) {
    double step = sections->step, scale = 1 / step;
    trk_vec3 centre = v3_scale(section->centre, scale), origin = v3_scale(sections->origin, scale);
    for (int edge = 0; edge < sections->edge_count; edge++) {
        trk_vec3 point = v3_add_scaled(centre, section->frame.side, section->offsets[edge] * scale);
        planes_set(sections_edge(sections, edge), index,
                   v3_scale(v3_sub(on_lattice(point, 1), origin), step));
    }
    planes_set(sections->normals, index, section->frame.normal);
    planes_set(sections->tangents, index, section->frame.tangent);
    if (!sections->with_centres)
        return;
    planes_set(sections->centres, index, v3_scale(v3_sub(on_lattice(centre, 1), origin), step));
    planes_set(sections->sides, index, section->frame.side);
}

void tm_section_write(struct sections *sections, uint32_t section, const struct span *span,
                      double t) {
    const struct section made = section_of(sections, span_position(span, t), tm_span_frame(span, t),
                                           easing_at(span->left, t), easing_at(span->right, t));
    write_section(sections, section, &made);
}

/* Its tangent is not a unit vector. */
static inline struct frame mitre(struct frame a, struct frame b) {
    trk_vec3 side = v3_scale(v3_add(a.side, b.side), 1 / (1 + v3_dot(a.side, b.side)));
    trk_vec3 tangent = v3_cross(side, v3_add(a.normal, b.normal));
    bool level = a.normal.z == 1 && b.normal.z == 1;
    return (struct frame){tangent, side, level ? a.normal : v3_unit(v3_cross(tangent, side))};
}

/* A bevel ends the first span squarely, draws its inner edge in to the knot, turns about that, and
 * goes out again. Only the turn has an area, so both spans keep all of theirs. */
static void write_bevel(struct sections *sections, struct fold_marks *marks, uint32_t index,
                        struct section a, struct section b) {
    double turn = v3_dot(b.frame.tangent, a.frame.side);
    for (int edge = turn < 0; edge < sections->edge_count; edge += 2) {
        a.offsets[edge] = b.offsets[edge] = 0;
        /* The inner edge is then trimmed like any other fold. */
        for (uint32_t quad = index; quad < index + BEVEL_QUADS && fabs(turn) > STRAIGHT_ON; quad++)
            marks[quad / 64].backward[edge] |= (uint64_t)1 << (quad % 64);
    }
    write_section(sections, index + 1, &a);
    write_section(sections, index + 2, &b);
}

void tm_joint_write(struct sections *sections, struct fold_marks *marks, uint32_t section,
                    bool only_first, const struct span_store *store, size_t before, size_t after) {
    trk_vec3 centre = store_knot(store, after);
    struct section a = end_section(sections, store, before, true, centre);
    struct section b = end_section(sections, store, after, false, centre);
    uint32_t flags = store->flags[after];
    if (flags & SPAN_MITRE) {
        b.frame = mitre(a.frame, b.frame);
        for (uint32_t i = 0; i <= (only_first ? 0 : joint_quads(flags)); i++)
            write_section(sections, section + i, &b);
        return;
    }
    assert(flags & SPAN_BEVEL);
    write_section(sections, section, &a);
    if (!only_first)
        write_bevel(sections, marks, section, a, b);
}

static bool takes_long_steps(const struct span_store *store, size_t span) {
    return store_values(store, VALUE_LENGTH)[span] >
           LONG_STEP * store_width(store, span) * store->steps[span];
}

bool tm_joint_needs_twin(const struct span_store *store, size_t before, size_t after) {
    return !(store->flags[after] & SPAN_BEVEL) &&
           ((store->flags[before] & SPAN_MAY_FOLD && takes_long_steps(store, after)) ||
            (store->flags[after] & SPAN_MAY_FOLD && takes_long_steps(store, before)));
}
