/* Triangles that have no area once they are rounded. A plain chunk's edges tell where there can be
 * any, so most triangles are never looked at. */
#include <float.h>

#include "track/surface/meshed.h"
#include "track/surface/weld.h"

#define THIN_STEPS 4 /* a triangle that is thicker than this keeps an area when it is rounded */

static float least_thickness(const welder *job) {
    trk_vec3 far = v3_max(v3_sub(job->chunk.max, job->desc->origin),
                          v3_sub(job->desc->origin, job->chunk.min));
    double rounding = job->desc->single ? FLT_EPSILON * greater(far.x, greater(far.y, far.z)) : 0;
    return (float)(THIN_STEPS * greater(job->section.step, rounding));
}

/* How each quad is cut lengthways. No triangle of it has a smaller share of a whole one's area than
 * 1 in `strips`, or reaches across more of its width than `reach`. Both are squared. */
typedef struct quad_cuts {
    float strips[MAX_CHUNK_QUADS], reach[MAX_CHUNK_QUADS];
} quad_cuts;

static void find_cuts(const chunk_plan *plan, bool has_strips, quad_cuts *cuts) {
    for (size_t i = 0; i < plan->edges.quad_count; i++)
        cuts->strips[i] = cuts->reach[i] = 1;
    for (uint32_t i = 0, near = tm_plan_strips(plan, 0); has_strips && i < plan->edges.quad_count;
         i++) {
        uint32_t far = tm_plan_strips(plan, i + 1);
        double most = greater(near, far), reach = lesser(1.5 / lesser(near, far), 1);
        cuts->strips[i] = (float)(most * most);
        cuts->reach[i] = (float)(reach * reach);
        near = far;
    }
}

/* Marks the quads in which one edge's step makes a thin triangle with the section across it, or
 * goes the other way from that of the edge across. */
static void mark_thin_quads(const chunk_edges *edges, size_t edge, float least,
                            const quad_cuts *restrict cuts, int32_t *restrict thin) {
    const float *restrict own = edges->planes + 3 * edge * edges->stride;
    const float *restrict other = edges->planes + 3 * (edge ^ 1) * edges->stride;
    const float *restrict left = edges->planes + edge % 2;
    size_t stride = edges->stride, count = edges->quad_count;
    for (size_t i = 0; i < count; i++) {
        float step[3], across[3], agreement = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            step[axis] = own[axis * stride + i + 1] - own[axis * stride + i];
            across[axis] = left[(3 + axis) * stride + i] - left[axis * stride + i];
            agreement += step[axis] * (other[axis * stride + i + 1] - other[axis * stride + i]);
        }
        float x = step[1] * across[2] - step[2] * across[1],
              y = step[2] * across[0] - step[0] * across[2];
        float z = step[0] * across[1] - step[1] * across[0];
        float size = step[0] * step[0] + step[1] * step[1] + step[2] * step[2] +
                     cuts->reach[i] *
                         (across[0] * across[0] + across[1] * across[1] + across[2] * across[2]);
        thin[i] |=
            (x * x + y * y + z * z <= least * least * cuts->strips[i] * size) | (agreement <= 0);
    }
}

/* In a fold, the roadside beyond one edge can be squeezed to nothing. */
static void mark_squeezed_quads(const chunk_edges *edges, size_t edge, float least_width,
                                int32_t *restrict thin) {
    size_t stride = edges->stride, count = edges->quad_count;
    const float *restrict inner = edges->planes + 3 * edge * stride, *restrict outer =
                                                                         inner + 6 * stride;
    for (size_t end = 0; end < 2; end++)
        for (size_t i = end; i < count + end; i++) {
            float square = 0;
            for (size_t axis = 0; axis < 3; axis++) {
                float width = outer[axis * stride + i] - inner[axis * stride + i];
                square += width * width;
            }
            thin[i - end] |= square < least_width * least_width;
        }
}

void tm_find_thin_quads(const welder *job, bool has_strips, size_t range[2]) {
    const cross_section *section = &job->section;
    const chunk_edges *edges = &job->plan.edges;
    float least = least_thickness(job);
    range[0] = 0;
    range[1] = edges->quad_count;
    for (const face *own = section->faces.items; own < section->faces.items + section->faces.count;
         own++)
        if (fabs(section->across[own->left] - section->across[own->right]) +
                fabs(section->up[own->left] - section->up[own->right]) <
            2.0 * least * (has_strips && own->kind == FACE_DECK ? MAX_STRIPS : 1))
            return;
    quad_cuts cuts;
    find_cuts(&job->plan, has_strips, &cuts);
    int32_t thin[MAX_CHUNK_QUADS] = {0};
    for (size_t edge = 0; edge < edges->edge_count; edge++)
        mark_thin_quads(edges, edge, least, &cuts, thin);
    for (size_t edge = 0; edge + 2 < edges->edge_count; edge++)
        mark_squeezed_quads(edges, edge, (float)tm_mesh_overhang(job->source) / 2, thin);
    while (range[0] < range[1] && !thin[range[0]])
        range[0]++;
    while (range[0] < range[1] && !thin[range[1] - 1])
        range[1]--;
}

static bool has_exact_area(const welder *job, const uint32_t corners[3]) {
    trk_vec3 at[3];
    for (int i = 0; i < 3; i++) {
        at[i] = v3_add(job->shift, position_of(&job->mesh->vertices[corners[i]]));
        if (job->desc->single)
            at[i] = (trk_vec3){(float)at[i].x, (float)at[i].y, (float)at[i].z};
    }
    trk_vec3 normal = v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]));
    return v3_dot(normal, normal) > 0;
}

/* One that is thicker than `least` in plan needs no closer look. */
static inline bool has_area(const welder *job, const uint32_t corners[3], float least) {
    const trk_vertex *vertices = job->mesh->vertices;
    const float *a = vertices[corners[0]].position, *b = vertices[corners[1]].position,
                *c = vertices[corners[2]].position;
    float bx = b[0] - a[0], by = b[1] - a[1], cx = c[0] - a[0], cy = c[1] - a[1];
    return fabsf(bx * cy - by * cx) > least * (fabsf(bx) + fabsf(by) + fabsf(cx) + fabsf(cy)) ||
           has_exact_area(job, corners);
}

bool tm_drop_empty_triangles(welder *job, size_t first, size_t end) {
    const uint32_t *all = job->mesh->indices;
    size_t count = job->mesh->index_count;
    float least = least_thickness(job);
    job->indices = all;
    job->index_count = count;
    while (first < end && has_area(job, all + first, least))
        first += 3;
    if (first == end)
        return true;
    if (!RESERVE(&job->meshed->allocator, job->kept, job->kept_capacity, count))
        return false;
    memcpy(job->kept, all, first * sizeof *all);
    size_t kept = first;
    for (size_t i = first; i < count; i += 3)
        if (i >= end || has_area(job, all + i, least)) {
            memcpy(job->kept + kept, all + i, 3 * sizeof *all);
            kept += 3;
        }
    job->indices = job->kept;
    job->index_count = kept;
    return true;
}
