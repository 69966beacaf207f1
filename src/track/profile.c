#include "track/profile.h"

#include "base/fail.h"
#include "platform/memory.h"
#include "track/block.h"

static trk_outline copy_outline(struct block *block, trk_outline outline) {
    size_t edge_count = outline.edges ? outline.point_count - !outline.closed : 0;
    trk_edge *edges = block_copy(block, outline.edges, edge_count * sizeof *edges);
    for (size_t i = 0; i < edge_count; i++) {
        trk_edge edge = outline.edges[i];
        edge.material = block_copy_text(block, edge.material);
        edge.part = block_copy_text(block, edge.part);
        if (edges)
            edges[i] = edge;
    }
    outline.edges = edges;
    outline.points =
        block_copy(block, outline.points, outline.point_count * sizeof *outline.points);
    return outline;
}

static trk_profile *copy_profile(struct block *block, const trk_profile *profile) {
    size_t outline_count = profile->kind == TRK_PROFILE_CUSTOM ? profile->outline_count : 0;
    trk_profile *copy = block_copy(block, profile, sizeof *copy);
    trk_outline *outlines = block_copy(block, profile->outlines, outline_count * sizeof *outlines);
    trk_material *materials =
        block_copy(block, profile->materials, profile->material_count * sizeof *materials);
    for (size_t i = 0; i < outline_count; i++) {
        trk_outline outline = copy_outline(block, profile->outlines[i]);
        if (outlines)
            outlines[i] = outline;
    }
    for (size_t i = 0; i < profile->material_count; i++) {
        trk_material material = profile->materials[i];
        material.name = block_copy_text(block, material.name);
        material.texture = block_copy_text(block, material.texture);
        if (materials)
            materials[i] = material;
    }
    if (copy) {
        copy->outlines = outlines;
        copy->outline_count = outline_count;
        copy->materials = materials;
    }
    return copy;
}

trk_profile *tm_profile_clone(const trk_profile *profile, const trk_allocator *allocator,
                              trk_error *error) {
    if (!trk_profile_check(profile, error))
        return NULL;
    struct block block = {0};
    copy_profile(&block, profile);
    block = (struct block){tm_allocate(allocator, block.size, 1), 0};
    if (!block.memory) {
        fail_memory(error);
        return NULL;
    }
    return copy_profile(&block, profile);
}

trk_profile *tm_profile_copy(const trk_profile *profile, trk_error *error) {
    return tm_profile_clone(profile, NULL, error);
}

void trk_profile_destroy(trk_profile *profile) {
    tm_release(NULL, profile);
}
