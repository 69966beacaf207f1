/* Making a gate as wide as the circuit allows.
 *
 * A gate should reach across the pit lane, yet count no other part of the circuit that meets its
 * line. Wherever an ordinary lap meets the line again, the
 * gate ends short of it, and if that is close, also refuses cars that come from that direction:
 *
 *      ----------|---------->         the gate's own leg
 *      <---------|-----------         refused by its direction
 *                '
 *      ---------------------->        out of reach */
#include <trackmesh/query.h>

#include "track/laps/gate.h"

enum { TRACK_SAMPLES = 4096 };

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

void tm_gate_size(trk_gate *gate, const course *way, double gate_s) {
    lap_walk walk = start_walk(gate, way->grain, tm_course_at(way, gate_s).position);
    walk.last = seen_from_gate(gate, tm_course_at(way, gate_s + way->spacing).position);
    for (size_t i = 2; i + 3 < way->count; i++)
        walk_to(&walk, tm_course_at(way, gate_s + (double)i * way->spacing).position);
    end_walk(&walk);
}
