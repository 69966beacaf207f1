/* A node for each prop, under a node PATH-props. All that have one model share its mesh. The others
 * are empty, for an engine to put its own model on.
 *
 * With Y up, a node has the axes that glTF gives a model: its front is +Z, and its left +X. With Z
 * up, it has the track's: forwards is +X, and left +Y. */
#include "io/write/props.h"
#include "base/quaternion.h"
#include "io/write/glb/document.h"
#include "track/surface/weld.h"

typedef struct prop_adder {
    gltf *doc;
    trk_vec3 origin;                /* of the path that it is at */
    size_t meshes[TRK_MODEL_KINDS]; /* 0 until it is added; mesh 0 is a path's */
} prop_adder;

/* ---- Meshes ---------------------------------------------------------------------------------- */

static void put_in_node_axes(const float v[3], bool z_up, float to[3]) {
    for (int i = 0; i < 3; i++)
        to[i] = v[z_up ? i : (i + 1) % 3];
}

/* Each primitive has only its own vertices, as some engines copy all that it names. */
static bool add_primitive(gltf *doc, const trk_model *model, size_t material) {
    float vertices[TRK_MAX_MODEL_VERTICES][6];
    uint32_t numbers[TRK_MAX_MODEL_VERTICES], count = 0;
    for (size_t i = 0; i < model->vertex_count; i++) {
        const trk_model_vertex *own = &model->vertices[i];
        put_in_node_axes(own->position, doc->to->desc->z_up, vertices[count]);
        put_in_node_axes(own->normal, doc->to->desc->z_up, vertices[count] + 3);
        numbers[i] = count;
        count += own->material == material;
    }
    size_t look_index, index_count = 3 * count_triangles_of(model, material);
    gltf_view view;
    if (!tm_looks_find_plain(&doc->looks, doc->to, trk_model_material(material), &look_index) ||
        !tm_gltf_add_view(doc, count * sizeof *vertices, GLTF_VERTICES, sizeof *vertices, &view))
        return false;
    memcpy(view.bytes, vertices, count * sizeof *vertices);
    size_t positions = tm_gltf_add_positions(doc, &view, count, sizeof *vertices);
    size_t normals = tm_gltf_add_floats(doc, &view, sizeof(float[3]), count, 3);
    if (!tm_gltf_add_view(doc, index_count * sizeof *numbers, GLTF_INDICES, 0, &view))
        return false;
    for (size_t i = 0, written = 0; i < 3 * model->triangle_count; i++)
        if (material_of_triangle(model, i / 3) == material)
            ((uint32_t *)view.bytes)[written++] = numbers[model->indices[i]];
    tm_bytes_print(&doc->lists[GLTF_MESHES],
                   "{\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu},\"indices\":%zu,"
                   "\"material\":%zu}",
                   positions, normals, tm_gltf_add_indices(doc, &view, index_count), look_index);
    return true;
}

static bool add_mesh(prop_adder *job, trk_model_kind kind) {
    trk_model model;
    trk_model_make(kind, &model);
    job->meshes[kind] = tm_gltf_start_mesh(job->doc, trk_model_name(kind), "");
    for (size_t material = 0, added = 0; trk_model_material(material); material++) {
        if (count_triangles_of(&model, material) == 0)
            continue;
        tm_bytes_print(&job->doc->lists[GLTF_MESHES], "%s", added++ ? "," : "");
        if (!add_primitive(job->doc, &model, material))
            return false;
    }
    tm_bytes_print(&job->doc->lists[GLTF_MESHES], "]}");
    return true;
}

/* ---- Nodes ----------------------------------------------------------------------------------- */

static quaternion rotation_of(const trk_prop *prop, bool z_up) {
    if (z_up)
        return quaternion_of_axes(prop->forward, prop->left, prop->up);
    return quaternion_of_axes(to_file_axes(prop->left, false), to_file_axes(prop->up, false),
                              to_file_axes(prop->forward, false));
}

/* `number` counts the props of the whole file, so that no two nodes share a name. */
static void add_node(const prop_adder *job, const trk_prop_row *row, size_t number,
                     const trk_prop *prop) {
    gltf *doc = job->doc;
    byte_list *nodes = &doc->lists[GLTF_NODES];
    trk_vec3 at = to_file_axes(v3_sub(prop->position, job->origin), doc->to->desc->z_up);
    quaternion q = rotation_of(prop, doc->to->desc->z_up);
    char suffix[32];
    snprintf(suffix, sizeof suffix, "_%zu", number);
    tm_gltf_add(doc, GLTF_NODES);
    tm_bytes_print(nodes, "{\"name\":");
    tm_gltf_print_text(nodes, row->name, suffix);
    if (row->model != TRK_MODEL_NONE)
        tm_bytes_print(nodes, ",\"mesh\":%zu", job->meshes[row->model]);
    if (prop->scale != 1)
        tm_bytes_print(nodes, ",\"scale\":[%.6g,%.6g,%.6g]", prop->scale, prop->scale, prop->scale);
    tm_bytes_print(nodes,
                   ",\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[%.9f,%.9f,%.9f,%.9f],"
                   "\"extras\":{\"s\":%.9g,\"prop\":",
                   at.x, at.y, at.z, q.x, q.y, q.z, q.w, prop->s);
    tm_gltf_print_text(nodes, row->name, "");
    tm_bytes_print(nodes, "}}");
}

static bool add_row(void *context, const placed_row *placed) {
    prop_adder *job = context;
    trk_model_kind kind = placed->row->model;
    if (kind != TRK_MODEL_NONE && !job->meshes[kind] && !add_mesh(job, kind))
        return false;
    for (size_t i = 0; i < placed->count; i++)
        add_node(job, placed->row, placed->first_number + i, &placed->props[i]);
    return true;
}

bool tm_gltf_add_props(gltf *doc) {
    prop_adder job = {.doc = doc};
    for (size_t index = 0, total = 0; index < doc->to->path_count; index++) {
        size_t first = doc->counts[GLTF_NODES];
        gltf_path path;
        tm_gltf_describe_path(doc, index, &path);
        job.origin = path.origin;
        if (!tm_visit_prop_rows(doc->to, index, &total, add_row, &job))
            return false;
        size_t end = doc->counts[GLTF_NODES];
        if (first == end)
            continue;
        byte_list *nodes = tm_gltf_start_root(doc, path.name, "-props", path.origin);
        for (size_t child = first; child < end; child++)
            tm_bytes_print(nodes, "%s%zu", child == first ? ",\"children\":[" : ",", child);
        tm_bytes_print(nodes, "]}");
    }
    return true;
}
