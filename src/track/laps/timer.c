/* Counting a car's crossings of a gate, one fix at a time. */
#include "track/laps/timer.h"

#include "base/fail.h"
#include "platform/memory.h"

typedef enum timer_event {
    CROSSED_NOT,
    CROSSED_FIRST, /* a lap starts, and none ends */
    CROSSED_LAP
} timer_event;

static trk_lap_timer new_timer(const trk_gate *gate) {
    return (trk_lap_timer){.gate = *gate,
                           .info = {.lap_start = NAN, .last_time = NAN, .best_time = NAN}};
}

/* The timer keeps its places as they are seen from the gate. */
static void start_drive(trk_lap_timer *timer, double time, trk_vec3 place) {
    *timer = (trk_lap_timer){.gate = timer->gate,
                             .info = timer->info,
                             .has_fix = true,
                             .position = place,
                             .arrived = time,
                             .last_seen = time,
                             .wake = place,
                             .anchor = place};
    timer->info.lap_start = NAN;
}

/* The share of the step to `place` at which it passes the gate, or NaN. */
static double crossing_share(const trk_lap_timer *timer, trk_vec3 place) {
    if (!(timer->position.x < 0 && place.x >= 0))
        return NAN;
    const trk_gate *gate = &timer->gate;
    double share = share_between(timer->position.x, place.x, 0);
    trk_vec3 at = v3_lerp(timer->position, place, share);
    bool within = at.y <= gate->reach_left && -at.y <= gate->reach_right;
    bool in_line =
        gate->max_angle == 0 || angle_off_forward(v3_sub(at, timer->wake)) <= gate->max_angle;
    return within && in_line ? share : NAN;
}

/* A car that waits on the line before its first lap starts that lap when it leaves. */
static timer_event cross(trk_lap_timer *timer, double time) {
    trk_lap_timer_info *info = &timer->info;
    bool ends_lap = timer->lap_under_way && timer->been_clear;
    if (timer->lap_under_way && !ends_lap && !timer->first_of_drive)
        return CROSSED_NOT;
    if (ends_lap) {
        info->last_time = time - info->lap_start;
        info->best_time = fmin(info->best_time, info->last_time);
    }
    info->crossing_count += ends_lap || info->crossing_count == 0;
    info->lap_start = time;
    timer->lap_under_way = true;
    timer->first_of_drive = !ends_lap;
    timer->been_clear = false;
    return ends_lap ? CROSSED_LAP : CROSSED_FIRST;
}

/* The car left its last place at the time `left`. */
static timer_event move(trk_lap_timer *timer, double left, double time, trk_vec3 place) {
    double share = crossing_share(timer, place);
    timer_event result = isnan(share) ? CROSSED_NOT : cross(timer, left + share * (time - left));
    double clearance = timer->gate.clearance;
    timer->been_clear |= v3_dot(place, place) >= clearance * clearance;
    /* The clearance is about a third of the circuit's size. */
    if (timer->gate.max_angle > 0 &&
        v3_distance(place, timer->anchor) >= grain_of_size(3 * clearance)) {
        timer->wake = timer->anchor;
        timer->anchor = place;
    }
    timer->position = place;
    timer->arrived = time;
    return result;
}

/* ---- Live ------------------------------------------------------------------------------------ */

trk_lap_timer *trk_lap_timer_create(const trk_gate *gate, trk_error *error) {
    trk_lap_timer *timer = tm_allocate(NULL, 1, sizeof *timer);
    if (timer)
        *timer = new_timer(gate);
    else
        fail_memory(error);
    return timer;
}

void trk_lap_timer_destroy(trk_lap_timer *timer) {
    tm_release(NULL, timer);
}

bool trk_lap_timer_add(trk_lap_timer *timer, double time, double x, double y) {
    if (!isfinite(time + x + y))
        return false;
    trk_vec3 place = seen_from_gate(&timer->gate, (trk_vec3){x, y, 0});
    if (!timer->has_fix || time < timer->last_seen)
        start_drive(timer, time, place);
    double last_seen = timer->last_seen;
    double distance = v3_distance(timer->position, place);
    timer->last_seen = time;
    if (distance == 0)
        return false;
    double left =
        is_standstill(time - timer->arrived, distance, timer->speed) ? last_seen : timer->arrived;
    if (time > left)
        timer->speed = distance / (time - left);
    return move(timer, left, time, place) != CROSSED_NOT;
}

trk_lap_timer_info trk_lap_timer_describe(const trk_lap_timer *timer) {
    return timer->info;
}

/* ---- Whole logs ------------------------------------------------------------------------------ */

/* The drive has the fixes from `first` to `last`, and more than one. */
static bool time_drive(const fix_list *fixes, size_t first, size_t last, const trk_gate *gate,
                       stretch_list *laps) {
    fix before = tm_fix_beyond(fixes, first, last, false);
    fix after = tm_fix_beyond(fixes, first, last, true);
    trk_lap_timer timer = new_timer(gate);
    start_drive(&timer, before.time, seen_from_gate(gate, fix_position(&before)));
    stretch lap = {0};
    for (size_t i = first; i <= last + 1; i++) {
        const fix *at = i <= last ? &fixes->at[i] : &after;
        timer_event result =
            move(&timer, timer.arrived, at->time, seen_from_gate(gate, fix_position(at)));
        if (result == CROSSED_NOT)
            continue;
        lap.last = i <= last ? i : last;
        lap.end = timer.info.lap_start;
        if (result == CROSSED_LAP && lap.last > lap.first && lap.end > lap.start) {
            if (!RESERVE(fixes->allocator, laps->at, laps->capacity, laps->count + 1))
                return false;
            laps->at[laps->count++] = lap;
        }
        lap = (stretch){.first = i > first ? i - 1 : first, .start = lap.end};
    }
    return true;
}

bool tm_list_crossings(const fix_list *fixes, const trk_gate *gate, stretch_list *laps) {
    laps->count = 0;
    for (size_t first = 0, last; first < fixes->count; first = last + 1) {
        last = drive_end(fixes, first);
        if (last > first && !time_drive(fixes, first, last, gate, laps))
            return false;
    }
    return true;
}
