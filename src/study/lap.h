/* A racing line or a logged lap, laid on a track: where each of its points is on that track, and
 * when. It makes no GL call. */
#ifndef STUDY_LAP_H
#define STUDY_LAP_H

#include <trackmesh/io.h>

#include "study/colours.h"

typedef struct lap_point {
    trk_vec3 position; /* at the height of the track's surface */
    size_t path;       /* of the track; s, d and margin are on it, and NaN if it is empty */
    double s, d, margin;
    /* On a chart. It is s, except that one lap from the start line runs from 0 to the length,
     * whichever side of that line its two ends fall on. */
    double along;
    double loop_length; /* of the path, or 0 if that is open */
    /* Seconds from the first point, or metres if the lap has no times. It never falls. */
    double clock;
    bool outside;
    bool joined; /* to the point before; false where the file starts a new path */
} lap_point;

typedef struct lap_channel {
    char *name;
    char *unit; /* "" if it is unknown */
    double to_si;
    bool is_speed;
    bool is_converted; /* from the unit that its name may state */
    double *values;    /* one for each point; NaN where there is none */
    value_range range; /* for colours: without outliers, a stop or a visit to the pits */
} lap_channel;

typedef struct lap {
    lap_point *points; /* a closed line repeats its first point at its end */
    size_t point_count;
    lap_channel *channels; /* the file's, those that follow from its motion, and "margin" */
    size_t channel_count;
    size_t default_channel; /* speed, where the file has it; else the margin */
    size_t outside_count;
    size_t main_path; /* of the track: the one that most of it is on */
    bool timed;
} lap;

/* Locates every knot of `line`, keeping to its branch at crossings. A log comes cleaned up, from
 * trk_laps. Nothing of `line` or `track` is kept, so make the lap again when the track has changed.
 */
lap *lap_create(const trk_track *line, const trk_meshed *track, trk_error *error);

/* Accepts NULL. */
void lap_destroy(lap *line);

/* Letter case is ignored, and "speed" finds the speed whatever it is called. NULL if none. */
const lap_channel *lap_find_channel(const lap *line, const char *name);

typedef struct speed_unit {
    const char *symbol;
    double to_si;
} speed_unit;

/* Converts its speed, if that has a known unit. Returns false if memory runs out. */
bool lap_convert_speed(lap *line, speed_unit unit);

/* Its name, with its unit unless the name has that. */
void lap_channel_title(const lap_channel *channel, char *title, size_t size);

/* ---- Replaying. Each needs a lap that has a point. ------------------------------------------- */

typedef struct lap_place {
    trk_vec3 position;
    size_t path;
    double s, along; /* as in lap_point */
    size_t point;    /* the last that was passed */
    double share;    /* of the way from that to the next */
} lap_place;

/* The clock at its last point. */
double lap_end(const lap *line);

/* Where it is when its clock shows `now`, which is clamped. */
lap_place lap_at(const lap *line, double now);

/* What an array with a value for each point, such as a channel's, reads there. */
double lap_value_at(const double *values, lap_place place);

/* When it passes `s` on `path`: of several times, the nearest to `now`. NaN if it never does. */
double lap_time_at(const lap *line, size_t path, double s, double now);

/* Whether a chart may join the point before to this one, which is not the first. */
bool lap_steps_along(const lap_point *point);

/* ---- What a scene is given to draw ----------------------------------------------------------- */

typedef struct shown_line {
    const lap *lap;
    colour ink;
    const lap_channel *channel; /* optional: it colours the line instead, over `range` */
    value_range range;
    bool marks_off_track;
    bool is_bold; /* as where the line is all that there is to see */
} shown_line;

typedef struct shown_laps {
    const shown_line *lines;
    size_t line_count;
    /* Optional: colours for the path at this index, evenly from its start to its end. */
    const colour *band;
    size_t band_count;
    size_t band_path;
} shown_laps;

#endif
