/* Copying a ribbon, or a whole track, into the triangles that the peers are built from. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/pick/peer.h"

static void add_triangle(bench_surface *surface, uint32_t a, uint32_t b, uint32_t c) {
    const trk_vec3 *at = surface->vertices;
    if (v3_cross(v3_sub(at[b], at[a]), v3_sub(at[c], at[a])).z != 0)
        memcpy(surface->triangles[surface->triangle_count++], (uint32_t[]){a, b, c},
               sizeof *surface->triangles);
}

static void add_chunk(bench_surface *surface, const trk_chunk *chunk, const trk_vertex *vertices) {
    trk_vec3 origin = v3_sub(chunk->origin, surface->centre);
    size_t repeated = surface->vertex_count > 0 ? 2 : 0;
    for (size_t i = repeated; i < chunk->vertex_count; i++) {
        const float *position = vertices[i].position;
        uint32_t index = (uint32_t)surface->vertex_count++;
        surface->vertices[index] =
            v3_add(origin, (trk_vec3){position[0], position[1], position[2]});
        if (index >= 3 && index % 2 == 1) {
            add_triangle(surface, index - 3, index - 2, index - 1);
            add_triangle(surface, index - 2, index, index - 1);
        }
    }
}

bool bench_surface_create(bench_surface *surface, const trk_mesh *ribbon, trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(ribbon);
    trk_measures box = trk_mesh_measure(ribbon);
    *surface = (bench_surface){
        .centre = v3_lerp(box.min, box.max, 0.5),
        .radius = v3_distance(box.min, box.max) / 2,
        .vertices = calloc(info.triangle_count + 2, sizeof *surface->vertices),
        .triangles = calloc(info.triangle_count + 1, sizeof *surface->triangles),
    };
    trk_vertex *scratch = malloc(info.slot_vertices * sizeof *scratch);
    bool allocated = scratch && surface->vertices && surface->triangles;
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; allocated && trk_mesh_chunk(ribbon, id, &chunk);
         id = chunk.next) {
        trk_mesh_emit_chunk(ribbon, id, TRK_LAYOUT_STANDARD, scratch);
        add_chunk(surface, &chunk, scratch);
    }
    free(scratch);
    if (!allocated)
        return fail_memory(error);
    return surface->triangle_count > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "the track has no area to pick, seen from above");
}

void bench_surface_free(bench_surface *surface) {
    free(surface->vertices);
    free(surface->triangles);
}

bool bench_surface_weld(bench_surface *surface, const trk_meshed *meshed, trk_error *error) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    trk_weld_desc desc = {.origin = v3_lerp(info.min, info.max, 0.5)};
    trk_weld_arrays arrays = {0};
    if (!trk_meshed_weld_counts(meshed, &desc, &arrays.room, error))
        return false;
    if (arrays.room.triangle_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the track has no area");
    *surface = (bench_surface){.centre = desc.origin,
                               .vertex_count = arrays.room.vertex_count,
                               .triangle_count = arrays.room.triangle_count};
    float(*positions)[3] = calloc(surface->vertex_count, sizeof *positions);
    surface->vertices = calloc(surface->vertex_count, sizeof *surface->vertices);
    surface->triangles = calloc(surface->triangle_count, sizeof *surface->triangles);
    arrays.positions.first = positions;
    arrays.indices.first = surface->triangles;
    bool done = positions && surface->vertices && surface->triangles
                    ? trk_meshed_weld(meshed, &desc, &arrays, error)
                    : fail_memory(error);
    for (size_t i = 0; done && i < surface->vertex_count; i++)
        surface->vertices[i] = (trk_vec3){positions[i][0], positions[i][1], positions[i][2]};
    free(positions);
    return done;
}
