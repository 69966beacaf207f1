/* What a path's channels mean, from their names and from their numbers.
 *
 * A name says too little: "Time" may start again at each lap or be a clock written as 143059.5, and
 * "Speed" may be in any unit. But a log states its speed twice, once as a channel and once as
 * positions and times, so the ratio of the two shows the unit, or that something else is off. */
#include <stdlib.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/sort.h"
#include "io/read/make_track.h"
#include "io/values/names.h"
#include "io/values/timestamp.h"

enum { MIN_ROWS = 10, WINDOW_ROWS = 100, MAX_WINDOWS = 31 };
enum { DAY_NUMBER_OF_1970 = 25569, DAY_NUMBER_OF_2100 = 73051 };
enum { FIRST_SURE_CLOCK = 1000, CLOCK_JUMP = 40 /* from 59 seconds to 100 */, LONGEST_TICK = 2 };

#define SAME_RATIO 0.06 /* half the way from knots to miles an hour */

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

/* ---- The time -------------------------------------------------------------------------------- */

static bool runs_forwards(const double *times, size_t count) {
    double first = NAN;
    double last = NAN;
    for (size_t i = 0; i < count; i++) {
        if (times[i] < last)
            return false;
        first = or_else(first, times[i]);
        last = or_else(times[i], last);
    }
    return last > first;
}

/* Where the time does not run forwards, takes another channel of times that does. */
static bool take_steady_time(const reading *from, draft *path, double *times) {
    const channel_set *set = &path->channels;
    if (runs_forwards(times, path->knot_count))
        return true;
    size_t best = set->count;
    name_meaning best_meaning = {.rank = NO_RANK};
    for (size_t c = 0; c < set->count; c++) {
        if (!runs_forwards(set->channels[c].values, path->knot_count))
            continue;
        name_meaning meaning = tm_name_meaning(set->channels[c].name, set->meanings[c].unit);
        if (meaning.role == ROLE_TIME && meaning.rank < best_meaning.rank) {
            best = c;
            best_meaning = meaning;
        }
    }
    if (best == set->count)
        return true;
    double scale = best_meaning.unit ? lesser(best_meaning.unit->to_si, 1) : 1;
    for (size_t i = 0; i < path->knot_count; i++)
        times[i] = tm_epoch_seconds(set->channels[best].values[i] * scale);
    return TELL(from, TRK_NOTICE_OTHER, "the time is taken from \"%s\", which runs forwards",
                tm_excerpt(set->channels[best].name).text);
}

/* Whether every time could be hhmmss, and at least one minute ends as only such a clock's does. */
static bool is_packed_clock(const double *times, size_t count) {
    bool jumps = false;
    for (size_t i = 1; i < count && times[0] >= FIRST_SURE_CLOCK; i++) {
        double seconds = tm_packed_clock_seconds(times[i]);
        if (isnan(seconds) && !isnan(times[i]))
            return false;
        jumps = jumps || (times[i] - times[i - 1] >= CLOCK_JUMP &&
                          seconds - tm_packed_clock_seconds(times[i - 1]) <= LONGEST_TICK);
    }
    return jumps;
}

static bool settle_time(const reading *from, draft *path, double *times) {
    /* A packed clock runs backwards at midnight, and is still the time. */
    if (!is_packed_clock(times, path->knot_count) && !take_steady_time(from, path, times))
        return false;
    if (is_packed_clock(times, path->knot_count)) {
        day_clock clock = {0};
        for (size_t i = 0; i < path->knot_count; i++)
            times[i] = tm_clock_advance(&clock, tm_packed_clock_seconds(times[i]));
        return TELL(from, TRK_NOTICE_OTHER, "the times are taken as a clock's hhmmss");
    }
    /* Spreadsheets count days from 1900, which cannot be told from seconds for sure. */
    double duration = times[path->knot_count - 1] - times[0];
    bool like_days = times[0] > DAY_NUMBER_OF_1970 && times[0] < DAY_NUMBER_OF_2100 &&
                     duration > 0 && duration < 1;
    return !like_days || TELL(from, TRK_NOTICE_SUSPECT,
                              "the times are taken as seconds, but look like a spreadsheet's day "
                              "numbers; save them as dates");
}

/* ---- The speed ------------------------------------------------------------------------------- */

/* A run of rows. */
typedef struct window {
    double mean_speed;
    double ratio; /* of the distance that its speeds add up to, to that between its positions */
} window;

static window measure_window(const draft *path, const double *times, const double *speeds,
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
    return (window){by_speed / (times[last] - times[first]), by_speed / by_position};
}

/* The median over the faster windows, which stops, jitter and gaps do not sway. Or NaN. */
static double speed_ratio(const draft *path, const double *times, const double *speeds) {
    size_t steps = path->knot_count - 1;
    size_t count = (size_t)clamp((double)steps / WINDOW_ROWS, 1, MAX_WINDOWS);
    window windows[MAX_WINDOWS];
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
    {0.1, "the lengths are in tenths of a metre; --scale 0.1 corrects that"},
    {0.01, "the lengths are in centimetres; --scale 0.01 corrects that"},
    {0.001, "the lengths are in millimetres; --scale 0.001 corrects that"},
    {1000,
     "the times are in milliseconds; name their column time_ms, in the file or with --columns"},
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

static bool settle_speed(const reading *from, draft *path, const double *times, size_t speed) {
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
            return (stated || take_speed_unit(from, set, speed, unit)) &&
                   (!m->advice ||
                    TELL(from, TRK_NOTICE_SUSPECT, "going by the speeds, %s", m->advice));
        }
    return true;
}

static double *times_of(const draft *path) {
    size_t time = tm_channels_find(&path->channels, TRK_CHANNEL_TIME);
    return time < path->channels.count ? channel_values(&path->channels, time) : NULL;
}

bool tm_settle_channels(reading *from, draft *path) {
    if (!path->authored) {
        if (times_of(path) && !settle_time(from, path, times_of(path)))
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
    return true;
}
