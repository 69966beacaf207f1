/* Which of a log's clocks is its time, and what that clock's numbers mean.
 *
 * A name says too little: "Time" may start again at each lap, jitter, or be written as 143059.5.
 * The motion says more. A car's speed changes little from one fix to the next, so the clock by
 * which it does so is the right one, and where that clock jumps back, the motion shows how long the
 * step took.
 */
#include "base/sort.h"
#include "geom/plan.h"
#include "io/read/make_track.h"
#include "io/values/names.h"
#include "io/values/timestamp.h"

enum { DAY_NUMBER_OF_1970 = 25569, DAY_NUMBER_OF_2100 = 73051 };
enum { FIRST_SURE_CLOCK = 1000, CLOCK_JUMP = 40 /* from 59 seconds to 100 */, LONGEST_TICK = 2 };
enum { TICK_SAMPLES = 31, LEAST_ROWS = 10 };

#define JITTER_SECONDS 1.0 /* a clock that steps back by less has not started again */
#define RESTART_COST 0.1   /* of a step back by more, for each step of the log */
#define UNEVEN 0.2     /* a clock that runs forwards is given up only if it is worse than this */
#define CLEARLY 0.999  /* so that one clock in two units is not told from itself */
#define SAME_SPEED 1.5 /* the ratio between the steps on either side of a restart */

/* Where clocks start again: at a minute, an hour, half a day, a day, or GPS's week. */
static const double periods[] = {60, 3600, 43200, SECONDS_PER_DAY, 7 * SECONDS_PER_DAY};

static double step_length(const draft *path, size_t to) {
    return plan_distance(path->knots[to - 1].position, path->knots[to].position);
}

/* ---- The order of the rows ------------------------------------------------------------------- */

static size_t count_ticks(const double *times, size_t count, double sense) {
    size_t ticks = 0;
    for (size_t i = 1; i < count; i++)
        ticks += (times[i] - times[i - 1]) * sense > 0;
    return ticks;
}

static bool put_oldest_first(const reading *from, draft *path, const double *times) {
    size_t count = path->knot_count, backward = count_ticks(times, count, -1);
    if (backward < LEAST_ROWS || backward < LEAST_ROWS * count_ticks(times, count, 1))
        return true;
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        trk_knot knot = path->knots[low];
        path->knots[low] = path->knots[high];
        path->knots[high] = knot;
        for (size_t c = 0; c < path->channels.count; c++) {
            double *values = channel_values(&path->channels, c), value = values[low];
            values[low] = values[high];
            values[high] = value;
        }
    }
    return TELL(from, TRK_NOTICE_OTHER, "the newest row comes first, so the rows are turned round");
}

/* ---- Choosing a clock ------------------------------------------------------------------------ */

/* The middling time that a row takes, from all along the log; 0 if the clock does not run. */
static double usual_tick(const double *times, size_t count) {
    double ticks[TICK_SAMPLES];
    size_t found = 0, stride = count / TICK_SAMPLES + 1;
    for (size_t i = stride; i < count && found < TICK_SAMPLES; i += stride)
        if (times[i] > times[i - stride])
            ticks[found++] = (times[i] - times[i - stride]) / (double)stride;
    sort_doubles(ticks, found);
    return found ? ticks[found / 2] : 0;
}

/* By what share the speed changes from one step to the next, on average, and with each restart
 * counted heavily. A step that takes no time, or has none, counts as 1. */
static double disagreement(const draft *path, const double *times, double scale) {
    double sum = 0, restarts = 0, steps = 0, last_speed = NAN;
    for (size_t i = 1, from = 0; i < path->knot_count; i++) {
        double length = step_length(path, i), seconds = (times[i] - times[from]) * scale;
        restarts += (times[i] - times[i - 1]) * scale < -JITTER_SECONDS;
        if (length == 0)
            continue;
        double speed = seconds > 0 ? length / seconds : NAN;
        sum += isnan(speed) ? 1 : or_else(fabs(speed - last_speed) / (speed + last_speed), 0);
        steps++;
        last_speed = speed;
        from = i;
    }
    return sum / greater(steps, 1) + RESTART_COST * restarts;
}

/* Takes a channel's numbers to seconds. A date that was read as text is in those already. */
static double scale_of(const double *values, size_t count, const known_unit *unit,
                       double own_tick) {
    double tick = usual_tick(values, count), stated = unit ? unit->to_si : 1;
    const double scales[] = {stated, 1, 1e-3, 1e-6, 1e-9};
    for (size_t i = 0; i < sizeof scales / sizeof *scales && own_tick > 0; i++)
        if (fabs(log(tick * scales[i] / own_tick)) < 1)
            return scales[i];
    return tick > 0 && (own_tick == 0 || count < LEAST_ROWS) ? lesser(stated, 1) : NAN;
}

static bool choose_clock(const reading *from, draft *path, double *times) {
    const channel_set *set = &path->channels;
    size_t count = path->knot_count, best = set->count;
    double own_tick = usual_tick(times, count), least = NAN, best_scale = 1;
    bool runs_forwards = own_tick > 0 && count_ticks(times, count, -1) == 0;
    for (size_t c = 0; c < set->count; c++) {
        const double *values = set->channels[c].values;
        name_meaning meaning = tm_name_meaning(set->channels[c].name, set->meanings[c].unit);
        double scale = values != times && meaning.role == ROLE_TIME
                           ? scale_of(values, count, meaning.unit, own_tick)
                           : NAN;
        if (isnan(scale))
            continue;
        if (isnan(least)) {
            least = disagreement(path, times, 1);
            least = !runs_forwards ? least * CLEARLY : least > UNEVEN ? least / 2 : 0;
        }
        double cost = disagreement(path, values, scale);
        if (cost < least) {
            least = cost * CLEARLY;
            best = c;
            best_scale = scale;
        }
    }
    if (best == set->count)
        return true;
    for (size_t i = 0; i < count; i++)
        times[i] = tm_epoch_seconds(set->channels[best].values[i] * best_scale);
    return TELL(from, TRK_NOTICE_OTHER,
                "the time is taken from \"%s\", which agrees best with the motion",
                tm_excerpt(set->channels[best].name).text);
}

/* ---- Mending it ------------------------------------------------------------------------------ */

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

/* How long the step to row `to` took, if the car drives straight on through it; or NaN. */
static double time_by_motion(const draft *path, const double *times, size_t to) {
    if (to < 2 || to + 1 >= path->knot_count)
        return NAN;
    const trk_knot *knot = &path->knots[to];
    trk_vec3 before = v3_sub(knot[-1].position, knot[-2].position);
    trk_vec3 after = v3_sub(knot[1].position, knot->position);
    trk_vec3 step = v3_sub(knot->position, knot[-1].position);
    double early = step_length(path, to - 1) / (times[to - 1] - times[to - 2]);
    double late = step_length(path, to + 1) / (times[to + 1] - times[to]);
    bool is_steady = early > 0 && late > 0 &&
                     greater(early, late) < SAME_SPEED * lesser(early, late) &&
                     v3_dot(before, step) >= 0 && v3_dot(step, after) >= 0 &&
                     v3_length(step) < 3 * greater(v3_length(before), v3_length(after));
    return is_steady ? 2 * step_length(path, to) / (early + late) : NAN;
}

/* What to add to a clock that has stepped back at row `to`, so that it runs on; or 0. */
static double restart_at(const draft *path, const double *times, size_t to, double tick) {
    double back = times[to - 1] - times[to], seconds = time_by_motion(path, times, to);
    for (size_t i = 0; i < sizeof periods / sizeof *periods; i++) {
        double step = periods[i] - back;
        if (isnan(seconds) ? i > 0 && step >= 0 && step <= greater(LONGEST_TICK, 3 * tick)
                           : fabs(step - seconds) < 0.1 * seconds)
            return periods[i];
    }
    return or_else(back + seconds, 0);
}

static bool carry_clock_on(const reading *from, const draft *path, double *times) {
    double tick = usual_tick(times, path->knot_count), added = 0;
    size_t restarts = 0, done = 0;
    for (size_t i = 1; i <= path->knot_count; i++) {
        bool is_end = i == path->knot_count;
        /* One time that is out of order is a slip, which timing leaves out. */
        bool steps_back = !is_end && times[i] < times[i - 1] - JITTER_SECONDS && i >= done + 2 &&
                          times[i] < times[i - 2] &&
                          !(i + 1 < path->knot_count && times[i + 1] >= times[i - 1]);
        double more = steps_back ? restart_at(path, times, i, tick) : 0;
        for (; (more > 0 || (is_end && added > 0)) && done < i; done++)
            times[done] += added;
        added += more;
        restarts += more > 0;
    }
    return tm_tell_count(from, TRK_NOTICE_OTHER, restarts, "restart",
                         "of the clock bridged, as the car drives on");
}

bool tm_take_milliseconds(const reading *from, const draft *path, double *times) {
    for (size_t i = 0; i < path->knot_count; i++)
        times[i] /= 1000;
    return TELL(from, TRK_NOTICE_OTHER,
                "the times are taken as milliseconds, going by the motion; if they are seconds, "
                "name their column time_s");
}

static void place_timed_gate(reading *from, const draft *path, const double *times) {
    double time = from->gate.time;
    for (size_t i = 1; i < path->knot_count && !from->track->has_gate; i++) {
        if (times[i - 1] <= time && time < times[i]) {
            from->track->gate = v3_lerp(path->knots[i - 1].position, path->knots[i].position,
                                        (time - times[i - 1]) / (times[i] - times[i - 1]));
            from->track->has_gate = true;
        }
    }
}

bool tm_settle_clock(reading *from, draft *path, double *times) {
    if (!put_oldest_first(from, path, times))
        return false;
    if (from->gate.has_time)
        place_timed_gate(from, path, times);
    /* A packed clock runs backwards at midnight, and is still the time. */
    if (!is_packed_clock(times, path->knot_count) && !choose_clock(from, path, times))
        return false;
    if (is_packed_clock(times, path->knot_count)) {
        day_clock clock = {0};
        for (size_t i = 0; i < path->knot_count; i++)
            times[i] = tm_clock_advance(&clock, tm_packed_clock_seconds(times[i]));
        return TELL(from, TRK_NOTICE_OTHER, "the times are taken as a clock's hhmmss");
    }
    /* Spreadsheets count days from 1900, which cannot be told from seconds for sure. */
    double duration = times[path->knot_count - 1] - times[0];
    if (times[0] > DAY_NUMBER_OF_1970 && times[0] < DAY_NUMBER_OF_2100 && duration > 0 &&
        duration < 1)
        return TELL(from, TRK_NOTICE_SUSPECT,
                    "the times are taken as seconds, but look like a spreadsheet's day "
                    "numbers; save them as dates");
    return carry_clock_on(from, path, times);
}
