/* Copying a ribbon into the one strip that the pick benchmark's peers are built from. */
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
