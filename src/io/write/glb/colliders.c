/* A coarser surface of each path for physics, with positions alone and each of them once.
 *
 * It is the same surface, without the sections that matter least. Real tracks have a section at
 * each knot, and many knots. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "track/surface/weld.h"
#include "track/text.h"

enum { LOOSENING = 4 }; /* of the error bound */

typedef struct collider_mesh {
    position_table table;
    byte_list positions, indices;
} collider_mesh;

static bool add_chunk(collider_mesh *made, const welder *job) {
    if (!tm_number_positions(&made->table, job))
        return false;
    const uint32_t *numbers = made->table.of_vertex;
    for (size_t i = 0; i < job->mesh->vertex_count; i++) {
        float at[3];
        v3_to_floats(welded_position(job, i), at);
        if (is_new_vertex(job, i) && numbers[job->numbers[i]] * sizeof at == made->positions.size)
            tm_bytes_add(&made->positions, at, sizeof at);
    }
    for (size_t i = 0; i < job->index_count; i++)
        tm_bytes_add(&made->indices, &numbers[job->numbers[job->indices[i]]], sizeof *numbers);
    return !made->positions.failed && !made->indices.failed;
}

static bool add_mesh(gltf *doc, const gltf_path *path, const collider_mesh *made) {
    gltf_view view;
    if (!tm_gltf_add_view(doc, made->positions.size, GLTF_VERTICES, 0, &view))
        return false;
    memcpy(view.bytes, made->positions.items, made->positions.size);
    size_t accessor = tm_gltf_add_positions(doc, &view, made->table.count, sizeof(float[3]));
    if (!tm_gltf_add_view(doc, made->indices.size, GLTF_INDICES, 0, &view))
        return false;
    memcpy(view.bytes, made->indices.items, made->indices.size);
    size_t mesh = tm_gltf_start_mesh(doc, path->name, COLLIDER_SUFFIX);
    tm_bytes_print(&doc->lists[GLTF_MESHES],
                   "{\"attributes\":{\"POSITION\":%zu},\"indices\":%zu}]}", accessor,
                   tm_gltf_add_indices(doc, &view, made->indices.size / sizeof(uint32_t)));
    tm_bytes_print(tm_gltf_start_root(doc, path->name, COLLIDER_SUFFIX, path->origin),
                   ",\"mesh\":%zu}", mesh);
    return true;
}

static bool add_path(gltf *doc, size_t index) {
    const writing *to = doc->to;
    trk_mesh_info info = trk_mesh_describe(writing_mesh(to, index));
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    weld_desc desc = {.z_up = to->desc->z_up,
                      .single = true,
                      .origin = path.origin,
                      .tolerance = LOOSENING * error_bound(&info)};
    welder job = {.meshed = to->meshed, .desc = &desc};
    collider_mesh made = {.positions.allocator = to->allocator, .indices.allocator = to->allocator};
    bool done = true;
    for (tm_welder_start(&job, index); done && tm_welder_next(&job);)
        done = add_chunk(&made, &job);
    done = done && !job.out_of_memory ? made.table.count == 0 || add_mesh(doc, &path, &made)
                                      : fail_memory(to->error);
    tm_welder_free(&job);
    tm_positions_free(&made.table, to->allocator);
    tm_bytes_free(&made.positions);
    tm_bytes_free(&made.indices);
    return done;
}

bool tm_gltf_add_colliders(gltf *doc) {
    bool done = true;
    for (size_t i = 0; done && i < doc->to->path_count && !writing_has_stopped(doc->to); i++)
        done = add_path(doc, i);
    return done;
}
