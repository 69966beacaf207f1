/* Laying legends out. Lengths are in lines of text. */
#include "render/legend.h"

#include <stdio.h>
#include <string.h>

#include "render/numbers.h"

static const double BAR_WIDTH = 12.5;
static const double BAR_TOP = 1.75;
static const double BAR_HEIGHT = 0.67;
static const double KEY_WIDTH = 4.4;
static const double TITLE_TOP = 0.45;
static const double VALUE_TOP = 2.7;
static const double ROW_HEIGHT = 1.25;
static const double SWATCH_WIDTH = 1.3;
static const double LABEL_WIDTH = 14; /* at most */
static const double CARD_ROUNDING = 0.4;
static const double CARD_OPACITY = 0.88;

enum { BAR_STEPS = 128, TEXT_SIZE = 2 * LABEL_SIZE, SHOWN_SECTORS = 3 };

typedef struct short_text {
    char text[TEXT_SIZE];
} short_text;

/* Ends a text with an ellipsis where it would be wider than `width`. */
static short_text cut_to(const painter *brush, const char *utf8, double width) {
    static const char ELLIPSIS[] = "...";
    enum { CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    short_text cut;
    snprintf(cut.text, sizeof cut.text - sizeof ELLIPSIS, "%s", utf8);
    for (size_t end = strlen(cut.text);
         end > 0 && brush->text_size(brush->context, cut.text).x > width;) {
        while (--end > 0 && (cut.text[end] & CONTINUATION_MASK) == CONTINUATION)
            continue;
        memcpy(cut.text + end, ELLIPSIS, sizeof ELLIPSIS);
    }
    return cut;
}

static void paint_card(const painter *brush, screen_point corner, screen_point size) {
    brush->fill(brush->context, (rectangle){corner.x, corner.y, size.x, size.y}, brush->theme.well,
                CARD_OPACITY, CARD_ROUNDING * paint_line_height(brush));
}

/* Paints a card with a title, and returns where its bar goes. */
static rectangle start_bar(const painter *brush, screen_point corner, screen_point size,
                           double width, const char *title) {
    double line = paint_line_height(brush);
    rectangle bar = {corner.x + LEGEND_PADDING * line, corner.y + BAR_TOP * line, width,
                     BAR_HEIGHT * line};
    paint_card(brush, corner, size);
    paint_text(brush, (screen_point){bar.x, corner.y + TITLE_TOP * line}, 0, brush->theme.text,
               cut_to(brush, title, width).text);
    return bar;
}

static void paint_step(const painter *brush, rectangle bar, int step, colour ink) {
    bar.width /= BAR_STEPS;
    bar.x += step * bar.width;
    brush->fill(brush->context, bar, ink, 1, 0);
}

/* Under a share of the bar's width. */
static void label_bar(const painter *brush, rectangle bar, double share, const char *text) {
    screen_point place = {bar.x + share * bar.width,
                          bar.y + (VALUE_TOP - BAR_TOP) * paint_line_height(brush)};
    paint_text(brush, place, share, brush->theme.text, text);
}

screen_point legend_paint_range(const painter *brush, screen_point corner, const char *title,
                                value_range range, bool off_track) {
    double line = paint_line_height(brush);
    double span = range.high - range.low;
    screen_point size = {(BAR_WIDTH + 2 * LEGEND_PADDING + (off_track ? KEY_WIDTH : 0)) * line,
                         LEGEND_HEIGHT * line};
    rectangle bar = start_bar(brush, corner, size, BAR_WIDTH * line, title);
    for (int step = 0; step < BAR_STEPS; step++)
        paint_step(brush, bar, step, colour_map(span > 0 ? (step + 0.5) / BAR_STEPS : 0.5));
    label_bar(brush, bar, span > 0 ? 0 : 0.5, fitting_text(range.low, span).text);
    if (span > 0)
        label_bar(brush, bar, 1, fitting_text(range.high, span).text);
    if (off_track) {
        bar.x += (BAR_WIDTH + LEGEND_PADDING) * line;
        bar.width = (KEY_WIDTH - LEGEND_PADDING) * line;
        brush->fill(brush->context, bar, OFF_TRACK_COLOUR, 1, 0);
        label_bar(brush, bar, 0.5, "off track");
    }
    return size;
}

screen_point legend_paint_gains(const painter *brush, screen_point corner, const comparison *laps) {
    double line = paint_line_height(brush);
    double full = laps->gains.full;
    char title[TEXT_SIZE];
    snprintf(title, sizeof title, "faster lap (in full: %s s in 100 m)",
             fixed_text(full, full < 1 ? 2 : 1).text);
    double width = greater(BAR_WIDTH * line, brush->text_size(brush->context, title).x);
    screen_point size = {width + 2 * LEGEND_PADDING * line, LEGEND_HEIGHT * line};
    rectangle bar = start_bar(brush, corner, size, width, title);
    for (int step = 0; step < BAR_STEPS; step++)
        paint_step(brush, bar, step,
                   comparison_gain_colour(laps, 1 - (2 * step + 1.0) / BAR_STEPS));
    for (int end = 0; end < 2; end++) {
        size_t entry = laps->chosen[end ? laps->gains.rival : 0].entry;
        label_bar(brush, bar, end,
                  cut_to(brush, laps->entries[entry].label, (width - line) / 2).text);
    }
    return size;
}

/* ---- The table of laps ----------------------------------------------------------------------- */

enum { CELL_LABEL, CELL_TIME, CELL_GAP, CELL_SECTOR, CELL_COUNT = CELL_SECTOR + SHOWN_SECTORS };

static short_text cell_text(const painter *brush, const comparison *laps, size_t row, size_t cell) {
    const lap_entry *entry = &laps->entries[laps->chosen[row].entry];
    const trk_lap *timing = entry->timing;
    const trk_lap *first = laps->entries[laps->chosen[0].entry].timing;
    number_text number = {""};
    if (cell == CELL_LABEL)
        return cut_to(brush, entry->label, LABEL_WIDTH * paint_line_height(brush));
    if (cell == CELL_TIME && laps->chosen[row].line->timed)
        number = lap_time_text(timing ? timing->time : lap_end(laps->chosen[row].line));
    if (cell == CELL_GAP && timing && first && row > 0)
        number = signed_text(timing->time - first->time, 3);
    else if (cell == CELL_GAP && timing && timing == &laps->timing.laps[laps->timing.best])
        number = (number_text){"best"};
    if (cell >= CELL_SECTOR && timing && cell - CELL_SECTOR < laps->timing.sector_count)
        snprintf(number.text, sizeof number.text, "S%zu %.16s", cell - CELL_SECTOR + 1,
                 fixed_text(timing->sectors[cell - CELL_SECTOR], 2).text);
    return cut_to(brush, number.text, INFINITY);
}

/* Sets where each column ends, from the card's left. */
static screen_point measure_laps(const painter *brush, const comparison *laps,
                                 double ends[CELL_COUNT]) {
    double line = paint_line_height(brush);
    double x = SWATCH_WIDTH * line;
    for (size_t cell = 0; cell < CELL_COUNT; cell++) {
        double widest = 0;
        for (size_t row = 0; row < laps->chosen_count; row++)
            widest = greater(
                widest, brush->text_size(brush->context, cell_text(brush, laps, row, cell).text).x);
        x += widest > 0 ? widest + LEGEND_PADDING * line : 0;
        ends[cell] = x;
    }
    return (screen_point){x + LEGEND_PADDING * line,
                          ((double)laps->chosen_count * ROW_HEIGHT + LEGEND_PADDING) * line};
}

screen_point legend_laps_size(const painter *brush, const comparison *laps) {
    return measure_laps(brush, laps, (double[CELL_COUNT]){0});
}

screen_point legend_paint_laps(const painter *brush, screen_point corner, const comparison *laps) {
    double line = paint_line_height(brush);
    double ends[CELL_COUNT];
    screen_point size = measure_laps(brush, laps, ends);
    paint_card(brush, corner, size);
    for (size_t row = 0; row < laps->chosen_count; row++) {
        double x = corner.x + LEGEND_PADDING * line;
        double y = corner.y + (TITLE_TOP + (double)row * ROW_HEIGHT) * line;
        rectangle swatch = {x, y + 0.15 * line, 0.7 * line, 0.7 * line};
        brush->fill(brush->context, swatch, laps->chosen[row].ink, 1, swatch.width / 2);
        paint_text(brush, (screen_point){x + SWATCH_WIDTH * line, y}, 0, brush->theme.text,
                   cell_text(brush, laps, row, CELL_LABEL).text);
        for (size_t cell = CELL_TIME; cell < CELL_COUNT; cell++)
            paint_text(brush, (screen_point){corner.x + ends[cell], y}, 1,
                       cell < CELL_SECTOR ? brush->theme.text : brush->theme.dim,
                       cell_text(brush, laps, row, cell).text);
    }
    return size;
}

/* ---- Distances on the track ------------------------------------------------------------------ */

static const double BAND_REACH = 0.62; /* from the centre line: at least half of the gain band */
static const double TICK_LENGTH = 0.45;
static const double TICK_WIDTH = 0.09;
static const double ARROW_LENGTH = 1.6;
static const double LABEL_OPACITY = 0.7; /* of the white behind it, for grass and woods */

enum { OUTLINE_POINTS = 512, MOST_LABELS = 64 };

/* What a label must keep clear of: the centre line on screen, and the labels so far. */
typedef struct screen_outline {
    screen_point points[OUTLINE_POINTS + MOST_LABELS];
    size_t count;
} screen_outline;

static screen_point moved(screen_point from, screen_point direction, double distance) {
    return (screen_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static double room_at(const screen_outline *outline, screen_point place) {
    double least = INFINITY;
    for (size_t i = 0; i < outline->count; i++)
        least =
            lesser(least, hypot(outline->points[i].x - place.x, outline->points[i].y - place.y));
    return least;
}

static void paint_start(const painter *brush, screen_point centre, screen_point forward,
                        screen_point aside, double reach) {
    double line = paint_line_height(brush);
    screen_point tail = moved(centre, aside, reach + TICK_LENGTH * line);
    screen_point tip = moved(tail, forward, ARROW_LENGTH * line);
    screen_point neck = moved(tip, forward, -TICK_LENGTH * line);
    const screen_point shaft[] = {moved(centre, aside, -reach), tail, tip};
    const screen_point head[] = {moved(neck, aside, line / 4), tip, moved(neck, aside, -line / 4)};
    brush->polyline(brush->context, shaft, 3, DARK_COLOUR, 1.6 * TICK_WIDTH * line);
    brush->polyline(brush->context, head, 3, DARK_COLOUR, 1.6 * TICK_WIDTH * line);
}

/* A label goes on the side of the track that has more room. With none, it would seem to be of
 * another stretch, and is left out. */
static void paint_distance(const painter *brush, const camera *cam, screen_outline *outline,
                           const trk_sample *here, const char *text) {
    double line = paint_line_height(brush);
    double scale = camera_scale_at(cam, here->position);
    screen_point centre, ahead;
    if (!camera_project(cam, here->position, &centre) ||
        !camera_project(cam, v3_add_scaled(here->position, here->tangent, scale), &ahead))
        return;
    double run = greater(hypot(ahead.x - centre.x, ahead.y - centre.y), 1e-9);
    screen_point forward = {(ahead.x - centre.x) / run, (ahead.y - centre.y) / run};
    screen_point aside = {-forward.y, forward.x};
    screen_point size = brush->text_size(brush->context, text);
    double reach = greater(BAND_REACH * line, greater(here->width_left, here->width_right) / scale);
    double away =
        reach + 1.3 * TICK_LENGTH * line + (fabs(aside.x) * size.x + fabs(aside.y) * size.y) / 2;
    if (room_at(outline, moved(centre, aside, away)) <
        room_at(outline, moved(centre, aside, -away)))
        aside = (screen_point){forward.y, -forward.x};
    if (here->s == 0) {
        paint_start(brush, centre, forward, aside, reach);
        return;
    }
    if (room_at(outline, moved(centre, aside, away)) < BAND_REACH * line + size.y / 2)
        return;
    paint_line(brush, moved(centre, aside, reach), moved(centre, aside, reach + TICK_LENGTH * line),
               DARK_COLOUR, TICK_WIDTH * line);
    screen_point middle = outline->points[outline->count++] = moved(centre, aside, away);
    double width = size.x + CARD_ROUNDING * line;
    brush->fill(brush->context,
                (rectangle){middle.x - width / 2, middle.y - size.y / 2, width, size.y},
                (colour){1, 1, 1}, LABEL_OPACITY, CARD_ROUNDING * line);
    paint_text(brush, (screen_point){middle.x, middle.y - size.y / 2}, 0.5, DARK_COLOUR, text);
}

void legend_paint_distances(const painter *brush, const camera *cam, const trk_mesh *mesh,
                            double step) {
    double length = trk_mesh_describe(mesh).length;
    screen_outline outline = {.count = 0};
    for (int i = 0; i < OUTLINE_POINTS; i++)
        outline.count +=
            camera_project(cam, trk_mesh_sample(mesh, length * i / OUTLINE_POINTS).position,
                           &outline.points[outline.count]);
    for (int i = 0; i < MOST_LABELS && (i + 0.3) * step < length; i++) {
        trk_sample here = trk_mesh_sample(mesh, i * step);
        paint_distance(brush, cam, &outline, &here, fixed_text(i * step, step_decimals(step)).text);
    }
}

void legend_paint_corner(const painter *brush, screen_point centre, size_t number) {
    double line = paint_line_height(brush), radius = 0.62 * line;
    brush->fill(brush->context,
                (rectangle){centre.x - radius, centre.y - radius, 2 * radius, 2 * radius},
                brush->theme.text, 1, radius);
    paint_text(brush, (screen_point){centre.x, centre.y - line / 2}, 0.5, brush->theme.well,
               fixed_text((double)number, 0).text);
}

void legend_paint_corners(const painter *brush, const camera *cam, const comparison *laps) {
    const viewport *port = &cam->viewport;
    for (size_t i = 0; i < laps->corner_count; i++) {
        screen_point at;
        if (camera_project(cam, laps->corners[i].position, &at) && at.y > port->top &&
            at.y < port->height - port->bottom && at.x < port->width - port->right)
            legend_paint_corner(brush, at, i + 1);
    }
}
