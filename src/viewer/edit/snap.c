/* Nearness is judged on screen, so snapping feels the same at any zoom. */
#include "viewer/edit/snap.h"

#include "base/vec3.h"
#include "viewer/edit/knots.h"

static const double REACH = 10;     /* window units */
static const double MAX_REACH = 20; /* in camera distances: beyond is as good as the horizon */
static const double BESIDE_WIDTHS = 5;

enum { MAX_CANDIDATES = 64 };

typedef struct snap_search {
    const editor *ed;
    const camera *cam;
    screen_point cursor;
    const selection *followers;
    bool onto_surface;
    snapped best;
} snap_search;

static bool is_in_reach(const snap_search *s, trk_vec3 point) {
    screen_point place;
    return camera_project(s->cam, point, &place) &&
           hypot(place.x - s->cursor.x, place.y - s->cursor.y) <= REACH;
}

static void offer(snap_search *s, snap_kind kind, trk_vec3 place) {
    if (kind > s->best.kind && is_in_reach(s, place))
        s->best = (snapped){place, kind};
}

static bool has_path(const selection *set, size_t path) {
    size_t index = selection_find(set, path, 0);
    return index < set->count && set->ranges[index].path == path;
}

static bool is_moving(const snap_search *s, size_t path) {
    return path == s->ed->path || has_path(&s->ed->selected, path) ||
           (s->followers && has_path(s->followers, path));
}

static void try_path(snap_search *s, size_t path, const trk_location *at) {
    const model *m = &s->ed->model;
    if (is_moving(s, path) || isnan(at->s))
        return;
    size_t knot = editor_nearest_knot(s->ed, path, at->s);
    offer(s, SNAP_KNOT, model_path(m, path).knots[knot].position);
    offer(s, SNAP_CENTRE, trk_mesh_place(model_mesh(m, path), at->s, 0));
    if (at->hit && s->onto_surface)
        offer(s, SNAP_SURFACE, trk_mesh_place(model_mesh(m, path), at->s, at->d));
}

/* Tries what is under the cursor, at any height, and then what is round `wanted` in plan. */
static snapped snap_to_paths(const editor *ed, const camera *cam, trk_vec3 wanted,
                             bool onto_surface, const selection *followers) {
    const trk_meshed *meshed = ed->model.meshed;
    snap_search s = {.ed = ed,
                     .cam = cam,
                     .followers = followers,
                     .onto_surface = onto_surface,
                     .best = {wanted, SNAP_NONE}};
    if (ed->model.path_count == 0 || !camera_project(cam, wanted, &s.cursor))
        return s.best;
    ray sight = camera_ray(cam, s.cursor);
    trk_hit hit;
    if (trk_meshed_pick_ray(meshed, sight.origin, sight.direction, &hit)) {
        trk_location at = trk_meshed_locate_hit(meshed, &hit);
        try_path(&s, at.path, &at);
    }
    double reach = REACH * camera_scale_at(cam, wanted);
    trk_vec3 room = {reach, reach, 2 * TRK_MAX_COORDINATE};
    uint32_t ids[MAX_CANDIDATES];
    size_t count =
        trk_meshed_search(meshed, v3_sub(wanted, room), v3_add(wanted, room), ids, MAX_CANDIDATES);
    for (size_t i = 0; i < count && i < MAX_CANDIDATES; i++) {
        trk_meshed_path path;
        if (trk_meshed_find(meshed, ids[i], &path) && !is_moving(&s, path.index)) {
            trk_location at = trk_mesh_locate(path.mesh, wanted.x, wanted.y);
            try_path(&s, path.index, &at);
        }
    }
    return s.best;
}

static double on_grid(double value, double step, double freedom) {
    return fabs(freedom) > 1e-9 ? round(value / step) * step : value;
}

/* Only the coordinates that the user is moving are rounded. */
static snapped snap(const editor *ed, const camera *cam, trk_vec3 wanted, axis_lock lock,
                    snapping to, bool onto_surface) {
    snapped result = {wanted, SNAP_NONE};
    if (to.to_paths && lock == LOCK_NONE)
        result = snap_to_paths(ed, cam, wanted, onto_surface, to.followers);
    if (result.kind != SNAP_NONE || !(to.grid > 0))
        return result;
    trk_vec3 right = camera_resolve(cam).right;
    trk_vec3 free = lock != LOCK_NONE   ? lock_axis(lock)
                    : is_side_view(cam) ? (trk_vec3){right.x, right.y, 1}
                                        : (trk_vec3){1, 1, 0};
    return (snapped){{on_grid(wanted.x, to.grid, free.x), on_grid(wanted.y, to.grid, free.y),
                      on_grid(wanted.z, to.grid, free.z)},
                     SNAP_GRID};
}

snapped snap_dragged(const editor *ed, const camera *cam, trk_vec3 wanted, axis_lock lock,
                     snapping to) {
    trk_path_desc path = model_path(&ed->model, ed->path);
    bool is_end = !path.closed && (ed->knot == 0 || ed->knot + 1 == path.knot_count);
    return snap(ed, cam, wanted, lock, to, is_end);
}

/* Where the cursor meets the plane through `point`: upright in the side view, and else level. */
static bool point_beside(const camera *cam, screen_point cursor, trk_vec3 point, trk_vec3 *found) {
    if (is_side_view(cam)) {
        ray sight = camera_ray(cam, cursor);
        *found = v3_add_scaled(sight.origin, sight.direction,
                               v3_dot(v3_sub(point, sight.origin), sight.direction));
        return true;
    }
    return camera_point_on_plane(cam, cursor, point.z, found) &&
           (cam->mode == CAMERA_TOP ||
            v3_distance(*found, cam->target) < MAX_REACH * cam->distance);
}

/* The scene's ground is at 0, or else at the track's lowest edge, where no path should start. */
static trk_vec3 start_level(const model *m, trk_vec3 place, double ground) {
    trk_location at = trk_meshed_locate(m->meshed, place.x, place.y);
    if (isnan(at.s))
        return place;
    trk_sample centre = trk_mesh_sample(model_mesh(m, at.path), at.s);
    if (ground != 0 || -at.margin < BESIDE_WIDTHS * (centre.width_left + centre.width_right))
        place.z = centre.position.z;
    return place;
}

bool snap_new_knot(const editor *ed, const camera *cam, screen_point cursor, double ground,
                   snapping to, snapped *result) {
    trk_vec3 place;
    if (!point_beside(cam, cursor, (trk_vec3){cam->target.x, cam->target.y, ground}, &place))
        return false;
    size_t anchor = editor_anchor(ed, place);
    trk_vec3 level = anchor == NO_KNOT ? start_level(&ed->model, place, ground)
                                       : model_path(&ed->model, ed->path).knots[anchor].position;
    if (!point_beside(cam, cursor, level, &place))
        return false;
    *result = snap(ed, cam, place, LOCK_NONE, to, true);
    return true;
}
