/* From the rows of logs to clean fixes. */
#include <assert.h>
#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/fixes.h"
#include "track/laps/rows.h"

#define GAP_SECONDS 1.0 /* a shorter gap gets no rows of its own */
/* A fix is wild if it is this far off, and would need this many m/s². */
#define WILD_DISTANCE 4.0
#define WILD_ACCELERATION 200.0
#define JITTER_SECONDS 1.0 /* a clock that steps back by less has not started again */
#define COARSEST_CLOCK 2.0 /* seconds */
#define LEAST_GRAIN 1e-9

enum { GAP_STEPS = 16, MOST_WILD_IN_A_ROW = 8 };

/* ---- Rows ------------------------------------------------------------------------------------ */

/* A gap gets rows of its own, which are moved onto the circuit once that is known. */
static bool fill_gap(fix_list *fixes, const fix *next, size_t rows_to_come) {
    if (!RESERVE(fixes->allocator, fixes->at, fixes->capacity,
                 fixes->count + GAP_STEPS + rows_to_come))
        return false;
    fix last = fixes->at[fixes->count - 1];
    for (int i = 1; i < GAP_STEPS; i++) {
        double share = (double)i / GAP_STEPS;
        fix *filler = &fixes->at[fixes->count++];
        *filler = last;
        filler->time += share * (next->time - last.time);
        filler->row += next->source == last.source ? share * (next->row - last.row) : 0;
        filler->kind = FIX_FILLED;
        filler->starts_drive = false;
    }
    return true;
}

/* One time that is out of order among its neighbours is a slip, and not a new start. */
static bool is_slip(double last, double time, double next) {
    return next >= last && (time < last || time > next);
}

/* A game's flashback winds car and clock back together. If the row `next` is where the car was at
 * that time, what was driven since is dropped. */
static bool wind_back(fix_list *fixes, const fix *next) {
    const fix *last = &fixes->at[fixes->count - 1];
    const fix *then = last;
    while (!then->starts_drive && then->time >= next->time)
        then--;
    if (then->time >= next->time || then->source != next->source ||
        step_distance(then, fix_position(next)) >
            greater(WILD_DISTANCE, fix_distance(then, then + 1)) ||
        fix_distance(then, next) >= fix_distance(last, next))
        return false;
    fixes->sources[next->source].wound_back += last->time - next->time;
    fixes->count = (size_t)(then - fixes->at) + 1;
    return true;
}

static bool add_rows(fix_list *fixes, const trk_path_desc *path, const double *times) {
    uint32_t source = (uint32_t)fixes->source_count - 1;
    if (!RESERVE(fixes->allocator, fixes->at, fixes->capacity, fixes->count + path->knot_count))
        return false;
    double usual = INFINITY; /* the recent interval between rows */
    for (size_t i = 0; i < path->knot_count; i++) {
        trk_vec3 place = path->knots[i].position;
        fix next = {times[i], place.x, place.y, .row = (double)i, .source = source};
        const fix *last = fixes->count ? &fixes->at[fixes->count - 1] : NULL;
        if (last && fixes->sources[last->source].driver != fixes->sources[source].driver)
            last = NULL;
        if (!isfinite(next.time) ||
            (last && i + 1 < path->knot_count && is_slip(last->time, next.time, times[i + 1])))
            continue;
        if (last && next.time < last->time && next.time > last->time - JITTER_SECONDS && i > 0)
            continue;
        if (last && next.time < last->time && wind_back(fixes, &next))
            last = &fixes->at[fixes->count - 1];
        next.starts_drive = !last || next.time < last->time;
        if (!next.starts_drive) {
            double interval = next.time - last->time;
            next.kind = next.x == last->x && next.y == last->y ? FIX_FILLED : FIX_MEASURED;
            if (interval > greater(GAP_SECONDS, GAP_INTERVALS * usual) &&
                !fill_gap(fixes, &next, path->knot_count - i))
                return false;
            if (interval > 0)
                usual = isinf(usual) ? interval : (3 * usual + lesser(interval, 2 * usual)) / 4;
        }
        assert(fixes->at);
        fixes->at[fixes->count++] = next;
    }
    return true;
}

/* Paths of one name, such as a ride's segments, are one driver's. */
static size_t driver_of(const fix_list *fixes, const trk_track *track, size_t log, size_t path) {
    const fix_source *last = fixes->source_count ? &fixes->sources[fixes->source_count - 1] : NULL;
    return last && last->log == log &&
                   strcmp(trk_track_details(track, last->path).name,
                          trk_track_details(track, path).name) == 0
               ? last->driver
               : fixes->source_count;
}

static bool add_log(fix_list *fixes, const trk_laps_desc *desc, size_t log, trk_error *error) {
    const trk_track *track = desc->logs[log];
    size_t count_before = fixes->count;
    for (size_t path = 0; path < trk_track_describe(track).path_count; path++) {
        trk_path_desc rows = trk_path_describe(trk_track_path(track, path));
        const double *times = tm_channel_named(track, path, TRK_CHANNEL_TIME);
        if (!times)
            continue;
        if (!RESERVE(fixes->allocator, fixes->sources, fixes->source_capacity,
                     fixes->source_count + 1))
            return fail_memory(error);
        size_t driver = driver_of(fixes, track, log, path);
        fixes->sources[fixes->source_count++] = (fix_source){track, log, path, .driver = driver};
        if (!add_rows(fixes, &rows, times))
            return fail_memory(error);
    }
    return fixes->count > count_before ||
           FAIL(error, TRK_ERROR_INPUT,
                "%s%slaps need times, and the log has none; the option `columns` can name a column "
                "\"time\", or the option `rate` can count the rows",
                desc->names ? desc->names[log] : "", desc->names ? ": " : "");
}

/* ---- Cleaning one drive ---------------------------------------------------------------------- */

/* A clock that ticks more slowly than the rows come gives several of them one time. A log starts
 * and stops within a tick, so the rows of its first and last get the pace of their neighbours. */
static void spread_equal_times(fix *first, fix *end) {
    fix *run = first;
    double pace = 0, tick = 0; /* of the run before */
    for (fix *next = run + 1, *second = NULL; next < end; next++) {
        if (next->time == run->time)
            continue;
        tick = next->time - run->time;
        pace = tick <= COARSEST_CLOCK ? tick / (double)(next - run) : 0;
        for (fix *at = run + 1; at < next; at++)
            at->time += pace * (double)(at - run);
        if (run == second && run - first < next - run && pace > 0 &&
            run->time - first->time <= COARSEST_CLOCK)
            for (fix *at = first; at < run; at++)
                at->time = greater(at->time, run->time - pace * (double)(run - at));
        second = second ? second : next;
        run = next;
    }
    for (fix *at = run + 1; at < end; at++)
        at->time += lesser(pace, tick / (double)(end - run)) * (double)(at - run);
}

static fix *next_measured(fix *at, fix *end) {
    if (at < end)
        at++;
    while (at < end && at->kind != FIX_MEASURED)
        at++;
    return at;
}

static trk_vec3 velocity_between(const fix *from, const fix *to) {
    return v3_scale(v3_sub(fix_position(to), fix_position(from)),
                    share_between(from->time, to->time, from->time + 1));
}

/* How far `at` is from where a car would be that went on steadily from `from`. */
static double deviation(const fix *from, trk_vec3 velocity, const fix *at) {
    return v3_distance(fix_position(at),
                       v3_add_scaled(fix_position(from), velocity, at->time - from->time));
}

/* The first fix after `wild` that is back on the way from `from`, or NULL. */
static fix *find_return(const fix *from, trk_vec3 velocity, fix *wild, fix *end) {
    fix *at = wild;
    for (int i = 0; i < MOST_WILD_IN_A_ROW && (at = next_measured(at, end)) < end; i++)
        if (2 * deviation(from, velocity, at) < deviation(wild, velocity, at))
            return at;
    return NULL;
}

/* A wild fix comes back. Where the car goes on from its new place, it has been put there, and the
 * jump is kept for the lap to be judged by. */
static void drop_wild_fixes(fix *first, fix *end) {
    fix *before = first;
    fix *from = next_measured(before, end);
    for (fix *at = next_measured(from, end); at < end; at = next_measured(from, end)) {
        trk_vec3 velocity = velocity_between(before, from);
        double off = deviation(from, velocity, at);
        bool is_wild =
            off > WILD_DISTANCE &&
            2 * off > WILD_ACCELERATION * (at->time - from->time) * (at->time - before->time);
        fix *back = is_wild ? find_return(from, velocity, at, end) : NULL;
        for (; back && at < back; at++)
            at->kind = FIX_FILLED;
        before = is_wild && !back ? at : from;
        from = is_wild && !back ? next_measured(at, end) : at;
    }
}

/* Returns the last measured fix. */
static fix *place_filled_rows(fix *first, fix *end) {
    fix *from = first;
    double speed = 0;
    for (fix *to; (to = next_measured(from, end)) < end; from = to) {
        double seconds = to->time - from->time;
        double distance = fix_distance(from, to);
        bool stands = is_standstill(seconds, distance, speed);
        for (fix *at = from + 1; at < to; at++) {
            double share = stands ? 0 : share_between(from->time, to->time, at->time);
            at->x = from->x + share * (to->x - from->x);
            at->y = from->y + share * (to->y - from->y);
        }
        speed = seconds > 0 ? distance / seconds : speed;
    }
    return from;
}

/* Rows after a drive's last measured fix tell nothing, and are dropped. */
static void clean_drives(fix_list *fixes) {
    fix *kept = fixes->at;
    fix *all_end = fixes->at + fixes->count;
    for (fix *first = fixes->at, *end; first < all_end; first = end) {
        for (end = first + 1; end < all_end && !end->starts_drive;)
            end++;
        spread_equal_times(first, end);
        drop_wild_fixes(first, end);
        size_t count = (size_t)(place_filled_rows(first, end) - first) + 1;
        if (kept != first)
            memmove(kept, first, count * sizeof *first);
        kept += count;
    }
    fixes->count = (size_t)(kept - fixes->at);
}

static double diagonal(const fix_list *fixes) {
    trk_vec3 min = fix_position(fixes->at);
    trk_vec3 max = min;
    for (size_t i = 1; i < fixes->count; i++) {
        min = v3_min(min, fix_position(&fixes->at[i]));
        max = v3_max(max, fix_position(&fixes->at[i]));
    }
    return v3_distance(min, max);
}

bool tm_fixes_gather(fix_list *fixes, const trk_laps_desc *desc, trk_error *error) {
    for (size_t log = 0; log < desc->log_count; log++)
        if (!add_log(fixes, desc, log, error))
            return false;
    clean_drives(fixes);
    fixes->grain = greater(grain_of_size(diagonal(fixes)), LEAST_GRAIN);
    tm_fixes_measure(fixes);
    return true;
}

void tm_fixes_free(fix_list *fixes) {
    tm_release(fixes->allocator, fixes->at);
    tm_release(fixes->allocator, fixes->sources);
}
