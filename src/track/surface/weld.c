#include "track/surface/weld.h"

#include <float.h>

#include "track/surface/meshed.h"

#define THIN_STEPS 4 /* a triangle that is thicker than this keeps an area when it is rounded */
#define USED (NO_NUMBER - 1) /* a vertex that is yet to get its number */

void tm_welder_start(welder *job, size_t index) {
    job->id = trk_meshed_id(job->meshed, index);
    job->source = trk_meshed_mesh(job->meshed, index);
    job->chunk.next = trk_mesh_describe(job->source).first_chunk;
    job->scratch.mesh.allocator = &job->meshed->allocator;
    job->number_count = 0;
    job->carried.count = 0;
    job->was_regular = false;
    if (job->chunk.next != TRK_NO_CHUNK)
        tm_cross_section_read(&job->section, job->source);
}

void tm_welder_free(welder *job) {
    const trk_allocator *allocator = &job->meshed->allocator;
    tm_patch_free(&job->scratch);
    tm_release(allocator, job->carried.vertices);
    tm_release(allocator, job->numbers);
    tm_release(allocator, job->tangents);
    tm_release(allocator, job->kept);
}

/* ---- Triangles without area ------------------------------------------------------------------ */

static float least_thickness(const welder *job) {
    trk_vec3 far = v3_max(v3_sub(job->chunk.max, job->desc->origin),
                          v3_sub(job->desc->origin, job->chunk.min));
    double rounding = job->desc->single ? FLT_EPSILON * greater(far.x, greater(far.y, far.z)) : 0;
    return (float)(THIN_STEPS * greater(job->section.step, rounding));
}

/* Marks the quads in which one edge's step makes a thin triangle with the section across it. */
static void mark_thin_quads(const chunk_edges *edges, size_t edge, float least,
                            int32_t *restrict thin) {
    const float *restrict own = edges->planes + 3 * edge * edges->stride;
    const float *restrict left = edges->planes + edge % 2;
    size_t stride = edges->stride, count = edges->quad_count;
    for (size_t i = 0; i < count; i++) {
        float step[3], across[3];
        for (size_t axis = 0; axis < 3; axis++) {
            step[axis] = own[axis * stride + i + 1] - own[axis * stride + i];
            across[axis] = left[(3 + axis) * stride + i] - left[axis * stride + i];
        }
        float x = step[1] * across[2] - step[2] * across[1],
              y = step[2] * across[0] - step[0] * across[2];
        float z = step[0] * across[1] - step[1] * across[0];
        float size = step[0] * step[0] + step[1] * step[1] + step[2] * step[2] +
                     across[0] * across[0] + across[1] * across[1] + across[2] * across[2];
        thin[i] |= x * x + y * y + z * z <= least * least * size;
    }
}

/* The quads, from the first to before the second, among which are all with a thin triangle. */
static void find_thin_quads(const welder *job, const chunk_edges *edges, size_t range[2]) {
    const cross_section *section = &job->section;
    float least = least_thickness(job);
    range[0] = 0;
    range[1] = edges->quad_count;
    for (const face *own = section->faces.items; own < section->faces.items + section->faces.count;
         own++)
        if (fabs(section->across[own->left] - section->across[own->right]) +
                fabs(section->up[own->left] - section->up[own->right]) <
            2 * least)
            return;
    int32_t thin[MAX_CHUNK_QUADS] = {0};
    for (size_t edge = 0; edge < edges->edge_count; edge++)
        mark_thin_quads(edges, edge, least, thin);
    while (range[0] < range[1] && !thin[range[0]])
        range[0]++;
    while (range[0] < range[1] && !thin[range[1] - 1])
        range[1]--;
}

static bool has_area(const welder *job, const uint32_t corners[3]) {
    trk_vec3 at[3];
    for (int i = 0; i < 3; i++) {
        at[i] = v3_add(job->shift, position_of(&job->mesh->vertices[corners[i]]));
        if (job->desc->single)
            at[i] = (trk_vec3){(float)at[i].x, (float)at[i].y, (float)at[i].z};
    }
    trk_vec3 normal = v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]));
    return v3_dot(normal, normal) > 0;
}

/* Only the indices from `first` to before `end` are in doubt. */
static bool keep_triangles(welder *job, size_t first, size_t end) {
    const uint32_t *all = job->mesh->indices;
    size_t count = job->mesh->index_count, kept = first;
    if (!RESERVE(&job->meshed->allocator, job->kept, job->kept_capacity, count + 1))
        return false;
    for (size_t i = first; i < end; i += 3) {
        memcpy(job->kept + kept, all + i, 3 * sizeof *all);
        kept += has_area(job, all + i) ? 3 : 0;
    }
    job->indices = kept < end ? job->kept : all;
    job->index_count = kept + count - end;
    if (kept < end) {
        memcpy(job->kept, all, first * sizeof *all);
        memcpy(job->kept + kept, all + end, (count - end) * sizeof *all);
    }
    return true;
}

/* ---- Numbers --------------------------------------------------------------------------------- */

static bool carry(welder *job, const border *end) {
    border *carried = &job->carried;
    if (!RESERVE(&job->meshed->allocator, carried->vertices, carried->capacity, end->count))
        return false;
    carried->count = end->count;
    carried->absent = end->absent;
    for (size_t i = 0; i < end->count; i++)
        carried->vertices[i] = end->vertices ? job->numbers[end->vertices[i]] : 0;
    return true;
}

/* In a regular chunk every vertex is used, and the first row is all of the border. */
static bool number_vertices(welder *job, const patch *own, bool is_regular) {
    size_t count = job->mesh->vertex_count,
           doubtful = is_regular ? job->section.column_count : count;
    if (!RESERVE(&job->meshed->allocator, job->numbers, job->number_capacity, count))
        return false;
    uint32_t *restrict numbers = job->numbers, next = job->number_count;
    for (size_t i = 0; i < doubtful; i++)
        numbers[i] = is_regular ? USED : NO_NUMBER;
    for (size_t i = 0; !is_regular && i < job->index_count; i++)
        numbers[job->indices[i]] = USED;
    const border *start = &own->borders[0];
    for (size_t i = 0; start->count == job->carried.count && start->absent == job->carried.absent &&
                       i < start->count;
         i++)
        if (job->carried.vertices[i] != NO_NUMBER)
            numbers[start->vertices[i]] = job->carried.vertices[i];
    for (size_t i = 0; i < doubtful; i++)
        numbers[i] = numbers[i] == USED ? next++ : numbers[i];
    for (size_t i = doubtful; i < count; i++)
        numbers[i] = next++;
    job->number_count = next;
    return carry(job, &own->borders[1]);
}

/* ---- Tangents -------------------------------------------------------------------------------- */

/* Adds to each corner the way in which u grows over the triangle, and a vote on which side v does.
 * Both count by the triangle's size in the texture. */
static void add_gradient(const trk_vertex *vertices, const uint32_t corners[3],
                         float (*restrict sums)[4]) {
    const trk_vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]],
                     *c = &vertices[corners[2]];
    float dv_b = b->v - a->v, dv_c = c->v - a->v, own[4];
    own[3] = (b->u - a->u) * dv_c - (c->u - a->u) * dv_b;
    float sign = (float)((own[3] > 0) - (own[3] < 0));
    for (int k = 0; k < 3; k++)
        own[k] = sign * ((b->position[k] - a->position[k]) * dv_c -
                         (c->position[k] - a->position[k]) * dv_b);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 4; k++)
            sums[corners[i]][k] += own[k];
}

/* On a cap, where v does not change, any direction in the surface will do. */
static trk_vec3 in_surface(trk_vec3 way, trk_vec3 normal) {
    trk_vec3 tangent = v3_add_scaled(way, normal, -v3_dot(way, normal));
    if (v3_dot(tangent, tangent) <= 1e-4 * v3_dot(way, way))
        tangent =
            v3_cross(normal, fabs(normal.x) < 0.5 ? (trk_vec3){1, 0, 0} : (trk_vec3){0, 1, 0});
    return v3_unit(tangent);
}

static bool find_tangents(welder *job) {
    size_t count = job->mesh->vertex_count;
    if (!RESERVE(&job->meshed->allocator, job->tangents, job->tangent_capacity, count))
        return false;
    memset(job->tangents, 0, count * sizeof *job->tangents);
    for (size_t i = 0; i < job->index_count; i += 3)
        add_gradient(job->mesh->vertices, &job->indices[i], job->tangents);
    for (size_t i = 0; i < count; i++) {
        float *sums = job->tangents[i];
        v3_to_floats(in_surface(v3_of_floats(sums), unit_normal(&job->mesh->vertices[i])), sums);
        sums[3] = sums[3] < 0 ? -1 : 1;
    }
    return true;
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static bool take_patch(welder *job, const patch *own, size_t first, size_t end) {
    job->mesh = &own->mesh;
    job->was_regular = first == end && own == &job->scratch;
    return keep_triangles(job, first, end) && number_vertices(job, own, job->was_regular) &&
           (!job->desc->with_tangents || find_tangents(job));
}

/* A regular chunk is a plain one with no strips, caps or thin quads. */
static bool take_chunk(welder *job, uint32_t id) {
    const surface *all = &job->meshed->surface;
    const patch *held = patch_of(all, job->id, id);
    if (held && job->desc->tolerance == 0)
        return take_patch(job, held, 0, held->mesh.index_count);
    chunk_plan plan;
    patch *made = &job->scratch;
    made->chunk_revision = 0;
    tm_plan_chunk(&plan, job->source, &job->section, id);
    plan.tolerance = job->desc->tolerance;
    if (held)
        return tm_patch_coarsely(made, job->meshed, road_by_id(all, job->id), &plan) &&
               take_patch(job, made, 0, made->mesh.index_count);
    size_t thin[2] = {0, 0}, per_quad = 6 * (size_t)job->section.faces.count;
    bool is_plain =
        !tm_plan_creases(&plan) && plan.tolerance == 0 && job->chunk.cap_index_count == 0;
    if (is_plain)
        find_thin_quads(job, &plan.edges, thin);
    if (job->only_counts && is_plain && thin[0] == thin[1] &&
        (job->was_regular || job->chunk.first_triangle == 0)) {
        job->index_count = plan.edges.quad_count * per_quad;
        job->number_count +=
            (job->chunk.section_count - job->was_regular) * job->section.column_count;
        job->was_regular = true;
        return carry(job, &(border){.count = per_quad / 3});
    }
    return tm_patch_start(made, job->source, id) && tm_patch_build(made, &plan) &&
           take_patch(job, made, thin[0] * per_quad,
                      is_plain ? thin[1] * per_quad : made->mesh.index_count);
}

bool tm_welder_next(welder *job) {
    uint32_t id = job->chunk.next;
    if (job->out_of_memory || !trk_mesh_chunk(job->source, id, &job->chunk))
        return false;
    job->shift = v3_sub(job->chunk.origin, job->desc->origin);
    job->s = job->meshed->paths[job->id].start + job->chunk.s;
    job->first_number = job->number_count;
    job->out_of_memory = !take_chunk(job, id);
    return !job->out_of_memory;
}
