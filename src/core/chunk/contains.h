/* The containment test, inlined for the picks. */
#ifndef CORE_CHUNK_CONTAINS_H
#define CORE_CHUNK_CONTAINS_H

#include "base/vec3.h"

/* How a point lies against a triangle in plan. */
struct contact {
    double distance;   /* 0 inside */
    double weights[3]; /* of the corners, for the nearest point of the triangle */
};

/* The way to the nearest edge, for a point that is not strictly inside. */
struct contact tm_contact_at_edge(const trk_vec3 corners[3], double x, double y);

/* Whether the point is in the triangle; `contact` is written only then.
 *
 * Each cross product is of an edge's two ends as seen from the point. The triangle across that edge
 * computes exactly its negative, so no point falls between the two. */
static inline bool triangle_holds(const trk_vec3 corners[3], double x, double y,
                                  struct contact *contact) {
    double ax = corners[0].x - x, bx = corners[1].x - x, cx = corners[2].x - x;
    double ay = corners[0].y - y, by = corners[1].y - y, cy = corners[2].y - y;
    double a = bx * cy - by * cx, b = cx * ay - cy * ax, c = ax * by - ay * bx, sum = a + b + c;
    double least = lesser(a, lesser(b, c)), most = greater(a, greater(b, c));
    if (!(least > 0 && sum > 0)) { /* nearly every hit is well inside, and faces up */
        if ((least < 0 && most > 0) || isnan(sum))
            return false;
        /* With no area, the signs agree along the whole line that the triangle lies on. */
        if (greater(lesser(ax, lesser(bx, cx)), lesser(ay, lesser(by, cy))) > 0 ||
            lesser(greater(ax, greater(bx, cx)), greater(ay, greater(by, cy))) < 0)
            return false;
        if (sum == 0) {
            *contact = tm_contact_at_edge(corners, x, y);
            contact->distance = 0;
            return true;
        }
    }
    double scale = 1 / sum;
    *contact = (struct contact){0, {a * scale, b * scale, c * scale}};
    return true;
}

static inline bool triangle_reaches(const trk_vec3 corners[3], double x, double y, double tolerance,
                                    struct contact *contact) {
    if (triangle_holds(corners, x, y, contact))
        return true;
    if (!(tolerance > 0))
        return false;
    *contact = tm_contact_at_edge(corners, x, y);
    return contact->distance <= tolerance;
}

static inline trk_vec3 triangle_point(const trk_vec3 corners[3], const double weights[3]) {
    trk_vec3 point = v3_add_scaled(corners[0], v3_sub(corners[1], corners[0]), weights[1]);
    return v3_add_scaled(point, v3_sub(corners[2], corners[0]), weights[2]);
}

/* `direction` is a unit vector. A corner's weight is the volume that the ray spans with the edge
 * opposite. Two triangles get exactly opposite volumes for the edge that they share. */
static inline bool ray_meets_triangle(const trk_vec3 corners[3], trk_vec3 origin,
                                      trk_vec3 direction, double weights[3], double *distance) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += weights[i] = v3_dot(direction, v3_cross(v3_sub(corners[(i + 1) % 3], origin),
                                                       v3_sub(corners[(i + 2) % 3], origin)));
    *distance = 0;
    for (int i = 0; i < 3; i++) {
        weights[i] /= sum;
        if (!(weights[i] >= 0))
            return false;
        *distance += weights[i] * v3_dot(v3_sub(corners[i], origin), direction);
    }
    return *distance >= 0;
}

#endif
