/* The point-in-triangle test on the XY plane, with its tolerance as a distance. */
#include "core/chunk/contains.h"

#include <trackmesh/query.h>

struct contact tm_contact_at_edge(const trk_vec3 corners[3], double x, double y) {
    struct contact nearest = {0};
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        trk_vec3 from = {corners[i].x - x, corners[i].y - y, 0};
        trk_vec3 along = {corners[next].x - corners[i].x, corners[next].y - corners[i].y, 0};
        double share = clamp(-v3_dot(from, along) / v3_dot(along, along), 0, 1);
        trk_vec3 gap = v3_add_scaled(from, along, share);
        double squared = v3_dot(gap, gap);
        if (!i || squared < nearest.distance || isnan(squared)) {
            nearest = (struct contact){.distance = squared};
            nearest.weights[i] = 1 - share;
            nearest.weights[next] = share;
        }
    }
    nearest.distance = sqrt(nearest.distance);
    return nearest;
}

bool trk_triangle_contains(const trk_vec3 corners[3], double x, double y, double tolerance) {
    struct contact contact;
    return triangle_reaches(corners, x, y, tolerance, &contact);
}
