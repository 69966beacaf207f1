/* What is painted over the scene: the read-out, legends and a few marks. */
#include "viewer/panels/overlay.h"

#include <stdio.h>

#include "base/array.h"
#include "base/vec3.h"
#include "render/legend.h"
#include "render/numbers.h"
#include "viewer/ui/plot.h"

static const double MARGIN = 12, PADDING = 8, ROW = 18, ROUNDING = 5;
static const double READ_OUT_WIDTH = 170;

void paint_chart_place(const scene_view *view, const model *m, size_t path, double s) {
    ui_point place;
    if (isnan(s) || path >= m->path_count ||
        !view_project(view, trk_mesh_place(model_mesh(m, path), s, 0), &place))
        return;
    ui_paint_ring(place, 11, UI_WELL, 6);
    ui_paint_ring(place, 11, UI_WARNING, 3);
}

void paint_read_out(const scene_view *view, bool names_path) {
    const trk_location *at = &view->hover.location;
    static const char *const labels[] = {"s", "d", "z", "margin", "triangle", "path"};
    const double lengths[] = {at->s, at->d, at->z, at->margin};
    char values[COUNT_OF(labels)][32];
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        snprintf(values[i], sizeof values[i], "%.24s m", fixed_text(lengths[i], 2).text);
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

static size_t count_outside(const comparison *laps) {
    size_t count = 0;
    for (size_t i = 0; !laps->made_track && i < laps->chosen_count; i++)
        count += laps->chosen[i].line->outside_count;
    return count;
}

/* They are stacked from the bottom left corner, for as long as there is room. */
void paint_legends(const scene_view *view, const comparison *laps) {
    painter brush = window_painter();
    double step = LEGEND_HEIGHT * paint_line_height(&brush) + PADDING;
    screen_point corner = {view->area.x + MARGIN,
                           view->area.y + view->area.height - MARGIN + PADDING};
    char title[3 * LABEL_SIZE];
    value_range range;
    const lap_channel *channel = laps ? comparison_colouring(laps, &range) : NULL;
    if (channel) {
        corner.y -= step;
        lap_channel_title(channel, title, sizeof title);
        legend_paint_range(&brush, corner, title, range, count_outside(laps) > 0);
    }
    if (laps && laps->gains.rival && !laps->look.hides_gains) {
        corner.y -= step;
        legend_paint_gains(&brush, corner, laps);
    } else if (view->look.colour_by) {
        corner.y -= step;
        legend_paint_range(&brush, corner, quantity_labels[view->look.colour_by],
                           scene_statistics(view->scene).colour_range, false);
    }
    if (laps && laps->chosen_count > 1) {
        corner.y -= legend_laps_size(&brush, laps).y + PADDING;
        if (corner.y > view->area.y)
            legend_paint_laps(&brush, corner, laps);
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
