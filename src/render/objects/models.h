/* The built-in models, drawn instanced: one draw for each kind in view, however many there are.
 *
 * Each kind has coarse twins for where it is small on screen, made by merging nearby vertices
 * (Rossignac and Borrel, 1993). A batch holds the instances that one view and its shadow maps need.
 */
#ifndef RENDER_OBJECTS_MODELS_H
#define RENDER_OBJECTS_MODELS_H

#include <trackmesh/ground.h>

#include "render/detail/frustum.h"
#include "render/draw/frame.h"
#include "render/objects/placed_model.h"

enum {
    MODEL_LEVELS = 4,
    MODEL_SHAPES = MODEL_LEVELS * TRK_MODEL_KINDS,
    MODEL_PASSES = 1 + MAX_CASCADES
};

/* One kind, at one level of detail. */
typedef struct model_shape {
    size_t first_vertex, first_index, index_count;
} model_shape;

/* Starts as zeros. A kind is made when it is first needed. */
typedef struct model_library {
    model_shape shapes[MODEL_SHAPES];
    double radii[TRK_MODEL_KINDS]; /* 0 until it is made */
    box3 boxes[TRK_MODEL_KINDS];
    mirror vertices, indices;
    GLuint vertex_array;
} model_library;

typedef struct instance_list {
    struct model_instance *items;
    size_t count, capacity;
} instance_list;

/* Starts as zeros. */
typedef struct model_batch {
    instance_list
        lists[MODEL_PASSES * MODEL_SHAPES]; /* the view's shapes, then each shadow map's */
    mirror instances;                       /* those of each list in turn */
} model_batch;

/* What a batch is filled for. */
typedef struct model_view {
    model_library *library;
    scene_frame *frame;
    const frustum *sides;
    const trk_ground *ground; /* optional */
} model_view;

void model_batch_clear(model_batch *batch);

/* Adds it where it can be seen, or its shadow can. Returns false if memory runs out. */
bool model_batch_add(model_batch *batch, const model_view *view, const placed_model *model);

/* Errors: MEMORY. */
bool model_batch_send(model_batch *batch, const model_view *view, trk_error *error);

void model_batch_draw(const model_batch *batch, const model_library *library, scene_frame *frame);

/* Draws the bound vertex array as a model is drawn. It has positions from `origin` as attribute 0,
 * normals as attribute 1, and 32-bit indices. */
void models_draw_bound_mesh(scene_frame *frame, size_t index_count, trk_vec3 origin,
                            const trk_material *material);

/* Whether a ray, measured from the anchor, meets the box of a building in view within `reach`
 * metres. Those of a few pixels do not count. */
bool model_batch_blocks(const model_batch *batch, const model_library *library, ray sight,
                        double reach);

void model_batch_free(model_batch *batch);
void model_library_free(model_library *library);

#endif
