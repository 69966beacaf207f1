/* What `render` paints round and over a scene: legends, the list of laps and their chart.
 *
 *     +-----------------------------+
 *     | laps                        |
 *     |           the scene         |
 *     | legends                     |
 *     +-----------------------------+
 *     | the chart                   |
 *     +-----------------------------+
 *
 * It makes no GL call. */
#ifndef RENDER_IMAGE_REPORT_H
#define RENDER_IMAGE_REPORT_H

#include "render/chart/chart.h"

/* All but the track may be absent. */
typedef struct report {
    const trk_meshed *track;
    const comparison *laps;
    chart *graph; /* refreshed */
    quantity colour_by;
    value_range colour_range; /* needed only for painting */
} report;

bool report_is_blank(const report *page);

/* The part of a picture that is left clear for the track. A `tall` track stands beside the cards,
 * and a wide one between them. */
viewport report_scene_area(const report *page, const painter *brush, viewport picture, bool tall);

void report_paint(const report *page, const painter *brush, const camera *cam);

#endif
