/* Cards that say what the colours of a picture mean, on any painter. It makes no GL call. */
#ifndef RENDER_LEGEND_H
#define RENDER_LEGEND_H

#include "render/painter.h"
#include "study/comparison.h"

/* In lines of text. */
#define LEGEND_HEIGHT 4.2
#define LEGEND_PADDING 0.67

/* Each paints a card from its top left corner, and returns its size. */

/* Of the colour map. With `off_track`, it also explains the colour of stretches off the track. */
screen_point legend_paint_range(const painter *brush, screen_point corner, const char *title,
                                value_range range, bool off_track);

/* Of the gain band, which `laps` must have. */
screen_point legend_paint_gains(const painter *brush, screen_point corner, const comparison *laps);

/* The chosen laps, each with its colour, its time, its gap to the first and its sectors. */
screen_point legend_paint_laps(const painter *brush, screen_point corner, const comparison *laps);

/* What that would return. */
screen_point legend_laps_size(const painter *brush, const comparison *laps);

/* A corner's number, on a disc round `centre`; and those of all the corners, on the track. */
void legend_paint_corner(const painter *brush, screen_point centre, size_t number);
void legend_paint_corners(const painter *brush, const camera *cam, const comparison *laps);

/* Labels the track, beside it, with s at each multiple of `step`, so that a place in a chart can be
 * found on it. The start has a line across it, and an arrow. The painter's units are the camera's.
 */
void legend_paint_distances(const painter *brush, const camera *cam, const trk_mesh *mesh,
                            double step);

#endif
