/* What a path's channels mean, from their names and from their numbers.
 *
 * "Speed" may be in any unit. But a log states its speed twice, once as a channel and once as
 * positions and times, so the ratio of the two shows the unit, or that something else is off. */
#include <stdlib.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/sort.h"
#include "geom/plan.h"
#include "io/read/make_track.h"
#include "io/values/names.h"

enum { MIN_ROWS = 10, WINDOW_ROWS = 100, MAX_WINDOWS = 31, MILLISECONDS = 1000 };

#define SAME_RATIO 0.06 /* half the way from knots to miles an hour */
#define CREEP 0.15      /* m/s; a thousand times this is faster than any car */
#define LEAST_TICK 5    /* milliseconds between rows... */
#define MOST_TICK 1e5   /* ...and in a gap */
#define LEAST_DATE 6e8  /* seconds since 1970; in milliseconds, a week */

static bool is_empty(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            return false;
    return true;
}

/* Columns of text end up as channels without a value. */
static void drop_empty_channels(draft *path) {
    for (size_t c = path->channels.count; c-- > 0;)
        if (is_empty(path->channels.channels[c].values, path->knot_count)) {
            path->explained &= path->channels.meanings[c].role == TRK_ROLE_NONE;
            tm_channels_remove(&path->channels, c);
        }
}

/* A run of rows. */
typedef struct row_window {
    double mean_speed;
    double ratio; /* of the distance that its speeds add up to, to that between its positions */
} row_window;

static row_window measure_window(const draft *path, const double *times, const double *speeds,
                                 size_t first, size_t last) {
    double by_speed = 0;
    double by_position = 0;
    double speed = 0;
    for (size_t i = first; i < last; i++) {
        trk_vec3 step = v3_sub(path->knots[i + 1].position, path->knots[i].position);
        speed = or_else(speeds[i], speed);
        by_speed += (speed + or_else(speeds[i + 1], speed)) / 2 * (times[i + 1] - times[i]);
        by_position += sqrt(step.x * step.x + step.y * step.y);
    }
    return (row_window){by_speed / (times[last] - times[first]), by_speed / by_position};
}

/* The median over the faster windows, which stops, jitter and gaps do not sway. Or NaN. */
static double speed_ratio(const draft *path, const double *times, const double *speeds) {
    size_t steps = path->knot_count - 1;
    size_t count = (size_t)clamp((double)steps / WINDOW_ROWS, 1, MAX_WINDOWS);
    row_window windows[MAX_WINDOWS];
    double fastest = 0;
    for (size_t w = 0; w < count; w++) {
        windows[w] =
            measure_window(path, times, speeds, steps * w / count, steps * (w + 1) / count);
        if (isfinite(windows[w].ratio))
            fastest = greater(windows[w].mean_speed, fastest);
    }
    double ratios[MAX_WINDOWS];
    size_t kept = 0;
    for (size_t w = 0; w < count; w++)
        if (windows[w].mean_speed >= fastest / 2 && isfinite(windows[w].ratio))
            ratios[kept++] = windows[w].ratio;
    sort_doubles(ratios, kept);
    return kept ? ratios[kept / 2] : NAN;
}

/* What else a mismatch may mean: speed / (distance / time) is `factor`. */
static const struct mismatch {
    double factor;
    const char *advice; /* NULL: nothing is wrong */
} mismatches[] = {
    {1, NULL},
    {0.1, "the lengths are in tenths of a metre; the option `scale=0.1` corrects that"},
    {0.01, "the lengths are in centimetres; the option `scale=0.01` corrects that"},
    {0.001, "the lengths are in millimetres; the option `scale=0.001` corrects that"},
    {MILLISECONDS, "the times are in milliseconds; name their column time_ms, in the file or with "
                   "the option `columns`"},
};

static bool take_speed_unit(const reading *from, channel_set *set, size_t speed,
                            const known_unit *unit) {
    trk_channel_meaning meaning = {
        .unit = unit->symbol, .role = TRK_ROLE_SPEED, .to_si = unit->to_si};
    if (!tm_channels_set_meaning(set, speed, &meaning))
        return fail_memory(from->error);
    return unit->to_si == 1 ||
           TELL(from, TRK_NOTICE_OTHER, "\"%s\" is taken as %s, going by the positions and times",
                tm_excerpt(set->channels[speed].name).text, unit->symbol);
}

static bool settle_speed(const reading *from, draft *path, double *times, size_t speed) {
    static const char *const likely_units[] = {"m/s", "km/h", "mph", "kn"};
    channel_set *set = &path->channels;
    const known_unit *stated = tm_unit_find(set->meanings[speed].unit, QUANTITY_SPEED);
    double ratio = speed_ratio(path, times, set->channels[speed].values);
    for (const struct mismatch *m = mismatches; m < mismatches + COUNT_OF(mismatches); m++)
        for (size_t u = 0; u < COUNT_OF(likely_units); u++) {
            const known_unit *unit =
                stated ? stated : tm_unit_find(likely_units[u], QUANTITY_SPEED);
            if (!(fabs(ratio * unit->to_si / m->factor - 1) < SAME_RATIO) ||
                (from->geographic && m->factor < 1))
                continue;
            if (!stated && !take_speed_unit(from, set, speed, unit))
                return false;
            if (m->factor == MILLISECONDS && from->time_lacks_unit)
                return tm_take_milliseconds(from, path, times);
            return !m->advice ||
                   TELL(from, TRK_NOTICE_SUSPECT, "going by the speeds, %s", m->advice);
        }
    if (stated || isnan(ratio))
        return true;
    set->meanings[speed].role = TRK_ROLE_NONE;
    return TELL(from, TRK_NOTICE_OTHER,
                "\"%s\" has no unit, and agrees with the motion in none, so speeds are taken from "
                "the positions and times",
                tm_excerpt(set->channels[speed].name).text);
}

/* With no speeds to go by: whole numbers, by which a row would come only every few seconds, the car
 * would never do more than creep, and which are no dates. */
static bool counts_milliseconds(const draft *path, const double *times) {
    size_t count = path->knot_count, fast = 0, moving = 0;
    for (size_t i = 1; i < count; i++) {
        double tick = times[i] - times[i - 1];
        if (times[i] != floor(times[i]) || times[i] > LEAST_DATE || tick > MOST_TICK ||
            (tick > 0 && tick < LEAST_TICK))
            return false;
        double distance = plan_distance(path->knots[i - 1].position, path->knots[i].position);
        moving += distance > 0;
        fast += distance > CREEP * tick;
    }
    return fast * 20 < moving;
}

static double *times_of(const draft *path) {
    size_t time = tm_channels_find(&path->channels, TRK_CHANNEL_TIME);
    return time < path->channels.count ? channel_values(&path->channels, time) : NULL;
}

bool tm_settle_channels(reading *from, draft *path) {
    if (!path->authored) {
        if (times_of(path) && !tm_settle_clock(from, path, times_of(path)))
            return false;
        drop_empty_channels(path);
    }
    if (!path->explained && !tm_explain_channels(&path->channels))
        return fail_memory(from->error);
    if (path->authored || path->knot_count < MIN_ROWS || !times_of(path))
        return true;
    for (size_t c = 0; c < path->channels.count; c++)
        if (path->channels.meanings[c].role == TRK_ROLE_SPEED)
            return settle_speed(from, path, times_of(path), c);
    return !from->time_lacks_unit || !counts_milliseconds(path, times_of(path)) ||
           tm_take_milliseconds(from, path, times_of(path));
}
