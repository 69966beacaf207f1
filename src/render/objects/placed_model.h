/* Models in their places: props, trees and cars. It makes no GL call. */
#ifndef RENDER_OBJECTS_PLACED_MODEL_H
#define RENDER_OBJECTS_PLACED_MODEL_H

#include <trackmesh/models.h>

#include "base/array.h"
#include "study/colours.h"

typedef struct placed_model {
    trk_model_kind kind;
    trk_vec3 position;
    float forward[3], up[3]; /* unit vectors */
    float scale;
    colour paint;    /* of a car */
    bool seeks_land; /* if there is a landscape, it stands `above_land` over that */
    float above_land;
    float clearance; /* of a tree of the woods: metres from the nearest road */
} placed_model;

/* Starts as zeros. */
typedef struct model_list {
    placed_model *items;
    size_t count, capacity;
} model_list;

/* Returns false if memory runs out. */
static inline bool model_list_add(model_list *list, const placed_model *model) {
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = *model;
    return true;
}

#endif
