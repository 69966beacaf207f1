/* Speed and acceleration from positions and times. */
#include "track/laps/fixes.h"

#define HALF_WINDOW                                                                                \
    0.5 /* seconds: shorter, and a receiver's noise would swamp the acceleration                   \
         */

/* From three fixes in the order of time, for the moment `now`. */
static trk_motion motion_through(const double times[3], const trk_vec3 places[3], double now) {
    trk_vec3 in = v3_sub(places[1], places[0]), out = v3_sub(places[2], places[1]);
    in.z = out.z = 0;
    double before = times[1] - times[0], after = times[2] - times[1];
    if (!(before > 0 && after > 0))
        return (trk_motion){
            before + after > 0 ? v3_length(v3_add(in, out)) / (before + after) : NAN, NAN, NAN};
    double between = (before + after) / 2;
    double turn_rate = atan2(v3_cross(in, out).z, v3_dot(in, out)) / between;
    /* In a bend, a step is longer than its chord. */
    double early = v3_length(in) / before * (1 + turn_rate * turn_rate * before * before / 24);
    double late = v3_length(out) / after * (1 + turn_rate * turn_rate * after * after / 24);
    double along = (late - early) / between;
    double speed = greater(early + along * (now - times[0] - before / 2), 0);
    return (trk_motion){speed, along,
                        speed * speed * share_between(0, (early + late) / 2, turn_rate)};
}

void trk_derive_motion(const double *times, const trk_vec3 *positions, size_t count,
                       trk_motion *motions) {
    for (size_t i = 0, first = 0, last = 0; i < count; i++) {
        double centre =
            times[count - 1] - times[0] < 2 * HALF_WINDOW
                ? (times[0] + times[count - 1]) / 2
                : clamp(times[i], times[0] + HALF_WINDOW, times[count - 1] - HALF_WINDOW);
        while (first + 3 < count && times[first + 1] <= centre - HALF_WINDOW)
            first++;
        while (last + 1 < count && (last < first + 2 || times[last] < centre + HALF_WINDOW))
            last++;
        size_t middle = centre == times[i] && first < i && i < last ? i : (first + last) / 2;
        motions[i] = motion_through(
            (double[]){times[first], times[middle], times[last]},
            (trk_vec3[]){positions[first], positions[middle], positions[last]}, times[i]);
    }
}
