/* The middle point of a range splits it: those before have no greater x, and those after no
 * smaller. Each half is split in the same way by y, and so on in turn. */
#include "track/point_tree.h"

#include <stdlib.h>

#include "base/vec3.h"

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int by_x(const void *a, const void *b) {
    const trk_vec3 *p = a;
    const trk_vec3 *q = b;
    return p->x != q->x ? compare(p->x, q->x) : compare(p->y, q->y);
}

static int by_y(const void *a, const void *b) {
    const trk_vec3 *p = a;
    const trk_vec3 *q = b;
    return p->y != q->y ? compare(p->y, q->y) : compare(p->x, q->x);
}

static void build(trk_vec3 *points, size_t count, bool split_x) {
    if (count < 2)
        return;
    qsort(points, count, sizeof *points, split_x ? by_x : by_y);
    build(points, count / 2, !split_x);
    build(points + count / 2 + 1, (count - 1) / 2, !split_x);
}

void tm_point_tree_build(trk_vec3 *points, size_t count) {
    build(points, count, true);
}

/* How far the circle's centre lies past a splitting point. */
static double offset(const search_circle *search, const trk_vec3 *middle, bool split_x) {
    return split_x ? search->x - middle->x : search->y - middle->y;
}

static void descend(const trk_vec3 *points, size_t count, bool split_x, search_circle *search) {
    if (count == 0)
        return;
    const trk_vec3 *middle = points + count / 2;
    search->visit(search, middle);
    bool after_first = offset(search, middle, split_x) > 0;
    for (int half = 0; half < 2; half++) {
        bool after = after_first == (half == 0);
        double past = offset(search, middle, split_x);
        if ((after ? -past : past) < search->radius)
            descend(after ? middle + 1 : points, after ? (count - 1) / 2 : count / 2, !split_x,
                    search);
    }
}

void tm_point_tree_search(const trk_vec3 *points, size_t count, search_circle *search) {
    descend(points, count, true, search);
}

typedef struct nearest_search {
    search_circle circle;
    const trk_vec3 *found;
} nearest_search;

static void visit_for_nearest(search_circle *circle, const trk_vec3 *point) {
    double distance = v3_length((trk_vec3){point->x - circle->x, point->y - circle->y, 0});
    if (distance < circle->radius) {
        circle->radius = distance;
        ((nearest_search *)circle)->found = point;
    }
}

const trk_vec3 *tm_point_tree_nearest(const trk_vec3 *points, size_t count, trk_vec3 place) {
    nearest_search search = {{place.x, place.y, INFINITY, visit_for_nearest}, points};
    tm_point_tree_search(points, count, &search.circle);
    return search.found;
}
