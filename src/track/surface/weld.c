#include "track/surface/weld.h"

#include <float.h>

#include "track/surface/meshed.h"

#define USED (NO_NUMBER - 1) /* a vertex that is yet to get its number */

void tm_welder_start(welder *job, size_t index) {
    job->id = trk_meshed_id(job->meshed, index);
    job->source = trk_meshed_mesh(job->meshed, index);
    job->chunk.next = trk_mesh_describe(job->source).first_chunk;
    job->scratch.mesh.allocator = &job->meshed->allocator;
    job->number_count = job->tally.count = 0;
    job->tally.carried.count = 0;
    if (job->chunk.next != TRK_NO_CHUNK)
        tm_cross_section_read(&job->section, job->source);
}

void tm_welder_free(welder *job) {
    const trk_allocator *allocator = &job->meshed->allocator;
    tm_patch_free(&job->scratch);
    tm_release(allocator, job->tally.carried.vertices);
    tm_release(allocator, job->numbers);
    tm_release(allocator, job->tangents);
    tm_release(allocator, job->kept);
}

/* ---- Numbers --------------------------------------------------------------------------------- */

static bool mark_used_vertices(welder *job) {
    size_t count = job->mesh->vertex_count;
    if (!RESERVE(&job->meshed->allocator, job->numbers, job->number_capacity, count))
        return false;
    uint32_t *restrict numbers = job->numbers, mark = job->is_sound ? USED : NO_NUMBER;
    for (size_t i = 0; i < count; i++)
        numbers[i] = mark;
    const uint32_t *end = job->indices + (job->is_sound ? 0 : job->index_count);
    for (const uint32_t *index = job->indices; index < end; index++)
        numbers[*index] = USED;
    return true;
}

static bool carry(const welder *job, const border *end, border *carried) {
    if (!RESERVE(&job->meshed->allocator, carried->vertices, carried->capacity, end->count))
        return false;
    carried->count = end->count;
    carried->absent = end->absent;
    for (size_t i = 0; i < end->count; i++)
        carried->vertices[i] = end->vertices ? job->numbers[end->vertices[i]] : 0;
    return true;
}

static bool number_vertices(welder *job, weld_tally *tally) {
    uint32_t *restrict numbers = job->numbers, next = job->first_number = tally->count;
    const border *start = &job->borders[0], *carried = &tally->carried;
    for (size_t i = 0;
         start->count == carried->count && start->absent == carried->absent && i < start->count;
         i++)
        if (carried->vertices[i] != NO_NUMBER)
            numbers[start->vertices[i]] = carried->vertices[i];
    for (size_t i = 0, count = job->mesh->vertex_count; i < count; i++)
        numbers[i] = numbers[i] == USED ? next++ : numbers[i];
    job->number_count = tally->count = next;
    return carry(job, &job->borders[1], &tally->carried);
}

/* ---- Tangents -------------------------------------------------------------------------------- */

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

static four four_at(const void *floats) {
    return *(const four *)floats;
}

/* Of the first three lanes. */
static float dot(four a, four b) {
    four product = a * b;
    return product[0] + product[1] + product[2];
}

/* Adds to each corner the way in which u grows over the triangle, and a vote on which side v does.
 * Both count by the triangle's size in the texture. */
static void add_gradient(const trk_vertex *vertices, const uint32_t corners[3], four *sums) {
    const trk_vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]],
                     *c = &vertices[corners[2]];
    float dv_b = b->v - a->v, dv_c = c->v - a->v;
    float size = (b->u - a->u) * dv_c - (c->u - a->u) * dv_b;
    if (size == 0)
        return;
    four own =
        copysignf(1, size) * ((four_at(b) - four_at(a)) * dv_c - (four_at(c) - four_at(a)) * dv_b);
    own[3] = size;
    for (int i = 0; i < 3; i++)
        sums[corners[i]] += own;
}

/* On a cap, where v does not change, any direction in the surface will do. So it must where a
 * float cannot hold the square. */
static four in_surface(four way, const trk_vertex *vertex) {
    four normal = four_at(vertex->normal);
    four tangent = way - normal * (dot(way, normal) / dot(normal, normal));
    float square = dot(tangent, tangent);
    if (square > 1e-4f * dot(way, way) && square > FLT_MIN)
        return tangent * (1 / sqrtf(square));
    trk_vec3 unit = unit_normal(vertex);
    trk_vec3 any =
        v3_unit(v3_cross(unit, fabs(unit.x) < 0.5 ? (trk_vec3){1, 0, 0} : (trk_vec3){0, 1, 0}));
    return (four){(float)any.x, (float)any.y, (float)any.z};
}

static bool find_tangents(welder *job) {
    size_t count = job->mesh->vertex_count;
    if (!RESERVE(&job->meshed->allocator, job->tangents, job->tangent_capacity, count))
        return false;
    four *sums = memset(job->tangents, 0, count * sizeof *job->tangents);
    const trk_vertex *vertices = job->mesh->vertices;
    for (const uint32_t *own = job->indices, *end = own + job->index_count; own < end; own += 3)
        add_gradient(vertices, own, sums);
    for (size_t i = 0; i < count; i++) {
        four tangent = in_surface(sums[i], &vertices[i]);
        tangent[3] = sums[i][3] < 0 ? -1 : 1;
        sums[i] = tangent;
    }
    return true;
}

/* ---- Counting a sound chunk ------------------------------------------------------------------ */

static size_t count_deck_faces(const cross_section *section) {
    size_t count = 0;
    for (size_t i = 0; i < section->faces.count; i++)
        count += section->faces.items[i].kind == FACE_DECK;
    return count;
}

/* Of one face. A vertex between strips adds a triangle on each side of its row. */
static size_t count_indices(const welder *job, bool is_deck) {
    size_t more = 2 * (size_t)job->between.all - job->between.first - job->between.last;
    return 3 * (2 * (size_t)job->plan.edges.quad_count + is_deck * more);
}

static void count_strips(welder *job, bool has_strips) {
    job->between.first = job->between.last = job->between.all = 0;
    for (uint32_t row = 0; has_strips && row < job->chunk.section_count; row++) {
        job->between.all += job->between.last = tm_plan_strips(&job->plan, row) - 1;
        job->between.first = row == 0 ? job->between.last : job->between.first;
    }
    size_t decks = count_deck_faces(&job->section);
    job->index_count = decks * count_indices(job, true) +
                       (job->section.faces.count - decks) * count_indices(job, false);
}

static border border_of_row(const welder *job, uint32_t between) {
    return (border){.count = 2 * (size_t)job->section.faces.count +
                             count_deck_faces(&job->section) * between};
}

/* Whether the chunk before has numbered all of the first row, or there is none. */
static bool can_count(const welder *job, const border *carried) {
    bool has_all =
        carried->count == border_of_row(job, job->between.first).count && !carried->absent;
    for (size_t i = 0; i < carried->count; i++)
        has_all &= carried->vertices[i] != NO_NUMBER;
    return has_all || job->chunk.first_triangle == 0;
}

/* Of one column, or between the strips of one face. */
static uint32_t count_new_vertices(const welder *job, bool are_between) {
    bool is_joined = job->chunk.first_triangle > 0;
    return are_between ? job->between.all - is_joined * job->between.first
                       : job->chunk.section_count - is_joined;
}

static bool count_vertices(welder *job, weld_tally *tally) {
    job->first_number = tally->count;
    job->number_count = tally->count +=
        job->section.column_count * count_new_vertices(job, false) +
        (uint32_t)count_deck_faces(&job->section) * count_new_vertices(job, true);
    const border end = border_of_row(job, job->between.last);
    return carry(job, &end, &tally->carried);
}

void tm_welder_count(const welder *job, size_t *vertex_counts, size_t *index_counts) {
    const cross_section *section = &job->section;
    if (job->is_built) {
        for (size_t i = 0; i < job->mesh->vertex_count; i++)
            vertex_counts[job->mesh->materials[i]] += is_new_vertex(job, i);
        for (size_t i = 0; i < job->index_count; i += 3)
            index_counts[job->mesh->materials[job->indices[i]]] += 3;
        return;
    }
    for (size_t i = 0; i < section->column_count; i++)
        vertex_counts[section->columns[i].material] += count_new_vertices(job, false);
    for (const face *own = section->faces.items; own < section->faces.items + section->faces.count;
         own++) {
        vertex_counts[own->material] += own->kind == FACE_DECK ? count_new_vertices(job, true) : 0;
        index_counts[own->material] += count_indices(job, own->kind == FACE_DECK);
    }
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static bool take_patch(welder *job, const patch *own, size_t first, size_t end) {
    job->mesh = &own->mesh;
    job->borders = own->borders;
    job->is_built = true;
    return tm_drop_empty_triangles(job, first, end) && mark_used_vertices(job) &&
           (!job->desc->with_tangents || find_tangents(job));
}

bool tm_welder_emit_rows(welder *job) {
    job->mesh = &job->scratch.mesh;
    return tm_patch_start(&job->scratch, job->source, job->plan.edges.id);
}

static bool build_chunk(welder *job) {
    return tm_welder_emit_rows(job) && tm_patch_build(&job->scratch, &job->plan);
}

static bool take_chunk(welder *job, uint32_t id) {
    const surface *all = &job->meshed->surface;
    const patch *held = patch_of(all, job->id, id);
    job->is_sound = job->is_built = false;
    if (held && job->desc->tolerance == 0)
        return take_patch(job, held, 0, held->mesh.index_count);
    chunk_plan *plan = &job->plan;
    patch *made = &job->scratch;
    made->chunk_revision = 0;
    tm_plan_chunk(plan, job->source, &job->section, id);
    plan->tolerance = job->desc->tolerance;
    if (held)
        return tm_patch_coarsely(made, job->meshed, road_by_id(all, job->id), plan) &&
               take_patch(job, made, 0, made->mesh.index_count);
    size_t thin[2] = {0, plan->edges.quad_count}, per_quad = 6 * (size_t)job->section.faces.count;
    bool has_strips = tm_plan_creases(plan);
    bool is_whole = plan->tolerance == 0 && job->chunk.cap_index_count == 0;
    if (is_whole)
        tm_find_thin_quads(job, has_strips, thin);
    job->is_sound = thin[0] == thin[1];
    if (job->is_sound && job->only_counts) {
        count_strips(job, has_strips);
        return true;
    }
    if (!build_chunk(job))
        return false;
    if (job->is_sound)
        return take_patch(job, made, 0, 0);
    return is_whole && !has_strips ? take_patch(job, made, thin[0] * per_quad, thin[1] * per_quad)
                                   : take_patch(job, made, 0, made->mesh.index_count);
}

bool tm_welder_make(welder *job, uint32_t chunk) {
    trk_mesh_chunk(job->source, chunk, &job->chunk);
    job->shift = v3_sub(job->chunk.origin, job->desc->origin);
    job->s = job->meshed->paths[job->id].start + job->chunk.s;
    return take_chunk(job, chunk);
}

bool tm_welder_number(welder *job, weld_tally *tally) {
    if (!job->is_built && can_count(job, &tally->carried))
        return count_vertices(job, tally);
    return (job->is_built || (build_chunk(job) && take_patch(job, &job->scratch, 0, 0))) &&
           number_vertices(job, tally);
}

bool tm_welder_next(welder *job) {
    if (job->out_of_memory || job->chunk.next == TRK_NO_CHUNK)
        return false;
    job->out_of_memory =
        !tm_welder_make(job, job->chunk.next) || !tm_welder_number(job, &job->tally);
    return !job->out_of_memory;
}
