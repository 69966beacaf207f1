/* Knots and handles on the screen: which one is under the cursor, and how they look.
 *
 * Knots that crowd each other would hide the track, so they are not shown, and a drag there moves
 * the view. Selected ones that crowd are shown as a line, and can be dragged. */
#include "base/vec3.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

enum { MAX_VISITED = 4000 };      /* knots in one frame, whatever the track's size */
static const double REACH = 9;    /* from which a knot can be grabbed */
static const double MIN_GAP = 16; /* from a knot that is shown to its further neighbour */
static const double KNOT_RADIUS = 3;
static const double UP_LENGTH = 34;
static const ui_colour FALLOFF_INK = 0xa5d2ffff, UP_INK = 0x7ee0a8ff;

/* All of a small track's knots; of a large one's, those round the place nearest to the cursor. */
static knot_range knots_to_visit(const tools *t, size_t path, size_t total) {
    const model *m = &t->doc->editor.model;
    const trk_location *near = &t->view->hover.location;
    size_t count = model_path(m, path).knot_count;
    if (total <= MAX_VISITED)
        return (knot_range){path, 0, count};
    if (isnan(near->s) || near->path != path)
        return (knot_range){path, 0, 0};
    size_t span = trk_mesh_sample(model_mesh(m, path), near->s).span;
    size_t first = span > MAX_VISITED / 2 ? span - MAX_VISITED / 2 : 0;
    return (knot_range){path, first, count - first > MAX_VISITED ? MAX_VISITED : count - first};
}

/* The gap is a mean over a few spans, so that the repeated fixes of a log show or hide together. */
static bool has_room(const trk_path_desc *path, size_t index, const camera_view *view) {
    enum { SPANS = 2 };
    const trk_knot *knots = path->knots;
    size_t back = index < SPANS ? index : SPANS;
    size_t ahead = path->knot_count - 1 - index < SPANS ? path->knot_count - 1 - index : SPANS;
    trk_vec3 here = knots[index].position;
    double depth = view->orthographic ? 1 : v3_dot(v3_sub(here, view->eye), view->forward);
    double gap = MIN_GAP * view->spread * depth;
    return path->knot_count <= SPANS ||
           (back > 0 && v3_distance(here, knots[index - back].position) >= gap * (double)back) ||
           (ahead > 0 && v3_distance(here, knots[index + ahead].position) >= gap * (double)ahead);
}

/* From above, a knot under a bridge must be within reach. From a car, those beyond a hill would be
 * a muddle. */
static bool is_out_of_sight(const scene_view *view, trk_vec3 knot) {
    return view->cam.mode == CAMERA_RIDE && view_hides(view, knot);
}

/* Only a lone knot shows its handles. One is hidden at an open end, where it does nothing, and when
 * it would cover its knot. */
static bool project_handle(const tools *t, knot_part part, ui_point *place) {
    const editor *ed = &t->doc->editor;
    trk_path_desc path = model_path(&ed->model, ed->path);
    ui_point knot;
    if (ed->selected.count != 1 || ed->selected.ranges->count != 1 ||
        (!path.closed && ed->knot == (part == PART_IN ? 0 : path.knot_count - 1)))
        return false;
    return view_project(t->view, editor_part(ed, PART_POSITION), &knot) &&
           view_project(t->view, editor_part(ed, part), place) &&
           distance_between(knot, *place) > REACH;
}

grip find_grip(const tools *t, ui_point cursor) {
    const editor *ed = &t->doc->editor;
    camera_view view = camera_resolve(&t->view->cam);
    grip found = NO_GRIP;
    double nearest = REACH;
    ui_point place;
    size_t total = model_knot_count(&ed->model);
    for (size_t path = 0; path < ed->model.path_count; path++) {
        trk_path_desc desc = model_path(&ed->model, path);
        knot_range range = knots_to_visit(t, path, total);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            if (!project_by(&view, desc.knots[i].position, &place))
                continue;
            /* Of two knots at one place, the active path's wins. */
            double distance = distance_between(place, cursor) - (path == ed->path ? 0.5 : 0);
            if (distance < nearest &&
                ((has_room(&desc, i, &view) && !is_out_of_sight(t->view, desc.knots[i].position)) ||
                 selection_has(&ed->selected, path, i))) {
                nearest = distance;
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

static bool is_between(double value, double a, double b) {
    return value >= lesser(a, b) && value <= greater(a, b);
}

void select_box(editor *ed, const camera *cam, ui_point a, ui_point b, bool adds) {
    camera_view view = camera_resolve(cam);
    if (adds && selection_size(&ed->selected) == 1) /* it is left over from the last edit */
        editor_select(ed, ed->path, NO_KNOT);
    for (size_t path = 0; path < ed->model.path_count; path++) {
        trk_path_desc desc = model_path(&ed->model, path);
        knot_range inside = {.path = path};
        for (size_t i = 0; i <= desc.knot_count; i++) {
            ui_point place;
            if (i < desc.knot_count && project_by(&view, desc.knots[i].position, &place) &&
                is_between(place.x, a.x, b.x) && is_between(place.y, a.y, b.y)) {
                inside.count++;
                continue;
            }
            if (inside.count > 0)
                (adds ? editor_select_range : editor_deselect_range)(ed, inside);
            inside = (knot_range){path, i + 1, 0};
        }
    }
}

const selection_cache *cached_selection(tools *t) {
    const editor *ed = &t->doc->editor;
    selection_cache *cache = &t->cache;
    uint64_t stamp = editor_stamp(ed);
    double falloff = falloff_in_use(t);
    if (cache->stamp == stamp && cache->falloff == falloff)
        return cache;
    cache->stamp = stamp;
    cache->falloff = falloff;
    cache->summary = editor_summarise(ed);
    if (falloff == 0 || !editor_reach(ed, falloff, &cache->reach, NULL))
        cache->reach.count = 0;
    return cache;
}

static void paint_plain_knots(const tools *t, const camera_view *view) {
    const model *m = &t->doc->editor.model;
    size_t total = model_knot_count(m);
    for (size_t path = 0; path < m->path_count; path++) {
        trk_path_desc desc = model_path(m, path);
        knot_range range = knots_to_visit(t, path, total);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            ui_point place;
            if (project_by(view, desc.knots[i].position, &place) && view_contains(t->view, place) &&
                has_room(&desc, i, view) && !is_out_of_sight(t->view, desc.knots[i].position))
                ink_dot(place, KNOT_RADIUS, UI_TEXT);
        }
    }
}

/* Dots where there is room for them, and otherwise a line. */
static void paint_set(const tools *t, const selection *set, ui_colour ink, double radius) {
    stroke line = {camera_resolve(&t->view->cam), t->view->area, ink, radius + 1};
    size_t stride = selection_size(set) / MAX_VISITED + 1;
    for (size_t r = 0; r < set->count; r++) {
        const knot_range *range = &set->ranges[r];
        trk_path_desc desc = model_path(&t->doc->editor.model, range->path);
        for (size_t i = range->first; i < range->first + range->count; i += stride) {
            ui_point place;
            bool is_dot = range->count == 1 || has_room(&desc, i, &line.view);
            if (!is_dot || line.count > 0)
                stroke_to(&line, desc.knots[i].position);
            if (!is_dot)
                continue;
            stroke_end(&line);
            if (project_by(&line.view, desc.knots[i].position, &place) &&
                view_contains(t->view, place))
                ink_dot(place, radius, ink);
        }
        stroke_end(&line);
    }
}

/* Shows which way is up where that is pinned, or not the usual way. */
static void paint_up(const tools *t, ui_point centre) {
    const editor *ed = &t->doc->editor;
    trk_sample at = editor_sample_knot(ed, ed->path, ed->knot);
    double length = UP_LENGTH * camera_scale_at(&t->view->cam, at.position);
    ui_point tip;
    if ((editor_knot(ed).flags & TRK_KNOT_UP || at.normal.z < 0) &&
        view_project(t->view, v3_add_scaled(at.position, at.normal, length), &tip)) {
        ink_line(centre, tip, UP_INK, 2);
        ink_dot(tip, 2, UP_INK);
    }
}

static void paint_active_knot(const tools *t) {
    const editor *ed = &t->doc->editor;
    trk_vec3 position = editor_part(ed, PART_POSITION);
    ui_point centre;
    ui_point place;
    if (!view_project(t->view, position, &centre))
        return;
    if (view_project(t->view, (trk_vec3){position.x, position.y, scene_ground(t->view->scene)},
                     &place))
        ui_paint_line(centre, place, UI_ACCENT, 1);
    paint_up(t, centre);
    for (knot_part part = PART_IN; part <= PART_OUT; part++) {
        if (project_handle(t, part, &place)) {
            ink_line(centre, place, UI_WARNING, 1.5);
            ink_dot(place, KNOT_RADIUS + 1, UI_WARNING);
        }
    }
    ink_dot(centre, KNOT_RADIUS + 3, UI_ACCENT);
}

void paint_knots(tools *t) {
    const editor *ed = &t->doc->editor;
    camera_view view = camera_resolve(&t->view->cam);
    if (t->view->cam.mode != CAMERA_RIDE ||
        view_is_near_track(t->view)) /* a driver sees the road */
        paint_plain_knots(t, &view);
    if (!t->preview.shown) {
        paint_set(t, t->drag.held.count > 0 ? &t->drag.held.reach : &cached_selection(t)->reach,
                  FALLOFF_INK, KNOT_RADIUS);
        paint_set(t, &ed->selected, UI_ACCENT, KNOT_RADIUS + 1);
        if (ed->knot != NO_KNOT)
            paint_active_knot(t);
    }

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
