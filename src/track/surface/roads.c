#include "track/surface/roads.h"

#include "platform/memory.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

/* In typical widths. */
#define ENDING_STEP 0.5
#define END_REACH 0.1 /* how far short of another road a path may end, and still end on it */
#define VERGE_REACH                                                                                \
    0.25 /* past its edge, how near another road must stay for the ending to last                  \
          */

enum { MAX_ENDING_STEPS = 4096 };

bool tm_chunk_sweep(swept_chunk *swept, const trk_mesh *mesh, uint32_t id,
                    const trk_allocator *allocator) {
    trk_mesh_chunk(mesh, id, &swept->chunk);
    if (!RESERVE(allocator, swept->vertices, swept->capacity, swept->chunk.vertex_count))
        return false;
    swept->column_count = trk_mesh_describe(mesh).column_count;
    trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, swept->vertices);
    return true;
}

typedef struct probe {
    const road *roads, *own;
    trk_vec3 position;
    double reach, leniency;
    bool found;
} probe;

static void probe_road(void *context, uint32_t id) {
    probe *at = context;
    const road *other = &at->roads[id];
    trk_hit hit;
    if (at->found || other == at->own || !other->can_join ||
        !trk_mesh_pick(other->mesh, at->position.x, at->position.y, at->reach, &hit))
        return;
    double centre_z = trk_mesh_place(other->mesh, trk_mesh_locate_hit(other->mesh, &hit).s, 0).z;
    double gap = lesser(fabs(hit.point.z - at->position.z), fabs(centre_z - at->position.z));
    at->found = tm_at_one_level(gap / at->leniency, greater(at->own->width, other->width));
}

double tm_road_measure_ending(const trk_meshed *meshed, const road *roads, const road *own,
                              int end) {
    double step = greater(ENDING_STEP * own->width, own->length / MAX_ENDING_STEPS);
    for (int i = 0; i * step < own->length; i++) {
        trk_sample at = trk_mesh_sample(own->mesh, end ? own->length - i * step : i * step);
        double edge = greater(at.width_left, at.width_right);
        probe near = {roads,
                      own,
                      at.position,
                      i ? edge + VERGE_REACH * own->width : END_REACH * own->width,
                      i ? ENDING_LENIENCY : END_LENIENCY,
                      false};
        box3 bounds = box_grown((box3){at.position, at.position}, near.reach, MAX_JOINED_GAP);
        tm_box_tree_search(&meshed->boxes, &bounds, probe_road, &near);
        if (!near.found)
            return i * step;
    }
    return own->length;
}

static bool is_ending(const road *on, double s) {
    return (on->ending[0] > 0 && s <= on->ending[0]) ||
           (on->ending[1] > 0 && s >= on->length - on->ending[1]);
}

bool tm_roads_meet(const road *a, const road_point *on_a, const road *b, const road_point *on_b) {
    double gap =
        lesser(fabs(on_a->position.z - on_b->position.z), fabs(on_a->centre_z - on_b->centre_z));
    double leniency = is_ending(a, on_a->s) || is_ending(b, on_b->s) ? ENDING_LENIENCY : 1;
    return tm_at_one_level(gap / leniency, greater(a->width, b->width));
}

/* The higher gives way: a road that ends here, then an open one, then a loop. */
static int rank_at(const road *on, double s) {
    return is_ending(on, s) ? 2 : !on->closed;
}

bool tm_road_gives_way(const trk_meshed *meshed, const road *a, double s_a, const road *b,
                       double s_b) {
    int difference = rank_at(a, s_a) - rank_at(b, s_b);
    if (difference)
        return difference > 0;
    return a == b ? s_a > s_b : meshed->paths[a->id].index > meshed->paths[b->id].index;
}
