/* The fixes of some logs, cleaned up for timing.
 *
 * Loggers repeat a position until the next one arrives, drop out, and now and then jump. Here every
 * row gets the position that the car really had at its time, as far as straight lines can tell, so
 * that the rest of this folder can interpolate between any two neighbours. */
#ifndef TRACK_LAPS_FIXES_H
#define TRACK_LAPS_FIXES_H

#include <trackmesh/laps.h>

#include "base/vec3.h"

#define GAP_INTERVALS 3.5 /* a gap lasts longer than this many usual intervals */

typedef enum fix_kind {
    FIX_MEASURED,
    FIX_FILLED, /* a repeat, a wild fix or a part of a gap, put between its neighbours */
    FIX_BRIDGED /* the same, put on the way that another lap took */
} fix_kind;

typedef struct fix {
    double time, x, y;
    double travelled; /* never falls, and stays put while a parked car's position jitters */
    double row;       /* the knot of the source, with a fraction between two */
    uint32_t source;
    uint8_t kind;
    bool starts_drive; /* nothing is known of the way here from the fix before */
} fix;

typedef struct fix_source {
    const trk_track *track;
    size_t log, path;
    size_t driver;     /* the first source of the same car */
    double wound_back; /* seconds that were driven again, after a game turned the clock back */
} fix_source;

typedef struct fix_list {
    const trk_allocator *allocator;
    fix *at;
    size_t count, capacity;
    fix_source *sources;
    size_t source_count, source_capacity;
    double grain; /* a distance that is too short to matter: a car's length, on a real circuit */
} fix_list;

/* A part of one drive. It starts between the fixes `first` and first + 1, and ends between last - 1
 * and `last`; at a drive's ends it may reach a step further. */
typedef struct stretch {
    size_t first, last;
    double start, end; /* times */
    bool reversed;     /* against the gate's direction */
} stretch;

typedef struct stretch_list {
    stretch *at;
    size_t count, capacity;
} stretch_list;

/* `fixes` starts with only its allocator. Call tm_fixes_free afterwards, whatever the result. */
bool tm_fixes_gather(fix_list *fixes, const trk_laps_desc *desc, trk_error *error);
void tm_fixes_free(fix_list *fixes);

/* Sets `travelled` anew, after fixes have moved. */
void tm_fixes_measure(fix_list *fixes);

/* The first step, from fix `from` on, that comes within `radius` of a point, or else the count of
 * fixes. Far parts of the logs are skipped in strides. */
size_t tm_fixes_next_near(const fix_list *fixes, size_t from, trk_vec3 point, double radius);

/* The direction of travel at a fix, over a grain on either side: a unit vector, or zero. */
trk_vec3 tm_fixes_heading(const fix_list *fixes, size_t index);

/* The next fix before or after `at` in its drive that is not a repeat, or NULL. */
const fix *tm_next_distinct(const fix_list *fixes, const fix *at, bool ahead);

/* Where the car was in a stretch, at a time or a `travelled`. `*step` starts as the stretch's first
 * fix, and follows values that rise. */
fix tm_fix_at_time(const fix_list *fixes, const stretch *part, double time, size_t *step);
fix tm_fix_at_distance(const fix_list *fixes, const stretch *part, double travelled, size_t *step);

/* The fix at `index` of a stretch, where the first and the last stand for its very ends. */
fix tm_stretch_fix(const fix_list *fixes, const stretch *part, size_t index);
double tm_stretch_length(const fix_list *fixes, const stretch *part);

/* Whether the way between two measured fixes is too long to be taken as straight. */
bool tm_is_gap(const fix_list *fixes, size_t from, size_t to);
bool tm_stretch_has_gap(const fix_list *fixes, const stretch *part);

/* The last fix of the drive that has the fix `first`. */
static inline size_t drive_end(const fix_list *fixes, size_t first) {
    while (first + 1 < fixes->count && !fixes->at[first + 1].starts_drive)
        first++;
    return first;
}

/* Where the car would be a little before the drive from `first` to `last`, or after it. So a log
 * that was cut near the line still holds its lap. The drive has more than one fix. */
fix tm_fix_beyond(const fix_list *fixes, size_t first, size_t last, bool after);

/* The grain of a circuit whose box has this diagonal. */
static inline double grain_of_size(double diagonal) {
    return lesser(4, diagonal / 70);
}

/* Whether a car that showed one position for `seconds`, and then one `distance` away, stood still
 * meanwhile. If not, it was the logger that did. */
static inline bool is_standstill(double seconds, double distance, double speed_before) {
    return seconds > 1.5 && distance < seconds * greater(speed_before / 4, 0.3);
}

static inline trk_vec3 fix_position(const fix *at) {
    return (trk_vec3){at->x, at->y, 0};
}

static inline double fix_distance(const fix *a, const fix *b) {
    return v3_distance(fix_position(a), fix_position(b));
}

/* The share of the way from `from` to `to` at which `value` lies. */
static inline double share_between(double from, double to, double value) {
    return to != from ? (value - from) / (to - from) : 0;
}

/* The share of the way from `from` to `to` that is nearest to `point`. */
static inline double nearest_share(trk_vec3 from, trk_vec3 to, trk_vec3 point) {
    trk_vec3 way = v3_sub(to, from);
    return clamp(share_between(0, v3_dot(way, way), v3_dot(way, v3_sub(point, from))), 0, 1);
}

/* From a point to the step that leaves the fix `from`. */
static inline double step_distance(const fix *from, trk_vec3 point) {
    trk_vec3 start = fix_position(from);
    trk_vec3 end = fix_position(from + 1);
    return v3_distance(point, v3_lerp(start, end, nearest_share(start, end, point)));
}

/* A channel's value at a fix of the path that it belongs to. */
static inline double value_at_row(const double *values, double row) {
    size_t knot = (size_t)row;
    double share = row - (double)knot;
    return share > 0 ? values[knot] + share * (values[knot + 1] - values[knot]) : values[knot];
}

#endif
