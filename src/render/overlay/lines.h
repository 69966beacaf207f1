/* Laps on the track: their lines, and the band of colours that says where each is the faster.
 *
 * A ten-hour log has far more points than a picture has pixels, so a line is listed for each view,
 * without the points that the view could not show. */
#ifndef RENDER_OVERLAY_LINES_H
#define RENDER_OVERLAY_LINES_H

#include "render/overlay/strokes.h"
#include "study/lap.h"

typedef struct line_point {
    trk_vec3 position;
    colour ink;
    bool joined, outside;
} line_point;

typedef struct drawn_line {
    line_point *points;
    size_t count;
    bool is_bold;
    stroke_group strokes, off_track;
} drawn_line;

/* Starts as zeros. */
typedef struct drawn_laps {
    drawn_line *lines;
    size_t line_count;
    drawn_line band;     /* along the centre of the track, for when that is too narrow to colour */
    mirror band_colours; /* for its surface */
    stroke_list list;
    bool is_listed; /* clear it when the view changes */
} drawn_laps;

/* Copies what `shown` refers to, of which the band lies along `band_mesh`. Errors: MEMORY, which
 * leaves none. */
bool drawn_laps_set(drawn_laps *laps, const shown_laps *shown, const trk_mesh *band_mesh,
                    trk_error *error);

bool drawn_laps_prepare(drawn_laps *laps, scene_frame *frame, const camera *cam, trk_error *error);

/* The band goes under the surface, and the lines over it. `width` is the track's. */
void drawn_laps_draw_band(const drawn_laps *laps, scene_frame *frame);
void drawn_laps_draw_lines(const drawn_laps *laps, scene_frame *frame, double width);

/* Round every point of the lines, or EMPTY_BOX3. */
box3 drawn_laps_bounds(const drawn_laps *laps);

void drawn_laps_free(drawn_laps *laps);

#endif
