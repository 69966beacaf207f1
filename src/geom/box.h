/* Boxes whose sides follow the axes. */
#ifndef GEOM_BOX_H
#define GEOM_BOX_H

#include "base/vec3.h"

typedef struct interval {
    double from, to;
} interval;

typedef struct box3 {
    trk_vec3 min, max;
} box3;

/* Inside out, so that it touches nothing and adds nothing to a union. */
#define EMPTY_BOX3 ((box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool box_is_empty(box3 bounds) {
    return bounds.min.x > bounds.max.x;
}

static inline box3 box_union(box3 a, box3 b) {
    return (box3){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}

static inline box3 box_with(box3 bounds, trk_vec3 point) {
    return box_union(bounds, (box3){point, point});
}

static inline box3 box_of_triangle(const trk_vec3 corners[3]) {
    return box_with(box_with((box3){corners[0], corners[0]}, corners[1]), corners[2]);
}

static inline box3 box_grown(box3 bounds, double outwards, double upwards) {
    trk_vec3 margin = {outwards, outwards, upwards};
    return (box3){v3_sub(bounds.min, margin), v3_add(bounds.max, margin)};
}

static inline box3 box_moved(box3 bounds, trk_vec3 shift) {
    return (box3){v3_add(bounds.min, shift), v3_add(bounds.max, shift)};
}

static inline trk_vec3 box_nearest(box3 bounds, trk_vec3 point) {
    return v3_min(v3_max(point, bounds.min), bounds.max);
}

static inline bool boxes_touch_in_plan(const box3 *a, const box3 *b) {
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) &
           (b->min.y <= a->max.y);
}

static inline bool boxes_touch(const box3 *a, const box3 *b) {
    return boxes_touch_in_plan(a, b) && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

static inline void clip_ray_on_axis(double origin, double direction, double min, double max,
                                    double range[2]) {
    if (direction == 0) {
        range[1] = origin < min || origin > max ? -1 : range[1];
        return;
    }
    double a = (min - origin) / direction, b = (max - origin) / direction;
    range[0] = greater(range[0], lesser(a, b));
    range[1] = lesser(range[1], greater(a, b));
}

/* Narrows a range of distances along a ray to those within the box. Returns whether any is left. */
static inline bool box_clip_ray(const box3 *bounds, trk_vec3 origin, trk_vec3 direction,
                                double range[2]) {
    clip_ray_on_axis(origin.x, direction.x, bounds->min.x, bounds->max.x, range);
    clip_ray_on_axis(origin.y, direction.y, bounds->min.y, bounds->max.y, range);
    clip_ray_on_axis(origin.z, direction.z, bounds->min.z, bounds->max.z, range);
    return range[0] <= range[1];
}

/* How far a ray goes to a box: 0 if it starts within, and infinity if it misses. */
static inline double box_entry(const box3 *bounds, trk_vec3 origin, trk_vec3 direction) {
    double range[2] = {0, INFINITY};
    return box_clip_ray(bounds, origin, direction, range) ? range[0] : INFINITY;
}

#endif
