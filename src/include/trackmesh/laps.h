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
    uint64_t reserved[4];
} trk_gate;

/* ---- Laps of whole logs ---------------------------------------------------------------------- */

typedef struct trk_laps_desc {
    const trk_track *const *logs; /* in one frame: read each with the origin of the first */
    size_t log_count;
    const char *const *names; /* optional: one for each log, for messages */
    const trk_mesh *track;    /* optional: the circuit, in the same frame */
    const double *gate;       /* optional: latitude and longitude in degrees if the logs have an
                                 origin, and otherwise x and y */
    size_t sector_count;      /* equal parts of the track, or else of the best lap; 0 is 3 */
    uint64_t reserved[8];
} trk_laps_desc;

typedef struct trk_lap {
    size_t log;            /* its index in `logs` */
    double start;          /* on that log's clock */
    double time;           /* seconds from gate to gate */
    double length;         /* seen from above */
    double top_speed;      /* m/s, by the log's speed or else by its fixes */
    const double *sectors; /* their times, which add up to `time`; the next lap's follow them */
    uint64_t reserved[4];
} trk_lap;

typedef struct trk_laps_info {
    const trk_lap *laps; /* the whole ones, log by log */
    size_t lap_count;
    size_t sector_count;
    size_t best;  /* the index of the fastest lap, if there is a lap */
    double ideal; /* the sum of the best sectors; NaN without a lap */
    trk_gate gate;
    uint64_t reserved[8];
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

/* ---- Laps side by side ----------------------------------------------------------------------- */

/* One lap of a comparison. Each array has a value for each row. */
typedef struct trk_lap_trace {
    size_t lap;
    const double *time;          /* from the gate until the lap first reaches the row's place */
    const double *delta;         /* `time`, less that of the first trace */
    const trk_vec3 *positions;   /* where the car then is */
    const trk_channel *channels; /* the log's, without its time */
    const trk_channel_meaning *meanings;
    size_t channel_count;
    uint64_t reserved[4];
} trk_lap_trace;

typedef struct trk_comparison {
    size_t row_count;
    const double *s; /* from the gate, along the track or else the first lap; the first row and the
                        last are at the gate */
    const trk_lap_trace *traces;
    size_t trace_count;
    uint64_t reserved[4];
} trk_comparison;

/* Compares `count` laps, given by their indices, at places about `step` apart; 0 suits the lap.
 * The result needs neither `laps` nor the logs. Errors: INPUT for no such lap, LIMIT, MEMORY. */
TRK_API trk_comparison *trk_laps_compare(const trk_laps *laps, const size_t *indices, size_t count,
                                         double step, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_comparison_destroy(trk_comparison *comparison);

/* ---- Timing one car as its fixes arrive ------------------------------------------------------ */

/* The gate at s = 0 of a track. Its source is TRK_GATE_NONE if the mesh is empty. */
TRK_API trk_gate trk_gate_of_track(const trk_mesh *track);

/* Times are NaN until there is one. */
typedef struct trk_lap_timer_info {
    size_t crossing_count; /* one more than the whole laps, once the car has crossed */
    double lap_start;      /* the time of the last crossing */
    double last_time, best_time;
    uint64_t reserved[4];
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
