/* Loading the peers, and the triangles that they are given. */
#include "bench/peers/libraries.h"

#include "base/vec3.h"
#include "platform/file.h"
#include "platform/process.h"

bool bench_load(bench_run *run, const char *title, const char *folder, const char *file,
                const char *const *names, void *pointers) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    for (size_t i = 0; names[i]; i++) {
        const char *reason = "";
        any_function *found = tm_load_function(file_exists(path) ? path : file, names[i], &reason);
        if (!found) {
            bench_note_that(run, "%s is left out: %s", title, reason);
            return false;
        }
        memcpy((char *)pointers + i * sizeof found, &found, sizeof found);
    }
    bench_note_that(run, "Timed with %s.", title);
    return true;
}

void bench_note_absent(bench_run *run, const char *name, const char *package) {
    bench_note_that(run, "To time %s too, build with %s installed.", name, package);
}

static bench_triangles *create_triangles(bench_run *run, const trk_meshed *meshed,
                                         size_t vertex_count, size_t count) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    bench_triangles *surface = bench_allocate(run, 1, sizeof *surface);
    surface->source = meshed;
    surface->centre = v3_lerp(info.min, info.max, 0.5);
    surface->vertices = bench_allocate(run, vertex_count, sizeof *surface->vertices);
    surface->corners = bench_allocate(run, count, sizeof *surface->corners);
    return surface;
}

static void add_triangle(bench_triangles *surface, uint32_t a, uint32_t b, uint32_t c) {
    const trk_vertex *at = surface->vertices;
    trk_vec3 first = v3_of_floats(at[a].position);
    trk_vec3 normal = v3_cross(v3_sub(v3_of_floats(at[b].position), first),
                               v3_sub(v3_of_floats(at[c].position), first));
    if (normal.z != 0)
        memcpy(surface->corners[surface->count++], (uint32_t[]){a, b, c}, sizeof *surface->corners);
}

/* Each chunk starts on the last pair of the one before. */
static void add_ribbon(bench_triangles *surface, const trk_mesh *ribbon) {
    size_t first = surface->vertex_count, end = first;
    trk_chunk chunk;
    for (uint32_t id = trk_mesh_describe(ribbon).first_chunk; trk_mesh_chunk(ribbon, id, &chunk);
         id = chunk.next) {
        trk_vertex *vertices = surface->vertices + (end > first ? end - 2 : end);
        size_t count = trk_mesh_emit_chunk(ribbon, id, TRK_LAYOUT_STANDARD, vertices);
        for (size_t i = 0; i < count; i++)
            v3_to_floats(
                v3_add(v3_of_floats(vertices[i].position), v3_sub(chunk.origin, surface->centre)),
                vertices[i].position);
        end = (size_t)(vertices + count - surface->vertices);
    }
    for (uint32_t i = (uint32_t)first; i + 3 < end; i += 2) {
        add_triangle(surface, i, i + 1, i + 2);
        add_triangle(surface, i + 1, i + 3, i + 2);
    }
    if (end > first)
        surface->path_ends[surface->path_count++] = surface->vertex_count = end;
}

bench_triangles *bench_driving_surfaces(bench_run *run, bench_scene scene) {
    scene = bench_vary(run, scene,
                       (bench_variation){.profile = &(trk_profile){0}, .no_junctions = true});
    const trk_meshed *ribbons = bench_meshed(run, &scene);
    trk_meshed_info info = trk_meshed_describe(ribbons);
    bench_triangles *surface = create_triangles(
        run, ribbons, info.triangle_count + 2 * info.path_count, info.triangle_count);
    surface->path_ends = bench_allocate(run, info.path_count, sizeof *surface->path_ends);
    for (size_t i = 0; i < info.path_count; i++)
        add_ribbon(surface, trk_meshed_mesh(ribbons, i));
    return surface;
}

void bench_weld(bench_run *run, const trk_meshed *meshed, const bench_triangles *welded) {
    trk_weld_desc desc = {.origin = welded->centre};
    trk_vertex *first = welded->vertices;
    trk_weld_arrays arrays = {.positions = {first->position, sizeof *first},
                              .normals = {first->normal, sizeof *first},
                              .uvs = {&first->u, sizeof *first},
                              .indices.first = welded->corners};
    bench_require(run, trk_meshed_weld_counts(meshed, &desc, &arrays.room, &run->error) &&
                           trk_meshed_weld(meshed, &desc, &arrays, &run->error));
}

bench_triangles *bench_welded(bench_run *run, const trk_meshed *meshed) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    trk_weld_desc desc = {.origin = v3_lerp(info.min, info.max, 0.5)};
    trk_weld_counts counts;
    bench_require(run, trk_meshed_weld_counts(meshed, &desc, &counts, &run->error));
    bench_triangles *welded =
        create_triangles(run, meshed, counts.vertex_count, counts.triangle_count);
    welded->vertex_count = counts.vertex_count;
    welded->count = counts.triangle_count;
    bench_weld(run, meshed, welded);
    return welded;
}
