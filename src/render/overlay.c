/* Listing the strokes of each overlay. */
#include "render/overlay.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

static const colour RED = {1, 0, 0};
static const colour DARK = {0.1F, 0.1F, 0.12F};
static const colour POST = {0.45F, 0.49F, 0.53F};
static const colour NO_VALUE = {0.75F, 0.75F, 0.75F};

/* In track widths. */
static const double POST_SPACING = 2;
static const double POST_WIDTH = 0.06;
static const double POST_LEAST_HEIGHT = 0.25;
static const double POST_GAP = 0.04;   /* at least, under the surface that a post must not pierce */
static const double TRACE_LIFT = 0.02; /* its chords dip under a crest */

/* In window units. */
static const double TRACE_STEP_UNITS = 2; /* nearer points are passed over */
static const double TRACE_LIFT_UNITS = 4;
static const double RING_UNITS = 9;
static const double TINY_TRIANGLE_UNITS = 12;

static const double POST_LEAST_UPRIGHT = 0.2; /* the z of the surface's normal */
enum { RING_SIDES = 24 };

void overlay_drop_lines(pen *tool, const survey *map, double spacing, double ground) {
    double width = map->info.typical_width;
    /* Doubling keeps posts in their places while a track is edited or grows. */
    double step = POST_SPACING * width;
    step *= exp2(ceil(log2(greater(spacing / step, 1))));
    size_t count = step > 0 ? (size_t)ceil(map->info.length / step - 0.5) : 0;
    for (size_t i = 0; i < count; i++) {
        trk_sample here = trk_mesh_sample(map->mesh, ((double)i + 0.5) * step);
        trk_vec3 top =
            v3_add_scaled(here.position, here.normal, -greater(POST_GAP * width, map->depth));
        if (here.normal.z < POST_LEAST_UPRIGHT || top.z - ground < POST_LEAST_HEIGHT * width)
            continue;
        /* Posts that are too thin to be things fade to mere guides. */
        double units = POST_WIDTH * width / camera_scale_at(tool->cam, top);
        float opacity = (float)clamp(units, 0.35, 1);
        pen_add(tool, top, POST, opacity);
        pen_add(tool, (trk_vec3){top.x, top.y, ground}, POST, opacity);
    }
    pen_stroke(tool, (pen_style){.units = 1, .metres = POST_WIDTH * width, .lift_units = -1});
}

bool trace_set(trace *line, const lap *source, size_t channel, trk_error *error) {
    size_t count = source ? source->point_count : 0;
    trace_point *points = count ? malloc(count * sizeof *points) : NULL;
    if (count && !points)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const lap_point *point = &source->points[i];
        const lap_channel *values = &source->channels[channel];
        double value = values->values[i];
        colour ink = isnan(value) ? NO_VALUE : colour_map(range_share(values->range, value));
        points[i] = (trace_point){point->position, ink, point->joined, point->outside};
    }
    free(line->points);
    *line = (trace){points, count};
    return true;
}

/* The metres from `point` within which the next would add nothing to the picture. Outside the
 * view, that is half of the way back to it. `reach` is the window's diagonal. */
static double idle_radius(const camera_view *view, double reach, trk_vec3 point) {
    trk_vec3 place = v3_sub(point, view->eye);
    double depth = v3_dot(place, view->forward);
    double aside = v3_distance(place, v3_scale(view->forward, depth));
    double scale = view->spread * (view->orthographic ? 1 : depth);
    double slope = view->orthographic ? 0 : reach * view->spread;
    double outside = (aside - reach * scale) / (1 + slope);
    return greater(TRACE_STEP_UNITS * scale, outside / 2);
}

/* Lists the line, or its stretches off the track, with no more strokes than can be seen.
 * A NULL `ink` is each point's own. */
static void list_trace(pen *tool, const trace *line, bool off_track, const colour *ink) {
    camera_view view = camera_resolve(tool->cam);
    double reach = hypot(tool->cam->viewport.width, tool->cam->viewport.height);
    const trace_point *last = NULL;
    double radius = 0;
    for (size_t i = 0; i < line->count; i++) {
        const trace_point *point = &line->points[i];
        const trace_point *next = i + 1 < line->count && point[1].joined ? point + 1 : NULL;
        if (off_track && !point->outside) {
            last = NULL;
            continue;
        }
        bool starts = !last || !point->joined;
        bool ends = !next || (off_track && !next->outside);
        if (!starts && !ends && v3_distance(next->position, last->position) < radius)
            continue;
        if (!starts || ends) {
            const trace_point *from = starts ? point : last;
            pen_add(tool, from->position, ink ? *ink : from->ink, 1);
            pen_add(tool, point->position, ink ? *ink : point->ink, 1);
        }
        last = point;
        radius = idle_radius(&view, reach, point->position);
    }
}

void overlay_trace(pen *tool, const trace *line, double width) {
    static const struct {
        const colour *ink;
        double units, widths;
    } layers[] = {{&OFF_TRACK_COLOUR, 10, 0.15}, {&DARK, 4.2, 0.065}, {NULL, 2.5, 0.05}};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        bool off_track = layers[i].ink == &OFF_TRACK_COLOUR;
        list_trace(tool, line, off_track, layers[i].ink);
        pen_stroke(tool, (pen_style){.units = layers[i].units,
                                     .metres = layers[i].widths * width,
                                     .lift_units = TRACE_LIFT_UNITS,
                                     .lift_metres = TRACE_LIFT * width,
                                     .square = off_track});
    }
}

static void draw_ring(pen *tool, trk_vec3 centre, colour ink) {
    camera_view view = camera_resolve(tool->cam);
    double radius = RING_UNITS * camera_scale_at(tool->cam, centre);
    for (int i = 0; i < 2 * RING_SIDES; i++) {
        int corner = (i + 1) / 2;
        double angle = corner * (2 * PI / RING_SIDES);
        trk_vec3 spoke = v3_add_scaled(v3_scale(view.right, cos(angle)), view.up, sin(angle));
        pen_add(tool, v3_add_scaled(centre, spoke, radius), ink, 1);
    }
    pen_stroke(tool, (pen_style){.units = 2});
}

void overlay_highlight(pen *tool, const trk_hit *hit) {
    double longest = 0;
    for (int i = 0; i < 3; i++)
        pen_add(tool, hit->corners[i], RED, 1);
    pen_fill(tool);
    /* An outline keeps a sliver visible. */
    for (int i = 0; i < 3; i++) {
        pen_add(tool, hit->corners[i], RED, 1);
        pen_add(tool, hit->corners[(i + 1) % 3], RED, 1);
        longest = greater(longest, v3_distance(hit->corners[i], hit->corners[(i + 1) % 3]));
    }
    pen_stroke(tool, (pen_style){.units = 1.5});
    if (longest < TINY_TRIANGLE_UNITS * camera_scale_at(tool->cam, hit->point))
        draw_ring(tool, hit->point, RED);
}

void overlay_miss(pen *tool, trk_vec3 point) {
    draw_ring(tool, point, DARK);
}
