/* The props of a path. One that has no model is a pin, with a foot that points the way it faces.
 * Pins of one name have one colour. */
#ifndef RENDER_OBJECTS_PROPS_H
#define RENDER_OBJECTS_PROPS_H

#include "render/objects/placed_model.h"
#include "render/overlay/strokes.h"

typedef struct prop_pin {
    trk_vec3 position, head, toe;
    colour ink;
} prop_pin;

/* Starts as zeros. */
typedef struct path_props {
    prop_pin *pins;
    size_t pin_count, pin_capacity;
    model_list models;
    double reach; /* the most metres from the road that a model beside it takes up */
    box3 bounds;  /* round the models' positions */
} path_props;

/* Places a path's rows afresh. Returns false if memory runs out. */
bool props_place(path_props *props, const trk_meshed *meshed, size_t index,
                 const trk_path_details *details);

void props_free(path_props *props);

/* Each adds strokes for the pins that are large enough to see. */
void props_add_pins(stroke_list *list, const path_props *props, const camera *cam);
void props_add_heads(stroke_list *list, const path_props *props, const camera *cam);

/* `width` is the track's. */
void props_draw(const stroke_list *list, scene_frame *frame, stroke_group pins, stroke_group heads,
                double width);

#endif
