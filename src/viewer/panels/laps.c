/* Laps and corners. Only the laps in sight are painted, as a day's log has a thousand. */
#include "viewer/panels/laps.h"

#include <stdio.h>
#include <string.h>

#include "render/numbers.h"
#include "viewer/ui/action.h"
#include "viewer/ui/plot.h"

static const double ROW_HEIGHT = 20, INSET = 3, CHIP = 12, LIST_PADDING = 17, GAP_WIDTH = 66;
static const double DRIVER_WIDTH = 62, OWNER_WIDTH = 110;
static const ui_colour HOVERED = 0x2b323dff;

enum { MAX_ROWS_IN_SIGHT = 13, MAX_TIP_SECTORS = 10 };

static void paint_row(const comparison *laps, size_t entry, ui_rect row) {
    const trk_lap *timing = laps->entries[entry].timing;
    const chosen_lap *chosen = comparison_find(laps, entry);
    ui_point text = {row.x + 2 * CHIP, row.y + INSET};
    ui_paint_rect((ui_rect){row.x + INSET, row.y + (row.height - CHIP) / 2, CHIP, CHIP},
                  chosen ? to_ui_colour(chosen->ink) : UI_RULE, INSET);
    if (!timing) {
        ui_paint_text(text, 0, chosen ? UI_TEXT : UI_DIM,
                      ui_shorten(laps->entries[entry].label, row.width - 2 * CHIP).text);
        return;
    }
    const trk_driver *driver = &laps->timing.drivers[timing->driver];
    const trk_lap *best = &laps->timing.laps[driver->best];
    char name[96];
    bool is_best = timing == best && timing->valid;
    double right = row.x + row.width - INSET;
    snprintf(name, sizeof name, "Lap %zu  %.64s", timing->number,
             ui_shorten(driver->name, DRIVER_WIDTH).text);
    ui_paint_text(text, 0, timing->valid ? UI_TEXT : UI_DIM, name);
    ui_paint_text((ui_point){right - GAP_WIDTH, text.y}, 1,
                  is_best         ? UI_ACCENT
                  : timing->valid ? UI_TEXT
                                  : UI_DIM,
                  lap_time_text(timing->time).text);
    ui_paint_text((ui_point){right, text.y}, 1, is_best ? UI_ACCENT : UI_DIM,
                  is_best          ? "best"
                  : !timing->valid ? "not valid"
                  : timing->reversed != best->reversed
                      ? "other way"
                      : signed_text(timing->time - best->time, 3).text);
}

static void explain_row(const comparison *laps, size_t entry) {
    speed_unit unit = speed_units[laps->look.unit];
    const trk_lap *timing = laps->entries[entry].timing;
    char tip[1024] = "The whole file, as one line";
    if (timing)
        snprintf(tip, sizeof tip, "%s%s%s%.0f m, at up to %.1f %s\nSectors",
                 timing->valid ? "" : "Not valid: ", timing->reason, timing->valid ? "" : "\n",
                 timing->length, timing->top_speed / unit.to_si, unit.symbol);
    for (size_t i = 0; timing && i < laps->timing.sector_count && i < MAX_TIP_SECTORS; i++)
        snprintf(tip + strlen(tip), sizeof tip - strlen(tip), "  %s",
                 lap_time_text(timing->sectors[i]).text);
    snprintf(
        tip + strlen(tip), sizeof tip - strlen(tip),
        "\n\nClick: show or hide\nCtrl+click: show it alone\nShift+click: make it the reference");
    ui_tooltip(tip);
}

/* Returns the entry under the cursor, or SIZE_MAX. */
static size_t show_rows(const comparison *laps, ui_canvas canvas) {
    ui_rect sight = ui_visible_area();
    ui_rect row = {canvas.place.x, canvas.place.y, canvas.place.width, ROW_HEIGHT};
    size_t under = SIZE_MAX;
    size_t next_lap = 0;
    size_t next_log = 0;
    for (size_t i = 0; i < laps->entry_count && row.y < sight.y + sight.height; i++) {
        bool is_lap = next_lap < laps->timing.lap_count && laps->entries[next_lap].log < next_log;
        size_t entry = is_lap ? next_lap++ : laps->timing.lap_count + next_log++;
        if (canvas.hovered && canvas.cursor.y >= row.y && canvas.cursor.y < row.y + row.height) {
            ui_paint_rect(row, HOVERED, INSET);
            under = entry;
        }
        if (row.y + row.height > sight.y) {
            paint_row(laps, entry, row);
            ui_list_place(laps->entries[entry].label, row);
        }
        row.y += ROW_HEIGHT;
    }
    return under;
}

static void show_ideals(const comparison *laps) {
    const trk_laps_info *timing = &laps->timing;
    for (size_t i = 0; i < timing->driver_count && i < MAX_CHOSEN; i++) {
        const trk_driver *driver = &timing->drivers[i];
        const char *owner = strchr(laps->entries[driver->first_lap].label, ',');
        if (driver->valid_count < 2)
            continue;
        ui_value("Ideal lap", "%s%s", lap_time_text(driver->ideal).text,
                 ui_shorten(owner ? owner : "", OWNER_WIDTH).text);
        ui_tooltip("The best sectors of the valid laps, added up");
    }
    if (laps->laps && timing->lap_count == 0)
        ui_text(UI_DIM, "There is no whole lap.");
}

lap_click show_lap_list(const comparison *laps, int modifiers, bool reveals) {
    double rows = (double)laps->entry_count;
    ui_begin_list("laps", lesser(rows, MAX_ROWS_IN_SIGHT) * ROW_HEIGHT + LIST_PADDING);
    ui_canvas canvas = ui_add_canvas("rows", 1, rows * ROW_HEIGHT);
    size_t under = show_rows(laps, canvas);
    if (reveals && laps->chosen_count > 0 && laps->entries[laps->chosen->entry].timing)
        ui_scroll_to((double)(laps->chosen->entry + laps->entries[laps->chosen->entry].log + 1) *
                     ROW_HEIGHT);
    if (under != SIZE_MAX)
        explain_row(laps, under);
    ui_end_list();
    show_ideals(laps);
    return (lap_click){canvas.clicked ? under : SIZE_MAX, modifiers & CTRL    ? CHOOSE_ALONE
                                                          : modifiers & SHIFT ? CHOOSE_AS_REFERENCE
                                                                              : CHOOSE_TOO};
}

static bool show_channel_menu(comparison *laps) {
    value_range range;
    const lap_channel *now = comparison_colouring(laps, &range);
    if (!ui_begin_menu("Line colour", now ? now->name : "by lap", 0))
        return false;
    const char *picked = laps->chosen_count > 1 && ui_item("by lap", UI_TEXT, !now) ? "" : NULL;
    const lap *line = laps->chosen[0].line;
    for (const lap_channel *c = line->channels; c < line->channels + line->channel_count; c++)
        if (ui_item(c->name, UI_TEXT, c == now))
            picked = c->name;
    ui_end_menu();
    if (picked)
        snprintf(laps->look.channel, sizeof laps->look.channel, "%s", picked);
    return picked != NULL;
}

bool show_lap_colouring(comparison *laps) {
    bool changed = laps->chosen_count > 0 && show_channel_menu(laps);
    bool gains = !laps->look.hides_gains;
    if (laps->gains.rival && ui_checkbox("Colour the track by time gained", &gains)) {
        laps->look.hides_gains = !gains;
        changed = true;
    }
    return changed;
}

/* ---- The corners ---- */

static const double CORNER_HEIGHT = 15;

enum { NUMBER, LOST, BRAKES, LEAST, EXIT, COLUMN_COUNT };

static double loss_in(const shown_corner *corner) {
    return corner->passes[1].time - corner->passes[0].time;
}

static ui_canvas show_corner_row(const char *const cells[COLUMN_COUNT], ui_colour ink,
                                 ui_colour loss_ink, bool is_lit) {
    static const double EDGES[COLUMN_COUNT] = {0.09, 0.34, 0.58, 0.8, 0.99}; /* of the width */
    ui_canvas row = ui_add_canvas("corner", 1, CORNER_HEIGHT);
    if (row.hovered || is_lit)
        ui_paint_rect(row.place, HOVERED, INSET);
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
    ui_canvas row = show_corner_row(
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
    *by_loss ^= show_corner_row(titles, UI_DIM, *by_loss ? UI_ACCENT : UI_DIM, false).clicked;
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
