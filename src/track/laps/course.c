/* The way round a circuit, against which laps are measured. */
#include "track/laps/course.h"

#include <trackmesh/query.h>

#include "platform/memory.h"
#include "track/laps/timer.h"

/* In grains. */
#define STATION_SPACING 0.5
#define SURE_DISTANCE 3.0 /* further from its station, a car may really be at another */
#define OFF_COURSE 10.0
#define WRONG_WAY 1.5     /* how much further a station seems that the car passes backwards */
#define TURNED_ROUND 10.0 /* a car that has gone back so far is going the other way */

#define CORNER_CUT 3.0   /* a car gains at most this many metres of s with a metre of its own */
#define MOST_UNSEEN 0.35 /* of a lap: a car that was off the course is looked for round here */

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
    size_t measured = 1;
    for (size_t i = lap->first + 1; i < lap->last; i++)
        measured += fixes->at[i].kind == FIX_MEASURED;
    way->blur = way->length / (double)measured;
    way->closed = true;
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
        double s = start + sense * (double)i * way->spacing;
        s = way->closed ? fmod(s + way->length, way->length) : s;
        trk_sample at = trk_mesh_sample(track, s);
        at.position.z = at.tangent.z = 0;
        way->stations[i] = (station){at.position, v3_scale(v3_unit(at.tangent), sense), 0};
    }
}

bool tm_course_of_track(course *way, const fix_list *fixes, const trk_mesh *track,
                        const trk_gate *gate) {
    if (!lay_out(way, fixes, trk_mesh_describe(track).length))
        return false;
    way->closed = gate != NULL;
    follow_track(way, track, 0, 1);
    if (!gate)
        return true;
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

/* The station that starts step `index`, which on a loop may be of any lap. */
static const station *step_start(const course *way, ptrdiff_t index) {
    ptrdiff_t steps = (ptrdiff_t)way->count - 1;
    if (index < 0 || index >= steps)
        index = way->closed ? (index % steps + steps) % steps : index < 0 ? 0 : steps - 1;
    return &way->stations[index];
}

static ptrdiff_t step_at(const course *way, double s) {
    double place = floor(share_between(0, way->spacing, s));
    return (ptrdiff_t)(way->closed ? place : clamp(place, 0, (double)way->count - 2));
}

station tm_course_at(const course *way, double s) {
    ptrdiff_t step = step_at(way, s) - (way->closed && s == way->length);
    const station *from = step_start(way, step);
    double share = clamp(share_between(0, way->spacing, s) - (double)step, 0, 1);
    return (station){v3_lerp(from->position, from[1].position, share),
                     v3_lerp(from->forward, from[1].forward, share),
                     from->time + share * (from[1].time - from->time)};
}

static double ahead_of(const station *at, trk_vec3 point) {
    return v3_dot(v3_sub(point, at->position), at->forward);
}

/* The s of a point, going from `s` by up to `reach` either way. It runs on past an open end. */
static double walk(const course *way, double s, double reach, trk_vec3 point) {
    ptrdiff_t step = step_at(way, s), least = step_at(way, s - reach),
              most = step_at(way, s + reach);
    while (step < most && ahead_of(step_start(way, step) + 1, point) >= 0)
        step++;
    while (step > least && ahead_of(step_start(way, step), point) < 0)
        step--;
    const station *from = step_start(way, step);
    double past_start = ahead_of(from, point), past_end = ahead_of(from + 1, point);
    if (!way->closed && step == 0 && past_start < 0)
        return past_start;
    if (!way->closed && (size_t)step + 2 == way->count && past_end > 0)
        return way->length + past_end;
    return ((double)step + clamp(share_between(past_start, past_end, 0), 0, 1)) * way->spacing;
}

/* Looks at all the stations within `reach` of `s`. One that the car drives across seems far from
 * it, and one that it passes backwards `wrong_way` grains further than it is. */
static double search(const course *way, double s, double reach, trk_vec3 point, trk_vec3 heading,
                     double wrong_way) {
    double least = OFF_COURSE * way->grain + way->spacing;
    double best = NAN;
    for (ptrdiff_t i = step_at(way, s - reach), last = step_at(way, s + reach); i <= last; i++) {
        const station *at = step_start(way, i);
        double distance = v3_distance(at->position, point), along = v3_dot(at->forward, heading);
        double cost = distance + way->grain * (OFF_COURSE / 2 * (1 - fabs(along)) +
                                               (along < 0 ? wrong_way : 0));
        if (cost < least) {
            least = cost;
            best = (double)i * way->spacing;
        } else if (distance > least) { /* the next stations are too far as well */
            i += (ptrdiff_t)lesser((distance - least) / way->spacing, MAX_STATIONS);
        }
    }
    return isnan(best) ? NAN : walk(way, best, SURE_DISTANCE * way->grain, point);
}

double tm_course_locate(const course *way, trk_vec3 point, trk_vec3 heading) {
    double s = search(way, way->length / 2, way->length / 2, point, heading, INFINITY);
    return way->closed ? s - floor(s / way->length) * way->length : s;
}

double tm_course_nearest(const course *way, trk_vec3 point) {
    size_t best = 0;
    point.z = 0;
    for (size_t i = 1; i < way->count; i++)
        if (v3_distance(way->stations[i].position, point) <
            v3_distance(way->stations[best].position, point))
            best = i;
    return clamp(walk(way, (double)best * way->spacing, way->grain, point), 0, way->length);
}

/* ---- Following a car ------------------------------------------------------------------------- */

/* The s that the car's last step leads to, and whether there is no doubt of it. */
static double carry_on(const follower *car, trk_vec3 point, bool *is_sure) {
    const course *way = car->way;
    trk_vec3 step = v3_sub(point, car->position);
    double length = v3_length(step);
    if (length > way->length / 2)
        return NAN;
    trk_vec3 forward = step_start(way, step_at(way, car->s + car->sense * length / 2))->forward;
    double s = walk(way, car->s + v3_dot(step, forward), length + 2 * way->grain, point);
    double off = v3_distance(step_start(way, step_at(way, s))->position, point);
    *is_sure = off <= SURE_DISTANCE * way->grain && (s - car->s) * car->sense >= 0;
    return off <= OFF_COURSE * way->grain ? s : NAN;
}

static double look_for(const follower *car, const fix_list *fixes, size_t index) {
    const course *way = car->way;
    const fix *at = &fixes->at[index];
    double around = way->length / 2, reach = way->length / 2;
    if (!isnan(car->s)) {
        double unseen = at->travelled - car->travelled;
        around = car->s + car->sense * lesser(unseen, MOST_UNSEEN * way->length);
        reach = lesser(CORNER_CUT * (unseen + SURE_DISTANCE * way->grain),
                       way->closed ? way->length / 2 : 2 * way->length);
    }
    return search(way, around, reach, v3_add(fix_position(at), car->shift),
                  v3_scale(tm_fixes_heading(fixes, index), car->sense), WRONG_WAY);
}

double tm_follow(follower *car, const fix_list *fixes, size_t index) {
    const fix *at = &fixes->at[index];
    trk_vec3 point = v3_add(fix_position(at), car->shift);
    bool is_sure = false;
    double s = car->is_lost ? NAN : carry_on(car, point, &is_sure);
    if (!is_sure && at->travelled >= car->searched + car->way->grain) {
        car->searched = at->travelled;
        s = look_for(car, fixes, index);
    }
    car->is_lost = isnan(s);
    if (car->is_lost)
        return NAN;
    double gained = isnan(car->s) ? 0 : (s - car->furthest) * car->sense;
    if (gained < -TURNED_ROUND * car->way->grain)
        car->sense = -car->sense;
    if (gained >= 0 || gained < -TURNED_ROUND * car->way->grain)
        car->furthest = s;
    car->s = s;
    car->position = point;
    car->travelled = at->travelled;
    return s;
}

void tm_course_times(const course *way, const fix_list *fixes, const stretch *lap, trk_vec3 shift,
                     const double *places, size_t count, double *times) {
    fix start = tm_stretch_fix(fixes, lap, lap->first);
    follower car = {way,
                    shift,
                    .sense = 1,
                    .position = v3_add(fix_position(&start), shift),
                    .travelled = start.travelled,
                    .searched = -INFINITY};
    double furthest = 0, last_time = lap->start;
    size_t next = 1;
    for (size_t i = lap->first + 1; i <= lap->last; i++) {
        double s = i < lap->last ? tm_follow(&car, fixes, i) : way->length;
        double time = i < lap->last ? fixes->at[i].time : lap->end;
        if (isnan(s) || (i < lap->last && (time < lap->start || time > lap->end)))
            continue;
        for (; next + 1 < count && places[next] <= s; next++)
            times[next] = last_time + share_between(furthest, s, places[next]) * (time - last_time);
        furthest = greater(furthest, s);
        last_time = time;
    }
    times[0] = lap->start;
    times[count - 1] = lap->end;
}
