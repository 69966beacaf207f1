/* What the reader of a format works with. It gathers drafts of paths from the source, and
 * tm_reading_finish makes the track of them. Errors name the line or key, but not the file. */
#ifndef IO_READ_READING_H
#define IO_READ_READING_H

#include "io/json/json.h"
#include "track/geo.h"
#include "track/track.h"

/* A path as its file gives it. A height, width or bank that the file leaves out is NaN. */
typedef struct draft {
    char *name; /* may be NULL */
    trk_knot *knots;
    size_t knot_count, knot_capacity;
    channel_set channels;
    trk_closure closure;
    trk_curve curve;
    trk_frame frame;
    trk_profile *profile; /* NULL is a ribbon */
    bool authored;        /* from a .track.json: no knot is dropped, nor the path for being short */
    bool route;           /* from a GPX route, which gives way to a track */
} draft;

typedef struct reading {
    source *input;
    const trk_read_desc *desc;
    trk_error *error;
    trk_track *track; /* holds the notices meanwhile */
    draft *drafts;
    size_t draft_count, draft_capacity;
    size_t knot_total;
    projection map;
    bool geographic;
    size_t unread_times;
} reading;

bool tm_read_csv(reading *from);
bool tm_read_gpx(reading *from);
bool tm_read_geojson(reading *from, json_t *root);
bool tm_read_track_json(reading *from, json_t *root);

/* Checks the options that the readers of files and of rows share. */
bool tm_validate_read_desc(const trk_read_desc *desc, trk_error *error);

/* Refuses what the core would, so that the reader can say where. NaN passes. */
bool tm_validate_knot(const trk_knot *knot, trk_error *error);

/* Starts a draft, which is valid until the next one starts. `name` may be NULL. */
draft *tm_draft_start(reading *from, const char *name);
void tm_draft_free(draft *path);

/* Both add a knot to the last draft, with NaN in every channel. */
bool tm_draft_add(reading *from, const trk_knot *knot);
bool tm_draft_add_place(reading *from, trk_origin place, double elevation);

/* Sets a channel's value at a knot of the last draft. The channel is added if it is new. */
bool tm_draft_set(reading *from, const char *channel, size_t knot, double value);

/* The same for a time, which is counted in `unread_times` if it makes no sense. */
bool tm_draft_set_time(reading *from, size_t knot, const char *text);

/* Adds a notice such as "2 routes skipped", unless the count is 0. */
bool tm_tell_count(const reading *from, size_t count, const char *thing, const char *rest);

bool tm_reading_finish(reading *from);

static inline draft *last_draft(const reading *from) {
    return &from->drafts[from->draft_count - 1];
}

static inline trk_vec3 from_y_up(trk_vec3 v) {
    return (trk_vec3){v.x, 0 - v.z, v.y};
}

#endif
