/* Slicing a view, and putting a square round each slice. */
#include "render/detail/sunlight.h"

/* From the west-south-west, 31 degrees up: from the side in the default view, where it shows the
 * shape of the land best. */
static const trk_vec3 TO_SUN = {-0.76, -0.395, 0.516};

/* The first slice counts as starting here, in nears, though it covers what is nearer too. */
static const double FIRST_DEPTH_NEARS = 20;
static const double LEAST_RATIO = 1.6, MOST_RATIO = 5; /* of a slice's far depth to its near */
static const double ONLY_RATIO = 5;                    /* the most, if there is one slice */
static const double SIZES_PER_DOUBLING = 4;
static const double MARGIN = 1.04; /* for the filter, and for the move to a whole texel */

/* How much deeper in the view than a model its shadow is taken to fall, at most. */
static const double SHADOW_RADII = 5, SHADOW_DEPTHS = 0.1;

enum { CORNER_COUNT = 8 };

sun_axes sun_axes_make(void) {
    trk_vec3 back = v3_unit(TO_SUN);
    trk_vec3 across = v3_unit((trk_vec3){-back.y, back.x, 0});
    return (sun_axes){across, v3_cross(back, across), back};
}

trk_vec3 shadow_on_level(trk_vec3 point, double z) {
    return v3_add_scaled(point, TO_SUN, -greater(point.z - z, 0) / TO_SUN.z);
}

static trk_vec3 along_axes(const sun_axes *sun, trk_vec3 v) {
    return (trk_vec3){v3_dot(v, sun->across), v3_dot(v, sun->upwards), v3_dot(v, sun->back)};
}

static trk_vec3 corner_of(box3 bounds, int i) {
    return (trk_vec3){(i & 1 ? bounds.max : bounds.min).x, (i & 2 ? bounds.max : bounds.min).y,
                      (i & 4 ? bounds.max : bounds.min).z};
}

/* From the eye: the four corners of the window at a slice's near depth, then at its far depth. */
static trk_vec3 slice_corner(const camera_view *view, const viewport *port, interval depths,
                             int i) {
    double depth = i & 4 ? depths.to : depths.from;
    double scale = view->spread * (view->orthographic ? 1 : depth);
    double x = (i & 1 ? port->width : 0) - view->centre.x;
    double y = view->centre.y - (i & 2 ? port->height : 0);
    return v3_add_scaled(v3_add_scaled(v3_scale(view->forward, depth), view->right, x * scale),
                         view->up, y * scale);
}

/* The depths at which the camera may see any of `bounds`, which is measured from the eye. */
static interval depths_of(const camera_view *view, const viewport *port, box3 bounds) {
    interval depths = {INFINITY, -INFINITY};
    interval falls = depths; /* of lines of sight, for each metre of depth */
    for (int i = 0; i < CORNER_COUNT; i++) {
        double depth = v3_dot(corner_of(bounds, i), view->forward);
        double fall = -slice_corner(view, port, (interval){1, 1}, i).z;
        depths = (interval){lesser(depths.from, depth), greater(depths.to, depth)};
        falls = (interval){lesser(falls.from, fall), greater(falls.to, fall)};
    }
    if (view->orthographic)
        return depths;
    if (bounds.max.z < 0 && falls.to > 0)
        depths.from = greater(depths.from, -bounds.max.z / falls.to);
    if (bounds.min.z < 0 && falls.from > 0)
        depths.to = lesser(depths.to, -bounds.min.z / falls.from);
    depths.from = greater(depths.from, view->near);
    return depths;
}

static cascade cover(const camera_view *view, const viewport *port, box3 bounds, interval depths,
                     int texels) {
    sun_axes sun = sun_axes_make();
    box3 slice = EMPTY_BOX3;
    box3 all = EMPTY_BOX3;
    for (int i = 0; i < CORNER_COUNT; i++) {
        slice = box_with(slice, along_axes(&sun, slice_corner(view, port, depths, i)));
        all = box_with(all, along_axes(&sun, corner_of(bounds, i)));
    }
    box3 both = {v3_max(slice.min, all.min), v3_min(slice.max, all.max)};
    trk_vec3 size = v3_sub(both.max, both.min);
    double needed = greater(greater(size.x, size.y), 2 * size.z / CASCADE_DEPTH_SIDES);
    double side = exp2(ceil(SIZES_PER_DOUBLING * log2(MARGIN * greater(needed, view->near))) /
                       SIZES_PER_DOUBLING);
    double texel = side / texels;
    trk_vec3 eye = along_axes(&sun, view->eye);
    trk_vec3 centre = v3_lerp(both.min, both.max, 0.5);
    centre.x -= remainder(centre.x + eye.x, texel);
    centre.y -= remainder(centre.y + eye.y, texel);
    return (cascade){centre, side, depths.from, depths.to};
}

bool cascade_may_need(const cascade *map, const camera_view *view, trk_vec3 centre, double radius) {
    sun_axes sun = sun_axes_make();
    trk_vec3 place = v3_sub(centre, view->eye);
    trk_vec3 offset = v3_sub(along_axes(&sun, place), map->centre);
    double depth = v3_dot(place, view->forward);
    return greater(fabs(offset.x), fabs(offset.y)) < map->side / 2 + radius &&
           depth > map->start - SHADOW_RADII * radius - SHADOW_DEPTHS * fabs(map->start);
}

size_t cascades_fit(const camera *cam, box3 bounds, int texels, size_t most, cascade *cascades) {
    camera_view view = camera_resolve(cam);
    bounds = box_moved(bounds, v3_scale(view.eye, -1));
    interval depths = depths_of(&view, &cam->viewport, bounds);
    if (!(depths.from < depths.to))
        return 0;
    if (view.orthographic) {
        cascades[0] = cover(&view, &cam->viewport, bounds, depths, texels);
        return 1;
    }
    double first = greater(depths.from, FIRST_DEPTH_NEARS * view.near);
    double count = clamp(ceil(log(depths.to / first) / log(LEAST_RATIO)), 1, (double)most);
    double ratio = lesser(pow(depths.to / first, 1 / count), most > 1 ? MOST_RATIO : ONLY_RATIO);
    interval slice = {.to = depths.from};
    for (size_t i = 0; i < (size_t)count; i++) {
        slice = (interval){slice.to, first * pow(ratio, (double)i + 1)};
        cascades[i] = cover(&view, &cam->viewport, bounds, slice, texels);
    }
    return (size_t)count;
}
