/* The scale bar and the compass share a card. In perspective, the bar holds at the middle of the
 * view. Arrows run beside the active path, at round distances so that they do not crawl. */
#include <stdio.h>

#include "base/vec3.h"
#include "render/numbers.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double MARGIN = 12, PADDING = 10, CARD_HEIGHT = 46, COMPASS_WIDTH = 46;
static const double MIN_BAR = 50, NEEDLE = 9, TICK = 4;
static const double ARROW_SPACING = 150, ARROW_SIZE = 5, ARROW_GAP = 11;
enum { MAX_ARROWS = 120 };

/* `ahead` is a unit vector. */
static void paint_arrow(ui_point at, ui_point ahead, double size, ui_colour ink) {
    ui_point back = {at.x - 0.8 * size * ahead.x, at.y - 0.8 * size * ahead.y};
    ui_point aside = {-0.7 * size * ahead.y, 0.7 * size * ahead.x};
    ui_paint_triangle((ui_point){at.x + 1.3 * size * ahead.x, at.y + 1.3 * size * ahead.y},
                      (ui_point){back.x + aside.x, back.y + aside.y},
                      (ui_point){back.x - aside.x, back.y - aside.y}, ink);
}

static void paint_compass(ui_point centre, const camera *cam) {
    trk_vec3 right = camera_resolve(cam).right;
    ui_point north = {right.y, -right.x};
    paint_arrow((ui_point){centre.x - NEEDLE * north.x, centre.y - NEEDLE * north.y}, north, NEEDLE,
                UI_TEXT);
    ui_paint_text((ui_point){centre.x + 1.3 * NEEDLE * north.x,
                             centre.y + 1.3 * NEEDLE * north.y - ui_text_size("N").y / 2},
                  0.5, UI_TEXT, "N");
}

void paint_scale_and_north(const scene_view *view) {
    double scale = camera_scale_at(&view->cam, view->cam.target);
    double metres = round_step(MIN_BAR * scale);
    double length = metres / scale;
    double width = length + 2 * PADDING + COMPASS_WIDTH;
    ui_rect card = {view->area.x + view->area.width - MARGIN - width,
                    view->area.y + view->area.height - MARGIN - CARD_HEIGHT, width, CARD_HEIGHT};
    ui_paint_rect(card, UI_CARD, 5);

    char text[32];
    snprintf(text, sizeof text, "%g %s", metres >= 1000 ? metres / 1000 : metres,
             metres >= 1000 ? "km" : "m");
    double left = card.x + PADDING;
    double y = card.y + card.height - PADDING;
    ui_point bar[] = {{left, y - TICK}, {left, y}, {left + length, y}, {left + length, y - TICK}};
    ui_paint_polyline(bar, sizeof bar / sizeof *bar, UI_TEXT, 1.5);
    ui_paint_text((ui_point){left + length / 2, card.y + PADDING}, 0.5, UI_TEXT, text);
    paint_compass((ui_point){card.x + width - COMPASS_WIDTH / 2, card.y + card.height / 2},
                  &view->cam);
}

static void paint_direction(const scene_view *view, const trk_mesh *mesh, double s, crowd *arrows) {
    trk_sample at = trk_mesh_sample(mesh, s);
    double scale = camera_scale_at(&view->cam, at.position);
    trk_vec3 beside = v3_add_scaled(at.position, at.side, -at.width_right - ARROW_GAP * scale);
    ui_point place;
    ui_point next;
    if (!view_project(view, beside, &place) || !view_contains(view, place) ||
        !view_project(view, v3_add_scaled(beside, at.tangent, scale), &next))
        return;
    double length = distance_between(place, next);
    if (length == 0 || view_hides(view, at.position) ||
        !crowd_admit(arrows, place, ARROW_SPACING / 3))
        return;
    ui_point ahead = {(next.x - place.x) / length, (next.y - place.y) / length};
    paint_arrow(place, ahead, ARROW_SIZE + 2, INK_OUTLINE);
    paint_arrow(place, ahead, ARROW_SIZE, UI_TEXT);
}

/* Of a path that has more arrows than are painted, those round the middle of the view. */
void paint_directions(const scene_view *view, const trk_mesh *mesh, bool closed) {
    trk_vec3 target = view->cam.target;
    double length = trk_mesh_describe(mesh).length;
    if (!(length > 0))
        return;
    double spacing = exp2(ceil(log2(ARROW_SPACING * camera_scale_at(&view->cam, target))));
    double count = greater(floor(length / spacing), 1);
    double first = 0;
    crowd arrows = {0};
    if (count > MAX_ARROWS)
        first = floor(trk_mesh_locate(mesh, target.x, target.y).s / spacing) - MAX_ARROWS / 2.0;
    for (int i = 0; i < lesser(count, MAX_ARROWS); i++) {
        double s = (first + i + 0.5) * lesser(spacing, length);
        if (closed || (s > 0 && s < length))
            paint_direction(view, mesh, s, &arrows);
    }
}
