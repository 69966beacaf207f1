/* See corner_list.h. */
#include "viewer/panels/corner_list.h"

#include <stdio.h>

#include "render/numbers.h"
#include "viewer/ui/plot.h"

static const double ROW_HEIGHT = 15, ROUNDING = 3;
static const ui_colour HOVERED = 0x2b323dff;

enum { NUMBER, LOST, BRAKES, LEAST, EXIT, COLUMN_COUNT };

static double loss_in(const shown_corner *corner) {
    return corner->passes[1].time - corner->passes[0].time;
}

static ui_canvas show_row(const char *const cells[COLUMN_COUNT], ui_colour ink, ui_colour loss_ink,
                          bool is_lit) {
    static const double EDGES[COLUMN_COUNT] = {0.09, 0.34, 0.58, 0.8, 0.99}; /* of the width */
    ui_canvas row = ui_add_canvas("corner", 1, ROW_HEIGHT);
    if (row.hovered || is_lit)
        ui_paint_rect(row.place, HOVERED, ROUNDING);
    for (int i = 0; i < COLUMN_COUNT; i++)
        ui_paint_text((ui_point){row.place.x + EDGES[i] * row.place.width, row.place.y}, 1,
                      i == LOST ? loss_ink : ink, cells[i]);
    return row;
}

/* The rival's less the reference's or, with no rival, the reference's own. */
static number_text figure(const comparison *laps, double reference, double rival, int decimals) {
    if (isnan(reference + rival))
        return (number_text){"-"};
    return comparison_rival_lap(laps) ? signed_text(rival - reference, decimals)
                                      : fixed_text(reference, decimals);
}

static void show_corner(const comparison *laps, size_t index, chart *graph) {
    const shown_corner *corner = &laps->corners[index];
    const trk_corner_pass *a = &corner->passes[0], *b = &corner->passes[1];
    speed_unit unit = speed_units[laps->look.unit];
    const number_text texts[] = {
        fixed_text((double)index + 1, 0), figure(laps, a->time, b->time, 3),
        figure(laps, a->brake_s, b->brake_s, 0),
        figure(laps, a->min_speed / unit.to_si, b->min_speed / unit.to_si, 1),
        figure(laps, a->exit_speed / unit.to_si, b->exit_speed / unit.to_si, 1)};
    /* A stretch that runs through the track's start is shown on the side of the corner itself. */
    value_range stretch = {corner->from <= corner->s ? corner->from : 0,
                           corner->to >= corner->s ? corner->to : graph->length};
    if (corner->from > corner->s && corner->s > corner->to) /* the lap runs against the track */
        stretch = (value_range){corner->to, corner->from};
    bool is_shown = graph->view.low == stretch.low && graph->view.high == stretch.high;
    colour faster = laps->chosen[loss_in(corner) > 0 ? 0 : comparison_rival_lap(laps)].ink;
    ui_canvas row = show_row(
        (const char *[]){texts[0].text, texts[1].text, texts[2].text, texts[3].text, texts[4].text},
        UI_TEXT, comparison_rival_lap(laps) ? to_ui_colour(faster) : UI_TEXT, is_shown);
    if (row.clicked) {
        graph->view = is_shown ? (value_range){0} : stretch;
        graph->is_stale = true;
    }
}

/* The corner that comes after `last` by the time lost, where SIZE_MAX is before all. */
static size_t next_by_loss(const comparison *laps, size_t last) {
    double limit = last == SIZE_MAX ? INFINITY : loss_in(&laps->corners[last]);
    size_t next = SIZE_MAX;
    for (size_t i = 0; i < laps->corner_count; i++) {
        double loss = loss_in(&laps->corners[i]);
        if ((loss < limit || (loss == limit && i > last)) &&
            (next == SIZE_MAX || loss > loss_in(&laps->corners[next])))
            next = i;
    }
    return next;
}

void show_corner_list(const comparison *laps, chart *graph, bool *by_loss) {
    const char *unit = speed_units[laps->look.unit].symbol;
    if (comparison_rival_lap(laps))
        ui_text(UI_DIM, "%s against %s, in s, m and %s",
                laps->entries[laps->chosen[comparison_rival_lap(laps)].entry].label,
                laps->entries[laps->chosen->entry].label, unit);
    else
        ui_text(UI_DIM, "In s, m and %s", unit);
    const char *const titles[] = {"#", comparison_rival_lap(laps) ? "Lost" : "Time", "Brakes",
                                  "Least", "Exit"};
    *by_loss ^= show_row(titles, UI_DIM, *by_loss ? UI_ACCENT : UI_DIM, false).clicked;
    ui_tooltip(
        "Click to sort by the time lost, or not.\nBrakes: where it starts to slow; + is later\n"
        "Least and Exit: its speeds\nClick a corner to zoom to it.");
    for (size_t row = 0, index = SIZE_MAX; row < laps->corner_count; row++) {
        index = *by_loss ? next_by_loss(laps, index) : row;
        if (index == SIZE_MAX)
            return;
        ui_push_id(row);
        show_corner(laps, index, graph);
        ui_pop_id();
    }
}
