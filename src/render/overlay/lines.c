/* Colouring laps, and listing their strokes. */
#include "render/overlay/lines.h"

#include <stdlib.h>

#include "base/fail.h"

static const colour NO_VALUE = {0.75F, 0.75F, 0.75F};

static const double LIFT_WIDTHS = 0.02; /* a line's chords dip under a crest */
static const double LINE_WIDTHS = 0.05;
static const double OFF_TRACK_WIDTHS = 0.15;

/* In window units. */
static const double STEP_UNITS = 2; /* nearer points are passed over */
static const double LIFT_UNITS = 4;
static const double LINE_UNITS = 2.5;
static const double BOLD_UNITS = 7;
static const double CASING_UNITS = 1.7;
static const double OFF_TRACK_UNITS = 10;
static const double BAND_UNITS = 17;

static void remove_lines(drawn_laps *laps) {
    for (size_t i = 0; i < laps->line_count; i++)
        free(laps->lines[i].points);
    free(laps->lines);
    free(laps->band.points);
    laps->lines = NULL;
    laps->line_count = 0;
    laps->band = (drawn_line){0};
    laps->is_listed = false;
}

static bool copy_line(drawn_line *line, const shown_line *shown) {
    line->points = malloc((shown->lap->point_count + 1) * sizeof *line->points);
    if (!line->points)
        return false;
    line->count = shown->lap->point_count;
    line->is_bold = shown->is_bold;
    for (size_t i = 0; i < line->count; i++) {
        const lap_point *point = &shown->lap->points[i];
        colour ink = shown->ink;
        if (shown->channel) {
            double value = shown->channel->values[i];
            ink = isnan(value) ? NO_VALUE : colour_map(range_share(shown->range, value));
        }
        line->points[i] = (line_point){point->position, ink, point->joined,
                                       point->outside && shown->marks_off_track};
    }
    return true;
}

static bool copy_band(drawn_laps *laps, const shown_laps *shown, const trk_mesh *mesh) {
    drawn_line *band = &laps->band;
    band->points = malloc(shown->band_count * sizeof *band->points);
    if (!band->points)
        return false;
    band->count = shown->band_count;
    double step = trk_mesh_describe(mesh).length / (double)(band->count - 1);
    for (size_t i = 0; i < band->count; i++) {
        colour ink = shown->band[i];
        band->points[i] =
            (line_point){trk_mesh_sample(mesh, (double)i * step).position, ink, .joined = i > 0};
        const uint8_t texel[] = {to_byte(ink.r), to_byte(ink.g), to_byte(ink.b), UINT8_MAX};
        mirror_write(&laps->band_colours, i * sizeof texel, texel, sizeof texel);
    }
    return true;
}

bool drawn_laps_set(drawn_laps *laps, const shown_laps *shown, const trk_mesh *band_mesh,
                    trk_error *error) {
    remove_lines(laps);
    laps->lines = calloc(shown->line_count + 1, sizeof *laps->lines);
    bool copied = laps->lines && (!band_mesh || copy_band(laps, shown, band_mesh));
    for (; copied && laps->line_count < shown->line_count; laps->line_count++)
        copied = copy_line(&laps->lines[laps->line_count], &shown->lines[laps->line_count]);
    if (!copied)
        remove_lines(laps);
    return copied || fail_memory(error);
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
    return greater(STEP_UNITS * scale, outside / 2);
}

/* Lists the line, or its stretches off the track, with no more strokes than can be seen. */
static stroke_group list_line(stroke_list *list, const camera *cam, const drawn_line *line,
                              bool off_track) {
    camera_view view = camera_resolve(cam);
    double reach = hypot(cam->viewport.width, cam->viewport.height);
    const line_point *last = NULL;
    double radius = 0;
    for (size_t i = 0; i < line->count; i++) {
        const line_point *point = &line->points[i];
        const line_point *next = i + 1 < line->count && point[1].joined ? point + 1 : NULL;
        if (off_track && !point->outside) {
            last = NULL;
            continue;
        }
        bool starts = !last || !point->joined;
        bool ends = !next || (off_track && !next->outside);
        if (!starts && !ends && v3_distance(next->position, last->position) < radius)
            continue;
        if (!starts || ends) {
            const line_point *from = starts ? point : last;
            strokes_add(list, from->position, from->ink, 1);
            strokes_add(list, point->position, point->ink, 1);
        }
        last = point;
        radius = idle_radius(&view, reach, point->position);
    }
    return strokes_end_group(list);
}

bool drawn_laps_prepare(drawn_laps *laps, scene_frame *frame, const camera *cam, trk_error *error) {
    if (laps->is_listed)
        return true;
    strokes_begin(&laps->list, frame->anchor);
    laps->band.strokes = list_line(&laps->list, cam, &laps->band, false);
    for (size_t i = 0; i < laps->line_count; i++) {
        drawn_line *line = &laps->lines[i];
        line->strokes = list_line(&laps->list, cam, line, false);
        line->off_track = list_line(&laps->list, cam, line, true);
    }
    laps->is_listed = strokes_send(&laps->list, frame, error) &&
                      mirror_send(&laps->band_colours, &frame->bytes_sent, error);
    return laps->is_listed;
}

void drawn_laps_draw_band(const drawn_laps *laps, scene_frame *frame) {
    strokes_draw(&laps->list, frame, laps->band.strokes,
                 (stroke_style){BAND_UNITS + CASING_UNITS, .lift_units = BAND_UNITS,
                                .ends = ENDS_ROUND, .ink = &DARK_COLOUR});
    strokes_draw(&laps->list, frame, laps->band.strokes,
                 (stroke_style){BAND_UNITS, .lift_units = BAND_UNITS, .ends = ENDS_ROUND});
}

/* Each of several lines is thinner than the one under it, so all show where they coincide. */
static stroke_style line_style(const drawn_laps *laps, size_t index, double width) {
    double last = (double)laps->line_count - 1;
    double factor = last > 0 ? 1.45 - 0.85 * (double)index / last : 1;
    return (stroke_style){.units = laps->lines[index].is_bold ? BOLD_UNITS : factor * LINE_UNITS,
                          .metres = factor * LINE_WIDTHS * width,
                          .lift_units = LIFT_UNITS,
                          .lift_metres = LIFT_WIDTHS * width,
                          .ends = laps->lines[index].is_bold ? ENDS_ROUND : ENDS_FLAT};
}

void drawn_laps_draw_lines(const drawn_laps *laps, scene_frame *frame, double width) {
    for (size_t i = 0; i < laps->line_count; i++)
        strokes_draw(&laps->list, frame, laps->lines[i].off_track,
                     (stroke_style){OFF_TRACK_UNITS, OFF_TRACK_WIDTHS * width, LIFT_UNITS,
                                    LIFT_WIDTHS * width, ENDS_ROUND, &OFF_TRACK_COLOUR});
    for (size_t i = 0; i < laps->line_count; i++) {
        stroke_style casing = line_style(laps, i, width);
        casing.units += CASING_UNITS;
        casing.metres *= 1.3;
        casing.ink = &DARK_COLOUR;
        strokes_draw(&laps->list, frame, laps->lines[i].strokes, casing);
    }
    for (size_t i = 0; i < laps->line_count; i++)
        strokes_draw(&laps->list, frame, laps->lines[i].strokes, line_style(laps, i, width));
}

box3 drawn_laps_bounds(const drawn_laps *laps) {
    box3 bounds = EMPTY_BOX3;
    for (size_t line = 0; line < laps->line_count; line++)
        for (size_t i = 0; i < laps->lines[line].count; i++)
            bounds = box_with(bounds, laps->lines[line].points[i].position);
    return bounds;
}

void drawn_laps_free(drawn_laps *laps) {
    remove_lines(laps);
    mirror_free(&laps->band_colours);
    strokes_free(&laps->list);
}
