/* A node and a mesh for each path, with a primitive of interleaved vertices for each material. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "track/surface/weld.h"
#include "track/text.h"

typedef struct gltf_vertex {
    float position[3], normal[3], uv[2], tangent[4];
} gltf_vertex;

static void fill_vertices(const gltf *doc, size_t path, const welded_path *welded,
                          const material_group *group, gltf_vertex *vertices) {
    for (size_t i = group->first_vertex; i < group->first_vertex + group->vertex_count; i++) {
        const welded_vertex *v = &welded->vertices[i];
        const float *t = v->tangent;
        *vertices++ =
            (gltf_vertex){{(float)v->position.x, (float)v->position.y, (float)v->position.z},
                          {v->normal[0], v->normal[1], v->normal[2]},
                          {v->uv[0], v->uv[1]},
                          {t[0], t[1], t[2], t[3]}};
        tm_writing_continues(doc->to, path, i, welded->vertex_count);
    }
}

static bool add_primitive(gltf *doc, size_t path, const welded_path *welded,
                          const material_group *group) {
    size_t count = group->vertex_count, material;
    gltf_view view;
    if (!tm_looks_find(&doc->looks, doc->to, path, group->material, &material) ||
        !tm_gltf_add_view(doc, count * sizeof(gltf_vertex), GLTF_VERTICES, sizeof(gltf_vertex),
                          &view))
        return false;
    fill_vertices(doc, path, welded, group, view.bytes);
    size_t position = tm_gltf_add_positions(doc, &view, count, sizeof(gltf_vertex));
    size_t normal = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, normal), count, 3);
    size_t uv = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, uv), count, 2);
    size_t tangent = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, tangent), count, 4);

    if (!tm_gltf_add_view(doc, group->index_count * sizeof(uint32_t), GLTF_INDICES, 0, &view))
        return false;
    uint32_t *indices = view.bytes;
    for (size_t i = 0; i < group->index_count; i++)
        indices[i] = welded->indices[group->first_index + i] - (uint32_t)group->first_vertex;
    tm_bytes_print(
        &doc->lists[GLTF_MESHES],
        "%s{\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu,\"TEXCOORD_0\":%zu,\"TANGENT\":%zu},"
        "\"indices\":%zu,\"material\":%zu}",
        group == welded->groups ? "" : ",", position, normal, uv, tangent,
        tm_gltf_add_indices(doc, &view, group->index_count), material);
    return true;
}

static bool add_mesh(gltf *doc, size_t index, const gltf_path *path, const welded_path *welded) {
    size_t mesh = tm_gltf_start_mesh(doc, path->name, "");
    for (size_t i = 0; i < welded->group_count; i++)
        if (!add_primitive(doc, index, welded, &welded->groups[i]))
            return false;
    tm_bytes_print(&doc->lists[GLTF_MESHES], "]}");
    tm_bytes_print(tm_gltf_start_root(doc, path->name, "", path->origin), ",\"mesh\":%zu}", mesh);
    return true;
}

/* glTF's v runs down the picture, so it falls along the path: to 0, or into the last tile. */
static bool add_path(gltf *doc, size_t index) {
    const writing *to = doc->to;
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    double unit = tm_v_unit(to, index),
           units = trk_mesh_describe(writing_mesh(to, index)).length / unit;
    weld_desc desc = {.z_up = to->desc->z_up,
                      .single = true,
                      .with_tangents = true,
                      .origin = path.origin,
                      .v_start = to->desc->tile > 0 ? ceil(units - 1e-6) : units,
                      .v_unit = -unit};
    welded_path welded;
    bool done = tm_weld(&welded, to->meshed, index, &desc, to->error) &&
                (welded.vertex_count == 0 || add_mesh(doc, index, &path, &welded));
    tm_welded_free(&welded);
    return done;
}

bool tm_gltf_add_surfaces(gltf *doc) {
    for (size_t i = 0; i < doc->to->path_count && !writing_has_stopped(doc->to); i++)
        if (!add_path(doc, i))
            return false;
    return true;
}
