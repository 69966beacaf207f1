/* Making a gate as wide as the circuit allows.
 *
 * A gate should reach across the pit lane, yet count no other part of the circuit that meets its
 * line. So a narrow gate first finds one ordinary lap. Wherever that lap meets the line again, the
 * gate ends short of it, and if that is close, also refuses cars that come from that direction:
 *
 *      ----------|---------->         the gate's own leg
 *      <---------|-----------         refused by its direction
 *                '
 *      ---------------------->        out of reach */
#include <stdlib.h>
#include <trackmesh/query.h>

#include "base/sort.h"
#include "platform/memory.h"
#include "track/laps/gate.h"

#define SAME_ANGLE (25 * PI / 180)
#define OTHER_ANGLE (50 * PI / 180)
#define ORDINARY_SHARE 0.75 /* of the middling lap's length, at least */
#define HIDDEN_SHARE 0.3
#define SAME_ROUTE 0.05 /* how far apart two laps may be halfway round, as a share of one */

enum { TRACK_SAMPLES = 4096 };

/* ---- Walking round one lap ------------------------------------------------------------------- */

typedef struct lap_walk {
    trk_gate *gate;
    double grain;
    double own_offset; /* to the left of the gate's centre, where the lap starts */
    trk_vec3 last;     /* as seen from the gate */
    double farthest;
} lap_walk;

static lap_walk start_walk(trk_gate *gate, double grain, trk_vec3 start) {
    trk_vec3 seen = seen_from_gate(gate, start);
    gate->reach_left = gate->reach_right = INFINITY;
    gate->max_angle = 0;
    return (lap_walk){.gate = gate, .grain = grain, .own_offset = seen.y, .last = seen};
}

static void keep_out(const lap_walk *walk, double offset, double angle) {
    trk_gate *gate = walk->gate;
    double apart = fabs(offset - walk->own_offset);
    bool beside = apart > TRACK_REACH * walk->grain;
    if (!beside && angle < SAME_ANGLE)
        return;
    bool differs = !beside || angle > OTHER_ANGLE;
    if (differs && apart < PIT_REACH / 2 * walk->grain)
        gate->max_angle = lesser(gate->max_angle > 0 ? gate->max_angle : PI, angle / 2);
    double end = walk->own_offset + (differs ? 0.75 : 0.5) * (offset - walk->own_offset);
    if (beside && offset > walk->own_offset)
        gate->reach_left = lesser(gate->reach_left, end);
    else if (beside)
        gate->reach_right = lesser(gate->reach_right, -end);
}

static void walk_to(lap_walk *walk, trk_vec3 point) {
    trk_vec3 seen = seen_from_gate(walk->gate, point);
    if ((walk->last.x < 0) != (seen.x < 0))
        keep_out(walk, v3_lerp(walk->last, seen, share_between(walk->last.x, seen.x, 0)).y,
                 angle_off_forward(v3_sub(seen, walk->last)));
    walk->farthest = greater(walk->farthest, v3_length(seen));
    walk->last = seen;
}

static void end_walk(const lap_walk *walk) {
    trk_gate *gate = walk->gate;
    double reach = lesser(PIT_REACH * walk->grain, walk->farthest / 4);
    gate->reach_left = lesser(gate->reach_left, greater(walk->own_offset, 0) + reach);
    gate->reach_right = lesser(gate->reach_right, greater(-walk->own_offset, 0) + reach);
    gate->clearance = walk->farthest / 2;
}

trk_gate trk_gate_of_track(const trk_mesh *track) {
    trk_mesh_info info = trk_mesh_describe(track);
    if (info.chunk_count == 0)
        return (trk_gate){0};
    trk_sample start = trk_mesh_sample(track, 0);
    trk_vec3 forward = v3_unit((trk_vec3){start.tangent.x, start.tangent.y, 0});
    trk_gate gate = {.source = TRK_GATE_TRACK,
                     .x = start.position.x,
                     .y = start.position.y,
                     .forward_x = forward.x,
                     .forward_y = forward.y};
    /* A circuit's box has a diagonal of about 0.4 laps. */
    double grain = greater(grain_of_size(0.4 * info.length), info.typical_width / PIT_REACH);
    lap_walk walk = start_walk(&gate, grain, start.position);
    for (int i = 1; i < TRACK_SAMPLES; i++)
        walk_to(&walk, trk_mesh_sample(track, info.length * i / TRACK_SAMPLES).position);
    end_walk(&walk);
    return gate;
}

/* ---- Finding an ordinary lap ----------------------------------------------------------------- */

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

bool tm_gate_size(trk_gate *gate, double offset, const fix_list *fixes, course *ordinary) {
    static const struct {
        double reach, angle;
    } trials[] = {{TRACK_REACH, SAME_ANGLE}, {TRACK_REACH, OTHER_ANGLE}, {PIT_REACH, PI / 2}};
    stretch_list laps = {0};
    bool done = true;
    for (size_t i = 0; done && laps.count == 0 && i < sizeof trials / sizeof *trials; i++) {
        gate->reach_left = gate->reach_right = offset + trials[i].reach * fixes->grain;
        gate->clearance = offset + 2 * PIT_REACH * fixes->grain;
        gate->max_angle = trials[i].angle;
        done = tm_time_laps(fixes, gate, &laps);
    }
    stretch lap;
    done = done && (laps.count == 0 ||
                    (choose_lap(fixes, &laps, &lap) && tm_course_of_lap(ordinary, fixes, &lap)));
    tm_release(fixes->allocator, laps.at);
    if (!done || !ordinary->stations)
        return done;
    cut_to_one_lap(gate, ordinary);
    lap_walk walk = start_walk(gate, fixes->grain, ordinary->stations[0].position);
    for (size_t i = 1; i + 2 < ordinary->count; i++)
        walk_to(&walk, ordinary->stations[i].position);
    end_walk(&walk);
    return true;
}
