/* From a time to a place on a lap, and back. */
#include <assert.h>

#include "study/lap.h"

/* The track's length between two points, over their distance, past which the line has leapt. */
static const double MAX_DETOUR = 2;

/* From a point to `s` on its path, the short way round a loop. */
static double advance(const lap_point *from, double s) {
    return from->loop_length > 0 ? remainder(s - from->s, from->loop_length) : s - from->s;
}

double lap_end(const lap *line) {
    assert(line->point_count > 0);
    return line->points[line->point_count - 1].clock;
}

static size_t last_point_passed(const lap *line, double now) {
    size_t low = 0;
    for (size_t high = line->point_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(line->points[middle].clock <= now ? &low : &high) = middle;
    }
    return low;
}

lap_place lap_at(const lap *line, double now) {
    size_t i = last_point_passed(line, now);
    const lap_point *from = &line->points[i];
    const lap_point *to = from + 1;
    lap_place place = {from->position, from->path, from->s, from->along, i, 0};
    if (i + 1 == line->point_count || !(now > from->clock))
        return place;
    place.share = (now - from->clock) / (to->clock - from->clock);
    place.position = v3_lerp(from->position, to->position, place.share);
    if (to->path != from->path)
        return place;
    place.s += place.share * advance(from, to->s);
    if (from->loop_length > 0)
        place.s = fmod(place.s + from->loop_length, from->loop_length);
    place.along =
        lap_steps_along(to) ? from->along + place.share * (to->along - from->along) : place.s;
    return place;
}

double lap_value_at(const double *values, lap_place place) {
    double value = values[place.point];
    return place.share > 0 && !isnan(values[place.point + 1])
               ? value + place.share * (values[place.point + 1] - value)
               : value;
}

double lap_time_at(const lap *line, size_t path, double s, double now) {
    double best = NAN;
    for (size_t i = 1; i < line->point_count; i++) {
        const lap_point *from = &line->points[i - 1];
        const lap_point *to = from + 1;
        if (!to->joined || from->path != path || to->path != path)
            continue;
        double share = advance(from, s) / advance(from, to->s);
        double moment = from->clock + share * (to->clock - from->clock);
        if (share >= 0 && share <= 1 && !(fabs(moment - now) >= fabs(best - now)))
            best = moment;
    }
    return best;
}

bool lap_steps_along(const lap_point *point) {
    const lap_point *from = point - 1;
    double run = fabs(point->along - from->along);
    if (!point->joined || point->path != from->path || isnan(run))
        return false;
    return point->loop_length > 0
               ? run <= point->loop_length / 2
               : run <= MAX_DETOUR * v3_distance(from->position, point->position);
}
