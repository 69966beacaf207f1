/* Chunks are taken in order. The vertices at the end of one are kept until the next has been read,
 * and those of its first section that are the same take their place. */
#include "track/surface/weld.h"

#include <trackmesh/sweep.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/surface/meshed.h"
#include "track/surface/roads.h"

#define UNUSED UINT32_MAX
#define SAME_PLACE 0.25 /* lattice steps: a patch's vertices are rounded about its own origin */
#define SAME_NORMAL 0.9999
#define SAME_U 1e-5

/* A vertex of the current chunk. */
typedef struct candidate {
    surface_vertex vertex;
    uint32_t index; /* in the surface, once a triangle uses it */
} candidate;

typedef struct welder {
    surface *welded;
    const weld_desc *desc;
    const trk_mesh *mesh;
    trk_mesh_info info;
    trk_chunk chunk;
    /* Room for a chunk that has no patch. */
    trk_vertex *vertices;
    uint8_t *materials;
    uint16_t *short_indices;
    uint32_t *indices;
    candidate *candidates, *carried;
    size_t candidate_capacity, carried_count, carried_capacity;
} welder;

static trk_vec3 plain_position(const welder *work, uint32_t section, uint32_t column) {
    return v3_of_floats(work->vertices[section * work->info.column_count + column].position);
}

/* Whether one quad from `first` to `last` stays within the tolerance of the sections between, and
 * is so little twisted that its diagonals do too. */
static bool can_bridge(const welder *work, uint32_t first, uint32_t last) {
    uint32_t columns = work->info.column_count;
    double start = work->vertices[(size_t)first * columns].v;
    double length = work->vertices[(size_t)last * columns].v - start,
           tolerance = work->desc->tolerance;
    for (uint32_t column = 0; column < columns; column++) {
        trk_vec3 from = plain_position(work, first, column),
                 to = plain_position(work, last, column);
        uint32_t other = column ? column - 1 : 1;
        trk_vec3 twist = v3_sub(v3_sub(plain_position(work, last, other), to),
                                v3_sub(plain_position(work, first, other), from));
        trk_vec3 normal = v3_of_floats(work->vertices[first * columns + column].normal);
        if (fabs(v3_dot(twist, normal)) > 4 * tolerance)
            return false;
        for (uint32_t section = first + 1; section < last; section++) {
            double share =
                length > 0 ? (work->vertices[(size_t)section * columns].v - start) / length : 0;
            if (v3_distance(v3_lerp(from, to, share), plain_position(work, section, column)) >
                tolerance)
                return false;
        }
    }
    return true;
}

/* Writes the chunk's indices, with the far side of each quad moved on as far as it can be. */
static size_t list_indices(welder *work) {
    const trk_chunk *chunk = &work->chunk;
    uint32_t quad_count = chunk->section_count - 1, columns = work->info.column_count;
    size_t per_quad = (chunk->index_count - chunk->cap_index_count) / quad_count, count = 0;
    for (uint32_t first = 0, last = 1; first < quad_count; first = last++) {
        while (work->desc->tolerance > 0 && last < quad_count && can_bridge(work, first, last + 1))
            last++;
        for (size_t i = first * per_quad; i < (first + 1) * per_quad; i++) {
            uint32_t index = work->short_indices[i];
            bool is_far = index >= (first + 1) * columns;
            work->indices[count++] = index + (is_far ? (last - first - 1) * columns : 0);
        }
    }
    for (size_t i = quad_count * per_quad; i < chunk->index_count; i++)
        work->indices[count++] = work->short_indices[i];
    return count;
}

static trk_patch plain_patch(welder *work, uint32_t id) {
    const trk_column *columns = trk_mesh_columns(work->mesh);
    size_t count = trk_mesh_emit_chunk(work->mesh, id, TRK_LAYOUT_STANDARD, work->vertices);
    trk_mesh_emit_indices(work->mesh, id, 1, work->short_indices);
    for (size_t row = 0, i = 0; i < count; row++)
        for (uint32_t column = 0; column < work->info.column_count; column++)
            work->materials[i++] = !columns                          ? TRK_MATERIAL_ASPHALT
                                   : row < work->chunk.section_count ? columns[column].material
                                                                     : columns[column].cap_material;
    return (trk_patch){.vertices = work->vertices,
                       .materials = work->materials,
                       .vertex_count = count,
                       .indices = work->indices,
                       .index_count = list_indices(work)};
}

static candidate convert(const welder *work, const trk_vertex *vertex, uint8_t material) {
    const weld_desc *desc = work->desc;
    trk_vec3 at = v3_sub(v3_add(work->chunk.origin, v3_of_floats(vertex->position)), desc->origin);
    at = to_file_axes(at, desc->z_up);
    if (desc->single)
        at = (trk_vec3){(float)at.x, (float)at.y, (float)at.z};
    trk_vec3 normal = to_file_axes(unit_normal(v3_of_floats(vertex->normal)), desc->z_up);
    double v = desc->v_start + (work->chunk.s + vertex->v) / (desc->v_unit != 0 ? desc->v_unit : 1);
    return (candidate){
        {at, {(float)normal.x, (float)normal.y, (float)normal.z}, {vertex->u, (float)v}, material},
        UNUSED};
}

static void join_to_carried(const welder *work, candidate *first) {
    surface_vertex *own = &first->vertex;
    for (const candidate *last = work->carried; last < work->carried + work->carried_count;
         last++) {
        const surface_vertex *other = &last->vertex;
        if (v3_distance(own->position, other->position) > SAME_PLACE * work->info.lattice_step)
            continue;
        own->position = other->position;
        if (own->material == other->material && fabsf(own->uv[0] - other->uv[0]) < SAME_U &&
            v3_dot(v3_of_floats(own->normal), v3_of_floats(other->normal)) > SAME_NORMAL) {
            *first = *last;
            return;
        }
    }
}

static bool has_area(const candidate *candidates, const uint32_t corners[3]) {
    trk_vec3 first = candidates[corners[0]].vertex.position;
    trk_vec3 normal = v3_cross(v3_sub(candidates[corners[1]].vertex.position, first),
                               v3_sub(candidates[corners[2]].vertex.position, first));
    return v3_dot(normal, normal) > 0;
}

static void add_triangles(const welder *work, const trk_patch *patch) {
    surface *welded = work->welded;
    for (size_t first = 0; first < patch->index_count; first += 3) {
        if (!has_area(work->candidates, &patch->indices[first]))
            continue;
        for (size_t i = first; i < first + 3; i++) {
            candidate *corner = &work->candidates[patch->indices[i]];
            if (corner->index == UNUSED) {
                corner->index = (uint32_t)welded->vertex_count;
                welded->vertices[welded->vertex_count++] = corner->vertex;
            }
            welded->indices[welded->index_count++] = corner->index;
        }
    }
}

static bool add_patch(welder *work, const trk_patch *patch) {
    surface *welded = work->welded;
    const trk_allocator *allocator = welded->allocator;
    size_t count = patch->vertex_count;
    if (!RESERVE(allocator, welded->vertices, welded->vertex_capacity,
                 welded->vertex_count + count) ||
        !RESERVE(allocator, welded->indices, welded->index_capacity,
                 welded->index_count + patch->index_count) ||
        !RESERVE(allocator, work->candidates, work->candidate_capacity, count) ||
        !RESERVE(allocator, work->carried, work->carried_capacity, count))
        return false;
    float last_v = 0;
    for (size_t i = 0; i < count; i++) {
        work->candidates[i] = convert(work, &patch->vertices[i], patch->materials[i]);
        last_v = patch->vertices[i].v > last_v ? patch->vertices[i].v : last_v;
        if (patch->vertices[i].v <= 0)
            join_to_carried(work, &work->candidates[i]);
    }
    add_triangles(work, patch);
    work->carried_count = 0;
    for (size_t i = 0; i < count; i++)
        if (patch->vertices[i].v == last_v)
            work->carried[work->carried_count++] = work->candidates[i];
    return true;
}

static bool add_chunks(welder *work, const trk_meshed *meshed, uint32_t path_id) {
    for (uint32_t id = work->info.first_chunk; trk_mesh_chunk(work->mesh, id, &work->chunk);
         id = work->chunk.next) {
        trk_patch patch;
        if (!trk_meshed_patch(meshed, path_id, id, &patch))
            patch = plain_patch(work, id);
        if (!add_patch(work, &patch))
            return false;
    }
    return true;
}

bool tm_weld(surface *welded, const trk_meshed *meshed, size_t index, const weld_desc *desc,
             trk_error *error) {
    const trk_allocator *allocator = &meshed->allocator;
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    trk_mesh_info info = trk_mesh_describe(mesh);
    *welded = (surface){.allocator = allocator};
    welder work = {welded,
                   desc,
                   mesh,
                   info,
                   .vertices = tm_allocate(allocator, info.slot_vertices, sizeof *work.vertices),
                   .materials = tm_allocate(allocator, info.slot_vertices, 1),
                   .short_indices = tm_allocate(allocator, info.slot_indices, sizeof(uint16_t)),
                   .indices = tm_allocate(allocator, info.slot_indices, sizeof(uint32_t))};
    bool done = work.vertices && work.materials && work.short_indices && work.indices &&
                add_chunks(&work, meshed, trk_meshed_id(meshed, index)) && tm_surface_group(welded);
    tm_release(allocator, work.vertices);
    tm_release(allocator, work.materials);
    tm_release(allocator, work.short_indices);
    tm_release(allocator, work.indices);
    tm_release(allocator, work.candidates);
    tm_release(allocator, work.carried);
    return done || fail_memory(error);
}

void tm_surface_free(surface *welded) {
    tm_release(welded->allocator, welded->vertices);
    tm_release(welded->allocator, welded->indices);
    tm_release(welded->allocator, welded->tangents);
}
