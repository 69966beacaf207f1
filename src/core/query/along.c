/* The pick of a journey: of all the triangles at a point, the one nearest along the track to where
 * it last was. The tree is in path order, so it is searched outwards from there, and only as far as
 * the best so far. A tangle of thousands of layers then costs no more than a few. */
#include "core/query/descend.h"
#include "core/query/pick.h"

struct journey_search {
    struct search search;
    const trk_mesh *mesh;
    double s;
    struct surface_point *best;
    double gap; /* from s to the best, roughly */
    double tie; /* gaps this alike are of one place, seen from neighbouring triangles */
};

static void keep_nearest_along(struct search *search, const struct chunk *chunk,
                               uint32_t triangle) {
    struct journey_search *follower = (struct journey_search *)search;
    const trk_mesh *mesh = follower->mesh;
    struct surface_point found;
    if (!tm_touch_triangle(chunk, triangle, search->x, search->y, search->tolerance, &found))
        return;
    struct totals before = tree_before(&mesh->tree, chunk);
    struct span_place place = place_of(mesh, &found, before);
    double s = span_start_near(mesh, place.span, chunk, before) +
               place.t * store_values(&mesh->spans, VALUE_LENGTH)[place.span];
    double gap = distance_along(&mesh->tree, s, follower->s);
    if (fabs(gap - follower->gap) > follower->tie ? gap < follower->gap
                                                  : found.distance < follower->best->distance) {
        *follower->best = found;
        follower->gap = gap;
    }
}

/* How far along the track an entry that starts at `start` is, or infinity if it is not at the
 * point. */
static double gap_to(const struct journey_search *follower, const struct entry *entry,
                     double start) {
    const struct tree *tree = &follower->mesh->tree;
    const struct search *search = &follower->search;
    double x = search->x - tree->origin.x, y = search->y - tree->origin.y,
           end = start + entry->totals.length;
    if (greater(greater(entry->box.min[0] - x, x - entry->box.max[0]),
                greater(entry->box.min[1] - y, y - entry->box.max[1])) > search->tolerance)
        return INFINITY;
    if (follower->s >= start && follower->s <= end)
        return 0;
    return lesser(distance_along(tree, follower->s, start), distance_along(tree, follower->s, end));
}

static void search_node(struct journey_search *follower, const struct node *node, double start) {
    const trk_mesh *mesh = follower->mesh;
    double gaps[FANOUT];
    for (uint32_t i = 0; i < node->count; i++)
        gaps[i] = gap_to(follower, &node->entries[i], start + node->before[i].length);
    for (uint32_t slot;
         (slot = tm_take_least(gaps, node->count, follower->gap + follower->tie)) < FANOUT;) {
        if (node->height)
            search_node(follower, &mesh->tree.nodes[node->entries[slot].node],
                        start + node->before[slot].length);
        else
            mesh->settings.kernel->search_chunk(node->entries[slot].chunk, &follower->search);
    }
}

bool tm_pick_nearest_along(const trk_mesh *mesh, double x, double y, double tolerance, double s,
                           struct surface_point *best) {
    double step = mesh->settings.scale.step;
    tolerance = greater(tolerance, 0);
    enum pick_outcome outcome =
        tolerance > 0 ? PICK_SEVERAL
                      : mesh->settings.kernel->pick(&mesh->tree, step, x, y, best, NULL);
    if (outcome != PICK_SEVERAL)
        return outcome == PICK_ONE;
    struct journey_search follower = {.search = {x, y, tolerance, step, keep_nearest_along},
                                      .mesh = mesh,
                                      .s = s,
                                      .best = best,
                                      .gap = INFINITY,
                                      .tie = 2 * lesser(tolerance, mesh->settings.scale.widest) +
                                             step};
    best->chunk = NULL;
    search_node(&follower, &mesh->tree.nodes[mesh->tree.root], 0);
    return best->chunk != NULL;
}
