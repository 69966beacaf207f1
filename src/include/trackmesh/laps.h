/* Laps: timing them in logs, comparing them at equal places, and timing them live.
 *
 * A log is a track whose paths have the channel TRK_CHANNEL_TIME. Its knots are called fixes. Laps
 * are indexed from 0 here, and numbered from 1 wherever a user sees them. */
#ifndef TRACKMESH_LAPS_H
#define TRACKMESH_LAPS_H

#include <trackmesh/track.h>

#define TRK_MAX_SECTORS 1000

/* Where a gate came from, in order of precedence. */
typedef enum trk_gate_source {
    TRK_GATE_NONE,       /* the logs pass no place twice */
    TRK_GATE_GIVEN,      /* the `gate` of trk_laps_desc */
    TRK_GATE_TRACK,      /* s = 0 of the track */
    TRK_GATE_FILE,       /* a log states it */
    TRK_GATE_LAP_NUMBER, /* a log's lap number changes there */
    TRK_GATE_FOUND       /* a fast place that the logs pass again and again */
} trk_gate_source;

/* The start and finish line: a segment through (x, y), across the direction of travel. */
typedef struct trk_gate {
    trk_gate_source source;
    double x, y;
    double forward_x, forward_y;    /* the direction of travel, as a unit vector */
    double reach_left, reach_right; /* from (x, y) to the segment's ends */
    double clearance; /* a car must get this far from (x, y) before it can cross again */
    double max_angle; /* between `forward` and a car's approach; 0 is any */
} trk_gate;

/* ---- Laps of whole logs ---------------------------------------------------------------------- */

typedef struct trk_laps_desc {
    const trk_track *const *logs; /* in one frame: read each with the origin of the first */
    size_t log_count;
    const char *const *names; /* optional: one for each log, for messages */
    const trk_mesh *track; /* optional: the circuit, in the same frame; or a course whose ends are
                              apart, and the laps are then runs from its start to its end */
    const double *gate;    /* optional: latitude and longitude in degrees if the logs have an
                              origin, and otherwise x and y */
    /* Equal parts of the track, or else of the best lap. 0 is the sectors between `splits`, or
     * else those that a log states, or else 3. */
    size_t sector_count;
    const trk_vec3
        *splits; /* optional: a point where each sector but the last ends, in any order */
    size_t split_count;
    bool no_align; /* geographic logs, and laps that are compared, are not moved to agree */
    const trk_vec3 *gate_point; /* optional: in place of `gate`, and always in metres */
} trk_laps_desc;

typedef struct trk_lap {
    size_t log;            /* its index in `logs` */
    double start;          /* on that log's clock */
    double time;           /* seconds from gate to gate */
    double length;         /* seen from above */
    double top_speed;      /* m/s, by the log's speed or else by its fixes */
    const double *sectors; /* their times, which add up to `time`; the next lap's follow them */
    size_t driver;         /* its index in `drivers` */
    size_t number;         /* among that driver's laps, from 1 */
    const char *reason;    /* why it is not valid, or "" */
    bool valid;            /* if not, it is never the best, nor a part of the ideal */
    bool reversed;         /* driven against the gate's direction */
} trk_lap;

/* A log, or each of its named paths if it has several, as from a column "car" or "driver". */
typedef struct trk_driver {
    size_t log;
    const char *name; /* of the path; "" if the log has only one driver */
    size_t first_lap, lap_count;
    size_t valid_count, best; /* these three as in trk_laps_info */
    double ideal;
} trk_driver;

typedef struct trk_laps_info {
    const trk_lap *laps; /* the whole ones, log by log */
    size_t lap_count;
    size_t sector_count;
    size_t best;  /* the index of the fastest valid lap; without one, of the first lap */
    double ideal; /* the sum of the best sectors in that lap's direction; NaN without a valid lap */
    trk_gate gate;
    size_t valid_count;
    const trk_driver *drivers; /* those that have a lap */
    size_t driver_count;
    const char *const *notices; /* what was moved, or is in no lap, a line each */
    size_t notice_count;
    const double *sector_ends; /* the share of the way round at which each ends, in the best lap */
    double gate_place[2];      /* the gate's centre, as the `gate` of trk_laps_desc would give it */
} trk_laps_info;

typedef struct trk_laps trk_laps;

/* Finds the gate and the whole laps, of which there may be none. The logs must outlive the result,
 * unchanged; the track need not. Errors: INPUT for a log without times, logs in different frames,
 * or a given gate or track that no log comes near; LIMIT; MEMORY. */
TRK_API trk_laps *trk_laps_find(const trk_laps_desc *desc, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_laps_destroy(trk_laps *laps);

/* The pointers in the result last as long as `laps`. */
TRK_API trk_laps_info trk_laps_describe(const trk_laps *laps);

/* One lap as a new track of one open path, from gate to gate, with the log's channels. Its times
 * count from the gate. Rows that repeat a fix are moved to where the car then was, so a replay is
 * even. For a loop to build on, see trk_track_shape. Errors: INPUT for no such lap, MEMORY. */
TRK_API trk_track *trk_laps_extract(const trk_laps *laps, size_t lap, trk_error *error);

/* All of a log in the same way, with a path for each stretch that was driven without a break.
 * Errors: INPUT for no such log, MEMORY. */
TRK_API trk_track *trk_laps_extract_log(const trk_laps *laps, size_t log, trk_error *error);

/* ---- Laps side by side ----------------------------------------------------------------------- */

/* A bend in one direction, so a chicane is two. All are places along the lap, as `s` is. Corners
 * share out the whole lap: each has the stretch from before its braking to before the next one's.
 */
typedef struct trk_corner {
    double s;           /* its middle */
    double turn;        /* in radians; positive to the left */
    double entry, exit; /* where the bend begins and ends */
    double from, to;    /* its stretch */
    trk_vec3 position;  /* at `s`, on the first lap */
} trk_corner;

/* How one lap took one corner. */
typedef struct trk_corner_pass {
    double time;    /* over its stretch */
    double brake_s; /* where the car began to slow for it; NaN if it did not */
    double min_speed, exit_speed;
} trk_corner_pass;

/* One lap of a comparison. Each array has a value for each row. */
typedef struct trk_lap_trace {
    size_t lap;
    const double *time;          /* from the gate until the lap first reaches the row's place */
    const double *delta;         /* `time`, less that of the first trace */
    const trk_vec3 *positions;   /* where the car then is */
    const trk_channel *channels; /* the log's, without its time */
    const trk_channel_meaning *meanings;
    size_t channel_count;
    const double *speed;           /* m/s, by the log's speed or else by its fixes */
    const trk_corner_pass *passes; /* one for each corner */
    double start; /* seconds from the start of the lap or the log to the first row */
} trk_lap_trace;

typedef struct trk_comparison {
    size_t row_count;
    const double *s; /* from the gate, along the track or else the first lap; the first row and the
                        last are at the gate */
    const trk_lap_trace *traces;
    size_t trace_count;
    const trk_corner *corners; /* of the track, or else of the first lap */
    size_t corner_count;
} trk_comparison;

/* Compares `count` laps, given by their indices, at places about `step` apart; 0 suits the lap.
 * A channel that the first lap has in another unit, such as the speed, takes that name and unit.
 * The result needs neither `laps` nor the logs. Errors: INPUT for no such lap or for laps in two
 * directions, LIMIT, MEMORY. */
TRK_API trk_comparison *trk_laps_compare(const trk_laps *laps, const size_t *indices, size_t count,
                                         double step, trk_error *error);

/* The same for two drives, over the stretch that both cover. The index `lap_count + k` stands for
 * the log k, if that has no whole lap. Errors: INPUT if there is no such drive or stretch, MEMORY.
 */
TRK_API trk_comparison *trk_laps_compare_shared(const trk_laps *laps, size_t a, size_t b,
                                                trk_error *error);

/* Accepts NULL. */
TRK_API void trk_comparison_destroy(trk_comparison *comparison);

/* ---- Motion ---------------------------------------------------------------------------------- */

/* Seen from above, in m/s and m/s². `across` is positive in a left turn. */
typedef struct trk_motion {
    double speed, along, across;
} trk_motion;

/* How a car moves at each of its fixes, going by those within half a second, or the nearest two.
 * The times must not fall. A position that only repeats the last counts as standing still. */
TRK_API void trk_derive_motion(const double *times, const trk_vec3 *positions, size_t count,
                               trk_motion *motions);

/* ---- Timing one car as its fixes arrive ------------------------------------------------------ */

/* The gate at s = 0 of a track. Its source is TRK_GATE_NONE if the mesh is empty. */
TRK_API trk_gate trk_gate_of_track(const trk_mesh *track);

/* Times are NaN until there is one. */
typedef struct trk_lap_timer_info {
    size_t crossing_count; /* one more than the whole laps, once the car has crossed */
    double lap_start;      /* the time of the last crossing */
    double last_time, best_time;
} trk_lap_timer_info;

typedef struct trk_lap_timer trk_lap_timer;

/* A timer of constant size. Errors: MEMORY. */
TRK_API trk_lap_timer *trk_lap_timer_create(const trk_gate *gate, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_lap_timer_destroy(trk_lap_timer *timer);

/* Takes the car's next fix, in constant time, and returns whether it has just crossed the gate. A
 * fix that is not finite is ignored, and a time that runs backwards abandons the lap under way. */
TRK_API bool trk_lap_timer_add(trk_lap_timer *timer, double time, double x, double y);

TRK_API trk_lap_timer_info trk_lap_timer_describe(const trk_lap_timer *timer);

#endif
