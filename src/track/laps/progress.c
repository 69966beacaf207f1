/* See progress.h. */
#include "track/laps/progress.h"

#include "platform/memory.h"
#include "track/laps/timer.h"

#define NEAR_LINE 3.0 /* grains, within which the gate's own line tells which side a car is on */

/* A fix on the course. */
typedef struct mark {
    size_t index;
    double time;
    double s; /* from the gate, in its direction */
} mark;

typedef struct gate_crossing {
    size_t step; /* the fix before it */
    double time;
} gate_crossing;

typedef struct drive_timer {
    const fix_list *fixes;
    const course *way;
    const trk_gate *gate;
    double gate_s, gate_sense;
    stretch_list *laps;
    size_t last_fix; /* of the drive */
    mark last;       /* its s is NaN until there is one */
    bool failed;

    /* The line that was crossed last, which is NaN until there is one. */
    double line;
    gate_crossing first, latest;
    int lap_sense; /* of the lap that ended there, or 0 */
} drive_timer;

static double from_nearest_line(const drive_timer *timer, double s) {
    double laps = round(s / timer->way->length);
    return s - (timer->gate ? laps : clamp(laps, 0, 1)) * timer->way->length;
}

static mark make_mark(const drive_timer *timer, const fix *at, size_t index, double course_s) {
    double s = (course_s - timer->gate_s) * timer->gate_sense, off = from_nearest_line(timer, s);
    if (timer->gate && fabs(off) < NEAR_LINE * timer->way->grain)
        s += seen_from_gate(timer->gate, fix_position(at)).x - off;
    return (mark){index, at->time, s};
}

/* Where the car meets the gate's line between two marks, and nearest to the gate; or else where its
 * progress says. */
static gate_crossing find_crossing(const drive_timer *timer, mark to, double line) {
    const fix *fixes = timer->fixes->at;
    mark from = timer->last;
    double share = share_between(from.s, to.s, line * timer->way->length), least = INFINITY;
    gate_crossing found = {from.index, from.time + share * (to.time - from.time)};
    while (found.step + 1 < to.index && fixes[found.step + 1].time < found.time)
        found.step++;
    for (size_t i = from.index; timer->gate && i < to.index; i++) {
        trk_vec3 a = seen_from_gate(timer->gate, fix_position(&fixes[i]));
        trk_vec3 b = seen_from_gate(timer->gate, fix_position(&fixes[i + 1]));
        share = share_between(a.x, b.x, 0);
        double aside = fabs(v3_lerp(a, b, share).y);
        if ((a.x < 0) != (b.x < 0) && (a.x < 0) == (to.s > from.s) && aside < least) {
            least = aside;
            found = (gate_crossing){i, fixes[i].time + share * (fixes[i + 1].time - fixes[i].time)};
        }
    }
    found.step -= found.step == timer->last_fix;
    return found;
}

/* A lap that follows another starts where that ended. Any other starts when the car last left the
 * line, as after waiting on it. */
static void cross(drive_timer *timer, double line, int sense, gate_crossing at) {
    if (line == timer->line) {
        timer->latest = at;
        return;
    }
    gate_crossing start = timer->lap_sense == sense ? timer->first : timer->latest;
    bool ends_lap = line == timer->line + sense && (timer->gate || sense > 0) &&
                    at.time > start.time && at.step > start.step;
    stretch_list *laps = timer->laps;
    timer->failed |=
        ends_lap && !RESERVE(timer->fixes->allocator, laps->at, laps->capacity, laps->count + 1);
    if (ends_lap && !timer->failed)
        laps->at[laps->count++] =
            (stretch){start.step, at.step + 1, start.time, at.time, sense < 0};
    timer->line = line;
    timer->first = timer->latest = at;
    timer->lap_sense = ends_lap ? sense : 0;
}

static double line_before(const drive_timer *timer, double s) {
    double line = floor(s / timer->way->length);
    return timer->gate ? line : clamp(line, -1, 1);
}

static void move_to(drive_timer *timer, mark to) {
    double from = line_before(timer, timer->last.s), end = line_before(timer, to.s);
    if (!isnan(timer->last.s) && from != end) {
        int sense = end > from ? 1 : -1;
        double line = sense > 0 ? end : end + 1;
        cross(timer, line, sense, find_crossing(timer, to, line));
    }
    timer->last = to;
}

static void move_beyond(drive_timer *timer, size_t first, bool after, double s) {
    size_t index = after ? timer->last_fix : first;
    fix beyond = tm_fix_beyond(timer->fixes, first, timer->last_fix, after);
    trk_vec3 step = v3_sub(fix_position(&beyond), fix_position(&timer->fixes->at[index]));
    move_to(timer, make_mark(timer, &beyond, index,
                             s + v3_dot(step, tm_course_at(timer->way, s).forward)));
}

/* Away from the line, a fix in each grain is enough. */
static void time_drive(drive_timer *timer, size_t first) {
    follower car = new_follower(timer->way);
    double grain = timer->way->grain, due = -INFINITY;
    for (size_t i = first; i <= timer->last_fix; i++) {
        const fix *at = &timer->fixes->at[i];
        double s =
            at->travelled >= due || i == timer->last_fix ? tm_follow(&car, timer->fixes, i) : NAN;
        if (isnan(s))
            continue;
        if (i == first)
            move_beyond(timer, first, false, s);
        move_to(timer, make_mark(timer, at, i, s));
        if (i == timer->last_fix)
            move_beyond(timer, first, true, s);
        bool is_near = fabs(from_nearest_line(timer, timer->last.s)) < NEAR_LINE * grain;
        due = at->travelled + (is_near ? 0 : 2 * grain);
    }
}

bool tm_time_laps(const fix_list *fixes, const course *way, const trk_gate *gate, double gate_s,
                  stretch_list *laps) {
    bool is_against = gate && v3_dot(gate_forward(gate), tm_course_at(way, gate_s).forward) < 0;
    for (size_t first = 0, last; first < fixes->count; first = last + 1) {
        last = drive_end(fixes, first);
        drive_timer timer = {fixes, way,  gate,          gate_s,     is_against ? -1 : 1,
                             laps,  last, .last.s = NAN, .line = NAN};
        if (last > first)
            time_drive(&timer, first);
        if (timer.failed)
            return false;
    }
    return true;
}
