/* Moving geographic logs to agree with each other.
 *
 * A receiver's error changes slowly, so it shifts a whole session by a metre or two. That moves
 * every hairpin along the track, and would show as time won on the way in and lost on the way out.
 * Each log is laid on one course by least squares, which drivers' lines hardly sway: they are to
 * the left in one place as they are to the right in another. Then all are moved as far as they
 * differ from the first. Within a session the error drifts too, so laps that are compared are laid
 * on each other in the same way. */
#include "track/laps/laps.h"

#define OUTLIER 2.0 /* grains from the course, as in the pit lane */
#define LEAST_SPREAD                                                                               \
    0.05                 /* a circle's is 0.25, and a straight says nothing of a shift along it    \
                          */
#define LEAST_SHIFT 0.05 /* metres */

enum { ROUNDS = 4, MOST_SAMPLES = 20000 };

/* What to add to a shift so that it better lays some fixes on a course, or NaN. */
static trk_vec3 fit_shift(const fix_list *fixes, size_t first, size_t end, const course *way,
                          trk_vec3 shift) {
    double xx = 0, xy = 0, yy = 0, due = -INFINITY;
    trk_vec3 pull = {0};
    follower car = new_follower(way);
    for (size_t i = first, samples = 0; i < end && samples < MOST_SAMPLES; i++) {
        const fix *at = &fixes->at[i];
        car = at->starts_drive ? new_follower(way) : car;
        car.shift = shift;
        double s =
            at->kind == FIX_MEASURED && at->travelled >= due ? tm_follow(&car, fixes, i) : NAN;
        if (!(way->closed ? !isnan(s) : s >= 0 && s <= way->length))
            continue;
        station near = tm_course_at(way, s);
        trk_vec3 left = {-near.forward.y, near.forward.x, 0};
        double off = v3_dot(v3_sub(car.position, near.position), left);
        double weight = 1 / (1 + pow(off / (OUTLIER * way->grain), 4));
        xx += weight * left.x * left.x;
        xy += weight * left.x * left.y;
        yy += weight * left.y * left.y;
        pull = v3_add_scaled(pull, left, -weight * off);
        due = at->travelled + way->grain;
        samples++;
    }
    double determinant = xx * yy - xy * xy;
    bool is_telling = determinant > LEAST_SPREAD * (xx + yy) * (xx + yy) &&
                      fixes->at[end - 1].travelled - fixes->at[first].travelled > way->length / 2;
    double scale = is_telling ? 1 / determinant : NAN;
    return (trk_vec3){(yy * pull.x - xy * pull.y) * scale, (xx * pull.y - xy * pull.x) * scale, 0};
}

trk_vec3 tm_find_shift(const fix_list *fixes, size_t first, size_t end, const course *way) {
    trk_vec3 shift = {0};
    for (int round = 0; round < ROUNDS && !isnan(shift.x); round++)
        shift = v3_add(shift, fit_shift(fixes, first, end, way, shift));
    return shift;
}

bool tm_align_logs(trk_laps *laps, const trk_laps_desc *desc, const course *way) {
    fix_list *fixes = &laps->fixes;
    if (!laps->aligns || desc->log_count < 2)
        return true;
    trk_vec3 of_first = {NAN, NAN, 0};
    for (size_t first = 0, end = 0; first < fixes->count; first = end) {
        size_t log = fixes->sources[fixes->at[first].source].log;
        while (end < fixes->count && fixes->sources[fixes->at[end].source].log == log)
            end++;
        trk_vec3 own = tm_find_shift(fixes, first, end, way);
        of_first = isnan(of_first.x) ? own : of_first;
        trk_vec3 shift = v3_sub(own, of_first);
        if (!(v3_length(shift) >= LEAST_SHIFT))
            continue;
        for (fix *at = fixes->at + first; at < fixes->at + end; at++) {
            at->x += shift.x;
            at->y += shift.y;
        }
        if (!tm_laps_tell(laps, desc, log,
                          "is moved %.1f m %s and %.1f m %s, to agree with the first log; "
                          "the option `align=false` leaves it",
                          fabs(shift.x), shift.x < 0 ? "west" : "east", fabs(shift.y),
                          shift.y < 0 ? "south" : "north"))
            return false;
    }
    return true;
}
