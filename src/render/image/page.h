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
#ifndef RENDER_IMAGE_PAGE_H
#define RENDER_IMAGE_PAGE_H

#include "render/chart/chart.h"

/* All but the track may be absent. */
typedef struct picture_page {
    const trk_meshed *track;
    const comparison *laps;
    chart *graph; /* refreshed */
    quantity colour_by;
    value_range colour_range; /* needed only for painting */
} picture_page;

bool page_is_blank(const picture_page *page);

/* The part of a picture that is left clear for the track. A `tall` track stands beside the cards,
 * and a wide one between them. */
viewport page_scene_area(const picture_page *page, const painter *brush, viewport picture,
                         bool tall);

void page_paint(const picture_page *page, const painter *brush, const camera *cam);

#endif
