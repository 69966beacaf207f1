/* Listing the strokes of the pick and of discs. */
#include "render/overlay/marks.h"

static const colour RED = {1, 0, 0};
static const colour WHITE = {1, 1, 1};

/* In window units. */
static const double RING_UNITS = 9;
static const double TINY_TRIANGLE_UNITS = 12;
static const double MARKER_UNITS = 11;

enum { RING_SIDES = 24 };

static void add_ring(stroke_list *list, const camera *cam, trk_vec3 centre, colour ink) {
    camera_view view = camera_resolve(cam);
    double radius = RING_UNITS * camera_scale_at(cam, centre);
    for (int i = 0; i < 2 * RING_SIDES; i++) {
        int corner = (i + 1) / 2;
        double angle = corner * (2 * PI / RING_SIDES);
        trk_vec3 spoke = v3_add_scaled(v3_scale(view.right, cos(angle)), view.up, sin(angle));
        strokes_add(list, v3_add_scaled(centre, spoke, radius), ink, 1);
    }
}

/* An outline keeps a sliver visible. */
static void add_outline(stroke_list *list, const camera *cam, const trk_hit *hit) {
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        strokes_add(list, hit->corners[i], RED, 1);
        strokes_add(list, hit->corners[(i + 1) % 3], RED, 1);
        longest = greater(longest, v3_distance(hit->corners[i], hit->corners[(i + 1) % 3]));
    }
    if (longest < TINY_TRIANGLE_UNITS * camera_scale_at(cam, hit->point))
        add_ring(list, cam, hit->point, RED);
}

void marks_add_disc(stroke_list *list, trk_vec3 position, colour ink) {
    strokes_add(list, position, ink, 1);
    strokes_add(list, position, ink, 1);
}

static void draw_discs(const stroke_list *list, scene_frame *frame, stroke_group discs,
                       double reach) {
    stroke_style style = {MARKER_UNITS + 6, .lift_units = MARKER_UNITS, reach, ENDS_ROUND,
                          &DARK_COLOUR};
    strokes_draw(list, frame, discs, style);
    style.units = MARKER_UNITS + 3.5;
    style.ink = &WHITE;
    strokes_draw(list, frame, discs, style);
    style.units = MARKER_UNITS;
    style.ink = NULL;
    strokes_draw(list, frame, discs, style);
}

bool marks_draw(const marks *shown, stroke_list *list, scene_frame *frame, trk_error *error) {
    const camera *cam = frame->desc.cam;
    stroke_group discs = strokes_end_group(list);
    for (int i = 0; shown->highlight && i < 3; i++)
        strokes_add(list, shown->highlight->corners[i], RED, 1);
    stroke_group triangle = strokes_end_group(list);
    if (shown->highlight)
        add_outline(list, cam, shown->highlight);
    if (shown->miss)
        add_ring(list, cam, *shown->miss, DARK_COLOUR);
    stroke_group lines = strokes_end_group(list);
    if (!strokes_send(list, frame, error))
        return false;

    glDisable(GL_DEPTH_TEST);
    strokes_fill(list, frame, triangle);
    strokes_draw(list, frame, lines, (stroke_style){.units = 1.8});
    glEnable(GL_DEPTH_TEST);
    draw_discs(list, frame, discs, shown->profile_reach);
    return true;
}
