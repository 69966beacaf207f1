/* Asks the patches about the places that queries find. */
#include "track/meshed/junctions.h"

#include "track/patch/roads.h"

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
static road_point unlifted_point(const trk_meshed *meshed, const trk_location *at) {
    return (road_point){{at->x, at->y, at->z - tm_junction_lift(meshed, at)},
                        at->s,
                        trk_mesh_place(trk_meshed_mesh(meshed, at->path), at->s, 0).z};
}

junction_order tm_junction_order(const trk_meshed *meshed, const trk_location *first,
                                 const trk_location *second) {
    const patches *all = &meshed->patches;
    uint32_t a = meshed->ids[first->path], b = meshed->ids[second->path];
    if (!tm_patches_can_join(all, a) || !tm_patches_can_join(all, b))
        return NOT_JOINED;
    road_point on_a = unlifted_point(meshed, first), on_b = unlifted_point(meshed, second);
    if (!tm_roads_meet(&all->roads[a], &on_a, &all->roads[b], &on_b))
        return NOT_JOINED;
    return tm_road_gives_way(meshed, &all->roads[a], first->s, &all->roads[b], second->s)
               ? SECOND_STAYS
               : FIRST_STAYS;
}
