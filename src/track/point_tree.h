/* A k-d tree of points in plan, which is no more than their order in an array. */
#ifndef TRACK_POINT_TREE_H
#define TRACK_POINT_TREE_H

#include <trackmesh/base.h>

void tm_point_tree_build(trk_vec3 *points, size_t count);

typedef struct search_circle search_circle;

/* A search visits every point in its circle, and some outside. A visit may make the circle smaller.
 */
struct search_circle {
    double x, y, radius;
    void (*visit)(search_circle *search, const trk_vec3 *point);
};

void tm_point_tree_search(const trk_vec3 *points, size_t count, search_circle *search);

/* `count` is not 0. */
const trk_vec3 *tm_point_tree_nearest(const trk_vec3 *points, size_t count, trk_vec3 place);

#endif
