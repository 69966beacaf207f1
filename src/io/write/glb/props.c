/* An empty node for each prop, under a node PATH-props, for an engine to put its own model on.
 *
 * With Y up, a node has the axes that glTF gives a model: its front is +Z, and its left +X. With Z
 * up, it has the track's: forwards is +X, and left +Y. */
#include "base/fail.h"
#include "base/quaternion.h"
#include "io/write/glb/document.h"
#include "platform/memory.h"
#include "track/surface/weld.h"

static quaternion rotation_of(const trk_prop *prop, bool z_up) {
    if (z_up)
        return quaternion_of_axes(prop->forward, prop->left, prop->up);
    return quaternion_of_axes(to_file_axes(prop->left, false), to_file_axes(prop->up, false),
                              to_file_axes(prop->forward, false));
}

/* `number` counts the props of the whole file, so that no two nodes share a name. */
static void add_node(gltf *doc, const char *name, size_t number, const trk_prop *prop,
                     trk_vec3 origin) {
    byte_list *nodes = &doc->lists[GLTF_NODES];
    trk_vec3 at = to_file_axes(v3_sub(prop->position, origin), doc->to->desc->z_up);
    quaternion q = rotation_of(prop, doc->to->desc->z_up);
    char suffix[32];
    snprintf(suffix, sizeof suffix, "_%zu", number);
    tm_gltf_add(doc, GLTF_NODES);
    tm_bytes_print(nodes, "{\"name\":");
    tm_gltf_print_text(nodes, name, suffix);
    tm_bytes_print(nodes,
                   ",\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[%.9f,%.9f,%.9f,%.9f],"
                   "\"extras\":{\"s\":%.9g,\"prop\":",
                   at.x, at.y, at.z, q.x, q.y, q.z, q.w, prop->s);
    tm_gltf_print_text(nodes, name, "");
    tm_bytes_print(nodes, "}}");
}

static bool add_row(gltf *doc, size_t path, const trk_prop_row *row, trk_vec3 origin,
                    size_t *total) {
    const writing *to = doc->to;
    size_t count = trk_meshed_place_props(to->meshed, path, row, NULL, 0);
    if (*total + count > TRK_MAX_PROPS)
        return FAIL(to->error, TRK_ERROR_LIMIT,
                    "the track is over the limit of %d props; give them a wider spacing",
                    TRK_MAX_PROPS);
    trk_prop *props = tm_allocate(to->allocator, count, sizeof *props);
    if (!props)
        return fail_memory(to->error);
    trk_meshed_place_props(to->meshed, path, row, props, count);
    for (size_t i = 0; i < count; i++)
        add_node(doc, row->name, (*total)++, &props[i], origin);
    tm_release(to->allocator, props);
    return true;
}

bool tm_gltf_add_props(gltf *doc) {
    for (size_t index = 0, total = 0; index < doc->to->path_count; index++) {
        trk_path_details details = trk_track_details(doc->to->track, index);
        size_t first = doc->counts[GLTF_NODES];
        gltf_path path;
        tm_gltf_describe_path(doc, index, &path);
        for (size_t row = 0; row < details.prop_count; row++)
            if (!add_row(doc, index, &details.props[row], path.origin, &total))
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
