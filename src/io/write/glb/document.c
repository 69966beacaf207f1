#include "io/write/glb/document.h"

#include <assert.h>

#include "base/fail.h"
#include "platform/file.h"
#include "track/surface/weld.h"
#include "track/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is written straight from memory");

/* From the specification. */
enum {
    GLB_MAGIC = 0x46546c67,
    GLB_VERSION = 2,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
    HEADER_BYTES = 12 + 8 + 8,
    ALIGNMENT = 4,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126
};

#define FAR_DISTANCE 1000.0

static const char *const list_keys[] = {
    [GLTF_NODES] = "nodes",       [GLTF_MESHES] = "meshes", [GLTF_MATERIALS] = "materials",
    [GLTF_TEXTURES] = "textures", [GLTF_IMAGES] = "images", [GLTF_ACCESSORS] = "accessors",
    [GLTF_VIEWS] = "bufferViews"};

void tm_gltf_init(gltf *doc, const writing *to) {
    *doc =
        (gltf){.to = to, .primitives.allocator = to->allocator, .binary.allocator = to->allocator};
    for (int i = 0; i < GLTF_LIST_COUNT; i++)
        doc->lists[i].allocator = to->allocator;
}

void tm_gltf_free(gltf *doc) {
    for (int i = 0; i < GLTF_LIST_COUNT; i++)
        tm_bytes_free(&doc->lists[i]);
    tm_bytes_free(&doc->primitives);
    tm_bytes_free(&doc->binary);
    tm_looks_free(&doc->looks, doc->to->allocator);
}

size_t tm_gltf_add(gltf *doc, gltf_list list) {
    if (doc->counts[list] > 0)
        tm_bytes_add(&doc->lists[list], ",", 1);
    return doc->counts[list]++;
}

void tm_gltf_print_text(byte_list *list, const char *text, const char *suffix) {
    char *valid = tm_text_copy_with(list->allocator, text);
    list->failed = list->failed || !valid;
    tm_bytes_add(list, "\"", 1);
    for (const char *c = valid; c && *c; c++)
        if ((unsigned char)*c < ' ' || *c == '"' || *c == '\\')
            tm_bytes_print(list, "\\u%04x", (unsigned)*c);
        else
            tm_bytes_add(list, c, 1);
    tm_bytes_print(list, "%s\"", suffix);
    tm_release(list->allocator, valid);
}

static size_t padding_after(size_t size) {
    return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT;
}

static bool check_size(const gltf *doc, uint64_t size) {
    return size <= UINT32_MAX ||
           FAIL(doc->to->error, TRK_ERROR_LIMIT,
                "the mesh is over GLB's limit of 4 GB; raise the option `max_error`");
}

static size_t binary_size(const gltf *doc) {
    return doc->surface_bytes + doc->binary.size;
}

static bool list_view(gltf *doc, size_t size, int target, size_t stride, gltf_view *view) {
    byte_list *views = &doc->lists[GLTF_VIEWS];
    size_t offset = binary_size(doc);
    if (!check_size(doc, (uint64_t)offset + size))
        return false;
    view->index = tm_gltf_add(doc, GLTF_VIEWS);
    tm_bytes_print(views, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", offset, size);
    if (target)
        tm_bytes_print(views, ",\"target\":%d", target);
    if (stride)
        tm_bytes_print(views, ",\"byteStride\":%zu", stride);
    tm_bytes_add(views, "}", 1);
    return true;
}

bool tm_gltf_promise_view(gltf *doc, size_t size, int target, size_t stride, gltf_view *view) {
    assert(doc->binary.size == 0 && padding_after(size) == 0);
    bool listed = list_view(doc, size, target, stride, view);
    doc->surface_bytes += size;
    return listed;
}

bool tm_gltf_add_view(gltf *doc, size_t size, int target, size_t stride, gltf_view *view) {
    if (!list_view(doc, size, target, stride, view))
        return false;
    view->bytes = extend_bytes(&doc->binary, size + padding_after(size));
    if (!view->bytes)
        return fail_memory(doc->to->error);
    memset((char *)view->bytes + size, 0, padding_after(size));
    return true;
}

/* Leaves it open. */
static size_t start_accessor(gltf *doc, const gltf_view *view, size_t offset, size_t count,
                             int width) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    size_t index = tm_gltf_add(doc, GLTF_ACCESSORS);
    tm_bytes_print(
        &doc->lists[GLTF_ACCESSORS],
        "{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"%s\"",
        view->index, offset, width == 1 ? TYPE_UNSIGNED_INT : TYPE_FLOAT, count, types[width]);
    return index;
}

size_t tm_gltf_add_floats(gltf *doc, const gltf_view *view, size_t offset, size_t count,
                          int width) {
    size_t index = start_accessor(doc, view, offset, count, width);
    tm_bytes_add(&doc->lists[GLTF_ACCESSORS], "}", 1);
    return index;
}

size_t tm_gltf_add_bounded_positions(gltf *doc, const gltf_view *view, size_t count, box3 bounds) {
    trk_vec3 min = bounds.min, max = bounds.max;
    size_t index = start_accessor(doc, view, 0, count, 3);
    tm_bytes_print(&doc->lists[GLTF_ACCESSORS],
                   ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]}", min.x, min.y, min.z,
                   max.x, max.y, max.z);
    return index;
}

size_t tm_gltf_add_positions(gltf *doc, const gltf_view *view, size_t count, size_t stride) {
    box3 bounds = EMPTY_BOX3;
    for (size_t i = 0; i < count; i++) {
        float p[3];
        memcpy(p, (const char *)view->bytes + i * stride, sizeof p);
        bounds = box_with(bounds, v3_of_floats(p));
    }
    return tm_gltf_add_bounded_positions(doc, view, count, bounds);
}

size_t tm_gltf_add_indices(gltf *doc, const gltf_view *view, size_t count) {
    size_t index = start_accessor(doc, view, 0, count, 1);
    tm_bytes_add(&doc->lists[GLTF_ACCESSORS], "}", 1);
    return index;
}

byte_list *tm_gltf_start_root(gltf *doc, const char *name, const char *suffix, trk_vec3 origin) {
    byte_list *nodes = &doc->lists[GLTF_NODES];
    tm_gltf_add(doc, GLTF_ROOTS);
    tm_bytes_print(&doc->lists[GLTF_ROOTS], "%zu", tm_gltf_add(doc, GLTF_NODES));
    tm_bytes_print(nodes, "{\"name\":");
    tm_gltf_print_text(nodes, name, suffix);
    origin = to_file_axes(origin, doc->to->desc->z_up);
    if (v3_length(origin) > 0)
        tm_bytes_print(nodes, ",\"translation\":[%.1f,%.1f,%.1f]", origin.x, origin.y, origin.z);
    return nodes;
}

size_t tm_gltf_start_mesh(gltf *doc, const char *name, const char *suffix) {
    byte_list *meshes = &doc->lists[GLTF_MESHES];
    size_t index = tm_gltf_add(doc, GLTF_MESHES);
    tm_bytes_print(meshes, "{\"name\":");
    tm_gltf_print_text(meshes, name, suffix);
    tm_bytes_print(meshes, ",\"primitives\":[");
    return index;
}

trk_vec3 tm_gltf_origin(trk_vec3 min, trk_vec3 max) {
    trk_vec3 centre = v3_lerp(min, max, 0.5);
    if (v3_length(centre) <= greater(FAR_DISTANCE, v3_distance(min, max)))
        return (trk_vec3){0};
    return (trk_vec3){round(centre.x), round(centre.y), round(centre.z)};
}

void tm_gltf_describe_path(const gltf *doc, size_t index, gltf_path *path) {
    trk_meshed_path meshed = {0};
    trk_meshed_find(doc->to->meshed, trk_meshed_id(doc->to->meshed, index), &meshed);
    const char *name = trk_track_details(doc->to->track, index).name;
    snprintf(path->unnamed, sizeof path->unnamed, "path_%zu", index);
    path->name = *name ? name : path->unnamed;
    path->origin = tm_gltf_origin(meshed.min, meshed.max);
}

static void print_json(const gltf *doc, byte_list *json) {
    tm_bytes_print(json,
                   "{\"asset\":{\"version\":\"2.0\",\"generator\":\"trackmesh\"},%s\"scene\":0,",
                   doc->scales_textures ? "\"extensionsUsed\":[\"KHR_texture_transform\"]," : "");
    for (int i = 0; i < GLTF_LIST_COUNT; i++) {
        json->failed = json->failed || doc->lists[i].failed;
        if (doc->counts[i] == 0)
            continue;
        if (i == GLTF_ROOTS)
            tm_bytes_print(json, "\"scenes\":[{\"nodes\":[");
        else
            tm_bytes_print(json, "\"%s\":[", list_keys[i]);
        tm_bytes_add(json, doc->lists[i].items, doc->lists[i].size);
        tm_bytes_print(json, i == GLTF_ROOTS ? "]}]," : "],");
    }
    tm_bytes_print(json, "\"buffers\":[{\"byteLength\":%zu}]}", binary_size(doc));
    tm_bytes_print(json, "%*s", (int)padding_after(json->size), "");
}

bool tm_gltf_write(gltf *doc) {
    FILE *stream = doc->to->stream;
    byte_list json = {.allocator = doc->to->allocator};
    print_json(doc, &json);
    uint64_t total = (uint64_t)HEADER_BYTES + json.size + binary_size(doc);
    bool done = json.failed ? fail_memory(doc->to->error) : check_size(doc, total);
    if (done) {
        uint32_t head[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)total, (uint32_t)json.size,
                           CHUNK_JSON};
        uint32_t binary_head[] = {(uint32_t)binary_size(doc), CHUNK_BINARY};
        tm_expect_size(stream, total);
        fwrite(head, sizeof head, 1, stream);
        fwrite(json.items, 1, json.size, stream);
        fwrite(binary_head, sizeof binary_head, 1, stream);
        done = tm_gltf_write_surfaces(doc, HEADER_BYTES + json.size);
    }
    if (done && doc->binary.size > 0)
        fwrite(doc->binary.items, 1, doc->binary.size, stream);
    tm_bytes_free(&json);
    return done;
}
