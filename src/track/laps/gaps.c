/* Bridging the gaps in logs. */
#include "track/laps/gaps.h"

#define HIDDEN_LAP 0.7  /* of an ordinary lap's time, that is left over in a gap */
#define RACING_PACE 0.5 /* of the ordinary speed; a slower car may have stopped in the gap */
#define FASTEST_PACE 2.0

/* One end of a gap. */
typedef struct shore {
    double s;
    station station;
    trk_vec3 offset; /* of the car from the course */
    bool racing;
} shore;

/* `inland` is the fix beside `at` that is not in the gap. */
static shore find_shore(const course *way, const fix *at, const fix *inland) {
    double seconds = at->time - inland->time;
    trk_vec3 velocity =
        v3_scale(v3_sub(fix_position(at), fix_position(inland)), share_between(0, seconds, 1));
    double s = tm_course_locate(way, fix_position(at), v3_unit(velocity));
    if (isnan(s))
        return (shore){.s = NAN};
    station here = tm_course_at(way, s);
    double around = clamp(s, way->spacing, way->length - way->spacing);
    double usual_seconds = tm_course_at(way, around + way->spacing).time -
                           tm_course_at(way, around - way->spacing).time;
    return (shore){s, here, v3_sub(fix_position(at), here.position),
                   v3_length(velocity) * usual_seconds >= RACING_PACE * 2 * way->spacing};
}

/* Where the ordinary lap is at a time from its start. */
static trk_vec3 place_at_time(const course *way, double time) {
    size_t low = 0;
    size_t high = way->count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(way->stations[middle].time <= time ? &low : &high) = middle;
    }
    const station *from = &way->stations[low];
    return v3_lerp(from->position, from[1].position, share_between(from->time, from[1].time, time));
}

/* Both ends have a neighbour in their drive. Returns whether any row has moved. */
static bool bridge(const course *way, fix *from, fix *to, bool is_long) {
    double lap_time = way->stations[way->count - 1].time;
    double seconds = to->time - from->time;
    if (!is_long && seconds < HIDDEN_LAP * lap_time)
        return false;
    shore start = find_shore(way, from, from - 1);
    shore end = find_shore(way, to, to + 1);
    if (isnan(start.s + end.s))
        return false;
    double usual = end.station.time - start.station.time + (end.s < start.s ? lap_time : 0);
    if (start.racing && end.racing && seconds > usual + HIDDEN_LAP * lap_time) {
        for (fix *at = from + 1; at <= to; at++)
            at->starts_drive = true;
        return false;
    }
    if (!is_long || usual > FASTEST_PACE * seconds)
        return false;
    for (fix *at = from + 1; at < to; at++) {
        double share = share_between(from->time, to->time, at->time);
        trk_vec3 place =
            v3_add(place_at_time(way, fmod(start.station.time + share * usual, lap_time)),
                   v3_lerp(start.offset, end.offset, share));
        at->x = place.x;
        at->y = place.y;
        at->kind = FIX_BRIDGED;
    }
    return true;
}

void tm_bridge_gaps(fix_list *fixes, const course *ordinary) {
    bool moved = false;
    for (size_t from = 0, to = 1; to + 1 < fixes->count; to++) {
        fix *end = &fixes->at[to];
        if (end->kind != FIX_MEASURED)
            continue;
        if (to > from + 1 && !fixes->at[from].starts_drive && !end[1].starts_drive)
            moved |= bridge(ordinary, &fixes->at[from], end, tm_is_gap(fixes, from, to));
        from = to;
    }
    if (moved)
        tm_fixes_measure(fixes);
}
