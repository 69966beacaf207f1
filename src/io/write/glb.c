/* Writing binary glTF 2.0: a node and a mesh for each path, with interleaved vertices. */
#include <jansson.h>
#include <stdlib.h>

#include "base/fail.h"
#include "io/write/writing.h"
#include "track/meshed/weld.h"
#include "track/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is written straight from memory");

/* From the glTF specification. */
enum {
    GLB_MAGIC = 0x46546c67,
    GLB_VERSION = 2,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
    HEADER_BYTES = 12 + 8 + 8,
    ALIGNMENT = 4,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126,
    TARGET_VERTICES = 34962,
    TARGET_INDICES = 34963
};

#define FAR_DISTANCE                                                                               \
    1000.0 /* nearer than this, or than its own size, a path keeps zero as origin */
#define ROAD_GREY 0.2
#define ROAD_ROUGHNESS 0.9

typedef struct document {
    json_t *root;
    surface *surfaces; /* one for each path */
    uint64_t binary_size;
} document;

/* Takes `item`, which is NULL if memory ran out. Returns its index, or -1. */
static int append(json_t *object, const char *list_name, json_t *item) {
    json_t *list = json_object_get(object, list_name);
    return json_array_append_new(list, item) == 0 ? (int)json_array_size(list) - 1 : -1;
}

/* Gives `item` one more key, or frees both and returns NULL. */
static json_t *with(json_t *item, const char *key, json_t *value) {
    if (json_object_set_new(item, key, value) == 0)
        return item;
    json_decref(item);
    return NULL;
}

static json_t *vector_json(trk_vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t *next_view(document *doc, size_t size, int target) {
    doc->binary_size += size;
    return json_pack("{si sI sI si}", "buffer", 0, "byteOffset",
                     (json_int_t)(doc->binary_size - size), "byteLength", (json_int_t)size,
                     "target", target);
}

static json_t *accessor(int view, size_t offset, int component, size_t count, const char *type) {
    return view < 0
               ? NULL
               : json_pack("{si si si sI ss}", "bufferView", view, "byteOffset", (int)offset,
                           "componentType", component, "count", (json_int_t)count, "type", type);
}

static json_t *with_bounds(json_t *positions, const surface *welded) {
    trk_vec3 min = welded->vertices[0].position;
    trk_vec3 max = min;
    for (size_t i = 1; i < welded->vertex_count; i++) {
        min = v3_min(min, welded->vertices[i].position);
        max = v3_max(max, welded->vertices[i].position);
    }
    return with(with(positions, "min", vector_json(min)), "max", vector_json(max));
}

/* Adds the views and accessors of a surface, and returns its primitive. */
static json_t *add_primitive(document *doc, const surface *welded) {
    json_t *root = doc->root;
    size_t count = welded->vertex_count;
    int vertices = append(root, "bufferViews",
                          with(next_view(doc, count * sizeof(trk_vertex), TARGET_VERTICES),
                               "byteStride", json_integer(sizeof(trk_vertex))));
    int triangles = append(root, "bufferViews",
                           next_view(doc, welded->index_count * sizeof(uint32_t), TARGET_INDICES));
    int position = append(root, "accessors",
                          with_bounds(accessor(vertices, 0, TYPE_FLOAT, count, "VEC3"), welded));
    int normal =
        append(root, "accessors",
               accessor(vertices, offsetof(trk_vertex, normal), TYPE_FLOAT, count, "VEC3"));
    int uv = append(root, "accessors",
                    accessor(vertices, offsetof(trk_vertex, u), TYPE_FLOAT, count, "VEC2"));
    int indices = append(root, "accessors",
                         accessor(triangles, 0, TYPE_UNSIGNED_INT, welded->index_count, "SCALAR"));
    if (position < 0 || normal < 0 || uv < 0 || indices < 0)
        return NULL;
    return json_pack("{s{si si si} si si}", "attributes", "POSITION", position, "NORMAL", normal,
                     "TEXCOORD_0", uv, "indices", indices, "material", 0);
}

static trk_vec3 choose_origin(const trk_mesh *mesh) {
    trk_measures box = trk_mesh_measure(mesh);
    trk_vec3 centre = v3_lerp(box.min, box.max, 0.5);
    if (v3_length(centre) <= greater(FAR_DISTANCE, v3_distance(box.min, box.max)))
        return (trk_vec3){0};
    return (trk_vec3){round(centre.x), round(centre.y), round(centre.z)};
}

static bool add_path(const writing *to, document *doc, size_t path) {
    surface_desc desc = {to->desc->z_up, .single = true, choose_origin(to->meshes[path])};
    if (!tm_surface_build(&doc->surfaces[path], to->meshes[path], &desc, to->error))
        return false;
    if (doc->surfaces[path].vertex_count == 0)
        return true;
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "path_%zu", path);
    const char *name = trk_track_details(to->track, path).name;
    name = *name ? name : unnamed;

    json_t *primitive = add_primitive(doc, &doc->surfaces[path]);
    json_t *mesh = json_pack("{ss s[O]}", "name", name, "primitives", primitive);
    json_decref(primitive);
    int index = append(doc->root, "meshes", mesh); /* its node has the same */
    json_t *node = index < 0 ? NULL : json_pack("{ss si}", "name", name, "mesh", index);
    if (v3_length(desc.origin) > 0)
        node = with(node, "translation", vector_json(to_file_axes(desc.origin, desc.z_up)));
    json_t *scene = json_array_get(json_object_get(doc->root, "scenes"), 0);
    return (append(doc->root, "nodes", node) >= 0 &&
            append(scene, "nodes", json_integer(index)) >= 0) ||
           fail_memory(to->error);
}

static json_t *empty_root(void) {
    json_t *material =
        json_pack("{ss sb s{s[ffff] sf sf}}", "name", "track", "doubleSided", true,
                  "pbrMetallicRoughness", "baseColorFactor", ROAD_GREY, ROAD_GREY, ROAD_GREY, 1.0,
                  "metallicFactor", 0.0, "roughnessFactor", ROAD_ROUGHNESS);
    json_t *root =
        json_pack("{s{ss ss} si s[{s[]}] s[] s[] s[O] s[] s[] s[]}", "asset", "version", "2.0",
                  "generator", "trackmesh", "scene", 0, "scenes", "nodes", "nodes", "meshes",
                  "materials", material, "accessors", "bufferViews", "buffers");
    json_decref(material);
    return root;
}

static bool describe(const writing *to, document *doc) {
    for (size_t i = 0; i < to->path_count; i++)
        if (!add_path(to, doc, i))
            return false;
    if (doc->binary_size == 0)
        return FAIL(to->error, TRK_ERROR_INPUT, NO_AREA_TEXT);
    json_t *buffer = json_pack("{sI}", "byteLength", (json_int_t)doc->binary_size);
    return append(doc->root, "buffers", buffer) >= 0 || fail_memory(to->error);
}

static void write_surface(const writing *to, size_t path, const surface *welded) {
    size_t count = welded->vertex_count;
    for (size_t i = 0; i < count && tm_writing_continues(to, path, i, count); i++) {
        const surface_vertex *v = &welded->vertices[i];
        trk_vertex packed = {{(float)v->position.x, (float)v->position.y, (float)v->position.z},
                             {v->normal[0], v->normal[1], v->normal[2]},
                             v->uv[0],
                             v->uv[1]};
        fwrite(&packed, sizeof packed, 1, to->stream);
    }
    if (count > 0)
        fwrite(welded->indices, sizeof *welded->indices, welded->index_count, to->stream);
}

static bool write_chunks(const writing *to, const document *doc) {
    size_t length = json_dumpb(doc->root, NULL, 0, JSON_COMPACT);
    if (length == 0)
        return fail_memory(to->error);
    size_t padding = (ALIGNMENT - length % ALIGNMENT) % ALIGNMENT;
    uint64_t total = HEADER_BYTES + length + padding + doc->binary_size;
    if (total > UINT32_MAX)
        return FAIL(to->error, TRK_ERROR_LIMIT,
                    "the mesh is over GLB's limit of 4 GB; a larger --max-error makes it smaller");
    uint32_t head[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)total, (uint32_t)(length + padding),
                       CHUNK_JSON};
    fwrite(head, sizeof head, 1, to->stream);
    if (json_dumpf(doc->root, to->stream, JSON_COMPACT) != 0 && !ferror(to->stream))
        return fail_memory(to->error);
    fprintf(to->stream, "%*s", (int)padding, "");
    uint32_t binary_head[] = {(uint32_t)doc->binary_size, CHUNK_BINARY};
    fwrite(binary_head, sizeof binary_head, 1, to->stream);
    for (size_t i = 0; i < to->path_count; i++)
        write_surface(to, i, &doc->surfaces[i]);
    return true;
}

bool tm_write_glb(const writing *to) {
    document doc = {.root = empty_root(), .surfaces = calloc(to->path_count, sizeof *doc.surfaces)};
    bool done = doc.root && doc.surfaces ? describe(to, &doc) && write_chunks(to, &doc)
                                         : fail_memory(to->error);
    for (size_t i = 0; doc.surfaces && i < to->path_count; i++)
        tm_surface_free(&doc.surfaces[i]);
    free(doc.surfaces);
    json_decref(doc.root);
    return done;
}
