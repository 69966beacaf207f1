/* The last word on folds. Each triangle has one corner that the triangles before it lack, and
 * moving that onto its neighbour along the edge always takes away a triangle that is turned over.
 */
#include "core/mesh.h"

#define SLIVER_STEPS                                                                               \
    2 /* rounding can turn over a triangle this low, such as a bevel's flat ones                   \
       */

#define HELD_STEPS 8 /* a corner that moves further than this was not just rounded */

struct ribbon {
    const struct chunk *chunk;
    int edge; /* the left of its two */
    float *left, *right;
    double step;
};

static bool is_turned(trk_vec3 a, trk_vec3 b, trk_vec3 c, trk_vec3 normal, trk_vec3 along,
                      double step) {
    trk_vec3 ab = v3_sub(b, a), ac = v3_sub(c, a);
    double area = v3_dot(v3_cross(ab, ac), normal);
    if (area >= 0)
        return false;
    double sliver = SLIVER_STEPS * SLIVER_STEPS * step * step;
    return v3_dot(along, along) <= 4 * sliver ||
           area * area > sliver * greater(v3_dot(ab, ab), v3_dot(ac, ac));
}

/* The first triangle of a quad has a step of the left edge, and the second one of the right.
 * Returns whether that step was collapsed. */
static bool fix_triangle(const struct ribbon *ribbon, uint32_t quad, bool second, bool forwards) {
    float *edge = second ? ribbon->right : ribbon->left;
    trk_vec3 from = planes_get(edge, quad), to = planes_get(edge, quad + 1);
    trk_vec3 normal = planes_get(ribbon->chunk->planes + PLANE_NORMAL, quad + second);
    trk_vec3 middle = second ? to : planes_get(ribbon->right, quad);
    if (!is_turned(from, middle, planes_get(ribbon->left, quad + 1), normal, v3_sub(to, from),
                   ribbon->step))
        return false;
    planes_set(edge, quad + forwards, forwards ? from : to);
    return true;
}

/* Where the track turns right back, holding both edges would swallow all that follows. The section
 * is pinched to a point instead, from which the track can leave in any direction. Returns whether
 * it changed anything. */
static bool fix_quad(const struct ribbon *ribbon, uint32_t quad, bool forwards) {
    uint32_t section = quad + forwards;
    trk_vec3 left = planes_get(ribbon->left, section), right = planes_get(ribbon->right, section);
    bool held = fix_triangle(ribbon, quad, !forwards, forwards);
    bool also_held = fix_triangle(ribbon, quad, forwards, forwards);
    if (!held || !also_held)
        return held || also_held;
    trk_vec3 new_left = planes_get(ribbon->left, section);
    trk_vec3 new_right = planes_get(ribbon->right, section);
    if (lesser(v3_distance(left, new_left), v3_distance(right, new_right)) >
        HELD_STEPS * ribbon->step) {
        /* Rounded from one edge, so that the chunk's origin cannot decide a tie. */
        trk_vec3 half = on_lattice(v3_scale(v3_sub(new_right, new_left), 0.5), ribbon->step);
        planes_set(ribbon->left, section, v3_add(new_left, half));
        planes_set(ribbon->right, section, v3_add(new_left, half));
    }
    return true;
}

static bool has_moved(const struct ribbon *ribbon, uint32_t section) {
    const float *swept = ribbon->chunk->planes + PLANE_EDGES + ribbon->edge * VECTOR_FLOATS;
    bool moved = false;
    for (uint32_t plane = 0; plane < 6; plane++)
        moved |=
            ribbon->left[plane * PLANE_FLOATS + section] != swept[plane * PLANE_FLOATS + section];
    return moved;
}

/* Only quads that are flagged or have moved are judged, as no others are in an unflagged chunk. */
static bool is_suspect(const struct ribbon *ribbon, uint32_t quad) {
    const struct chunk *chunk = ribbon->chunk;
    return quad_bit(chunk->backward[ribbon->edge], quad) ||
           quad_bit(chunk->backward[ribbon->edge + 1], quad) || has_moved(ribbon, quad) ||
           has_moved(ribbon, quad + 1);
}

static void collapse_ribbon(const trk_mesh *mesh, const struct ribbon *ribbon, bool forwards) {
    uint32_t count = ribbon->chunk->quad_count;
    uint64_t turned[QUAD_WORDS] = {0}, any = 0;
    mesh->kernel->find_turned(ribbon->chunk, ribbon->left, turned);
    for (int word = 0; word < QUAD_WORDS; word++)
        any |= turned[word];
    bool changed = true; /* by the quad before, which may be in another chunk */
    for (uint32_t i = 0; i < count && (any || changed); i++) {
        uint32_t quad = forwards ? i : count - 1 - i;
        changed = (changed || quad_bit(turned, quad)) && is_suspect(ribbon, quad) &&
                  fix_quad(ribbon, quad, forwards);
    }
}

void tm_collapse(const trk_mesh *mesh, const struct chunk *chunk, float *edges, bool forwards) {
    for (int edge = 0; edge < mesh->profile.edge_count; edge += 2) {
        float *left = edges + edge * VECTOR_FLOATS;
        collapse_ribbon(mesh,
                        &(struct ribbon){chunk, edge, left, left + VECTOR_FLOATS, mesh->scale.step},
                        forwards);
    }
}
