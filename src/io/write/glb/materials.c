/* A material for each look, with its picture in the file. */
#include "io/write/glb/document.h"

static bool add_texture(gltf *doc, const look *pictured) {
    byte_list *materials = &doc->lists[GLTF_MATERIALS], *images = &doc->lists[GLTF_IMAGES];
    gltf_view view;
    if (!tm_gltf_add_view(doc, pictured->picture.size, 0, 0, &view))
        return false;
    memcpy(view.bytes, pictured->picture.items, pictured->picture.size);
    size_t image = tm_gltf_add(doc, GLTF_IMAGES), texture = tm_gltf_add(doc, GLTF_TEXTURES);
    tm_bytes_print(images, "{\"name\":");
    tm_gltf_print_text(images, pictured->name, "");
    tm_bytes_print(images, ",\"bufferView\":%zu,\"mimeType\":\"image/%s\"}", view.index,
                   pictured->is_jpeg ? "jpeg" : "png");
    tm_bytes_print(&doc->lists[GLTF_TEXTURES], "{\"source\":%zu}", image);
    tm_bytes_print(materials, "\"baseColorTexture\":{\"index\":%zu", texture);
    if (pictured->repeats_per_v != 1) {
        tm_bytes_print(materials,
                       ",\"extensions\":{\"KHR_texture_transform\":{\"scale\":[1,%.17g]}}",
                       pictured->repeats_per_v);
        doc->scales_textures = true;
    }
    tm_bytes_print(materials, "}");
    return true;
}

bool tm_gltf_add_materials(gltf *doc) {
    byte_list *materials = &doc->lists[GLTF_MATERIALS];
    for (const look *each = doc->looks.items; each < doc->looks.items + doc->looks.count; each++) {
        tm_gltf_add(doc, GLTF_MATERIALS);
        tm_bytes_print(materials, "{\"name\":");
        tm_gltf_print_text(materials, each->name, "");
        /* Bare metal would be black in a scene with nothing to reflect, so this is half painted. */
        tm_bytes_print(materials, ",\"doubleSided\":true,\"pbrMetallicRoughness\":{%s,",
                       each->material->metal ? "\"metallicFactor\":0.5,\"roughnessFactor\":0.4"
                                             : "\"metallicFactor\":0,\"roughnessFactor\":0.9");
        trk_vec3 colour = linear_colour(each->material);
        if (each->picture.size == 0)
            tm_bytes_print(materials, "\"baseColorFactor\":[%.6f,%.6f,%.6f,1]", colour.x, colour.y,
                           colour.z);
        else if (!add_texture(doc, each))
            return false;
        tm_bytes_print(materials, "}}");
    }
    return true;
}
