/* Placing props, and listing their strokes. */
#include "render/overlay/props.h"

#include "base/array.h"

/* In track widths. */
static const double PIN_HEIGHT = 0.3;
static const double FOOT_LENGTH = 0.14;
static const double PIN_WIDTH = 0.018;
static const double HEAD_WIDTH = 0.07;

static const double LEAST_PIN_UNITS = 1.5; /* smaller ones would only fur the track's edge */

enum { MOST_MARKERS = 4096 /* of a row; a longer one shows every second, or third... */ };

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

static bool place_row(path_props *props, const trk_meshed *meshed, size_t index, trk_prop_row row,
                      trk_prop *room) {
    size_t count = trk_meshed_place_props(meshed, index, &row, room, MOST_MARKERS);
    while (count > MOST_MARKERS) {
        row.spacing *= ceil((double)count / MOST_MARKERS);
        count = trk_meshed_place_props(meshed, index, &row, room, MOST_MARKERS);
    }
    if (!ARRAY_RESERVE(props->markers, props->capacity, props->count + count))
        return false;
    double width = trk_mesh_describe(trk_meshed_mesh(meshed, index)).typical_width;
    for (const trk_prop *prop = room; prop < room + count; prop++)
        props->markers[props->count++] = (prop_marker){
            prop->position, v3_add_scaled(prop->position, prop->up, PIN_HEIGHT * width),
            v3_add_scaled(prop->position, prop->forward, FOOT_LENGTH * width), colour_of(row.name)};
    return true;
}

bool props_place(path_props *props, const trk_meshed *meshed, size_t index,
                 const trk_path_details *details) {
    props->count = 0;
    if (!details->prop_count)
        return true;
    trk_prop *room = malloc(MOST_MARKERS * sizeof *room);
    bool placed = room != NULL;
    for (size_t i = 0; placed && i < details->prop_count; i++)
        placed = place_row(props, meshed, index, details->props[i], room);
    free(room);
    return placed;
}

static bool can_be_seen(const prop_marker *pin, const camera *cam) {
    return v3_distance(pin->position, pin->head) >=
           LEAST_PIN_UNITS * camera_scale_at(cam, pin->head);
}

void props_add_pins(stroke_list *list, const path_props *props, const camera *cam) {
    for (size_t i = 0; i < props->count; i++) {
        const prop_marker *pin = &props->markers[i];
        if (!can_be_seen(pin, cam))
            continue;
        strokes_add(list, pin->position, DARK_COLOUR, 1);
        strokes_add(list, pin->head, DARK_COLOUR, 1);
        strokes_add(list, pin->position, pin->ink, 1);
        strokes_add(list, pin->toe, pin->ink, 1);
    }
}

void props_add_heads(stroke_list *list, const path_props *props, const camera *cam) {
    for (size_t i = 0; i < 2 * props->count; i++)
        if (can_be_seen(&props->markers[i / 2], cam))
            strokes_add(list, props->markers[i / 2].head, props->markers[i / 2].ink, 1);
}

void props_draw(const stroke_list *list, frame *canvas, stroke_group pins, stroke_group heads,
                double width) {
    stroke_style style = {1, PIN_WIDTH * width, .lift_units = 1};
    strokes_draw(list, canvas, pins, style);
    style = (stroke_style){4.4, 1.3 * HEAD_WIDTH * width, 1, .ends = ENDS_ROUND, &DARK_COLOUR};
    strokes_draw(list, canvas, heads, style);
    style = (stroke_style){3, HEAD_WIDTH * width, 1, .ends = ENDS_ROUND};
    strokes_draw(list, canvas, heads, style);
}
