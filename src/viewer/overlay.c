/* What is painted over the scene: markers, the read-out and legends. */
#include "base/array.h"
#include "base/vec3.h"
#include "viewer/state.h"

static const double MARGIN = 12, PADDING = 8, ROW = 18, ROUNDING = 5;
static const double READ_OUT_WIDTH = 170, LEGEND_WIDTH = 220, BAR_HEIGHT = 10;

/* Where a click would put a knot, joined to the one that it would follow. */
static void paint_next_knot(viewer *v) {
    const editor *ed = &v->doc.editor;
    trk_vec3 point;
    ui_point place;
    ui_point from;
    click_effect effect = foresee_click(v, &point);
    if ((effect != CLICK_ADD && effect != CLICK_INSERT) || !project(v, point, &place))
        return;
    size_t anchor = editor_anchor(ed, point);
    if (effect == CLICK_ADD && anchor != NO_KNOT &&
        project(v, model_path(&ed->model, ed->path).knots[anchor].position, &from))
        ui_paint_line(from, place, UI_ACCENT, 1.5);
    ui_paint_ring(place, 5, UI_ACCENT, 2);
}

static void paint_chart_place(viewer *v) {
    const model *m = viewer_model(v);
    ui_point place;
    if (isnan(v->chart.hovered_s) || v->chart.path >= m->path_count ||
        !project(v, trk_mesh_place(m->meshes[v->chart.path], v->chart.hovered_s, 0), &place))
        return;
    ui_paint_ring(place, 11, UI_WELL, 6);
    ui_paint_ring(place, 11, UI_WARNING, 3);
}

static void paint_marker(viewer *v) {
    trk_vec3 position = replay_locate(&v->marker, viewer_model(v), v->doc.editor.path).position;
    ui_point place;
    if (replay_end(&v->marker, viewer_model(v), v->doc.editor.path) == 0 ||
        !project(v, position, &place))
        return;
    ui_paint_disc(place, 9, UI_WELL);
    ui_paint_disc(place, 7.5, UI_TEXT);
    ui_paint_disc(place, 5, UI_MARKER);
}

static void paint_read_out(viewer *v) {
    const trk_location *at = &v->pointer.hover.location;
    static const char *const labels[] = {"s", "d", "z", "margin", "triangle", "path"};
    const double lengths[] = {at->s, at->d, at->z, at->margin};
    char values[COUNT_OF(labels)][32];
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        snprintf(values[i], sizeof values[i], "%.2f m", lengths[i] + 0.0);
    snprintf(values[4], sizeof values[4], at->hit ? "%zu" : "none", at->triangle);
    snprintf(values[5], sizeof values[5], "%zu", v->pointer.hover.path);

    size_t rows = COUNT_OF(labels) - (viewer_model(v)->path_count < 2);
    ui_rect card = {v->scene_area.x + MARGIN, v->scene_area.y + MARGIN, READ_OUT_WIDTH,
                    (double)rows * ROW + 2 * PADDING};
    ui_paint_rect(card, UI_CARD, ROUNDING);
    for (size_t i = 0; i < rows; i++) {
        double y = card.y + PADDING + (double)i * ROW + 1;
        ui_paint_text((ui_point){card.x + PADDING, y}, 0, UI_DIM, labels[i]);
        ui_paint_text((ui_point){card.x + card.width - PADDING, y}, 1, UI_TEXT, values[i]);
    }
}

/* Paints a legend whose bottom is at `*bottom`, and moves that up past it. */
static void paint_legend(viewer *v, const char *title, value_range range, const char *off_track,
                         double *bottom) {
    enum { STEPS = 51 };
    double height = (off_track ? 3 : 2) * ROW + BAR_HEIGHT + 2 * PADDING + 2;
    ui_rect card = {v->scene_area.x + MARGIN, *bottom - height, LEGEND_WIDTH, height};
    *bottom = card.y - PADDING;
    ui_rect bar = {card.x + PADDING, card.y + PADDING + ROW, card.width - 2 * PADDING, BAR_HEIGHT};
    ui_paint_rect(card, UI_CARD, ROUNDING);
    ui_paint_text((ui_point){bar.x, card.y + PADDING}, 0, UI_TEXT, title);
    for (int i = 0; i < STEPS; i++)
        ui_paint_rect(
            (ui_rect){bar.x + bar.width * i / STEPS, bar.y, bar.width / STEPS, bar.height},
            to_ui_colour(colour_map(i / (STEPS - 1.0))), 0);
    double y = bar.y + bar.height + 4;
    paint_number((ui_point){bar.x, y}, 0, UI_DIM, range.low);
    paint_number((ui_point){bar.x + bar.width, y}, 1, UI_DIM, range.high);
    if (off_track) {
        ui_paint_rect((ui_rect){bar.x, y + ROW + 3, 2 * BAR_HEIGHT, BAR_HEIGHT},
                      to_ui_colour(OFF_TRACK_COLOUR), 2);
        ui_paint_text((ui_point){bar.x + 2 * BAR_HEIGHT + PADDING, y + ROW}, 0, UI_TEXT, off_track);
    }
}

static void paint_legends(viewer *v) {
    double bottom = v->scene_area.y + v->scene_area.height - MARGIN;
    const lap *line = v->study.line;
    char title[80];
    if (line) {
        const lap_channel *channel = &line->channels[v->study.channel];
        char off_track[64];
        snprintf(off_track, sizeof off_track, "%zu point%s off the track", line->outside_count,
                 line->outside_count == 1 ? "" : "s");
        snprintf(title, sizeof title, "Line: %.22s", channel->name);
        paint_legend(v, title, channel->range, line->outside_count ? off_track : NULL, &bottom);
    }
    if (v->look.colour_by) {
        snprintf(title, sizeof title, "Track: %s", quantity_labels[v->look.colour_by]);
        paint_legend(v, title, scene_statistics(v->world).colour_range, NULL, &bottom);
    }
}

/* What to do about an empty scene. */
static void paint_invitation(viewer *v) {
    const char *text = is_following(v) ? "Waiting for rows of CSV, such as 10.5,20.3"
                       : v->drawing    ? "Click to place the first knot, or drop a track file here"
                                       : "Choose Draw to place knots, or drop a track file here";
    ui_point size = ui_text_size(text);
    ui_point top = {v->scene_area.x + v->scene_area.width / 2,
                    v->scene_area.y + v->scene_area.height / 4};
    ui_paint_rect((ui_rect){top.x - size.x / 2 - MARGIN, top.y - MARGIN, size.x + 2 * MARGIN,
                            size.y + 2 * MARGIN},
                  UI_CARD, ROUNDING);
    ui_paint_text(top, 0.5, UI_TEXT, text);
}

void paint_number(ui_point top, double align, ui_colour ink, double value) {
    char text[32];
    snprintf(text, sizeof text, fabs(value) >= 1e3 && fabs(value) < 1e12 ? "%.0f" : "%.3g",
             value + 0.0);
    ui_paint_text(top, align, ink, text);
}

void paint_overlay(viewer *v) {
    if (may_edit(v)) {
        paint_knots(v);
        paint_next_knot(v);
    }
    if (v->chart.shown && v->cam.mode != CAMERA_RIDE)
        paint_marker(v);
    paint_chart_place(v);
    if (is_near_track(v))
        paint_read_out(v);
    paint_legends(v);
    if (viewer_model(v)->path_count == 0)
        paint_invitation(v);
}
