/* Welding a mesh's chunks into one list of triangles. */
#include "track/meshed/weld.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

#define UNUSED UINT32_MAX

/* A vertex of the current chunk. */
typedef struct candidate {
    surface_vertex vertex;
    uint32_t index; /* in the surface, once a triangle uses it */
} candidate;

typedef struct welder {
    const surface_desc *desc;
    trk_vertex *emitted;
    uint16_t *indices;
    candidate *candidates;
} welder;

static candidate convert(const trk_vertex *vertex, const trk_chunk *chunk,
                         const surface_desc *desc) {
    trk_vec3 offset = {vertex->position[0], vertex->position[1], vertex->position[2]};
    trk_vec3 normal = {vertex->normal[0], vertex->normal[1], vertex->normal[2]};
    trk_vec3 at = to_file_axes(v3_sub(v3_add(chunk->origin, offset), desc->origin), desc->z_up);
    if (desc->single)
        at = (trk_vec3){(float)at.x, (float)at.y, (float)at.z};
    normal = to_file_axes(v3_unit(normal), desc->z_up);
    return (candidate){{at,
                        {(float)normal.x, (float)normal.y, (float)normal.z},
                        {vertex->u, (float)(chunk->s + vertex->v)}},
                       UNUSED};
}

static bool has_area(const candidate *candidates, const uint16_t corners[3]) {
    trk_vec3 first = candidates[corners[0]].vertex.position;
    trk_vec3 normal = v3_cross(v3_sub(candidates[corners[1]].vertex.position, first),
                               v3_sub(candidates[corners[2]].vertex.position, first));
    return v3_dot(normal, normal) > 0;
}

static bool add_triangles(surface *welded, const welder *work, const trk_chunk *chunk) {
    if (!ARRAY_RESERVE(welded->vertices, welded->vertex_capacity,
                       welded->vertex_count + chunk->vertex_count) ||
        !ARRAY_RESERVE(welded->indices, welded->index_capacity,
                       welded->index_count + chunk->index_count))
        return false;
    for (size_t first = 0; first < chunk->index_count; first += 3) {
        if (!has_area(work->candidates, &work->indices[first]))
            continue;
        for (size_t i = first; i < first + 3; i++) {
            candidate *corner = &work->candidates[work->indices[i]];
            if (corner->index == UNUSED) {
                corner->index = (uint32_t)welded->vertex_count;
                welded->vertices[welded->vertex_count++] = corner->vertex;
            }
            welded->indices[welded->index_count++] = corner->index;
        }
    }
    return true;
}

static bool add_chunks(surface *welded, const trk_mesh *mesh, const welder *work) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    size_t carried = 0; /* the section that this chunk shares with the one before */
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, work->emitted);
        trk_mesh_emit_indices(mesh, id, 1, work->indices);
        for (size_t i = carried; i < chunk.vertex_count; i++)
            work->candidates[i] = convert(&work->emitted[i], &chunk, work->desc);
        if (!add_triangles(welded, work, &chunk))
            return false;
        carried = info.column_count;
        memmove(work->candidates, &work->candidates[(chunk.section_count - 1) * carried],
                carried * sizeof *work->candidates);
    }
    return true;
}

bool tm_surface_build(surface *welded, const trk_mesh *mesh, const surface_desc *desc,
                      trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    welder work = {.desc = desc,
                   .emitted = malloc(info.slot_vertices * sizeof *work.emitted),
                   .indices = malloc(info.slot_indices * sizeof *work.indices),
                   .candidates = calloc(info.slot_vertices, sizeof *work.candidates)};
    bool built = work.emitted && work.indices && work.candidates && add_chunks(welded, mesh, &work);
    free(work.emitted);
    free(work.indices);
    free(work.candidates);
    return built || fail_memory(error);
}

void tm_surface_free(surface *welded) {
    free(welded->vertices);
    free(welded->indices);
}
