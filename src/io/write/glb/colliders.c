/* A coarser surface of each path for physics, with positions alone and each of them once.
 *
 * It is the same surface, without the sections that matter least. Real tracks have a section at
 * each knot, and many knots. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "track/surface/weld.h"
#include "track/text.h"

#define SUFFIX "-colonly" /* Godot makes a static collider of such a node */

enum { LOOSENING = 4 }; /* of the error bound */

static bool add_mesh(gltf *doc, const gltf_path *path, const welded_path *welded,
                     const uint32_t *numbers) {
    size_t count = 0;
    for (size_t i = 0; i < welded->vertex_count; i++)
        count += numbers[i] == count;
    gltf_view view;
    if (!tm_gltf_add_view(doc, count * sizeof(float[3]), GLTF_VERTICES, 0, &view))
        return false;
    float(*positions)[3] = view.bytes;
    for (size_t i = 0; i < welded->vertex_count; i++) {
        trk_vec3 p = welded->vertices[i].position;
        memcpy(positions[numbers[i]], (float[]){(float)p.x, (float)p.y, (float)p.z},
               sizeof *positions);
    }
    size_t accessor = tm_gltf_add_positions(doc, &view, count, sizeof *positions);

    if (!tm_gltf_add_view(doc, welded->index_count * sizeof(uint32_t), GLTF_INDICES, 0, &view))
        return false;
    uint32_t *indices = view.bytes;
    for (size_t i = 0; i < welded->index_count; i++)
        indices[i] = numbers[welded->indices[i]];
    size_t mesh = tm_gltf_start_mesh(doc, path->name, SUFFIX);
    tm_bytes_print(&doc->lists[GLTF_MESHES],
                   "{\"attributes\":{\"POSITION\":%zu},\"indices\":%zu}]}", accessor,
                   tm_gltf_add_indices(doc, &view, welded->index_count));
    tm_bytes_print(tm_gltf_start_root(doc, path->name, SUFFIX, path->origin), ",\"mesh\":%zu}",
                   mesh);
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
    welded_path welded;
    bool done = tm_weld(&welded, to->meshed, index, &desc, to->error);
    if (done && welded.vertex_count > 0) {
        uint32_t *numbers = tm_number_positions(&welded);
        done = numbers ? add_mesh(doc, &path, &welded, numbers) : fail_memory(to->error);
        tm_release(welded.allocator, numbers);
    }
    tm_welded_free(&welded);
    return done;
}

bool tm_gltf_add_colliders(gltf *doc) {
    bool done = true;
    for (size_t i = 0; done && i < doc->to->path_count && !writing_has_stopped(doc->to); i++)
        done = add_path(doc, i);
    return done;
}
