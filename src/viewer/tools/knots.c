/* Knots and handles on the screen: which one is under the cursor, and how they look. */
#include "viewer/tools/knots.h"

#include "base/vec3.h"

enum { MAX_VISITED = 4000 };      /* knots in one frame, whatever the track's size */
static const double REACH = 9;    /* from which a knot can be grabbed */
static const double MIN_GAP = 16; /* knots that are closer on screen would hide the track */
static const double KNOT_RADIUS = 3;
static const ui_colour OUTLINE = 0x10141aff;

static double distance_between(ui_point a, ui_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

typedef struct knot_range {
    size_t first, end;
} knot_range;

/* All of a small track's knots; of a large one's, those round the place nearest to the cursor. */
static knot_range knots_to_visit(tools *t, size_t path, size_t total) {
    const model *m = &t->doc->editor.model;
    const track_pick *near = &t->view->hover;
    size_t count = model_path(m, path).knot_count;
    if (total <= MAX_VISITED)
        return (knot_range){0, count};
    if (isnan(near->location.s) || near->path != path)
        return (knot_range){0, 0};
    size_t span = trk_mesh_sample(model_mesh(m, path), near->location.s).span;
    size_t first = span > MAX_VISITED / 2 ? span - MAX_VISITED / 2 : 0;
    return (knot_range){first, count - first > MAX_VISITED ? first + MAX_VISITED : count};
}

/* A handle is hidden at an open end, where it does nothing, and when it would cover its knot. */
static bool project_handle(const tools *t, knot_part part, ui_point *place) {
    const editor *ed = &t->doc->editor;
    trk_path_desc path = model_path(&ed->model, ed->path);
    ui_point knot;
    if (ed->knot == NO_KNOT ||
        (!path.closed && ed->knot == (part == PART_IN ? 0 : path.knot_count - 1)))
        return false;
    return view_project(t->view, editor_part(ed, PART_POSITION), &knot) &&
           view_project(t->view, editor_part(ed, part), place) &&
           distance_between(knot, *place) > REACH;
}

grip find_grip(tools *t, ui_point cursor) {
    const editor *ed = &t->doc->editor;
    grip found = {.knot = NO_KNOT};
    double nearest = REACH;
    ui_point place;
    size_t total = model_knot_count(&ed->model);
    for (size_t path = 0; path < ed->model.path_count; path++) {
        const trk_knot *knots = model_path(&ed->model, path).knots;
        knot_range range = knots_to_visit(t, path, total);
        for (size_t i = range.first; i < range.end; i++) {
            if (view_project(t->view, knots[i].position, &place) &&
                distance_between(place, cursor) < nearest) {
                nearest = distance_between(place, cursor);
                found = (grip){path, i, PART_POSITION};
            }
        }
    }
    for (knot_part part = PART_IN; part <= PART_OUT; part++) {
        if (project_handle(t, part, &place) && distance_between(place, cursor) < nearest) {
            nearest = distance_between(place, cursor);
            found = (grip){ed->path, ed->knot, part};
        }
    }
    return found;
}

static void paint_dot(ui_point place, double radius, ui_colour fill) {
    ui_paint_disc(place, radius + 1.5, OUTLINE);
    ui_paint_disc(place, radius, fill);
}

/* Knots show where the path's usual step is wide enough on screen. */
static void paint_path_knots(tools *t, size_t path, knot_range range) {
    trk_path_desc desc = model_path(&t->doc->editor.model, path);
    double step = desc.knot_count > 1
                      ? model_length(&t->doc->editor.model, path) / (double)(desc.knot_count - 1)
                      : INFINITY;
    for (size_t i = range.first; i < range.end; i++) {
        trk_vec3 position = desc.knots[i].position;
        ui_point place;
        if (step >= MIN_GAP * camera_scale_at(&t->view->cam, position) &&
            view_project(t->view, position, &place) && view_contains(t->view, place))
            paint_dot(place, KNOT_RADIUS, UI_TEXT);
    }
}

static void paint_selection(tools *t) {
    const editor *ed = &t->doc->editor;
    trk_vec3 position = editor_part(ed, PART_POSITION);
    ui_point centre;
    ui_point place;
    if (!view_project(t->view, position, &centre))
        return;
    if (view_project(t->view, (trk_vec3){position.x, position.y, scene_ground(t->view->world)},
                     &place))
        ui_paint_line(centre, place, UI_ACCENT, 1);
    for (knot_part part = PART_IN; part <= PART_OUT; part++) {
        if (project_handle(t, part, &place)) {
            ui_paint_line(centre, place, OUTLINE, 3.5);
            ui_paint_line(centre, place, UI_WARNING, 1.5);
            paint_dot(place, KNOT_RADIUS + 1, UI_WARNING);
        }
    }
    paint_dot(centre, KNOT_RADIUS + 3, UI_ACCENT);
}

void paint_knots(tools *t) {
    const editor *ed = &t->doc->editor;
    size_t total = model_knot_count(&ed->model);
    for (size_t path = 0; path < ed->model.path_count; path++)
        paint_path_knots(t, path, knots_to_visit(t, path, total));
    if (ed->knot != NO_KNOT)
        paint_selection(t);

    /* A ring, which leaves the picked triangle in sight. */
    grip under = t->under;
    ui_point place;
    if (under.knot != NO_KNOT &&
        view_project(t->view,
                     under.part == PART_POSITION
                         ? model_path(&ed->model, under.path).knots[under.knot].position
                         : editor_part(ed, under.part),
                     &place))
        ui_paint_ring(place, REACH, UI_ACCENT, 2);
}
