/* What the reader of a format works with.
 *
 *     source -> its reader -> drafts -> places.c, clock.c, channels.c, make_track.c -> track
 *
 * A reader only copies what its file says into drafts of paths. All that formats have in common
 * follows once the file is read: dropping rows without a fix, projecting, finding the speed,
 * filling gaps, guessing widths and loops. To add a format, write one file that defines a
 * `read_format`, and list it in read.c. Errors name the line or key, but not the file. */
#ifndef IO_READ_READING_H
#define IO_READ_READING_H

#include "io/source.h"
#include "io/values/knot.h"
#include "io/values/timestamp.h"
#include "track/geo.h"
#include "track/text.h"
#include "track/track.h"

/* A path as its file gives it. A height, width or bank that the file leaves out is NaN. */
typedef struct draft {
    char *name; /* may be NULL */
    trk_knot *knots;
    size_t knot_count, knot_capacity;
    channel_set channels;
    size_t *row_numbers; /* of the knots, with the rows that were skipped; only for a `rate` */
    size_t row_capacity;
    trk_closure closure;
    trk_curve curve;
    trk_frame frame;
    trk_heights heights;
    trk_profile *profile; /* NULL is a ribbon */
    trk_prop_row *props;
    size_t prop_count;
    trk_path_keys *user_keys; /* NULL if there are none */
    bool authored;      /* from a .track.json: no knot is dropped, nor the path for being short */
    bool in_degrees;    /* x is a longitude and y a latitude; they are NaN without a fix */
    bool second_choice; /* wanted only if the file has nothing better, as a GPX route is */
    bool explained;     /* the meanings of its channels are known already */
} draft;

/* A start and finish line, or the end of a sector, that a file states, in degrees. */
typedef struct stated_gate {
    trk_origin points[2];
    size_t point_count;  /* 0 if there is none */
    bool may_be_swapped; /* its latitudes might be longitudes */
    bool has_time;       /* or it is where the car is at `time` */
    double time;
} stated_gate;

typedef struct reading {
    source *input; /* NULL if the knots come from a program */
    const trk_read_desc *desc;
    trk_error *error;
    trk_track *track; /* holds the notices and the settings meanwhile */
    const trk_allocator *allocator;
    draft *drafts;
    size_t draft_count, draft_capacity;
    size_t knot_total;
    struct key_reader *keys; /* while a track file is read */
    projection map;
    bool geographic;
    stated_gate gate, splits[TRK_MAX_SPLITS];
    size_t split_count;
    size_t rows_without_fix, unread_times;
    first_date first_date;
    bool time_lacks_unit;
    bool used_columns, used_up_axis; /* those options of `desc` */
} reading;

/* Each is a row's in io/formats.c. */
typedef struct format_reader {
    bool (*recognises)(const source *input); /* by its first block; may be NULL */
    bool (*read)(reading *from);
    bool needs_utf8;
} format_reader;

extern const format_reader tm_csv_reader, tm_kmz_reader, tm_kml_reader, tm_svg_reader,
    tm_gpx_reader, tm_geojson_reader, tm_json_reader, tm_vbo_reader, tm_nmea_reader;

/* Notes a file that the track comes from, so that writing spares it. */
bool tm_note_source(const reading *from, const char *file, file_facts facts);

/* Starts a draft, which is valid until the next one starts. `name` may be NULL. */
draft *tm_draft_start(reading *from, const char *name);
void tm_draft_free(const reading *from, draft *path);

/* Names the drafts from `first` on, for a format in which a name may follow its points. */
bool tm_drafts_name(reading *from, size_t first, const char *name);

/* Drops the drafts that are second choices, if any other has two knots. Returns how many. */
size_t tm_drafts_drop_second_choices(reading *from);

/* Each adds a knot with NaN in every channel: to `path`, or to the last draft. A place with NaN in
 * it stands for a row without a fix. */
bool tm_draft_add_to(reading *from, draft *path, const trk_knot *knot);
bool tm_draft_add(reading *from, const trk_knot *knot);
bool tm_draft_add_place(reading *from, trk_origin place, double elevation);

/* Finds a channel of the last draft, or adds it. */
bool tm_draft_channel(reading *from, const char *channel, size_t *index);

/* Both do the same first, and then set a channel's unit, or its value at a knot. */
bool tm_draft_set_unit(reading *from, const char *channel, const char *unit);
bool tm_draft_set(reading *from, const char *channel, size_t knot, double value);

/* A time as text. It is NaN, and counted in `unread_times`, if it makes no sense. */
double tm_read_time(reading *from, const char *text);

/* Adds a notice such as "2 routes skipped", unless the count is 0. */
bool tm_tell_count(const reading *from, trk_notice_kind kind, size_t count, const char *thing,
                   const char *rest);

#define TELL(from, kind, ...) tm_track_add_notice((from)->track, kind, (from)->error, __VA_ARGS__)

static inline draft *last_draft(const reading *from) {
    return &from->drafts[from->draft_count - 1];
}

#endif
