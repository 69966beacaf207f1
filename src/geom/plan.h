/* Geometry in plan: as seen from above, with heights carried along but not looked at. */
#ifndef GEOM_PLAN_H
#define GEOM_PLAN_H

#include "base/vec3.h"

/* Twice the area of the triangle; positive if c is to the left of the line from a to b. */
static inline double plan_turn(trk_vec3 a, trk_vec3 b, trk_vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline double plan_dot(trk_vec3 a, trk_vec3 b) {
    return a.x * b.x + a.y * b.y;
}

/* How far along the line from a to b a point is: 0 at a, and 1 at b. It is 0 if they coincide. */
static inline double plan_share(trk_vec3 a, trk_vec3 b, trk_vec3 point) {
    trk_vec3 way = v3_sub(b, a);
    return plan_dot(v3_sub(point, a), way) / greater(plan_dot(way, way), 1e-300);
}

static inline double plan_distance(trk_vec3 a, trk_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

enum { MAX_POLYGON_CORNERS = 8 }; /* two triangles share 6, and rounding may add to them */

/* A small convex polygon. */
typedef struct polygon {
    trk_vec3 corners[MAX_POLYGON_CORNERS];
    size_t count;
} polygon;

/* The part that is left of a line: Sutherland and Hodgman's step. */
static inline polygon polygon_clip(const polygon *whole, trk_vec3 from, trk_vec3 to) {
    polygon part; /* zeroing its corners would take longer than the clip */
    part.count = 0;
    for (size_t i = 0; i < whole->count && part.count + 2 <= MAX_POLYGON_CORNERS; i++) {
        trk_vec3 p = whole->corners[i], q = whole->corners[(i + 1) % whole->count];
        double p_side = plan_turn(from, to, p), q_side = plan_turn(from, to, q);
        if (p_side >= 0)
            part.corners[part.count++] = p;
        if ((p_side >= 0) != (q_side >= 0))
            part.corners[part.count++] = v3_lerp(p, q, p_side / (p_side - q_side));
    }
    return part;
}

/* Positive if it runs anticlockwise. */
static inline double polygon_area(const polygon *shape) {
    double twice = 0;
    for (size_t i = 2; i < shape->count; i++)
        twice += plan_turn(shape->corners[0], shape->corners[i - 1], shape->corners[i]);
    return twice / 2;
}

#endif
