/* Marks where a chunk's edges run backwards, or stall on a slope. A lane is a quad. */
#ifndef CORE_KERNEL_FOLDS_H
#define CORE_KERNEL_FOLDS_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

#define WALL_SLACKS 8
#define STALL_TILT 0.25f  /* the tangent of a triangle's tilt from its section's plane... */
#define STALL_SHARE 0.15f /* ...where its edge advances by this share of the other's at most */

INLINE wide3 edge_steps(const struct sections *sections, int edge, size_t quad) {
    const float *points = sections_edge(sections, edge) + quad;
    return w3_sub(w3_load(points + 1), w3_load(points));
}

/* How far steps go along the track, from whichever of their two sections makes that less. */
INLINE wide advance_of(wide3 step, const wide3 ahead[2]) {
    return wide_min(w3_dot(step, ahead[0]), w3_dot(step, ahead[1]));
}

/* Square to the sections in plan. A triangle faces up if its tip is this way from its base. */
INLINE wide3 ahead_in_plan(const struct sections *sections, size_t section) {
    wide3 side =
        w3_cross(w3_load(sections->normals + section), w3_load(sections->tangents + section));
    return w3_direction(w3_flat(side.y, -side.x));
}

INLINE uint32_t quad_bits(const uint64_t words[QUAD_WORDS], size_t quad) {
    return (uint32_t)(words[quad / 64] >> (quad % 64)) & ((1U << LANES) - 1);
}

/* For the pair of edges from `left`, and the quads from `quad`. */
INLINE uint32_t mark_quads(struct fold_marks *marks, const struct sections *sections,
                           const struct suspects *suspects, size_t quad, int left) {
    uint32_t wanted = quad_bits(suspects->all, quad),
             climbing = quad_bits(suspects->climbing, quad);
    float slack = ROUNDING_BACK * (float)sections->step;
    const wide3 ahead[2] = {w3_roughly_unit(w3_load(sections->tangents + quad)),
                            w3_roughly_unit(w3_load(sections->tangents + quad + 1))};
    const wide3 steps[2] = {edge_steps(sections, left, quad), edge_steps(sections, left + 1, quad)};
    const wide advances[2] = {advance_of(steps[0], ahead), advance_of(steps[1], ahead)};
    uint32_t any = 0, overhanging[2] = {0};
    if (climbing) {
        const wide3 in_plan[2] = {ahead_in_plan(sections, quad), ahead_in_plan(sections, quad + 1)};
        const wide plan[2] = {advance_of(steps[0], in_plan), advance_of(steps[1], in_plan)};
        for (int k = 0; k < 2; k++) { /* a wall that only just faces up counts too */
            wide_int is_wall = wide_min(wide_abs(steps[k].z), plan[!k]) > WALL_SLACKS * slack;
            overhanging[k] = climbing & wide_bits(plan[k] < wide_select(is_wall, wide_all(slack),
                                                                        wide_all(-slack)));
        }
    }
    for (int k = 0; k < 2; k++) {
        wide rise = wide_abs(w3_dot(steps[k], w3_load(sections->normals + quad))) - slack;
        uint32_t backward = (wanted & wide_bits(advances[k] < -slack)) | overhanging[k];
        uint32_t stalled = wanted & ~backward &
                           wide_bits((advances[k] < STALL_SHARE * advances[!k]) &
                                     (rise > STALL_TILT * wide_abs(advances[k])));
        marks->backward[left + k] |= (uint64_t)backward << (quad % 64);
        marks->stalled[left + k] |= (uint64_t)stalled << (quad % 64);
        any |= backward | stalled;
    }
    return any;
}

static bool mark_folds(struct fold_marks marks[QUAD_WORDS], const struct sections *sections) {
    const struct suspects *suspects = &sections->suspects;
    uint32_t any = 0;
    for (size_t quad = 0; quad < CHUNK_QUADS; quad += LANES)
        for (int left = 0; left < sections->edge_count && quad_bits(suspects->all, quad); left += 2)
            any |= mark_quads(&marks[quad / 64], sections, suspects, quad, left);
    return any != 0;
}

#endif
