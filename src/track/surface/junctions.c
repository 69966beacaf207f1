/* Asks the patches about the places that queries find. */
#include "track/surface/junctions.h"

#include "track/surface/roads.h"

double tm_junction_lift(const trk_meshed *meshed, const trk_location *at) {
    if (!meshed->patches.junctions || isnan(at->s))
        return 0;
    return tm_patches_lift(&meshed->patches, meshed->ids[at->path], TRK_NO_CHUNK, at->x, at->y,
                           at->s);
}

void tm_junction_lift_hit(const trk_meshed *meshed, trk_hit *hit) {
    uint32_t id = meshed->ids[hit->path];
    if (!tm_patches_can_join(&meshed->patches, id) || !meshed->patches.roads[id].is_lifted)
        return;
    double s = trk_mesh_locate_hit(meshed->paths[id].mesh, hit).s;
    double lift = tm_patches_lift(&meshed->patches, id, hit->chunk, hit->point.x, hit->point.y, s);
    hit->point.z += lift;
    for (size_t i = 0; i < 3; i++)
        hit->corners[i].z += lift;
}

/* Roads are judged to meet as they were before any lift. */
static road_point unlifted_point(const trk_mesh *mesh, const trk_hit *hit) {
    trk_location at = trk_mesh_locate_hit(mesh, hit);
    return (road_point){{at.x, at.y, at.z}, at.s, trk_mesh_place(mesh, at.s, 0).z};
}

junction_order tm_junction_order(const trk_meshed *meshed, const trk_hit *first,
                                 const trk_hit *second) {
    const patches *all = &meshed->patches;
    uint32_t first_id = meshed->ids[first->path], second_id = meshed->ids[second->path];
    if (!tm_patches_can_join(all, first_id) || !tm_patches_can_join(all, second_id))
        return NOT_JOINED;
    const road *a = &all->roads[first_id], *b = &all->roads[second_id];
    /* A low ray can meet two roads far apart, at one height. */
    if (v3_distance(first->point, second->point) > lesser(a->width, b->width))
        return NOT_JOINED;
    road_point on_a = unlifted_point(meshed->paths[first_id].mesh, first);
    road_point on_b = unlifted_point(meshed->paths[second_id].mesh, second);
    if (!tm_roads_meet(a, &on_a, b, &on_b))
        return NOT_JOINED;
    return tm_road_gives_way(meshed, a, on_a.s, b, on_b.s) ? SECOND_STAYS : FIRST_STAYS;
}
