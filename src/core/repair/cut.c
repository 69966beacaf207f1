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
 * step, no cut will do, and the section that it turns back from is pinched to its centre. */
#include "core/repair/mend.h"

#include "core/sweep/sweep.h"

struct cutter {
    const struct sections *sections;
    int32_t offset; /* the number of their first */
    struct draft *draft;
    uint64_t pinched[MAX_EDGES / 2][QUAD_WORDS + 1]; /* sections of the draft */
};

static trk_vec3 centre_of(const struct cutter *cutter, uint32_t section) {
    return v3_add(cutter->sections->origin, planes_get(cutter->sections->centres, section));
}

/* The draft's number for a section, or past its last if it has none. */
static uint32_t in_draft(const struct cutter *cutter, uint32_t section) {
    return (uint32_t)(cutter->offset + (int32_t)section - cutter->draft->offset);
}

/* The triangle stands on the section `base`, and its tip is on `edge` in the section `tip`. */
static void cut_triangle(struct cutter *cutter, int edge, uint32_t base, uint32_t tip) {
    const struct sections *sections = cutter->sections;
    struct draft *draft = cutter->draft;
    uint64_t *pinched = cutter->pinched[edge / 2];
    uint32_t last = draft->chunk->content.quad_count;
    double slack = ROUNDING_BACK * sections->step;
    trk_vec3 towards = v3_scale(v3_unit(planes_get(sections->tangents, base)), tip > base ? 1 : -1);
    trk_vec3 from = centre_of(cutter, base), centre = centre_of(cutter, tip);
    trk_vec3 point = v3_add(sections->origin, planes_get(sections_edge(sections, edge), tip));
    double centre_lead = v3_dot(v3_sub(centre, from), towards);
    double tip_lead = v3_dot(v3_sub(point, from), towards);
    if (centre_lead < -slack && in_draft(cutter, base) <= last) {
        set_quad_bit(pinched, in_draft(cutter, base));
        draft_move(draft, edge, cutter->offset + (int32_t)base, from);
        draft_move(draft, edge ^ 1, cutter->offset + (int32_t)base, from);
    }
    if (centre_lead >= -slack && tip_lead < -slack && in_draft(cutter, tip) <= last &&
        !quad_bit(pinched, in_draft(cutter, tip))) {
        centre_lead = greater(centre_lead, 0);
        point = v3_lerp(centre, point, centre_lead / (centre_lead - tip_lead));
        draft_move(draft, edge, cutter->offset + (int32_t)tip, on_lattice(point, sections->step));
    }
}

void tm_apply_cuts(const struct swept_mesh *mesh, const struct untrimmed *untrimmed,
                   struct draft *draft) {
    struct sections sections;
    sections.outlet = (struct outlet){0};
    struct cutter cutter = {.sections = &sections, .draft = draft};
    for (int i = 0; i < 3; i++) {
        const struct cursor *start = &untrimmed->starts[i];
        bool swept = false;
        cutter.offset = start->offset;
        for (int left = 0; left < mesh->settings->profile.edge_count; left += 2) {
            for (uint32_t word = 0; word < QUAD_WORDS; word++) {
                for (uint64_t bits = untrimmed->quads[i][left / 2][word]; bits; bits &= bits - 1) {
                    if (!swept)
                        tm_sweep_again(mesh->settings, mesh->spans, mesh->tree, start->chunk, true,
                                       &sections);
                    swept = true;
                    uint32_t quad = 64 * word + (uint32_t)__builtin_ctzll(bits);
                    cut_triangle(&cutter, left, quad, quad + 1);
                    cut_triangle(&cutter, left + 1, quad + 1, quad);
                }
            }
        }
    }
}
