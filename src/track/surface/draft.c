#include "track/surface/draft.h"

#include <string.h>

#include "platform/memory.h"
#include "track/surface/roads.h"

enum { FIRST_SLOT_COUNT = 256, WORDS = sizeof(draft_vertex) / sizeof(uint32_t) };

void tm_patch_draft_clear(patch_draft *draft) {
    tm_release(draft->allocator, draft->slots);
    draft->slots = NULL;
    draft->vertex_count = draft->index_count = draft->slot_count = 0;
    draft->status = TRK_OK;
}

void tm_patch_draft_free(patch_draft *draft) {
    tm_release(draft->allocator, draft->vertices);
    tm_release(draft->allocator, draft->indices);
    tm_release(draft->allocator, draft->slots);
}

/* The slot that holds a vertex with these very bits, or the empty one where it would go. */
static uint32_t *find_slot(const patch_draft *draft, const draft_vertex *vertex) {
    uint32_t words[WORDS];
    uint64_t hash = 0;
    memcpy(words, vertex, sizeof words);
    for (size_t i = 0; i < WORDS; i++)
        hash = (hash + words[i]) * 0x9e3779b97f4a7c15U;
    for (hash >>= 32;; hash++) {
        uint32_t *slot = &draft->slots[hash & (draft->slot_count - 1)];
        if (!*slot || memcmp((const void *)&draft->vertices[*slot - 1], words, sizeof words) == 0)
            return slot;
    }
}

static bool reserve_triangle(patch_draft *draft) {
    size_t most = draft->vertex_count + 3;
    if (!RESERVE(draft->allocator, draft->vertices, draft->vertex_capacity, most) ||
        !RESERVE(draft->allocator, draft->indices, draft->index_capacity, draft->index_count + 3))
        return false;
    if (2 * most <= draft->slot_count)
        return true;
    tm_release(draft->allocator, draft->slots);
    draft->slot_count = draft->slot_count ? 4 * draft->slot_count : FIRST_SLOT_COUNT;
    draft->slots = tm_allocate_zeroed(draft->allocator, draft->slot_count, sizeof *draft->slots);
    for (uint32_t i = 0; draft->slots && i < draft->vertex_count; i++)
        *find_slot(draft, &draft->vertices[i]) = i + 1;
    return draft->slots != NULL;
}

static bool same_place(const trk_vertex *a, const trk_vertex *b) {
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2];
}

void tm_patch_draft_add(patch_draft *draft, const trk_vertex corners[3], uint8_t material) {
    if (draft->status != TRK_OK || same_place(&corners[0], &corners[1]) ||
        same_place(&corners[1], &corners[2]) || same_place(&corners[2], &corners[0]))
        return;
    if (draft->index_count == 3 * (size_t)MAX_PATCH_TRIANGLES)
        draft->status = TRK_ERROR_LIMIT;
    else if (!reserve_triangle(draft))
        draft->status = TRK_ERROR_MEMORY;
    for (int i = 0; i < 3 && draft->status == TRK_OK; i++) {
        draft_vertex vertex = {corners[i], material};
        uint32_t *slot = find_slot(draft, &vertex);
        if (!*slot) {
            draft->vertices[draft->vertex_count++] = vertex;
            *slot = (uint32_t)draft->vertex_count;
        }
        draft->indices[draft->index_count++] = *slot - 1;
    }
}

/* The block holds the patch, its vertices, its indices and its materials. */
size_t tm_patch_bytes(const trk_patch *patch) {
    return !patch ? 0
                  : sizeof *patch + patch->vertex_count * (sizeof(trk_vertex) + 1) +
                        patch->index_count * sizeof(uint32_t);
}

trk_patch *tm_patch_draft_finish(const patch_draft *draft, trk_vec3 origin) {
    trk_patch counts = {.vertex_count = draft->vertex_count, .index_count = draft->index_count};
    trk_patch *patch = tm_allocate(draft->allocator, tm_patch_bytes(&counts), 1);
    if (!patch)
        return NULL;
    trk_vertex *vertices = (trk_vertex *)(patch + 1);
    uint32_t *indices = (uint32_t *)(vertices + draft->vertex_count);
    uint8_t *materials = (uint8_t *)(indices + draft->index_count);
    box3 bounds = draft->vertex_count ? EMPTY_BOX3 : (box3){origin, origin};
    for (size_t i = 0; i < draft->vertex_count; i++) {
        vertices[i] = draft->vertices[i].vertex;
        materials[i] = (uint8_t)draft->vertices[i].material;
        bounds = box_with(bounds, v3_add(origin, v3_of_floats(vertices[i].position)));
    }
    for (size_t i = 0; i < draft->index_count; i++)
        indices[i] = draft->indices[i];
    *patch = counts;
    patch->vertices = vertices;
    patch->materials = materials;
    patch->indices = indices;
    patch->min = bounds.min;
    patch->max = bounds.max;
    return patch;
}

bool tm_patches_equal(const trk_patch *a, const trk_patch *b) {
    if (!a || !b)
        return a == b;
    return a->vertex_count == b->vertex_count && a->index_count == b->index_count &&
           memcmp((const void *)a->vertices, (const void *)b->vertices,
                  tm_patch_bytes(a) - sizeof *a) == 0;
}
