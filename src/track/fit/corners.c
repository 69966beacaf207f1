/* Finding real corners among plain points.
 *
 * A corner turns all at once: the line is straight on both sides of it, and hardly turns where
 * those two arms end. A tight bend with few points turns there too. Arms are a step long, or longer
 * where there is noise to see past. */
#include "track/fit/samples.h"

#define LEAST_TURN (25 * PI / 180)
#define NEIGHBOUR_TURN 0.25 /* of the corner's, at most */
#define ARM_NOISES 30.0

enum { MAX_ARM_STEPS = 256 };

static trk_vec3 position_at(const sample_list *samples, size_t index, ptrdiff_t offset) {
    return sample_beside(samples, index, offset)->position;
}

/* The offset of the end of an arm from the offset `start`, going forwards if `way` is 1 and
 * backwards if it is -1. */
static ptrdiff_t arm_end(const sample_list *samples, size_t index, ptrdiff_t start, ptrdiff_t way) {
    trk_vec3 from = position_at(samples, index, start);
    double length = ARM_NOISES * samples->noise;
    ptrdiff_t steps = 1;
    while (steps < MAX_ARM_STEPS && 8 * steps < (ptrdiff_t)samples->count &&
           v3_distance(position_at(samples, index, start + way * steps), from) < length)
        steps += 1 + steps / 2;
    return start + way * steps;
}

/* The turn at the offset `at`, between arms that end at the other two. */
static double turn(const sample_list *samples, size_t index, ptrdiff_t before, ptrdiff_t at,
                   ptrdiff_t after) {
    trk_vec3 middle = position_at(samples, index, at);
    trk_vec3 in = v3_sub(middle, position_at(samples, index, before));
    trk_vec3 out = v3_sub(position_at(samples, index, after), middle);
    double along = v3_dot(in, out);
    bool slight = along > 0 && along * along > 0.999 * v3_dot(in, in) * v3_dot(out, out);
    return slight ? 0 : angle_between(in, out);
}

static bool is_straight(const sample_list *samples, size_t index, ptrdiff_t end) {
    trk_vec3 from = samples->at[index].position;
    trk_vec3 to = position_at(samples, index, end);
    trk_vec3 sum = {0};
    for (ptrdiff_t at = end; at != 0; at += end < 0 ? 1 : -1)
        sum = v3_add(sum, offset_from_segment(from, to, position_at(samples, index, at)));
    return v3_length(sum) <=
           fabs((double)end) * (1.5 * samples->noise + v3_distance(from, to) / 100);
}

static bool is_corner(const sample_list *samples, size_t index) {
    ptrdiff_t back = arm_end(samples, index, 0, -1);
    ptrdiff_t on = arm_end(samples, index, 0, 1);
    double angle = turn(samples, index, back, 0, on);
    if (angle < LEAST_TURN)
        return false;
    for (ptrdiff_t other = back + 1; other < on; other++) /* with the same arms, it turns most */
        if (other != 0 &&
            turn(samples, index, back, other, on) >= angle + (other > 0 ? 1e-12 : 0) &&
            2 * other > back && 2 * other < on)
            return false;
    if (!samples->loops &&
        ((ptrdiff_t)index + back <= 0 && (ptrdiff_t)index + on + 1 >= (ptrdiff_t)samples->count))
        return false; /* three points are a bend */
    return greater(turn(samples, index, arm_end(samples, index, back, -1), back, 0),
                   turn(samples, index, 0, on, arm_end(samples, index, on, 1))) <
               NEIGHBOUR_TURN * angle &&
           is_straight(samples, index, back) && is_straight(samples, index, on);
}

void tm_samples_mark_corners(sample_list *samples) {
    for (size_t i = samples->loops ? 0 : 1; i < last_sample(samples); i++)
        if (samples->at[i].is_plain && is_corner(samples, i))
            samples->at[i].is_corner = true;
}
