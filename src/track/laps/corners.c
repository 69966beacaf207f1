/* See corners.h. */
#include "track/laps/corners.h"

#include "platform/memory.h"

#define LEAST_TURN (20 * PI / 180)
/* A wider bend than either of these is a straight. */
#define WIDEST_GRAINS 150.0
#define WIDEST_SHARE 0.125 /* of a lap */
#define EDGE_SHARE 0.15    /* of a corner's greatest curvature, where it begins and ends */
#define DIP_SHARE 0.35     /* of the lesser of two peaks: the curvature between two corners */
#define LEAST_SLOWING 0.03 /* of the speed, for a car to have braked */
#define BRAKING_ONSET 0.05 /* of the speed that it loses */

/* Curvature is taken between two chords: longer on a longer circuit, within these grains, and
 * longer than the steps of a slow log, which would each make a corner of their own. */
#define CHORD_SHARE 0.005
#define LEAST_CHORD 2.5
#define MOST_CHORD 5.0
#define CHORD_STEPS 1.0
#define MOST_SMOOTHED 32 /* stations each way, over which it is then averaged */

/* ---- Finding them ---------------------------------------------------------------------------- */

/* `curvatures` has room for two at each station. */
static void find_curvatures(const course *way, double *curvatures) {
    double *rough = curvatures + way->count;
    double chord =
        greater(way->grain * clamp(CHORD_SHARE * way->length / way->grain, LEAST_CHORD, MOST_CHORD),
                CHORD_STEPS * way->blur);
    for (size_t i = 0; i < way->count; i++) {
        double s = clamp((double)i * way->spacing, lesser(chord, way->length / 2),
                         greater(way->length - chord, way->length / 2));
        trk_vec3 at = tm_course_at(way, s).position;
        trk_vec3 in = v3_sub(at, tm_course_at(way, greater(s - chord, 0)).position);
        trk_vec3 out = v3_sub(tm_course_at(way, lesser(s + chord, way->length)).position, at);
        rough[i] = share_between(0, chord, atan2(v3_cross(in, out).z, v3_dot(in, out)));
    }
    size_t reach = (size_t)lesser(share_between(0, way->spacing, chord / 2), MOST_SMOOTHED);
    for (size_t i = 0; i < way->count; i++) {
        size_t first = i > reach ? i - reach : 0,
               end = i + reach < way->count ? i + reach + 1 : way->count;
        curvatures[i] = 0;
        for (size_t k = first; k < end; k++)
            curvatures[i] += rough[k] / (double)(end - first);
    }
}

/* The end of the bend that starts at `first`: where it straightens, turns the other way, or has
 * eased and then tightens again. */
static size_t bend_end(const double *curvatures, size_t count, size_t first, double least) {
    double side = copysign(1, curvatures[first]), peak = 0;
    size_t dip = first;
    for (size_t i = first; i < count; i++) {
        double curvature = side * curvatures[i];
        if (curvature < least)
            return i;
        if (side * curvatures[dip] < DIP_SHARE * lesser(peak, curvature) && dip > first)
            return dip;
        dip = curvature >= peak || curvature < side * curvatures[dip] ? i : dip;
        peak = greater(peak, curvature);
    }
    return count;
}

static trk_corner measure_bend(const course *way, const double *curvatures, size_t first,
                               size_t end) {
    trk_corner corner = {.entry = NAN};
    double peak = 0, weights = 0;
    for (size_t i = first; i < end; i++)
        peak = greater(peak, fabs(curvatures[i]));
    for (size_t i = first; i < end; i++) {
        double s = (double)i * way->spacing, weight = curvatures[i] * curvatures[i];
        corner.turn += curvatures[i] * way->spacing;
        corner.s += weight * s;
        weights += weight;
        if (fabs(curvatures[i]) >= EDGE_SHARE * peak) {
            corner.entry = fmin(corner.entry, s);
            corner.exit = s;
        }
    }
    corner.s = clamp(corner.s / weights, corner.entry, corner.exit);
    return corner;
}

size_t tm_find_corners(const course *way, const trk_allocator *allocator, trk_corner *corners) {
    double *curvatures = tm_allocate(allocator, 2 * way->count, sizeof *curvatures);
    if (!curvatures)
        return SIZE_MAX;
    find_curvatures(way, curvatures);
    double least = 1 / lesser(WIDEST_GRAINS * way->grain, WIDEST_SHARE * way->length);
    size_t count = 0;
    for (size_t first = 0, end; first<way->count; first = end> first ? end : first + 1) {
        end = bend_end(curvatures, way->count, first, least);
        trk_corner corner =
            end >= first + 4 ? measure_bend(way, curvatures, first, end) : (trk_corner){0};
        if (fabs(corner.turn) >= LEAST_TURN)
            corners[count++] = corner;
    }
    tm_release(allocator, curvatures);
    return count;
}

/* ---- How laps take them ---------------------------------------------------------------------- */

/* The last row from `first` to `last` at which `sense` times the speed is greatest. */
static size_t extreme_row(const double *speeds, size_t first, size_t last, double sense) {
    size_t best = first;
    for (size_t row = first; row <= last; row++)
        best = sense * speeds[row] < sense * speeds[best] ? best : row;
    return best;
}

/* Between two bends, where the first of the laps is at its fastest, and so none has braked yet. */
static size_t border_row(const trk_comparison *table, const trk_corner *before) {
    size_t first = row_at(table, before->exit), border = row_at(table, before[1].entry);
    for (size_t i = 0, last = border; i < table->trace_count; i++) {
        size_t row = extreme_row(table->traces[i].speed, first, last, 1);
        border = row < border ? row : border;
    }
    return border;
}

/* Where the speed, on its way down to the row `slowest`, has clearly left its peak. */
static double braking_point(const trk_comparison *table, const double *speeds, size_t first,
                            size_t slowest) {
    size_t fastest = extreme_row(speeds, first, slowest, 1), row = slowest;
    double lost = speeds[fastest] - speeds[slowest];
    if (!(lost > LEAST_SLOWING * speeds[fastest]))
        return NAN;
    double level = speeds[fastest] - BRAKING_ONSET * lost;
    while (row > fastest + 1 && !(speeds[row - 1] >= level))
        row--;
    /* The slope just after that leads back to the peak's speed where braking began. */
    size_t on = row;
    while (on < slowest && speeds[on] > level - BRAKING_ONSET * lost)
        on++;
    double share = share_between(speeds[row - 1], speeds[on], speeds[fastest]);
    return greater(table->s[row - 1] + share * (table->s[on] - table->s[row - 1]),
                   table->s[fastest]);
}

void tm_measure_corners(const trk_comparison *table, trk_corner *corners, trk_corner_pass *passes) {
    for (size_t i = 0, first = 0, last; i < table->corner_count; i++, first = last) {
        trk_corner *corner = &corners[i];
        last = i + 1 < table->corner_count ? border_row(table, corner) : table->row_count - 1;
        corner->from = table->s[first];
        corner->to = table->s[last];
        corner->position = table->traces->positions[row_at(table, corner->s)];
        size_t entry = row_at(table, corner->entry), exit = row_at(table, corner->exit);
        for (size_t lap = 0; lap < table->trace_count; lap++) {
            const trk_lap_trace *trace = &table->traces[lap];
            size_t slowest = extreme_row(trace->speed, entry, exit, -1);
            passes[lap * table->corner_count + i] =
                (trk_corner_pass){trace->time[last] - trace->time[first],
                                  braking_point(table, trace->speed, first, slowest),
                                  trace->speed[slowest], trace->speed[exit]};
        }
    }
}
