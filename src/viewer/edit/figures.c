/* Straights and arcs as Béziers. A span that turns by an angle a gets handles of 4/3 tan(a/4)
 * radii, which keeps a right angle within 0.03% of its circle. */
#include "viewer/edit/figures.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/knots.h"

static const double MAX_SPAN_ANGLE = PI / 2;
static const double LEVEL_ENOUGH = 0.7; /* the height of a plane's unit normal */
static const double IN_LINE = 1e-6;     /* the sine of an angle that is as good as none */

static double total_length(const knot_list *list) {
    double length = 0;
    for (size_t i = 1; i < list->count; i++)
        length += v3_distance(list->knots[i - 1].position, list->knots[i].position);
    return length;
}

static double share_after(const knot_list *list, size_t index, double length) {
    return v3_distance(list->knots[index].position, list->knots[index + 1].position) / length;
}

static void align_outer_handles(knot_list *list, trk_vec3 leaving, trk_vec3 arriving) {
    trk_knot *first = list->knots;
    trk_knot *last = first + list->count - 1;
    first->in = v3_scale(v3_unit(leaving), -v3_length(first->in));
    last->out = v3_scale(v3_unit(arriving), v3_length(last->out));
    first->flags |= TRK_KNOT_OUT;
    last->flags |= TRK_KNOT_IN;
}

bool lay_straight(knot_list *list, trk_error *error) {
    trk_knot *knots = list->knots;
    size_t last = list->count - 1;
    trk_vec3 chord = v3_sub(knots[last].position, knots->position);
    if (v3_length(chord) == 0)
        return FAIL(error, TRK_ERROR_INPUT, "a straight needs two ends; select part of the loop");
    double length = total_length(list);
    double along = 0;
    double step = share_after(list, 0, length);
    knots->out = v3_scale(chord, step / 3);
    for (size_t i = 1; i < last; i++) {
        along += step;
        step = share_after(list, i, length);
        knots[i].position = v3_add_scaled(knots->position, chord, along);
        knots[i].flags &= ~(uint32_t)BOTH_HANDLES; /* automatic ones follow the line */
    }
    knots[last].in = v3_scale(chord, -step / 3);
    align_outer_handles(list, chord, chord);
    return true;
}

/* At an angle a, it is at centre + cos a * start + sin a * quarter + a * climb. */
typedef struct helix {
    trk_vec3 centre, start, quarter, climb;
    double sweep;
} helix;

static trk_vec3 flattened(trk_vec3 v, trk_vec3 axis) {
    return v3_add_scaled(v, axis, -v3_dot(v, axis));
}

/* From a through b to c. Returns false if they are in line. */
static bool find_helix(trk_vec3 a, trk_vec3 b, trk_vec3 c, helix *found) {
    trk_vec3 to_b = v3_sub(b, a);
    trk_vec3 to_c = v3_sub(c, a);
    trk_vec3 normal = v3_cross(to_b, to_c);
    if (!(v3_length(normal) > IN_LINE * v3_length(to_b) * v3_length(to_c)))
        return false;
    trk_vec3 axis = v3_unit(normal);
    if (fabs(axis.z) > LEVEL_ENOUGH)
        axis = (trk_vec3){0, 0, copysign(1, axis.z)};
    trk_vec3 u = flattened(to_b, axis);
    trk_vec3 v = flattened(to_c, axis);
    trk_vec3 sum =
        v3_add_scaled(v3_scale(v3_cross(v, axis), v3_dot(u, u)), v3_cross(axis, u), v3_dot(v, v));
    found->start = v3_scale(sum, -0.5 / v3_dot(v3_cross(u, v), axis));
    found->centre = v3_sub(a, found->start);
    found->quarter = v3_cross(axis, found->start);
    trk_vec3 end = v3_sub(c, found->centre);
    found->sweep = PI + atan2(-v3_dot(end, found->quarter), -v3_dot(end, found->start));
    found->climb = v3_scale(axis, v3_dot(to_c, axis) / found->sweep);
    return true;
}

static trk_vec3 helix_point(const helix *h, double angle) {
    trk_vec3 round = v3_add_scaled(v3_scale(h->start, cos(angle)), h->quarter, sin(angle));
    return v3_add_scaled(v3_add(h->centre, round), h->climb, angle);
}

/* The handle at `angle` of a span that turns by `turn`. */
static trk_vec3 helix_handle(const helix *h, double angle, double turn) {
    trk_vec3 round = v3_add_scaled(v3_scale(h->start, -sin(angle)), h->quarter, cos(angle));
    return v3_scale(v3_add(round, h->climb), 4.0 / 3 * tan(turn / 4));
}

static bool lay_helix(knot_list *list, const helix *h, trk_error *error) {
    double length = total_length(list);
    for (size_t i = 0; i + 1 < list->count; i++) {
        double parts = ceil(share_after(list, i, length) * h->sweep / MAX_SPAN_ANGLE - IN_LINE);
        if (parts > 1 && !knot_list_insert_between(list, i, 1 / parts, error))
            return false;
    }
    double angle = 0;
    for (size_t i = 0; i + 1 < list->count; i++) {
        trk_knot *knot = &list->knots[i];
        double turn = share_after(list, i, length) * h->sweep;
        if (i > 0) {
            knot->position = helix_point(h, angle);
            knot->flags |= BOTH_HANDLES;
        }
        knot->out = helix_handle(h, angle, turn);
        angle += turn;
        knot[1].in = helix_handle(h, angle, -turn);
    }
    align_outer_handles(list, helix_handle(h, 0, 1), helix_handle(h, angle, 1));
    return true;
}

bool lay_arc(knot_list *list, trk_vec3 middle, trk_error *error) {
    helix h;
    return find_helix(list->knots->position, middle, list->knots[list->count - 1].position, &h)
               ? lay_helix(list, &h, error)
               : lay_straight(list, error);
}

bool lay_circle(knot_list *list, const trk_vec3 through[2], trk_error *error) {
    helix h;
    if (!find_helix(list->knots->position, through[0], through[1], &h))
        return FAIL(error, TRK_ERROR_INPUT, "the loop is too thin to make a circle of");
    h.sweep = 2 * PI;
    h.climb = (trk_vec3){0};
    if (!lay_helix(list, &h, error))
        return false;
    list->knots->in = list->knots[--list->count].in;
    list->knots->flags |= BOTH_HANDLES;
    return true;
}
