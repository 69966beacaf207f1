/* Mitres, bevels and other sections that need double precision. */
#include "core/sweep/joint.h"

#define STRAIGHT_ON 1e-6 /* radians */
#define SAME_BANK 1e-4
#define LONG_STEP 0.125 /* widths */
#define FLIPPED 1e-3    /* 1 + the cosine between two normals that have no useful mean */

uint32_t tm_joint_kind(const struct span_store *store, size_t before, size_t after, double step) {
    const double *left = store_values(store, VALUE_LEFT), *right = store_values(store, VALUE_RIGHT);
    const double *bank = store_values(store, VALUE_BANK);
    double jump =
        greater(fabs(left[before + 1] - left[after]), fabs(right[before + 1] - right[after]));
    double roll = bank[before + 1] - bank[after];
    if (jump > step || (fabs(roll) > SAME_BANK && fabs(remainder(roll, 2 * PI)) > SAME_BANK))
        return SPAN_BEVEL;
    struct frame a = tm_store_end_frame(store, before, true),
                 b = tm_store_end_frame(store, after, false);
    if (v3_distance(a.side, b.side) + v3_distance(a.normal, b.normal) < STRAIGHT_ON)
        return 0;
    /* A mitre's length is sqrt(2 / (1 + cosine)) half-widths. */
    bool fits = 1 + v3_dot(a.side, b.side) >= 2.0 / (MITRE_LIMIT * MITRE_LIMIT);
    return fits && 1 + v3_dot(a.normal, b.normal) > FLIPPED ? SPAN_MITRE : SPAN_BEVEL;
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

static void write_section(struct sections *sections, uint32_t index, struct section section) {
    for (int edge = 0; edge < sections->edge_count; edge++) {
        trk_vec3 point = v3_add_scaled(section.centre, section.frame.side, section.offsets[edge]);
        planes_set(sections_edge(sections, edge), index,
                   v3_sub(on_lattice(point, sections->step), sections->origin));
    }
    planes_set(sections->normals, index, section.frame.normal);
    planes_set(sections->tangents, index, section.frame.tangent);
    if (!sections->with_centres)
        return;
    planes_set(sections->centres, index,
               v3_sub(on_lattice(section.centre, sections->step), sections->origin));
    planes_set(sections->sides, index, section.frame.side);
}

void tm_section_write(struct sections *sections, uint32_t section, const struct span *span,
                      double t) {
    write_section(sections, section,
                  section_of(sections, span_position(span, t), tm_span_frame(span, t),
                             easing_at(span->left, t), easing_at(span->right, t)));
}

static struct frame mitre(struct frame a, struct frame b) {
    trk_vec3 side = v3_scale(v3_add(a.side, b.side), 1 / (1 + v3_dot(a.side, b.side)));
    struct frame frame = tm_frame_from_axis(v3_add(a.normal, b.normal), v3_unit(side));
    /* That frame looks along the side, so its own side points backwards. */
    return (struct frame){v3_scale(frame.side, -1), side, frame.normal};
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
    write_section(sections, index + 1, a);
    write_section(sections, index + 2, b);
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
            write_section(sections, section + i, b);
        return;
    }
    assert(flags & SPAN_BEVEL);
    write_section(sections, section, a);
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
