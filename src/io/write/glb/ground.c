/* The nodes "ground" and "supports". Their colliders are the same triangles, which are not stored
 * again: anything coarser would rise through a road. */
#include "io/write/glb/document.h"
#include "track/surface/weld.h"

enum { MOST_PRIMITIVES = 2 };

typedef struct ground_primitive {
    size_t positions, normals, uvs, indices; /* accessors */
    size_t material;
} ground_primitive;

static bool add_primitive(gltf *doc, const trk_ground_mesh *mesh, trk_vec3 shift,
                          ground_primitive *made) {
    const trk_write_desc *desc = doc->to->desc;
    double tile = desc->tile > 0 ? desc->tile : 1;
    size_t count = mesh->vertex_count;
    gltf_view view;
    if (!tm_looks_find_plain(&doc->looks, doc->to, mesh->material, &made->material) ||
        !tm_gltf_add_view(doc, count * sizeof(trk_vertex), GLTF_VERTICES, sizeof(trk_vertex),
                          &view))
        return false;
    for (size_t i = 0; i < count; i++) {
        const trk_vertex *own = &mesh->vertices[i];
        ((trk_vertex *)view.bytes)[i] =
            vertex_at(to_file_axes(v3_add(shift, position_of(own)), desc->z_up),
                      to_file_axes(unit_normal(own), desc->z_up), own->u / tile, 1 - own->v / tile);
    }
    made->positions = tm_gltf_add_positions(doc, &view, count, sizeof(trk_vertex));
    made->normals = tm_gltf_add_floats(doc, &view, offsetof(trk_vertex, normal), count, 3);
    made->uvs = tm_gltf_add_floats(doc, &view, offsetof(trk_vertex, u), count, 2);
    if (!tm_gltf_add_view(doc, mesh->index_count * sizeof *mesh->indices, GLTF_INDICES, 0, &view))
        return false;
    memcpy(view.bytes, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    made->indices = tm_gltf_add_indices(doc, &view, mesh->index_count);
    return true;
}

static void add_node(gltf *doc, const char *name, bool is_collider, trk_vec3 origin,
                     const ground_primitive *primitives, size_t count) {
    const char *suffix = is_collider ? COLLIDER_SUFFIX : "";
    byte_list *meshes = &doc->lists[GLTF_MESHES];
    size_t mesh = tm_gltf_start_mesh(doc, name, suffix);
    for (const ground_primitive *own = primitives; own < primitives + count; own++) {
        tm_bytes_print(meshes, "%s{\"indices\":%zu,\"attributes\":{\"POSITION\":%zu",
                       own > primitives ? "," : "", own->indices, own->positions);
        if (is_collider)
            tm_bytes_print(meshes, "}}");
        else
            tm_bytes_print(meshes, ",\"NORMAL\":%zu,\"TEXCOORD_0\":%zu},\"material\":%zu}",
                           own->normals, own->uvs, own->material);
    }
    tm_bytes_print(meshes, "]}");
    tm_bytes_print(tm_gltf_start_root(doc, name, suffix, origin), ",\"mesh\":%zu}", mesh);
}

static bool add_object(gltf *doc, const char *name, const trk_ground_mesh *meshes,
                       size_t mesh_count) {
    trk_ground_info ground = trk_ground_describe(doc->to->ground);
    trk_vec3 origin = tm_gltf_origin(ground.min, ground.max);
    ground_primitive primitives[MOST_PRIMITIVES];
    size_t count = 0;
    for (const trk_ground_mesh *mesh = meshes; mesh < meshes + mesh_count; mesh++)
        if (mesh->index_count > 0 &&
            !add_primitive(doc, mesh, v3_sub(ground.origin, origin), &primitives[count++]))
            return false;
    if (count > 0)
        add_node(doc, name, false, origin, primitives, count);
    if (count > 0 && doc->to->desc->collider)
        add_node(doc, name, true, origin, primitives, count);
    return true;
}

bool tm_gltf_add_ground(gltf *doc) {
    trk_ground_info ground = trk_ground_describe(doc->to->ground);
    return add_object(doc, "ground", &ground.land, 1) &&
           add_object(doc, "supports", (trk_ground_mesh[]){ground.piers, ground.steelwork}, 2);
}
