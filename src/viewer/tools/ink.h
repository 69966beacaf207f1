/* Painting that stays legible over any scene: bright on a dark outline. */
#ifndef VIEWER_TOOLS_INK_H
#define VIEWER_TOOLS_INK_H

#include "render/camera.h"
#include "viewer/ui/ui.h"

#define INK_OUTLINE 0x10141affU

void ink_dot(ui_point place, double radius, ui_colour fill);
void ink_line(ui_point a, ui_point b, ui_colour ink, double thickness);

enum { MAX_CROWD = 200 };

/* The places of signs that have been painted, so that no other covers them. Zero has none. */
typedef struct crowd {
    ui_point places[MAX_CROWD];
    size_t count;
} crowd;

/* Adds the place and returns true if there is room, and none is within `gap`. */
bool crowd_admit(crowd *signs, ui_point place, double gap);

enum { STROKE_POINTS = 256 };

/* A line through many points of the scene. It leaves out those that would not show. */
typedef struct stroke {
    camera_view view;
    ui_rect area;
    ui_colour ink;
    double thickness;
    ui_point points[STROKE_POINTS];
    size_t count;
} stroke;

void stroke_to(stroke *line, trk_vec3 point);

/* Paints what is left. The next point starts a new line. */
void stroke_end(stroke *line);

static inline bool project_by(const camera_view *view, trk_vec3 point, ui_point *place) {
    screen_point projected;
    if (!camera_view_project(view, point, &projected))
        return false;
    *place = (ui_point){projected.x, projected.y};
    return true;
}

static inline screen_point to_screen(ui_point place) {
    return (screen_point){place.x, place.y};
}

static inline double distance_between(ui_point a, ui_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

#endif
