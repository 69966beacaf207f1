/* From degrees to metres, once every row is known.
 *
 * A receiver without a fix often reports exactly 0, 0. That is also a real place, and a favourite
 * of made-up examples, so such rows are dropped only if the other fixes come nowhere near it. This
 * must be settled before projecting, since the first fix that is kept becomes the origin. */
#include "geom/plan.h"
#include "io/read/make_track.h"

#define ALWAYS_NEAR 0.01 /* degrees: about a kilometre */
#define NEAR_STEPS 20.0  /* of the mean length */
#define AROUND_GATE 10.0 /* metres past the nearest fix, within which fixes show the direction */

static bool passes_zero_zero(const reading *from) {
    double nearest = INFINITY;
    double length = 0;
    size_t steps = 0;
    for (const draft *path = from->drafts; path < from->drafts + from->draft_count; path++) {
        trk_vec3 last = {NAN, NAN, 0};
        for (size_t i = 0; path->in_degrees && i < path->knot_count; i++) {
            trk_vec3 fix = path->knots[i].position;
            if (isnan(fix.x) || is_zero_zero(fix))
                continue;
            double step = or_else(plan_distance(fix, last), 0);
            nearest = lesser(nearest, plan_distance(fix, (trk_vec3){0}));
            length += step;
            steps += step > 0;
            last = fix;
        }
    }
    return steps == 0 || nearest <= greater(ALWAYS_NEAR, NEAR_STEPS * length / (double)steps);
}

static void move_row(draft *path, size_t to, size_t from) {
    path->knots[to] = path->knots[from];
    for (size_t c = 0; c < path->channels.count; c++)
        channel_values(&path->channels, c)[to] = channel_values(&path->channels, c)[from];
}

static bool project(reading *from, draft *path, bool zero_is_real) {
    trk_vec3 last_fix = {NAN, NAN, 0};
    size_t kept = 0;
    for (size_t i = 0; i < path->knot_count; i++) {
        trk_vec3 fix = path->knots[i].position;
        if (isnan(fix.x) || (is_zero_zero(fix) && !zero_is_real))
            continue;
        if (kept < i)
            move_row(path, kept, i);
        trk_vec3 *point = &path->knots[kept].position;
        if (fix.x == last_fix.x && fix.y == last_fix.y) /* fast rows repeat a slow receiver's fix */
            *point = (trk_vec3){path->knots[kept - 1].position.x, path->knots[kept - 1].position.y,
                                fix.z};
        else if (!tm_geo_place(&from->map, place_of(fix), point, from->error))
            return false;
        last_fix = fix;
        kept++;
    }
    from->rows_without_fix += path->knot_count - kept;
    from->geographic = true;
    path->knot_count = kept;
    path->in_degrees = false;
    path->frame = TRK_FRAME_FIXED; /* noisy elevations are not loops */
    return true;
}

/* ---- The stated gate ------------------------------------------------------------------------- */

static double distance_to_path(const draft *path, trk_vec3 point) {
    double nearest = INFINITY;
    for (size_t i = 0; i < path->knot_count; i++)
        nearest = lesser(nearest, plan_distance(path->knots[i].position, point));
    return nearest;
}

/* Whether the path, where it passes `first`, runs more across the line to `second` than along it.
 */
static bool crosses_line(const draft *path, trk_vec3 first, trk_vec3 second) {
    double reach = distance_to_path(path, first) + AROUND_GATE;
    trk_vec3 line = v3_sub(second, first);
    double along = 0;
    double across = 0;
    for (const trk_knot *knot = path->knots; knot + 1 < path->knots + path->knot_count; knot++) {
        trk_vec3 step = v3_sub(knot[1].position, knot->position);
        if (plan_distance(knot->position, first) > reach)
            continue;
        along += fabs(step.x * line.x + step.y * line.y);
        across += fabs(step.x * line.y - step.y * line.x);
    }
    return across > along;
}

/* Its place, or NaN if there is no such place. */
static trk_vec3 gate_point(reading *from, const stated_gate *line, size_t index, bool swapped) {
    trk_origin place = line->points[index];
    if (swapped) /* each number keeps the sign that its place in the file gives it */
        place = (trk_origin){-place.longitude_deg, -place.latitude_deg};
    trk_vec3 point = {0};
    return tm_geo_place(&from->map, place, &point, NULL) ? point : (trk_vec3){NAN, NAN, 0};
}

/* Two points are the ends of a line across the track, or the gate and a point before it. */
static trk_vec3 place_line(reading *from, const stated_gate *line) {
    const draft *path = from->drafts;
    trk_vec3 first = gate_point(from, line, 0, false);
    bool swapped = line->may_be_swapped &&
                   or_else(distance_to_path(path, gate_point(from, line, 0, true)), INFINITY) <
                       or_else(distance_to_path(path, first), INFINITY);
    first = gate_point(from, line, 0, swapped);
    trk_vec3 second = gate_point(from, line, line->point_count - 1, swapped);
    return crosses_line(path, first, second) ? v3_lerp(first, second, 0.5) : first;
}

static void place_gate(reading *from) {
    trk_track *track = from->track;
    track->gate = place_line(from, &from->gate);
    track->has_gate = !isnan(track->gate.x);
    for (size_t i = 0; i < from->split_count; i++) {
        track->splits[track->split_count] = place_line(from, &from->splits[i]);
        track->split_count += isnan(track->splits[track->split_count].x) == 0;
    }
}

bool tm_project_drafts(reading *from) {
    bool zero_is_real = passes_zero_zero(from);
    for (size_t i = 0; i < from->draft_count; i++)
        if (from->drafts[i].in_degrees && !project(from, &from->drafts[i], zero_is_real))
            return false;
    if (from->gate.point_count > 0 && from->geographic && from->map.placed &&
        from->draft_count > 0 &&
        !is_zero_zero(
            (trk_vec3){from->gate.points->longitude_deg, from->gate.points->latitude_deg, 0}))
        place_gate(from);
    return true;
}
