#include "track/surface/height.h"

#include "core/chunk/contains.h"
#include "geom/plan.h"

#define RAMP_GRADE 0.02     /* that a ramp adds, if it has the room */
#define LEAST_RAMP_WIDTHS 4 /* likewise */
#define CURVE_SHARE 0.2     /* of a ramp's length, for each of its vertical curves */
#define FLUSH_SLOPE 1e-3

enum { FLUSH_STEPS = 2, LEAST_RAMP_ROWS = 5, MAX_RAMP_ROWS = 200 };

/* ---- Ramps ----------------------------------------------------------------------------------- */

static double s_at(const road *on, double position) {
    double count = (double)on->quad_count, lap = position < 0 ? -1 : position > count;
    return tm_s_at_position(on->mesh, position - lap * count) +
           (lap != 0 ? lap * trk_mesh_describe(on->mesh).length : 0);
}

/* The even grade that brings one edge's lift to nothing at the ramp's end. */
static double grade_of(const ramp *own, int side) {
    return -(own->start.height[side] / own->length + CURVE_SHARE * own->start.slope[side] / 2) /
           (1 - CURVE_SHARE);
}

double tm_ramp_grade(const ramp *own) {
    return own->length > 0 ? fabs(grade_of(own, LEFT) + grade_of(own, RIGHT)) / 2 : 0;
}

static void choose_step(ramp *made, const road *on) {
    double change = 0;
    for (int side = 0; side < 2; side++)
        change = greater(change, greater(fabs(grade_of(made, side)),
                                         fabs(grade_of(made, side) - made->start.slope[side])));
    double radius = CURVE_SHARE * made->length / change;
    made->step = clamp(lesser(MAX_CREASE * radius, sqrt(4 * on->max_error * radius)),
                       made->length / MAX_RAMP_ROWS, made->length / LEAST_RAMP_ROWS);
}

/* At an open end nothing has to be met, so a short road keeps some of its lift. */
static ramp ramp_from(const road *on, const approach *way, int end) {
    const piece *from = way->pieces[end];
    if (!from || from->is_end[!end])
        return (ramp){0};
    ramp made = {.start = from->rows[end ? 0 : from->row_count - 1].raised};
    double height = 0, slope = 0;
    for (int side = 0; side < 2; side++) {
        made.start.slope[side] *= end ? -1 : 1;
        height = greater(height, fabs(made.start.height[side]));
        slope = greater(slope, fabs(made.start.slope[side]));
    }
    if (height <= FLUSH_STEPS * on->step && slope <= FLUSH_SLOPE)
        return (ramp){0};
    made.s = s_at(on, end ? way->along.to : way->along.from);
    double room = fabs(s_at(on, end ? way->along.from : way->along.to) - made.s);
    double least = LEAST_RAMP_WIDTHS * on->width;
    made.length = lesser(clamp(height / RAMP_GRADE, least, MAX_RAMP_WIDTHS * on->width),
                         way->pieces[!end] ? room : greater(room, least));
    if (made.length > 0)
        choose_step(&made, on);
    return made;
}

approach tm_bare_approach(const road *on, size_t number) {
    double count = (double)on->quad_count;
    bool wraps = on->closed && on->piece_count > 0;
    approach way = {.along = {0, count}};
    if (number > 0 || wraps) {
        way.pieces[0] = on->pieces[(number ? number : on->piece_count) - 1];
        way.piece_start = way.pieces[0]->along.from - (number ? 0 : count);
        way.along.from = way.pieces[0]->along.to - (number ? 0 : count);
    }
    if (number < on->piece_count || wraps) {
        way.pieces[1] = on->pieces[number < on->piece_count ? number : 0];
        way.along.to = way.pieces[1]->along.from + (number < on->piece_count ? 0 : count);
    }
    return way;
}

approach tm_with_ramps(const road *on, approach way) {
    for (int end = 0; end < 2; end++)
        way.ramps[end] = ramp_from(on, &way, end);
    return way;
}

lift tm_approach_lift(const approach *way, double s) {
    lift sum = {{0, 0}, {0, 0}};
    for (int end = 0; end < 2; end++) {
        const ramp *own = &way->ramps[end];
        double sign = end ? -1 : 1, gone = greater(sign * (s - own->s), 0);
        double curve = CURVE_SHARE * own->length, left = own->length - gone;
        for (int side = 0; side < 2 && left > 0; side++) {
            double grade = grade_of(own, side), first = own->start.slope[side];
            double slope = gone < curve ? first + (grade - first) * gone / curve
                                        : grade * lesser(left / curve, 1);
            sum.slope[side] += sign * slope;
            sum.height[side] += gone < curve ? own->start.height[side] + gone * (first + slope) / 2
                                : left < curve ? -slope * left / 2
                                               : -grade * (left - curve / 2);
        }
    }
    return sum;
}

double tm_approach_step(const approach *way, double from, double to) {
    const ramp *ramps = way->ramps;
    return lesser(
        ramps[0].length > 0 && from < ramps[0].s + ramps[0].length ? ramps[0].step : INFINITY,
        ramps[1].length > 0 && to > ramps[1].s - ramps[1].length ? ramps[1].step : INFINITY);
}

/* ---- A junction's deck ----------------------------------------------------------------------- */

static void read_triangle(const piece *on, size_t triangle, trk_vec3 corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = position_of(&on->mesh.vertices[on->mesh.indices[3 * triangle + i]]);
}

static void fill_hit(const piece *on, size_t triangle, const double weights[3], double distance,
                     deck_hit *hit) {
    *hit = (deck_hit){.on = on, .point = on->junction->origin, .distance = distance};
    for (size_t i = 0; i < 3; i++) {
        const trk_vertex *corner = &on->mesh.vertices[on->mesh.indices[3 * triangle + i]];
        hit->corners[i] = v3_add(on->junction->origin, position_of(corner));
        hit->point = v3_add_scaled(hit->point, position_of(corner), weights[i]);
        hit->v += weights[i] * corner->v;
    }
}

bool tm_junction_pick(const junction *own, double x, double y, double tolerance, deck_hit *hit) {
    trk_vec3 point = {x - own->origin.x, y - own->origin.y, 0};
    box3 reach = box_grown((box3){point, point}, tolerance, 0);
    hit->distance = INFINITY;
    for (const piece *on = own->pieces; on < own->pieces + own->piece_count; on++)
        for (size_t node = 1, first, end;
             hit->distance > 0 && runs_next(&on->deck_boxes, &reach, &node, &first, &end);)
            for (size_t i = first; i < end; i++) {
                trk_vec3 corners[3];
                struct contact found;
                read_triangle(on, i, corners);
                if (triangle_reaches(corners, point.x, point.y, tolerance, &found) &&
                    found.distance < hit->distance)
                    fill_hit(on, i, found.weights, found.distance, hit);
            }
    return hit->distance < INFINITY;
}

static void meet_triangle(const piece *on, size_t triangle, trk_vec3 origin, trk_vec3 direction,
                          deck_hit *hit) {
    trk_vec3 corners[3];
    double weights[3], distance;
    read_triangle(on, triangle, corners);
    if (ray_meets_triangle(corners, origin, direction, weights, &distance) &&
        distance < hit->distance)
        fill_hit(on, triangle, weights, distance, hit);
}

bool tm_junction_pick_ray(const junction *own, trk_vec3 origin, trk_vec3 direction, deck_hit *hit) {
    origin = v3_sub(origin, own->origin);
    hit->distance = INFINITY;
    for (const piece *on = own->pieces; on < own->pieces + own->piece_count; on++) {
        double range[2] = {0, INFINITY};
        box3 roomy = box_grown(on->bounds, own->step, own->step);
        if (on->deck_index_count == 0 || !box_clip_ray(&roomy, origin, direction, range))
            continue;
        trk_vec3 enters = v3_add_scaled(origin, direction, range[0]);
        box3 reach = box_with((box3){enters, enters}, v3_add_scaled(origin, direction, range[1]));
        for (size_t node = 1, first, end; runs_next(&on->deck_boxes, &reach, &node, &first, &end);)
            for (size_t i = first; i < end; i++)
                meet_triangle(on, i, origin, direction, hit);
    }
    return hit->distance < INFINITY;
}

double tm_hit_position(const surface *all, const deck_hit *hit) {
    const piece *on = hit->on;
    size_t low = 0;
    for (size_t high = on->row_count - 1; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(on->rows[middle].v <= hit->v ? &low : &high) = middle;
    }
    double position = on->along.from + on->rows[low].position;
    double count = (double)all->roads[on->road].quad_count;
    return position < count ? position : position - count;
}

/* ---- Any place ------------------------------------------------------------------------------- */

const piece *tm_piece_at(const surface *all, uint32_t id, double s) {
    const road *on = road_by_id(all, id);
    if (!on || on->piece_count == 0 || !isfinite(s))
        return NULL;
    double position = tm_position_at_s(on->mesh, s);
    return piece_touching(on, (interval){position, position});
}

static lift lift_in_piece(const road *on, const piece *own, double position) {
    position -= own->along.from - (position < own->along.from ? (double)on->quad_count : 0);
    const piece_row *near = own->rows + row_before(own, position), *far = near + 1;
    double share = (position - near->position) / (far->position - near->position);
    lift between = near->raised;
    for (int side = 0; side < 2; side++)
        between.height[side] += share * (far->raised.height[side] - near->raised.height[side]);
    return between;
}

double tm_lift_at(const surface *all, uint32_t id, trk_vec3 point, double s) {
    const road *on = road_by_id(all, id);
    if (!on || on->piece_count == 0 || !isfinite(s))
        return 0;
    double position = tm_position_at_s(on->mesh, s);
    const piece *within = piece_touching(on, (interval){position, position});
    deck_hit hit;
    if (within && tm_junction_pick(within->junction, point.x, point.y, 0, &hit))
        return hit.point.z - point.z;
    approach way =
        within ? (approach){.piece_start = 0} : tm_approach(on, pieces_up_to(on, position));
    lift raised = within ? lift_in_piece(on, within, position) : tm_approach_lift(&way, s);
    if (raised.height[LEFT] == raised.height[RIGHT])
        return raised.height[LEFT];
    double quad = lesser(floor(position), (double)on->quad_count - 1);
    trk_vec3 c[4];
    read_quad(&(edge_reader){.on = on}, (int64_t)quad, c);
    double share = plan_share(v3_lerp(c[0], c[3], position - quad),
                              v3_lerp(c[1], c[2], position - quad), point);
    return raised.height[LEFT] + clamp(share, 0, 1) * (raised.height[RIGHT] - raised.height[LEFT]);
}
