/* Mitres, bevels and other sections that need double precision. */
#include "core/joint.h"

#define STRAIGHT_ON 1e-6 /* radians */
#define SAME_BANK 1e-4
#define FLIPPED 1e-3 /* 1 + the cosine between two normals that have no useful mean */

uint8_t tm_joint_kind(const struct span *before, const struct span *after, double step) {
    double jump = greater(fabs(ramp_at(before->left, 1) - after->left.start),
                          fabs(ramp_at(before->right, 1) - after->right.start));
    double roll = (double)before->bank + before->bank_change - after->bank;
    if (jump > step || (fabs(roll) > SAME_BANK && fabs(remainder(roll, 2 * PI)) > SAME_BANK))
        return SPAN_BEVEL;
    struct frame a = tm_span_frame(before, 1), b = tm_span_frame(after, 0);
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

static struct section section_of(const struct sheet *sheet, const struct span *span, double t,
                                 trk_vec3 centre) {
    double left = ramp_at(span->left, t), right = ramp_at(span->right, t);
    double overhang = sheet->profile->overhang;
    return (struct section){
        centre, tm_span_frame(span, t), {left, -right, left + overhang, -right - overhang}};
}

static void write_section(const struct sheet *sheet, uint32_t index, struct section section) {
    for (int edge = 0; edge < sheet->profile->edge_count; edge++) {
        trk_vec3 point = v3_add_scaled(section.centre, section.frame.side, section.offsets[edge]);
        planes_set(sheet->planes + PLANE_EDGES + edge * VECTOR_FLOATS, index,
                   v3_sub(on_lattice(point, sheet->step), sheet->origin));
    }
    planes_set(sheet->planes + PLANE_NORMAL, index, section.frame.normal);
    planes_set(sheet->tangents, index, section.frame.tangent);
    if (sheet->profile->ribbon)
        return;
    planes_set(sheet->planes + PLANE_CENTRE, index,
               v3_sub(on_lattice(section.centre, sheet->step), sheet->origin));
    planes_set(sheet->planes + PLANE_SIDE, index, section.frame.side);
}

void tm_section_write(const struct sheet *sheet, uint32_t section, const struct span *span,
                      double t) {
    write_section(sheet, section, section_of(sheet, span, t, span_position(span, t)));
}

static struct frame mitre(struct frame a, struct frame b) {
    trk_vec3 side = v3_scale(v3_add(a.side, b.side), 1 / (1 + v3_dot(a.side, b.side)));
    struct frame frame = tm_frame_from_axis(v3_add(a.normal, b.normal), v3_unit(side));
    /* That frame looks along the side, so its own side points backwards. */
    return (struct frame){v3_scale(frame.side, -1), side, frame.normal};
}

/* A bevel ends the first span squarely, draws its inner edge in to the knot, turns about that, and
 * goes out again. Only the turn has an area, so both spans keep all of theirs. */
static void write_bevel(const struct sheet *sheet, struct chunk *chunk, uint32_t index,
                        struct section a, struct section b) {
    double turn = v3_dot(b.frame.tangent, a.frame.side);
    for (int edge = turn < 0; edge < sheet->profile->edge_count; edge += 2) {
        a.offsets[edge] = b.offsets[edge] = 0;
        /* The inner edge is then trimmed like any other fold. */
        for (uint32_t quad = 0; quad < BEVEL_QUADS && fabs(turn) > STRAIGHT_ON; quad++)
            flag_quad(chunk, edge, index + quad);
    }
    write_section(sheet, index + 1, a);
    write_section(sheet, index + 2, b);
}

void tm_joint_write(const struct sheet *sheet, struct chunk *chunk, uint32_t section,
                    const struct span *before, const struct span *after) {
    struct section a = section_of(sheet, before, 1, after->c[0]);
    struct section b = section_of(sheet, after, 0, after->c[0]);
    if (after->flags & SPAN_MITRE) {
        b.frame = mitre(a.frame, b.frame);
        write_section(sheet, section, b);
        return;
    }
    write_section(sheet, section, a);
    if (section < chunk->quad_count)
        write_bevel(sheet, chunk, section, a, b);
}
