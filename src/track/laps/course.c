/* The way round a circuit, against which laps are measured. */
#include "track/laps/course.h"

#include <trackmesh/query.h>

#include "platform/memory.h"
#include "track/laps/timer.h"

/* In grains. */
#define STATION_SPACING 0.5
#define SURE_DISTANCE 3.0 /* further from its station, a car may really be at another */
#define OFF_COURSE 10.0

#define CORNER_CUT 3.0 /* a car gains at most this many metres of s with a metre of its own */

enum { MAX_STATIONS = 1 << 16, HEADING_STATIONS = 2 };

/* ---- Making a course ------------------------------------------------------------------------- */

static bool lay_out(course *way, const fix_list *fixes, double length) {
    double steps = clamp(ceil(length / (STATION_SPACING * fixes->grain)), 1, MAX_STATIONS);
    tm_release(fixes->allocator, way->stations);
    *way = (course){.count = (size_t)steps + 1,
                    .length = length,
                    .spacing = length / steps,
                    .grain = fixes->grain};
    way->stations = tm_allocate_zeroed(fixes->allocator, way->count, sizeof *way->stations);
    return way->stations != NULL;
}

bool tm_course_of_lap(course *way, const fix_list *fixes, const stretch *lap) {
    if (!lay_out(way, fixes, tm_stretch_length(fixes, lap)))
        return false;
    double start = tm_stretch_fix(fixes, lap, lap->first).travelled;
    size_t step = lap->first;
    for (size_t i = 0; i < way->count; i++) {
        fix at = tm_fix_at_distance(fixes, lap, start + (double)i * way->spacing, &step);
        way->stations[i] = (station){fix_position(&at), .time = at.time - lap->start};
    }
    for (size_t i = 0; i < way->count; i++) {
        size_t behind = i > HEADING_STATIONS ? i - HEADING_STATIONS : 0;
        size_t ahead = i + HEADING_STATIONS < way->count ? i + HEADING_STATIONS : way->count - 1;
        way->stations[i].forward =
            v3_unit(v3_sub(way->stations[ahead].position, way->stations[behind].position));
    }
    return true;
}

/* Lays the stations from the track's `start`, with its direction if `sense` is 1, and else against.
 */
static void follow_track(course *way, const trk_mesh *track, double start, double sense) {
    for (size_t i = 0; i < way->count; i++) {
        double s = fmod(start + sense * (double)i * way->spacing + way->length, way->length);
        trk_sample at = trk_mesh_sample(track, s);
        at.position.z = at.tangent.z = 0;
        way->stations[i] = (station){at.position, v3_scale(v3_unit(at.tangent), sense), 0};
    }
}

bool tm_course_of_track(course *way, const fix_list *fixes, const trk_mesh *track,
                        const trk_gate *gate) {
    if (!lay_out(way, fixes, trk_mesh_describe(track).length))
        return false;
    follow_track(way, track, 0, 1);
    double start = 0;
    if (gate->source != TRK_GATE_TRACK) {
        start = tm_course_locate(way, gate_centre(gate), gate_forward(gate));
        if (isnan(start))
            start = tm_course_locate(way, gate_centre(gate), v3_scale(gate_forward(gate), -1));
    }
    if (isnan(start))
        start = trk_mesh_locate(track, gate->x, gate->y).s;
    bool with = v3_dot(tm_course_at(way, start).forward, gate_forward(gate)) >= 0;
    if (start > 0 || !with)
        follow_track(way, track, start, with ? 1 : -1);
    return true;
}

/* ---- Places on it ---------------------------------------------------------------------------- */

station tm_course_at(const course *way, double s) {
    double place = clamp(share_between(0, way->spacing, s), 0, (double)way->count - 1);
    const station *from = &way->stations[(size_t)lesser(place, (double)way->count - 2)];
    double share = place - (double)(from - way->stations);
    return (station){v3_lerp(from->position, from[1].position, share),
                     v3_lerp(from->forward, from[1].forward, share),
                     from->time + share * (from[1].time - from->time)};
}

static double ahead_of(const station *at, trk_vec3 point) {
    return v3_dot(v3_sub(point, at->position), at->forward);
}

/* The s of a point, going on from the station `from` as far as the station `limit`. */
static double walk(const course *way, size_t from, size_t limit, trk_vec3 point) {
    while (from + 1 < limit && ahead_of(&way->stations[from + 1], point) >= 0)
        from++;
    double share = share_between(ahead_of(&way->stations[from], point),
                                 ahead_of(&way->stations[from + 1], point), 0);
    return ((double)from + clamp(share, 0, 1)) * way->spacing;
}

/* Looks at all the stations from `from` up to `limit`. One that faces the car is far from it. */
static double search(const course *way, size_t from, size_t limit, trk_vec3 point,
                     trk_vec3 heading) {
    double least = OFF_COURSE * way->grain + way->spacing;
    size_t best = SIZE_MAX;
    for (size_t i = from; i < limit; i++) {
        double distance = v3_distance(way->stations[i].position, point);
        double cost = distance +
                      OFF_COURSE / 2 * way->grain * (1 - v3_dot(way->stations[i].forward, heading));
        if (cost < least) {
            least = cost;
            best = i;
        } else if (distance > least) { /* the next stations are too far as well */
            i += (size_t)lesser((distance - least) / way->spacing, MAX_STATIONS);
        }
    }
    if (best == SIZE_MAX)
        return NAN;
    while (best > from && ahead_of(&way->stations[best], point) < 0)
        best--;
    return walk(way, best, limit, point);
}

double tm_course_locate(const course *way, trk_vec3 point, trk_vec3 heading) {
    return search(way, 0, way->count - 1, point, heading);
}

/* ---- Following a lap ------------------------------------------------------------------------- */

typedef struct follower {
    double s;         /* the furthest that the car has been */
    double travelled; /* by the car when it got there */
    double time;      /* when it was last seen on the course */
    double searched;  /* what it had travelled at the last search */
} follower;

/* The s of a fix, or NaN if it is off the course. */
static double find(const course *way, const fix_list *fixes, size_t index, follower *car) {
    const fix *at = &fixes->at[index];
    trk_vec3 point = fix_position(at);
    double reach = CORNER_CUT * (at->travelled - car->travelled + 2 * way->grain);
    double last = (double)way->count - 1;
    size_t from = (size_t)lesser(car->s / way->spacing, last - 1);
    size_t limit = (size_t)lesser((car->s + reach) / way->spacing + 2, last);
    double s = walk(way, from, limit, point);
    if (v3_distance(tm_course_at(way, s).position, point) <= SURE_DISTANCE * way->grain)
        return s;
    if (at->travelled < car->searched + way->grain)
        return NAN;
    car->searched = at->travelled;
    return search(way, from, limit, point, tm_fixes_heading(fixes, index));
}

void tm_course_times(const course *way, const fix_list *fixes, const stretch *lap, size_t parts,
                     double *times) {
    follower car = {.travelled = fixes->at[lap->first].travelled, .time = lap->start};
    double part = way->length / (double)parts;
    size_t next = 1;
    for (size_t i = lap->first + 1; i <= lap->last; i++) {
        double s = i < lap->last ? find(way, fixes, i, &car) : way->length;
        double time = i < lap->last ? fixes->at[i].time : lap->end;
        if (isnan(s))
            continue;
        for (; next < parts && (double)next * part <= s; next++)
            times[next] =
                car.time + share_between(car.s, s, (double)next * part) * (time - car.time);
        if (s > car.s) {
            car.s = s;
            car.travelled = fixes->at[i].travelled;
        }
        car.time = time;
    }
    times[0] = lap->start;
    times[parts] = lap->end;
}
