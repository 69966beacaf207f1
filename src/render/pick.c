/* Choosing between the paths' own picks. */
#include "render/pick.h"

#include "base/vec3.h"

static track_pick nothing_at(double x, double y) {
    return (track_pick){.location = {.x = x, .y = y, .s = NAN, .d = NAN, .z = NAN, .margin = NAN}};
}

static track_pick nearest_place(trk_mesh *const *meshes, size_t count, double x, double y) {
    track_pick best = nothing_at(x, y);
    for (size_t path = 0; path < count; path++) {
        trk_location place = trk_mesh_locate(meshes[path], x, y);
        if (!isnan(place.s) && !(place.margin <= best.location.margin))
            best = (track_pick){.path = path, .location = place};
    }
    best.location.hit = false;
    return best;
}

static bool is_on_top(const trk_location *a, const trk_location *b, double same_height) {
    return fabs(a->z - b->z) > same_height ? a->z > b->z : fabs(a->d) < fabs(b->d);
}

track_pick pick_from_above(trk_mesh *const *meshes, size_t count, double x, double y) {
    track_pick best = {0};
    for (size_t path = 0; path < count; path++) {
        track_pick found = {.path = path};
        if (!trk_mesh_pick(meshes[path], x, y, 0, &found.hit))
            continue;
        found.location = trk_mesh_locate(meshes[path], x, y);
        double step = trk_mesh_describe(meshes[path]).lattice_step;
        if (!best.location.hit || is_on_top(&found.location, &best.location, step))
            best = found;
    }
    return best.location.hit ? best : nearest_place(meshes, count, x, y);
}

static track_pick pick_along(trk_mesh *const *meshes, size_t count, ray sight) {
    track_pick best = {0};
    double least = INFINITY;
    for (size_t path = 0; path < count; path++) {
        trk_hit hit;
        if (trk_mesh_pick_ray(meshes[path], sight.origin, sight.direction, &hit) &&
            v3_distance(hit.point, sight.origin) < least) {
            least = v3_distance(hit.point, sight.origin);
            best = (track_pick){path, trk_mesh_locate_hit(meshes[path], &hit), hit};
        }
    }
    return best;
}

track_pick pick_under_cursor(trk_mesh *const *meshes, size_t count, const camera *cam,
                             screen_point cursor, double ground) {
    ray sight = camera_ray(cam, cursor);
    if (cam->mode == CAMERA_TOP)
        return pick_from_above(meshes, count, sight.origin.x, sight.origin.y);

    /* What the near plane cuts away is not under the cursor. */
    camera_view view = camera_resolve(cam);
    double hidden = view.near / v3_dot(sight.direction, view.forward);
    sight.origin = v3_add_scaled(sight.origin, sight.direction, hidden);
    track_pick found = pick_along(meshes, count, sight);
    if (found.location.hit)
        return found;
    trk_vec3 point;
    if (!camera_point_on_plane(cam, cursor, ground, &point))
        return nothing_at(NAN, NAN);
    return nearest_place(meshes, count, point.x, point.y);
}
