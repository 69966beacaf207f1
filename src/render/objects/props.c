/* Placing props, and listing their strokes. */
#include "render/objects/props.h"

#include "base/array.h"

/* In track widths. */
static const double PIN_HEIGHT = 0.3;
static const double FOOT_LENGTH = 0.14;
static const double PIN_WIDTH = 0.018;
static const double HEAD_WIDTH = 0.07;

static const double MODEL_DEPTH = 25;      /* metres: of a grandstand, and a tree behind it */
static const double LEAST_PIN_UNITS = 1.5; /* smaller ones would only fur the track's edge */

/* Of a row; a longer one shows every second, or third... */
enum { MOST_PINS = 4096, MOST_MODELS = 32768 };

static const colour prop_colours[] = {
    {1.00F, 0.62F, 0.10F}, {0.98F, 0.90F, 0.25F}, {0.70F, 0.45F, 0.95F}, {0.20F, 0.85F, 0.80F},
    {0.98F, 0.55F, 0.65F}, {0.97F, 0.97F, 0.97F}, {0.55F, 0.85F, 0.25F},
};

static colour colour_of(const char *name) {
    size_t hash = 0;
    for (; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return prop_colours[hash % COUNT_OF(prop_colours)];
}

static bool add_pin(path_props *props, const trk_prop *prop, const char *name, double width) {
    if (!ARRAY_RESERVE(props->pins, props->pin_capacity, props->pin_count + 1))
        return false;
    props->pins[props->pin_count++] = (prop_pin){
        prop->position, v3_add_scaled(prop->position, prop->up, PIN_HEIGHT * width),
        v3_add_scaled(prop->position, prop->forward, FOOT_LENGTH * width), colour_of(name)};
    return true;
}

static bool add_model(path_props *props, const trk_prop *prop, const trk_prop_row *row) {
    placed_model model = {row->model,
                          prop->position,
                          .scale = (float)prop->scale,
                          .paint = material_colour(trk_model_material(TRK_MODEL_PAINT)),
                          .seeks_land = prop->is_off_road,
                          .above_land = (float)row->up};
    v3_to_floats(prop->forward, model.forward);
    v3_to_floats(prop->up, model.up);
    props->bounds = box_with(props->bounds, prop->position);
    if (prop->is_off_road)
        props->reach =
            greater(props->reach, fabs(row->across) + row->scatter + MODEL_DEPTH * prop->scale);
    return model_list_add(&props->models, &model);
}

static bool place_row(path_props *props, const trk_meshed *meshed, size_t index, trk_prop_row row,
                      trk_prop *room) {
    size_t most = row.model ? MOST_MODELS : MOST_PINS;
    size_t count = trk_meshed_place_props(meshed, index, &row, room, most);
    while (count > most) {
        row.spacing *= ceil((double)count / (double)most);
        count = trk_meshed_place_props(meshed, index, &row, room, most);
    }
    double width = trk_mesh_describe(trk_meshed_mesh(meshed, index)).typical_width;
    for (const trk_prop *prop = room; prop < room + count; prop++)
        if (!(row.model ? add_model(props, prop, &row) : add_pin(props, prop, row.name, width)))
            return false;
    return true;
}

bool props_place(path_props *props, const trk_meshed *meshed, size_t index,
                 const trk_path_details *details) {
    props->pin_count = props->models.count = 0;
    props->reach = 0;
    props->bounds = EMPTY_BOX3;
    if (!details->prop_count)
        return true;
    trk_prop *room = malloc(MOST_MODELS * sizeof *room);
    bool placed = room != NULL;
    for (size_t i = 0; placed && i < details->prop_count; i++)
        placed = place_row(props, meshed, index, details->props[i], room);
    free(room);
    return placed;
}

void props_free(path_props *props) {
    free(props->pins);
    free(props->models.items);
}

static bool can_be_seen(const prop_pin *pin, const camera *cam) {
    return v3_distance(pin->position, pin->head) >=
           LEAST_PIN_UNITS * camera_scale_at(cam, pin->head);
}

void props_add_pins(stroke_list *list, const path_props *props, const camera *cam) {
    for (size_t i = 0; i < props->pin_count; i++) {
        const prop_pin *pin = &props->pins[i];
        if (!can_be_seen(pin, cam))
            continue;
        strokes_add(list, pin->position, DARK_COLOUR, 1);
        strokes_add(list, pin->head, DARK_COLOUR, 1);
        strokes_add(list, pin->position, pin->ink, 1);
        strokes_add(list, pin->toe, pin->ink, 1);
    }
}

void props_add_heads(stroke_list *list, const path_props *props, const camera *cam) {
    for (size_t i = 0; i < 2 * props->pin_count; i++)
        if (can_be_seen(&props->pins[i / 2], cam))
            strokes_add(list, props->pins[i / 2].head, props->pins[i / 2].ink, 1);
}

void props_draw(const stroke_list *list, scene_frame *frame, stroke_group pins, stroke_group heads,
                double width) {
    stroke_style style = {1, PIN_WIDTH * width, .lift_units = 1};
    strokes_draw(list, frame, pins, style);
    style = (stroke_style){4.4, 1.3 * HEAD_WIDTH * width, 1, .ends = ENDS_ROUND, &DARK_COLOUR};
    strokes_draw(list, frame, heads, style);
    style = (stroke_style){3, HEAD_WIDTH * width, 1, .ends = ENDS_ROUND};
    strokes_draw(list, frame, heads, style);
}
