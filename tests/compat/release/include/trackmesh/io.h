/* libtrackmesh-io: tracks, the files that hold them, and checks of both. The rules of base.h hold
 * here too. A file name of "-" is standard input or output. The locale never changes a result.
 * Messages and notices may name the program's option, such as --width, for a field here. */
#ifndef TRACKMESH_IO_H
#define TRACKMESH_IO_H

#include <stdio.h>
#include <trackmesh/mesh.h>

#define TRK_MAX_FILE_BYTES 4000000000
#define TRK_MAX_LINE_BYTES 1000000 /* of a line of CSV, a value of JSON, or a tag of GPX */
#define TRK_MAX_PATHS 100000
#define TRK_MAX_COLUMNS 1024     /* of a CSV file; also the most channels of a path */
#define TRK_MAX_VALUES 500000000 /* in all the channels of a path that is read */
#define TRK_MAX_PROBLEMS 100000  /* that one check of a track lists */

/* ---- Tracks ---------------------------------------------------------------------------------- */

/* The place on the WGS 84 ellipsoid that is x = y = 0. X points east and Y north. */
typedef struct trk_origin {
    double latitude_deg, longitude_deg;
} trk_origin;

/* The channel of times, in seconds; since 1970 UTC where the file has dates. */
#define TRK_CHANNEL_TIME "time"

/* A number at each knot, such as a speed. */
typedef struct trk_channel {
    const char *name;
    const double *values; /* NaN where there is none */
} trk_channel;

/* What a track keeps beside the knots of each path. Texts are UTF-8; stray bytes become '?'. */
typedef struct trk_path_details {
    const char *name; /* NULL is taken as "" */
    trk_profile profile;
    const trk_channel *channels;
    size_t channel_count;
    uint64_t reserved[4];
} trk_path_details;

typedef struct trk_track_info {
    size_t path_count;
    const trk_origin *origin;   /* NULL unless the track is placed on the Earth */
    const char *const *notices; /* what reading skipped or guessed, a line each */
    size_t notice_count;
    double guessed_width; /* of the knots whose file gave none; 0 if there are no such knots */
    uint64_t reserved[8];
} trk_track_info;

typedef struct trk_track trk_track;

/* A track of no paths. `origin` may be NULL. Errors: INPUT for an origin off the globe, MEMORY. */
TRK_API trk_track *trk_track_create(const trk_origin *origin, trk_error *error);

/* Accepts NULL. Destroys the track's paths too. */
TRK_API void trk_track_destroy(trk_track *track);

/* The pointers in the result last as long as the track. */
TRK_API trk_track_info trk_track_describe(const trk_track *track);

/* The path at `index`, which must exist. The track owns it: mesh it freely, but change it only
 * through trk_track_splice. */
TRK_API trk_path *trk_track_path(const trk_track *track, size_t index);

/* The pointers in the result are valid until that path is spliced or removed. */
TRK_API trk_path_details trk_track_details(const trk_track *track, size_t index);

/* Creates a path at `index`, which may be path_count. `details` may be NULL. Both may describe a
 * path of this track, so to change what is fixed at creation, insert a copy and remove the
 * original. Errors: those of trk_path_create; INPUT for a bad index, profile or channel. */
TRK_API bool trk_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                                   const trk_path_details *details, trk_error *error);

/* Destroys the path at `index`, which must exist. */
TRK_API void trk_track_remove_path(trk_track *track, size_t index);

/* trk_path_splice on the path at `index`, with its channels kept in step. `values` holds
 * channel_count numbers for each new knot in turn. If it is NULL, knots that replace others keep
 * their values, and further knots get values between their neighbours', or NaN past an end. */
TRK_API bool trk_track_splice(trk_track *track, size_t index, size_t first, size_t remove_count,
                              const trk_knot *knots, size_t knot_count, const double *values,
                              trk_error *error);

/* ---- Reading --------------------------------------------------------------------------------- */

typedef enum trk_closure { TRK_CLOSURE_AUTO, TRK_CLOSURE_OPEN, TRK_CLOSURE_CLOSED } trk_closure;
typedef enum trk_up_axis { TRK_UP_AUTO, TRK_UP_Z, TRK_UP_Y } trk_up_axis;

/* Told now and then what share of a long job is done, from 0 to 1, or NaN if that is unknown. */
typedef struct trk_progress {
    void (*report)(void *context, double share);
    void *context;
} trk_progress;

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
    uint64_t reserved[8];
} trk_read_desc;

/* Reads .track.json, CSV, GPX or GeoJSON, told apart by content and name. `desc` may be NULL.
 * Errors: INPUT, also for a missing file or one with nothing to draw; LIMIT; MEMORY; SYSTEM. */
TRK_API trk_track *trk_track_read(const char *file, const trk_read_desc *desc, trk_error *error);

/* The same from memory; it opens no file. `name` stands for the file in messages. */
TRK_API trk_track *trk_track_read_memory(const void *bytes, size_t size, const char *name,
                                         const trk_read_desc *desc, trk_error *error);

/* The built-in profile of this name ("ribbon", "road", "tube" or "rails"), or else the one in this
 * file. Errors: INPUT, LIMIT, MEMORY, SYSTEM. */
TRK_API trk_profile *trk_profile_read(const char *name_or_file, trk_error *error);

/* Accepts NULL, or a result of trk_profile_read. */
TRK_API void trk_profile_destroy(trk_profile *profile);

/* ---- Reading CSV as it arrives --------------------------------------------------------------- */

typedef struct trk_rows_desc {
    const char *name;       /* stands for the source in messages */
    trk_read_desc read;     /* its width, up, columns and origin apply */
    bool track_coordinates; /* read the columns s and d, as a position's x and y */
    uint64_t reserved[4];
} trk_rows_desc;

typedef struct trk_row {
    trk_knot knot;
    bool has_width;       /* if not, the knot's widths are 0 */
    size_t line;          /* counted from 1 */
    const double *values; /* one for each channel; valid until the reader is next used */
    uint64_t reserved[4];
} trk_row;

typedef enum trk_row_result {
    TRK_ROW_READY, /* `row` is written */
    TRK_ROW_NONE,  /* every whole line has been read; half a line waits for its end */
    TRK_ROW_BAD,   /* `error` tells of a row that was skipped; reading may go on */
    TRK_ROW_FAILED /* `error` tells why no more can be read */
} trk_row_result;

/* The channels and the origin are settled by the first row that is ready. */
typedef struct trk_rows_info {
    const char *const *channel_names;
    size_t channel_count;
    const trk_origin *origin; /* NULL unless the rows hold latitudes and longitudes */
    size_t row_count, bad_row_count;
    uint64_t reserved[4];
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

/* ---- Writing --------------------------------------------------------------------------------- */

typedef struct trk_write_desc {
    const char *format; /* "track.json", "csv", "obj" or "glb"; NULL goes by the file's name */
    trk_mesh_desc mesh; /* for all but .track.json; each path's own profile is used */
    bool z_up;          /* OBJ and GLB keep the track's axes, and are not turned to Y up */
    double step;        /* metres between the rows of CSV; 0 suits the track */
    trk_progress progress;
    uint64_t reserved[8];
} trk_write_desc;

/* Saves or exports, as trk_write_file does. `desc` may be NULL. The track is meshed meanwhile, but
 * not changed. Errors: INPUT for an unknown format or nothing to export, LIMIT, MEMORY, SYSTEM. */
TRK_API bool trk_track_write(trk_track *track, const char *file, const trk_write_desc *desc,
                             trk_error *error);

/* Writes a file's content. It may leave write errors to be found on the stream afterwards. */
typedef bool trk_writer(FILE *stream, void *context, trk_error *error);

/* Has `writer` fill a temporary file, which then replaces `file` in one step: after a failure or a
 * crash, an existing file is whole. Devices and pipes are written directly. Errors: the writer's,
 * MEMORY, SYSTEM. */
TRK_API bool trk_write_file(const char *file, trk_writer *writer, void *context, trk_error *error);

/* ---- Checking -------------------------------------------------------------------------------- */

typedef enum trk_problem_kind {
    TRK_PROBLEM_FOLD,     /* a bend is tighter than the width on its inside */
    TRK_PROBLEM_CROSSING, /* the centre line crosses itself in plan */
    TRK_PROBLEM_KINK,     /* the direction changes sharply at a knot */
    TRK_PROBLEM_JUMP,     /* a step between knots is out of keeping with its neighbours */
    TRK_PROBLEM_OUTSIDE   /* a line leaves the track */
} trk_problem_kind;

typedef struct trk_problem {
    trk_problem_kind kind;
    size_t path;     /* the index of the mesh */
    double s, s_end; /* from where to where; for a crossing, the two passes */
    /* A fold's least radius, a crossing's clearance, a kink's angle, a jump's size, or the furthest
     * that a line is outside. */
    double amount;
    trk_vec3 position;              /* where it is worst */
    size_t first_point, last_point; /* of the line's stretch that is outside */
    char message[160];
    uint64_t reserved[4];
} trk_problem;

/* Made only by the library, so it may grow at its end. */
typedef struct trk_report {
    const trk_problem *problems; /* by path and s; a line's in the order driven */
    size_t problem_count;
    /* The rest is about a line, whose points are its knots. */
    const double *margins; /* of each point, less half the vehicle's width; negative outside */
    size_t point_count, outside_count;
    double min_margin;
} trk_report;

/* Finds folds, crossings, kinks and jumps. `meshes` holds an up-to-date mesh for each of the
 * track's paths. Errors: LIMIT, MEMORY. */
TRK_API trk_report *trk_check_track(const trk_track *track, trk_mesh *const *meshes,
                                    trk_error *error);

/* Finds each stretch where a vehicle that follows `line` is on none of the meshes. The line keeps
 * to its branch at crossings. The meshes are only read. Errors: INPUT for a bad width or if every
 * mesh is empty, MEMORY. */
TRK_API trk_report *trk_check_line(trk_mesh *const *meshes, size_t mesh_count, const trk_path *line,
                                   double vehicle_width, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_report_destroy(trk_report *report);

#endif
