/* Writing binary glTF 2.0. The paths' surfaces are its first nodes and meshes, in their order. */
#include "base/fail.h"
#include "io/write/glb/document.h"

static bool fill_and_write(gltf *doc) {
    const writing *to = doc->to;
    if (!tm_gltf_add_surfaces(doc))
        return false;
    if (writing_has_stopped(to))
        return true;
    if (doc->counts[GLTF_MESHES] == 0)
        return FAIL(to->error, TRK_ERROR_INPUT, NO_AREA_TEXT);
    return (!to->desc->collider || tm_gltf_add_colliders(doc)) &&
           (!to->ground || tm_gltf_add_ground(doc)) && tm_gltf_add_lines(doc) &&
           tm_gltf_add_props(doc) && tm_gltf_add_materials(doc) && tm_gltf_write(doc);
}

bool tm_write_glb(const writing *to) {
    gltf doc;
    tm_gltf_init(&doc, to);
    bool done = fill_and_write(&doc);
    tm_gltf_free(&doc);
    return done;
}
