/* Outlined dots and lines, and long lines through the scene. */
#include "viewer/tools/ink.h"

#include "base/vec3.h"

static const double OUTLINE_WIDTH = 1.5;
static const double MIN_STEP = 2; /* points of a stroke that are closer add nothing */

void ink_dot(ui_point place, double radius, ui_colour fill) {
    ui_paint_disc(place, radius + OUTLINE_WIDTH, INK_OUTLINE);
    ui_paint_disc(place, radius, fill);
}

void ink_line(ui_point a, ui_point b, ui_colour ink, double thickness) {
    ui_paint_line(a, b, INK_OUTLINE, thickness + 2);
    ui_paint_line(a, b, ink, thickness);
}

bool crowd_admit(crowd *signs, ui_point place, double gap) {
    if (signs->count == MAX_CROWD)
        return false;
    for (size_t i = signs->count; i-- > 0;)
        if (fabs(signs->places[i].x - place.x) < gap && fabs(signs->places[i].y - place.y) < gap)
            return false;
    signs->places[signs->count++] = place;
    return true;
}

static bool is_outside(ui_rect area, ui_point a, ui_point b) {
    return greater(a.x, b.x) < area.x || lesser(a.x, b.x) > area.x + area.width ||
           greater(a.y, b.y) < area.y || lesser(a.y, b.y) > area.y + area.height;
}

void stroke_to(stroke *line, trk_vec3 point) {
    ui_point place;
    if (!project_by(&line->view, point, &place)) {
        stroke_end(line);
        return;
    }
    if (line->count > 0) {
        ui_point last = line->points[line->count - 1];
        if (distance_between(last, place) < MIN_STEP)
            return;
        if (is_outside(line->area, last, place)) {
            stroke_end(line);
        } else if (line->count == STROKE_POINTS) {
            stroke_end(line);
            line->points[line->count++] = last;
        }
    }
    line->points[line->count++] = place;
}

void stroke_end(stroke *line) {
    if (line->count > 1)
        ui_paint_polyline(line->points, line->count, line->ink, line->thickness);
    line->count = 0;
}
