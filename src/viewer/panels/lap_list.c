/* The list of laps. Only the rows in sight are painted, as a day's log has a thousand. */
#include "viewer/panels/lap_list.h"

#include <stdio.h>
#include <string.h>

#include "render/numbers.h"
#include "viewer/ui/action.h"
#include "viewer/ui/plot.h"

static const double ROW_HEIGHT = 20, INSET = 3, CHIP = 12, LIST_PADDING = 17, GAP_WIDTH = 66;
static const ui_colour HOVERED = 0x2b323dff;

enum { MAX_ROWS_IN_SIGHT = 13, MAX_TIP_SECTORS = 10 };

static void paint_row(const comparison *laps, size_t entry, ui_rect row) {
    const trk_lap *timing = laps->entries[entry].timing;
    const chosen_lap *chosen = comparison_find(laps, entry);
    ui_point text = {row.x + 2 * CHIP, row.y + INSET};
    ui_paint_rect((ui_rect){row.x + INSET, row.y + (row.height - CHIP) / 2, CHIP, CHIP},
                  chosen ? to_ui_colour(chosen->ink) : UI_RULE, INSET);
    if (!timing) {
        ui_paint_text(text, 0, chosen ? UI_TEXT : UI_DIM, laps->entries[entry].label);
        return;
    }
    const trk_driver *driver = &laps->timing.drivers[timing->driver];
    const trk_lap *best = &laps->timing.laps[driver->best];
    char name[32];
    bool is_best = timing == best && timing->valid;
    double right = row.x + row.width - INSET;
    snprintf(name, sizeof name, "Lap %zu  %.8s", timing->number, driver->name);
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
        if (row.y + row.height > sight.y)
            paint_row(laps, entry, row);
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
        ui_value("Ideal lap", "%s%.18s", lap_time_text(driver->ideal).text, owner ? owner : "");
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
