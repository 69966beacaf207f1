/* Counting a car's crossings of a gate, one fix at a time.
 *
 * A crossing is a step that passes the gate forwards. It ends a lap only if the car has been well
 * clear of the gate since the last one, which neither jitter on the line nor a spin across it can
 * fake. This times cars live, and finds the first lap of whole logs, which are then timed by their
 * progress along it. */
#ifndef TRACK_LAPS_TIMER_H
#define TRACK_LAPS_TIMER_H

#include <trackmesh/laps.h>

#include "track/laps/fixes.h"

struct trk_lap_timer {
    trk_gate gate;
    trk_lap_timer_info info;
    bool has_fix;
    bool lap_under_way;
    bool first_of_drive; /* the lap under way follows no other */
    bool been_clear;     /* since the last crossing */
    trk_vec3 position;   /* of the last new fix */
    double arrived;      /* the time at which that was first seen */
    double last_seen;
    double speed;          /* on the way there */
    trk_vec3 wake, anchor; /* two earlier places, the older first, that tell the approach */
};

/* Replaces the content of `laps` with every stretch from one crossing to the next. Returns false if
 * memory runs out. */
bool tm_list_crossings(const fix_list *fixes, const trk_gate *gate, stretch_list *laps);

static inline trk_vec3 gate_centre(const trk_gate *gate) {
    return (trk_vec3){gate->x, gate->y, 0};
}

static inline trk_vec3 gate_forward(const trk_gate *gate) {
    return (trk_vec3){gate->forward_x, gate->forward_y, 0};
}

/* A point as seen from a gate: x is ahead, and y to the left. */
static inline trk_vec3 seen_from_gate(const trk_gate *gate, trk_vec3 point) {
    trk_vec3 offset = v3_sub(point, gate_centre(gate));
    return (trk_vec3){v3_dot(gate_forward(gate), offset), v3_cross(gate_forward(gate), offset).z,
                      0};
}

/* Between a gate's direction and a way that is seen from it. */
static inline double angle_off_forward(trk_vec3 way) {
    return atan2(fabs(way.y), way.x);
}

#endif
