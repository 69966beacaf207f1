/* What is painted over the scene: markers, the read-out and legends. */
#include "viewer/panels/overlay.h"

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/ui/plot.h"

static const double MARGIN = 12, PADDING = 8, ROW = 18, ROUNDING = 5;
static const double READ_OUT_WIDTH = 170, LEGEND_WIDTH = 220, BAR_HEIGHT = 10;

void paint_chart_place(const scene_view *view, const model *m, size_t path, double s) {
    ui_point place;
    if (isnan(s) || path >= m->path_count ||
        !view_project(view, trk_mesh_place(model_mesh(m, path), s, 0), &place))
        return;
    ui_paint_ring(place, 11, UI_WELL, 6);
    ui_paint_ring(place, 11, UI_WARNING, 3);
}

void paint_marker(const scene_view *view, const replay *marker, const editor *ed) {
    trk_vec3 position = replay_locate(marker, &ed->model, ed->path).position;
    ui_point place;
    if (replay_end(marker, &ed->model, ed->path) == 0 || !view_project(view, position, &place))
        return;
    ui_paint_disc(place, 9, UI_WELL);
    ui_paint_disc(place, 7.5, UI_TEXT);
    ui_paint_disc(place, 5, UI_MARKER);
}

void paint_read_out(const scene_view *view, bool names_path) {
    const trk_location *at = &view->hover.location;
    static const char *const labels[] = {"s", "d", "z", "margin", "triangle", "path"};
    const double lengths[] = {at->s, at->d, at->z, at->margin};
    char values[COUNT_OF(labels)][32];
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        snprintf(values[i], sizeof values[i], "%.2f m", lengths[i] + 0.0);
    snprintf(values[4], sizeof values[4], at->hit ? "%zu" : "none", at->triangle);
    snprintf(values[5], sizeof values[5], "%zu", view->hover.path);

    size_t rows = COUNT_OF(labels) - !names_path;
    ui_rect card = {view->area.x + MARGIN, view->area.y + MARGIN, READ_OUT_WIDTH,
                    (double)rows * ROW + 2 * PADDING};
    ui_paint_rect(card, UI_CARD, ROUNDING);
    for (size_t i = 0; i < rows; i++) {
        double y = card.y + PADDING + (double)i * ROW + 1;
        ui_paint_text((ui_point){card.x + PADDING, y}, 0, UI_DIM, labels[i]);
        ui_paint_text((ui_point){card.x + card.width - PADDING, y}, 1, UI_TEXT, values[i]);
    }
}

/* Paints a legend whose bottom is at `*bottom`, and moves that up past it. */
static void paint_legend(const scene_view *view, const char *title, value_range range,
                         const char *off_track, double *bottom) {
    enum { STEPS = 51 };
    double height = (off_track ? 3 : 2) * ROW + BAR_HEIGHT + 2 * PADDING + 2;
    ui_rect card = {view->area.x + MARGIN, *bottom - height, LEGEND_WIDTH, height};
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

void paint_legends(const scene_view *view, const lap_study *study) {
    double bottom = view->area.y + view->area.height - MARGIN;
    const lap *line = study->line;
    char title[80];
    if (line) {
        const lap_channel *channel = &line->channels[study->channel];
        char off_track[64];
        snprintf(off_track, sizeof off_track, "%zu point%s off the track", line->outside_count,
                 line->outside_count == 1 ? "" : "s");
        snprintf(title, sizeof title, "Line: %.22s", channel->name);
        paint_legend(view, title, channel->range, line->outside_count ? off_track : NULL, &bottom);
    }
    if (view->look.colour_by) {
        snprintf(title, sizeof title, "Track: %s", quantity_labels[view->look.colour_by]);
        paint_legend(view, title, scene_statistics(view->world).colour_range, NULL, &bottom);
    }
}

void paint_invitation(const scene_view *view, const char *text) {
    ui_point size = ui_text_size(text);
    ui_point top = {view->area.x + view->area.width / 2, view->area.y + view->area.height / 4};
    ui_paint_rect((ui_rect){top.x - size.x / 2 - MARGIN, top.y - MARGIN, size.x + 2 * MARGIN,
                            size.y + 2 * MARGIN},
                  UI_CARD, ROUNDING);
    ui_paint_text(top, 0.5, UI_TEXT, text);
}
