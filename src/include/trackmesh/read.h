/* Reading tracks from files, and CSV as it arrives. Part of libtrackmesh-io. */
#ifndef TRACKMESH_READ_H
#define TRACKMESH_READ_H

#include <trackmesh/track.h>

#define TRK_MAX_FILE_BYTES 4000000000
#define TRK_MAX_LINE_BYTES 1000000 /* of a line of CSV, a value of JSON, or a tag of XML */
#define TRK_MAX_VALUES 500000000   /* in all the channels of a path that is read */

typedef enum trk_closure { TRK_CLOSURE_AUTO, TRK_CLOSURE_OPEN, TRK_CLOSURE_CLOSED } trk_closure;
typedef enum trk_up_axis { TRK_UP_AUTO, TRK_UP_Z, TRK_UP_Y } trk_up_axis;

/* Whatever is set here overrides the file. */
typedef struct trk_read_desc {
    double width; /* the full width */
    trk_closure closure;
    trk_up_axis up;
    const trk_curve *curve;
    const trk_frame *frame;
    const trk_profile *profile;
    const char *columns;      /* names for the columns of CSV, such as "time,lat,lon" */
    const trk_origin *origin; /* another track's, so that the two share one frame */
    trk_progress progress;
    /* For the track and for reading it. The parsers of XML, ZIP, quoted CSV and JSON's texts are
     * other libraries, which take their working memory from the C library. */
    const trk_host *host;
    trk_cancel_check *cancelled; /* asked after every 64 kB */
    /* A track file may name textures, a picture and profile files under its own folder, the working
     * folder, or this one. A profile file elsewhere is an error; the others are marked as outside.
     */
    const char *textures_from;
    bool is_line; /* a racing line is wanted, so x and y go before any edges in the file */
    double rate;  /* rows a second, which give times to a path that has none */
} trk_read_desc;

/* Reads any of the formats of formats.h, told apart by content and name.
 * `desc` may be NULL. Errors: INPUT, also for a missing file or one with nothing to draw; LIMIT;
 * MEMORY; SYSTEM; CANCELLED. */
TRK_API trk_track *trk_track_read(const char *file, const trk_read_desc *desc, trk_error *error);

/* The same from memory; it opens no file. `name` stands for the file in messages. */
TRK_API trk_track *trk_track_read_memory(const void *bytes, size_t size, const char *name,
                                         const trk_read_desc *desc, trk_error *error);

/* Whether a file's name ends as those of a format that can be read do, for listing files to open.
 */
TRK_API bool trk_is_track_name(const char *file);

/* The built-in profile of this name (one of trk_profile_name's, such as "road"), or else the one in
 * this file. Errors: INPUT, LIMIT, MEMORY, SYSTEM. */
TRK_API trk_profile *trk_profile_read(const char *name_or_file, trk_error *error);

/* Accepts NULL, or a result of trk_profile_read. */
TRK_API void trk_profile_destroy(trk_profile *profile);

/* ---- Reading CSV as it arrives --------------------------------------------------------------- */

enum {
    /* A row without a position is EMPTY, not BAD, and so is a row of separators alone. */
    TRK_ROWS_KEEP_EMPTY = 1,
    /* The first feed is the start of a file, in which to look past any tables above the rows. */
    TRK_ROWS_LOOK_AHEAD = 2
};

typedef struct trk_rows_desc {
    const char *name;       /* stands for the source in messages */
    trk_read_desc read;     /* its width, up, columns, origin and host apply */
    bool track_coordinates; /* read the columns s and d, as a position's x and y */
    uint32_t flags;
} trk_rows_desc;

/* Its pointers are valid until the reader is next used. Its texts are the input's own bytes. */
typedef struct trk_row {
    trk_knot knot;
    bool has_width;            /* if not, the knot's widths are 0 */
    size_t line;               /* counted from 1 */
    const double *values;      /* one for each channel */
    const char *const *fields; /* one for each column, without quotes */
    const char *path;          /* the field in a `path` column, or "" */
    const char *car;           /* the same for `car` */
} trk_row;

typedef enum trk_row_result {
    TRK_ROW_READY,  /* `row` is written */
    TRK_ROW_NONE,   /* every whole line has been read; half a line waits for its end */
    TRK_ROW_BAD,    /* `error` tells of a row that was skipped; reading may go on */
    TRK_ROW_FAILED, /* `error` tells why no more can be read */
    TRK_ROW_EMPTY   /* only with TRK_ROWS_KEEP_EMPTY: `row` is written, with NaN as its position */
} trk_row_result;

/* The columns are settled by the first row; the channels and the origin by the first that is
 * ready. */
typedef struct trk_rows_info {
    const char *const *channel_names;
    size_t channel_count;
    const trk_origin *origin; /* NULL unless the rows hold latitudes and longitudes */
    size_t row_count, bad_row_count;
    const trk_channel_meaning *meanings; /* of each channel */
    const char *const *column_names;     /* "" or "-" where there is none */
    size_t column_count;
} trk_rows_info;

typedef struct trk_rows trk_rows;

/* A reader whose cost for a row, in time and memory, does not grow with the rows before it. `desc`
 * may be NULL. Errors: INPUT for a bad option, MEMORY. */
TRK_API trk_rows *trk_rows_create(const trk_rows_desc *desc, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_rows_destroy(trk_rows *rows);

/* Adds bytes, which may end anywhere. A `size` of 0 marks the end of the input, which completes a
 * last line that has no line end. Errors: MEMORY. */
TRK_API bool trk_rows_feed(trk_rows *rows, const void *bytes, size_t size, trk_error *error);

/* Takes the next row. After each feed, call it until it returns NONE or FAILED. */
TRK_API trk_row_result trk_rows_next(trk_rows *rows, trk_row *row, trk_error *error);

/* The pointers in the result last as long as the reader. */
TRK_API trk_rows_info trk_rows_describe(const trk_rows *rows);

#endif
