#include "track/profile.h"

#include <trackmesh/parts.h>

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
        material.user_keys = block_copy_text(block, material.user_keys);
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

size_t tm_profile_find_part(const trk_profile *profile, const char *name) {
    const char *part;
    for (size_t number = 0; (part = trk_profile_part(profile, number)); number++)
        if (strcmp(part, name) == 0)
            return number;
    return TRK_MAX_PROFILE_PARTS;
}

/* The name that a part has once left and right have changed places. */
static const char *twin_of(const trk_profile *profile, const char *part) {
    size_t number = part ? tm_profile_find_part(profile, part) : TRK_MAX_PROFILE_PARTS;
    if (number >= TRK_MAX_PROFILE_PARTS)
        return NULL;
    uint32_t twin = trk_parts_mirror(profile, 1U << number);
    return trk_profile_part(profile, (size_t)__builtin_ctz(twin));
}

/* A mirrored outline is listed backwards, so that it faces the same way. */
static void add_transformed(profile_draft *draft, const trk_profile *profile, size_t index,
                            double scale, bool mirrored) {
    trk_outline outline = profile->outlines[index];
    trk_profile_point *points = draft->points + draft->point_count;
    trk_edge *edges = draft->edges + draft->point_count;
    size_t edge_count = outline.point_count - !outline.closed;
    for (size_t i = 0; i < outline.point_count; i++) {
        points[i] = outline.points[mirrored ? (edge_count - i) % outline.point_count : i];
        points[i].across = points[i].across * (mirrored ? -scale : scale) + 0.0;
        points[i].up *= scale;
        if (mirrored && points[i].anchor != TRK_ANCHOR_CENTRE)
            points[i].anchor =
                points[i].anchor == TRK_ANCHOR_LEFT ? TRK_ANCHOR_RIGHT : TRK_ANCHOR_LEFT;
    }
    for (size_t i = 0; mirrored && outline.edges && i < edge_count; i++) {
        const trk_edge *edge = &outline.edges[edge_count - 1 - i];
        edges[i] =
            (trk_edge){edge->material, twin_of(profile, edge->part), .u = {edge->u[1], edge->u[0]}};
    }
    outline.points = points;
    outline.edges = mirrored && outline.edges ? edges : outline.edges;
    draft->outlines[index] = outline;
    draft->point_count += outline.point_count;
}

trk_profile *tm_profile_transform(const trk_profile *profile, double scale, bool mirrored,
                                  uint8_t parts[TRK_MAX_PROFILE_PARTS],
                                  const trk_allocator *allocator, trk_error *error) {
    profile_draft draft = {.profile = *profile};
    draft.profile.outlines = draft.outlines;
    for (size_t i = 0; profile->kind == TRK_PROFILE_CUSTOM && i < profile->outline_count; i++)
        add_transformed(&draft, profile, i, scale, mirrored);
    const char *name;
    memset(parts, 0, TRK_MAX_PROFILE_PARTS);
    for (size_t i = 0; (name = trk_profile_part(profile, i)); i++)
        parts[i] =
            (uint8_t)tm_profile_find_part(&draft.profile, mirrored ? twin_of(profile, name) : name);
    return tm_profile_clone(&draft.profile, allocator, error);
}
