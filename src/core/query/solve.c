/* Solves centre(s) + d · side(s) = point on the true curve. */
#include "core/query/centre_line.h"

#define SETTLED 1e-5 /* a last step this short, as a share of the span, is taken on trust */
#define UPRIGHT 1e-6 /* a side vector this short in plan gives no direction */

enum { QUICK_TRIES = 5, STRIDES_PER_PANEL = 8, BISECTIONS = 44 };

/* Sets z and the margin from d. */
static inline void set_surface(trk_location *location, const struct span *span, double t,
                               double centre_z, double side_z) {
    double left = easing_at(span->left, t), right = easing_at(span->right, t);
    location->z = centre_z + clamp(location->d, -right, left) * side_z;
    location->margin = lesser(left - location->d, right + location->d);
}

/* Taylor series for a road's bank, good to 1e-11, and several times as fast as the C library. */
static inline void road_sincos(double x, double *sine, double *cosine) {
    double a = x * x, b = a * a;
    *sine = x * ((1 - a * (1.0 / 6)) +
                 b * ((1.0 / 120 - a * (1.0 / 5040)) + b * (1.0 / 362880 - a * (1.0 / 39916800))));
    *cosine =
        (1 - a * 0.5) + b * ((1.0 / 24 - a * (1.0 / 720)) +
                             b * ((1.0 / 40320 - a * (1.0 / 3628800)) + b * (1.0 / 479001600)));
}

/* The side vector at t, not of unit length. */
static inline trk_vec3 long_side(const struct span *span, double t, trk_vec3 velocity) {
    trk_vec3 across = v3_cross(span->axis, velocity);
    double roll = easing_at(span->roll, t), sine, cosine;
    if (span->roll.start == 0 && span->roll.change == 0)
        return across;
    if (fabs(roll) <= ROAD_BANK) {
        road_sincos(roll, &sine, &cosine);
    } else {
        sine = sin(roll);
        cosine = cos(roll);
    }
    return v3_add_scaled(v3_scale(across, cosine * v3_length(velocity)), v3_cross(velocity, across),
                         sine);
}

/* Newton's method for the first step, with the side vector taken to turn as the velocity does, and
 * the secant method after that. Neither minds how long the side vector is. */
bool tm_solve_quickly(const struct span *span, double start, double t, trk_location *location) {
    double last_ahead = 0, step = 0;
    for (int i = 0; i < QUICK_TRIES && t >= 0 && t <= 1; i++) {
        trk_vec3 centre = span_position(span, t), velocity = span_velocity(span, t);
        trk_vec3 side = long_side(span, t, velocity);
        double gap_x = location->x - centre.x, gap_y = location->y - centre.y;
        double ahead = gap_x * side.y - gap_y * side.x, aside = gap_x * side.x + gap_y * side.y;
        double plan = side.x * side.x + side.y * side.y, squared = plan + side.z * side.z;
        /* Sections are opening / straight times as far apart at the point as on the centre line. */
        double straight = plan * v3_dot(velocity, velocity);
        double opening = straight - aside * v3_dot(span_acceleration(span, t), side);
        if (!(opening > 0 && plan > UPRIGHT * squared))
            return false;
        step = i ? step * ahead / (last_ahead - ahead)
                 : ahead * straight / (v3_cross(velocity, side).z * opening);
        if (ahead == 0 || fabs(step) < (i ? SETTLED : SETTLED * SETTLED)) {
            double length = sqrt(squared);
            step = ahead == 0 ? 0 : step;
            t = clamp(t + step, 0, 1);
            location->s = start + span_distance(span, t);
            location->d =
                (aside - step * (velocity.x * side.x + velocity.y * side.y)) * length / plan;
            set_surface(location, span, t, centre.z + step * velocity.z, side.z / length);
            return true;
        }
        last_ahead = ahead;
        t += step;
    }
    return false;
}

struct solver {
    const trk_mesh *mesh;
    trk_vec3 point;
    bool in_plan;
    size_t loaded; /* the index of `span` */
    struct span span;
};

static const struct span *span_of(struct solver *solver, size_t index) {
    if (index != solver->loaded)
        tm_store_load_span(&solver->mesh->spans, index, &solver->span);
    solver->loaded = index;
    return &solver->span;
}

/* The point as seen from a place. */
struct view {
    trk_vec3 centre, side;
    double ahead, d;
};

static struct view view_from(struct solver *solver, struct span_place place) {
    const struct span *span = span_of(solver, place.span);
    struct frame frame = tm_span_frame(span, place.t);
    struct view view = {.centre = span_position(span, place.t), .side = frame.side};
    trk_vec3 gap = v3_sub(solver->point, view.centre), side = frame.side;
    double plan = hypot(side.x, side.y);
    if (solver->in_plan)
        gap.z = 0;
    if (solver->in_plan && plan > UPRIGHT) {
        view.ahead = v3_cross(gap, side).z / copysign(plan, frame.normal.z);
        view.d = v3_dot(gap, side) / (plan * plan);
    } else {
        view.ahead = v3_dot(gap, frame.tangent);
        view.d = v3_dot(gap, solver->in_plan ? frame.normal : side);
    }
    return view;
}

static trk_location location_at(struct solver *solver, struct span_place place, struct view view) {
    const trk_mesh *mesh = solver->mesh;
    trk_location location = {
        .x = solver->point.x,
        .y = solver->point.y,
        .s = wrapped(&mesh->tree, tm_span_start(mesh, place.span) +
                                      span_distance(span_of(solver, place.span), place.t)),
        .d = view.d};
    set_surface(&location, span_of(solver, place.span), place.t, view.centre.z, view.side.z);
    /* Past an open end, or where the track turns back in plan, the point is not beside it. */
    if (fabs(view.ahead) > mesh->settings.scale.step)
        location.margin = lesser(location.margin, -fabs(view.ahead));
    return location;
}

/* Outside a corner no side vector points at the point. d is then what agrees with the edge: along
 * a mitre, or round the knot of a bevel. */
static trk_location location_at_corner(struct solver *solver, struct span_place before,
                                       struct span_place after) {
    struct view a = view_from(solver, before), b = view_from(solver, after);
    if (solver->mesh->spans.flags[after.span] & SPAN_MITRE)
        b.d = fabs(a.d) > fabs(b.d) ? a.d : b.d;
    else
        b.d = copysign(hypot(b.d, b.ahead), a.d + b.d);
    b.ahead = 0;
    return location_at(solver, after, b);
}

/* The point is ahead of `low` and behind `high`. */
static trk_location bisect(struct solver *solver, size_t span, double low, double high) {
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(view_from(solver, (struct span_place){span, middle}).ahead > 0 ? &low : &high) = middle;
    }
    struct span_place place = {span, (low + high) / 2};
    return location_at(solver, place, view_from(solver, place));
}

static trk_location settle(struct solver *solver, size_t span, double a, double b) {
    const trk_mesh *mesh = solver->mesh;
    trk_location location = {.x = solver->point.x, .y = solver->point.y};
    double base = tm_span_start(mesh, span);
    double low = lesser(a, b), high = greater(a, b);
    if (solver->in_plan && tm_solve_quickly(span_of(solver, span), base, (a + b) / 2, &location) &&
        location.s >= base + span_distance(span_of(solver, span), low) &&
        location.s <= base + span_distance(span_of(solver, span), high))
        return location;
    return bisect(solver, span, low, high);
}

/* Strides towards the point until it is no longer ahead. */
static trk_location walk(struct solver *solver, struct span_place place, double limit) {
    const trk_mesh *mesh = solver->mesh;
    struct view view = view_from(solver, place);
    bool forwards = view.ahead > 0;
    limit = lesser(limit, mesh->tree.totals.length);
    for (double gone = 0; view.ahead != 0 && gone <= limit;) {
        const struct span *span = span_of(solver, place.span);
        struct span_place next = place;
        bool within = place.t != (double)forwards;
        if (within) {
            double stride = 1.0 / (STRIDES_PER_PANEL * span->panels);
            next.t = clamp(place.t + (forwards ? stride : -stride), 0, 1);
            gone += span->length * fabs(next.t - place.t);
        } else {
            next =
                (struct span_place){store_live_span(&mesh->spans, place.span, forwards), !forwards};
            if (next.span == NO_SPAN)
                break;
        }
        view = view_from(solver, next);
        if (view.ahead != 0 && (view.ahead > 0) != forwards)
            return within     ? settle(solver, place.span, place.t, next.t)
                   : forwards ? location_at_corner(solver, place, next)
                              : location_at_corner(solver, next, place);
        place = next;
    }
    return location_at(solver, place, view);
}

trk_location tm_solve_in_plan(const trk_mesh *mesh, struct span_place place, double x, double y,
                              double limit) {
    return walk(&(struct solver){mesh, {x, y, 0}, true, .loaded = NO_SPAN}, place, limit);
}

trk_location tm_solve_in_space(const trk_mesh *mesh, struct span_place place, trk_vec3 point) {
    return walk(&(struct solver){mesh, point, false, .loaded = NO_SPAN}, place, INFINITY);
}
