/* Finding one ordinary lap, along which all the others are then followed. A narrow gate at a place
 * that suits it misses some crossings, and counts no false one, which is enough for that. */
#include <stdlib.h>

#include "base/sort.h"
#include "platform/memory.h"
#include "track/laps/gate.h"

#define ORDINARY_SHARE 0.75 /* of the middling lap's length, at least */
#define HIDDEN_SHARE 0.3
#define MOST_MISSING 0.1 /* of a drive, for it to be a lap */
#define SAME_ROUTE 0.05  /* how far apart two laps may be halfway round, as a share of one */

typedef struct measured_lap {
    stretch lap;
    double length;
} measured_lap;

static int by_length(const void *a, const void *b) {
    return order_of(((const measured_lap *)a)->length, ((const measured_lap *)b)->length);
}

/* Laps with a spin, a stop or a missed crossing are longer than the ordinary, and a spin alone is
 * far shorter. A lap's vote is the root of its length, so that neither many spins nor one long trip
 * can decide which is middling. */
static stretch shortest_ordinary(const fix_list *fixes, measured_lap *laps, size_t count) {
    qsort(laps, count, sizeof *laps, by_length);
    double votes = 0;
    for (size_t i = 0; i < count; i++)
        votes += sqrt(laps[i].length);
    size_t middling = 0;
    for (double below = sqrt(laps->length); 2 * below < votes;)
        below += sqrt(laps[++middling].length);
    double usual = laps[middling].length;
    /* A gap may have hidden a crossing, and then the middling lap is really two or three. */
    double least =
        usual * (tm_stretch_has_gap(fixes, &laps[middling].lap) ? HIDDEN_SHARE : ORDINARY_SHARE);
    for (size_t i = 0; i < count && ORDINARY_SHARE * laps[i].length <= usual; i++)
        if (laps[i].length >= least && !tm_stretch_has_gap(fixes, &laps[i].lap))
            return laps[i].lap;
    return laps[middling].lap;
}

static bool choose_lap(const fix_list *fixes, const stretch_list *laps, stretch *chosen) {
    measured_lap *measured = tm_allocate(fixes->allocator, laps->count, sizeof *measured);
    if (!measured)
        return false;
    for (size_t i = 0; i < laps->count; i++)
        measured[i] = (measured_lap){laps->at[i], tm_stretch_length(fixes, &laps->at[i])};
    *chosen = shortest_ordinary(fixes, measured, laps->count);
    tm_release(fixes->allocator, measured);
    return true;
}

/* Whether a course takes the same route after `s` as after its start. */
static bool repeats_from(const course *way, double s) {
    for (int quarter = 1; quarter < 4; quarter++) {
        double along = s * quarter / 4;
        if (s + along > way->length ||
            v3_distance(tm_course_at(way, along).position, tm_course_at(way, s + along).position) >
                SAME_ROUTE * s)
            return false;
    }
    return true;
}

/* What the narrow gate took for one lap is several if the car passed beside it in between. Then the
 * first of them is kept. */
static void cut_to_one_lap(const trk_gate *gate, course *way) {
    trk_vec3 start = seen_from_gate(gate, way->stations[0].position);
    trk_vec3 last = start;
    for (size_t i = 1; i < way->count; i++) {
        trk_vec3 seen = seen_from_gate(gate, way->stations[i].position);
        double s = (double)i * way->spacing;
        if (last.x < 0 && seen.x >= 0 && s > PIT_REACH * way->grain &&
            fabs(seen.y - start.y) <= PIT_REACH * way->grain && repeats_from(way, s)) {
            way->count = i + 1;
            way->length = s;
            return;
        }
        last = seen;
    }
}

bool tm_ordinary_lap_at(trk_gate gate, double offset, const fix_list *fixes, course *ordinary) {
    static const struct {
        double reach, angle;
    } trials[] = {{TRACK_REACH, SAME_ANGLE}, {TRACK_REACH, OTHER_ANGLE}, {PIT_REACH, PI / 2}};
    stretch_list laps = {0};
    bool done = true;
    for (size_t i = 0; done && laps.count == 0 && i < sizeof trials / sizeof *trials; i++) {
        gate.reach_left = gate.reach_right = offset + trials[i].reach * fixes->grain;
        gate.clearance = offset + 2 * PIT_REACH * fixes->grain;
        gate.max_angle = trials[i].angle;
        done = tm_list_crossings(fixes, &gate, &laps);
    }
    stretch lap;
    done = done && (laps.count == 0 ||
                    (choose_lap(fixes, &laps, &lap) && tm_course_of_lap(ordinary, fixes, &lap)));
    tm_release(fixes->allocator, laps.at);
    if (done && laps.count > 0)
        cut_to_one_lap(&gate, ordinary);
    return done;
}

bool tm_ordinary_lap_of_drive(const fix_list *fixes, course *ordinary, trk_gate *gate) {
    for (size_t first = 0, last; first < fixes->count; first = last + 1) {
        last = drive_end(fixes, first);
        const fix *start = &fixes->at[first], *end = &fixes->at[last];
        if (end->travelled - start->travelled < 4 * PIT_REACH * fixes->grain)
            continue;
        fix before = tm_fix_beyond(fixes, first, last, false);
        fix after = tm_fix_beyond(fixes, first, last, true);
        trk_vec3 forward = tm_fixes_heading(fixes, first);
        trk_vec3 gap = v3_sub(fix_position(start), fix_position(end));
        double missing = v3_dot(gap, forward), reach = fix_distance(end, &after);
        if (v3_dot(forward, tm_fixes_heading(fixes, last)) < cos(OTHER_ANGLE) || !(reach > 0) ||
            fabs(missing) > MOST_MISSING * (end->travelled - start->travelled) ||
            fabs(missing) > 2 * lesser(reach, fix_distance(start, &before)) ||
            fabs(v3_cross(forward, gap).z) > 2 * TRACK_REACH * fixes->grain)
            continue;
        trk_vec3 middle = v3_add_scaled(fix_position(start), forward, -missing / 2);
        *gate = (trk_gate){TRK_GATE_FOUND, middle.x, middle.y, forward.x, .forward_y = forward.y};
        double closing = missing / reach * (after.time - end->time);
        return tm_course_of_lap(ordinary, fixes,
                                &(stretch){first, last, start->time, .end = end->time + closing});
    }
    return true;
}
