/* Creates and destroys colliders. */
#include "track/surface/collider.h"

#include <assert.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/surface/meshed.h"
#include "track/surface/weld.h"

static_assert(TRK_MAX_MATERIALS <= 1 << LABEL_MATERIAL_BITS &&
                  TRK_MAX_PATHS <= UINT32_MAX >> LABEL_MATERIAL_BITS,
              "a label holds any path and material");

typedef struct triangle_list {
    labelled_triangle *items;
    size_t count, capacity;
} triangle_list;

static bool add_path(triangle_list *list, const trk_meshed *meshed, size_t index,
                     trk_error *error) {
    surface welded;
    bool done = tm_weld(&welded, meshed, index, &(weld_desc){.z_up = true}, error) &&
                (RESERVE(&meshed->allocator, list->items, list->capacity,
                         list->count + welded.index_count / 3) ||
                 fail_memory(error));
    for (size_t first = 0; done && first < welded.index_count; first += 3) {
        assert(list->items && list->count < list->capacity);
        labelled_triangle *triangle = &list->items[list->count++];
        for (size_t i = 0; i < 3; i++)
            triangle->corners[i] = welded.vertices[welded.indices[first + i]].position;
        triangle->label = (uint32_t)index << LABEL_MATERIAL_BITS |
                          welded.vertices[welded.indices[first]].material;
    }
    tm_surface_free(&welded);
    return done;
}

trk_collider *trk_collider_create(const trk_meshed *meshed, trk_error *error) {
    trk_collider *collider = tm_allocate(&meshed->allocator, 1, sizeof *collider);
    if (!collider) {
        fail_memory(error);
        return NULL;
    }
    *collider = (trk_collider){.allocator = meshed->allocator};
    triangle_list list = {0};
    bool done = true;
    for (size_t index = 0; done && index < meshed->path_count; index++)
        done = add_path(&list, meshed, index, error);
    done = done && (tm_collider_fill(collider, list.items, list.count) || fail_memory(error));
    tm_release(&meshed->allocator, list.items);
    if (done)
        return collider;
    trk_collider_destroy(collider);
    return NULL;
}

void trk_collider_destroy(trk_collider *collider) {
    if (!collider)
        return;
    trk_allocator allocator = collider->allocator;
    tm_box_tree_free(&collider->boxes, &allocator);
    tm_release(&allocator, collider->entries);
    tm_release_aligned(&allocator, collider->blocks);
    tm_release_aligned(&allocator, collider->cells);
    tm_release(&allocator, collider);
}

size_t trk_collider_memory(const trk_collider *collider) {
    return sizeof *collider + collider->table_size * sizeof *collider->cells +
           collider->block_count * sizeof *collider->blocks +
           collider->cell_count * sizeof *collider->entries + tm_box_tree_bytes(&collider->boxes);
}
