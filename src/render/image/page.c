/* Laying a page out. Lengths are in lines of text. */
#include "render/image/page.h"

#include <stdio.h>

#include "render/legend.h"

static const double ROW_HEIGHT = 7.5;
static const double AXIS_ROOM = 2;
static const double MAX_CHART_SHARE = 0.55; /* of the picture's height */
static const double CARD_COLUMN = 17;       /* what a legend takes of the width */
static const double LABEL_ROOM = 1;         /* for distances beside the track */
static const colour PAPER = {1, 1, 1};

static bool has_chart(const picture_page *page) {
    return page->graph && page->graph->row_count > 0;
}

static bool has_laps(const picture_page *page) {
    return page->laps && page->laps->chosen_count > 0;
}

/* One line that is no timed lap needs no list. */
static bool lists_laps(const picture_page *page) {
    const comparison *laps = page->laps;
    return has_laps(page) && (laps->chosen_count > 1 || laps->entries[laps->chosen->entry].timing);
}

static bool shows_gains(const picture_page *page) {
    return has_laps(page) && page->laps->gains.rival && !page->colour_by;
}

static size_t count_legends(const picture_page *page) {
    value_range range;
    return (size_t)(has_laps(page) && comparison_colouring(page->laps, &range)) +
           (shows_gains(page) || page->colour_by);
}

bool page_is_blank(const picture_page *page) {
    return !has_chart(page) && !has_laps(page) && !page->colour_by;
}

static double chart_height(const picture_page *page, const painter *brush, viewport picture) {
    if (!has_chart(page))
        return 0;
    double lines = (double)page->graph->row_count * ROW_HEIGHT + AXIS_ROOM;
    return round(lesser(lines * paint_line_height(brush), MAX_CHART_SHARE * picture.height));
}

viewport page_scene_area(const picture_page *page, const painter *brush, viewport picture,
                         bool tall) {
    double line = paint_line_height(brush);
    screen_point list = lists_laps(page) ? legend_laps_size(brush, page->laps) : (screen_point){0};
    picture.bottom = chart_height(page, brush, picture);
    if (tall && has_chart(page)) {
        picture.top = LABEL_ROOM * line;
        picture.bottom += LABEL_ROOM * line;
        picture.left = greater(list.x + line, (double)count_legends(page) * CARD_COLUMN * line);
        return picture;
    }
    picture.top = list.y;
    if (count_legends(page))
        picture.bottom += (LEGEND_HEIGHT + LEGEND_PADDING) * line;
    return picture;
}

static void paint_legends(const picture_page *page, const painter *brush, screen_point corner) {
    double gap = LEGEND_PADDING * paint_line_height(brush);
    value_range range;
    const lap_channel *channel = has_laps(page) ? comparison_colouring(page->laps, &range) : NULL;
    if (channel) {
        char title[2 * LABEL_SIZE] = "line: ";
        size_t used = sizeof "line: " - 1;
        lap_channel_title(channel, title + used, sizeof title - used);
        bool off_track = false;
        for (size_t i = 0; i < page->laps->chosen_count && !page->laps->made_track; i++)
            off_track = off_track || page->laps->chosen[i].line->outside_count > 0;
        corner.x += legend_paint_range(brush, corner, title, range, off_track).x + gap;
    }
    if (page->colour_by)
        legend_paint_range(brush, corner, quantity_labels[page->colour_by], page->colour_range,
                           false);
    else if (shows_gains(page))
        legend_paint_gains(brush, corner, page->laps);
}

static void paint_chart(const picture_page *page, const painter *brush, const camera *cam,
                        rectangle area) {
    double line = paint_line_height(brush);
    chart *graph = page->graph;
    chart_lay_out(graph, brush,
                  (rectangle){0, area.y + line / 3, area.width - line, area.height - 2 * line / 3});
    if (graph->length > 0 && cam->mode != CAMERA_SIDE)
        legend_paint_distances(brush, cam, trk_meshed_mesh(page->track, graph->path),
                               chart_s_step(graph, brush));
    if (page->laps && cam->mode != CAMERA_SIDE)
        legend_paint_corners(brush, cam, page->laps);
    brush->fill(brush->context, area, PAPER, 1, 0);
    chart_paint(graph, page->laps, brush, NULL);
}

void page_paint(const picture_page *page, const painter *brush, const camera *cam) {
    double line = paint_line_height(brush);
    double gap = LEGEND_PADDING * line;
    double height = chart_height(page, brush, cam->viewport);
    double top = cam->viewport.height - height;
    if (has_chart(page))
        paint_chart(page, brush, cam, (rectangle){0, top, cam->viewport.width, height});
    if (lists_laps(page))
        legend_paint_laps(brush, (screen_point){gap, gap}, page->laps);
    paint_legends(page, brush, (screen_point){gap, top - gap - LEGEND_HEIGHT * line});
}
