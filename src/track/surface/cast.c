/* Casting a ray at a collider.
 *
 * The test of a triangle is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
 * (2013). Space is sheared so that the ray runs along one axis, which leaves a test of a point in a
 * plane. Two triangles get exactly opposite numbers for the edge that they share, so one of them
 * takes the ray. Four triangles are tested at once, without a branch. */
#include <float.h>

#include "base/vec3.h"
#include "platform/memory.h"
#include "track/surface/collider.h"

#define SHORT_RAY_CELLS 8 /* floats hold a ray of this length well */

enum { FETCHED_BLOCKS = 6 }; /* of a cell, before any is tested */

typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

typedef struct cast {
    const trk_collider *collider;
    trk_vec3 origin, direction; /* of unit length */
    size_t axes[3];             /* the ray runs most nearly along the last */
    float shear[3];
    double distance; /* of the nearest hit, and until there is one the greatest allowed */
    const triangle_block *block; /* of that hit, or NULL */
    size_t lane;
} cast;

static void choose_axes(cast *ray) {
    const double way[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    size_t along = 2;
    if (fabs(way[2]) < 0.5)
        along = fabs(way[1]) > fabs(way[0]);
    ray->axes[0] = along == 0;
    ray->axes[1] = along == 2 ? 1 : 2;
    ray->axes[2] = along;
    double scale = 1 / way[along];
    ray->shear[0] = (float)(way[ray->axes[0]] * scale);
    ray->shear[1] = (float)(way[ray->axes[1]] * scale);
    ray->shear[2] = (float)scale;
}

/* The ray in one cell's floats, with its axes in the ray's order. */
typedef struct local_ray {
    float origin[3], shear[3];
} local_ray;

/* How far the ray goes to each triangle's plane, where `is_met` says that it passes through. */
static inline lanes meet_block(const triangle_block *block, const size_t axes[3],
                               const local_ray *ray, lane_mask *is_met) {
    const lanes *x = block->corners[axes[0]], *y = block->corners[axes[1]];
    const lanes *z = block->corners[axes[2]];
    lanes az = z[0] - ray->origin[2], bz = z[1] - ray->origin[2], cz = z[2] - ray->origin[2];
    lanes ax = x[0] - ray->origin[0] - ray->shear[0] * az;
    lanes ay = y[0] - ray->origin[1] - ray->shear[1] * az;
    lanes bx = x[1] - ray->origin[0] - ray->shear[0] * bz;
    lanes by = y[1] - ray->origin[1] - ray->shear[1] * bz;
    lanes cx = x[2] - ray->origin[0] - ray->shear[0] * cz;
    lanes cy = y[2] - ray->origin[1] - ray->shear[1] * cz;
    lanes u = bx * cy - by * cx, v = cx * ay - cy * ax, w = ax * by - ay * bx;
    *is_met = ~(((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0)));
    return (u * az + v * bz + w * cz) * ray->shear[2] / (u + v + w); /* NaN if it is edge on */
}

static inline lane_mask blend(lane_mask choice, lane_mask chosen, lane_mask otherwise) {
    return (choice & chosen) | (~choice & otherwise);
}

/* The ray is taken up from `start` along it, so that its numbers stay small. */
static inline void test_cell(cast *ray, const cell *at, double start) {
    trk_vec3 from =
        v3_add_scaled(v3_sub(ray->origin, cell_corner(ray->collider, at)), ray->direction, start);
    const float origin[3] = {(float)from.x, (float)from.y, (float)from.z};
    const local_ray local = {{origin[ray->axes[0]], origin[ray->axes[1]], origin[ray->axes[2]]},
                             {ray->shear[0], ray->shear[1], ray->shear[2]}};
    const triangle_block *blocks = &ray->collider->blocks[at->first_block];
    fetch_lines(blocks, FETCHED_BLOCKS * sizeof *blocks);
    double length = lesser(ray->distance - start, FLT_MAX / 2);
    float lowest = (float)(from.z + length * lesser(ray->direction.z, 0));
    lanes nearest = (lanes){0} + (float)length;
    lane_mask nearest_block = (lane_mask){0} - 1;
    for (int32_t i = 0; i == 0 || blocks[i - 1].next_top >= lowest; i++) {
        lane_mask is_met;
        lanes distance = meet_block(&blocks[i], ray->axes, &local, &is_met);
        is_met &= (distance >= 0) & (distance <= nearest);
        nearest = (lanes)blend(is_met, (lane_mask)distance, (lane_mask)nearest);
        nearest_block = blend(is_met, (lane_mask){0} + i, nearest_block);
    }
    nearest =
        (lanes)blend(nearest_block >= 0, (lane_mask)nearest, (lane_mask)((lanes){0} + INFINITY));
    size_t low = nearest[1] < nearest[0], high = 2 + (size_t)(nearest[3] < nearest[2]);
    size_t lane = nearest[high] < nearest[low] ? high : low;
    if (nearest_block[lane] >= 0) {
        ray->distance = lesser(start + nearest[lane], ray->distance);
        ray->block = &blocks[nearest_block[lane]];
        ray->lane = lane;
    }
}

/* Tests the cells under the ray from `start` to `end` along it. Returns false, having done nothing,
 * if those are many. */
static inline bool test_few_cells(cast *ray, double start, double end) {
    const trk_collider *grid = ray->collider;
    double scale = grid->cells_per_metre;
    if (!((end - start) * scale <= SHORT_RAY_CELLS))
        return false;
    double x = (ray->origin.x - grid->corner_x) * scale, dx = ray->direction.x * scale;
    double y = (ray->origin.y - grid->corner_y) * scale, dy = ray->direction.y * scale;
    double x0 = x + start * dx, x1 = x + end * dx, y0 = y + start * dy, y1 = y + end * dy;
    uint32_t first_column = (uint32_t)clamp(lesser(x0, x1), 1, grid->column_limit);
    uint32_t last_column = (uint32_t)clamp(greater(x0, x1), 1, grid->column_limit);
    uint32_t first_row = (uint32_t)clamp(lesser(y0, y1), 1, grid->row_limit);
    uint32_t last_row = (uint32_t)clamp(greater(y0, y1), 1, grid->row_limit);
    if (last_column - first_column + last_row - first_row > 3)
        return false;
    for (uint32_t column = first_column; column <= last_column; column++) {
        for (uint32_t row = first_row; row <= last_row; row++) {
            const cell *at = cell_entry(grid->cells, grid->table_size, cell_key(column, row));
            if (at->key)
                test_cell(ray, at, start);
        }
    }
    return true;
}

/* ---- Long rays ------------------------------------------------------------------------------- */

typedef struct long_cast {
    cast *ray;
    box_ranking ranking;
} long_cast;

static double distance_to_box(void *context, const box3 *bounds) {
    const cast *ray = ((const long_cast *)context)->ray;
    double range[2] = {0, INFINITY};
    return box_clip_ray(bounds, ray->origin, ray->direction, range) ? range[0] : INFINITY;
}

/* Where to take a ray up that enters a box at `distance`: early enough that rounding puts no hit
 * behind it. */
static double start_before(const cast *ray, double distance) {
    return greater(distance - ray->collider->cell_size / 4, 0);
}

static void visit_cell(void *context, uint32_t id) {
    long_cast *search = context;
    const trk_collider *collider = search->ray->collider;
    box3 bounds = tm_box_tree_get(&collider->boxes, id);
    test_cell(search->ray, &collider->cells[collider->entries[id]],
              start_before(search->ray, distance_to_box(search, &bounds)));
    search->ranking.limit = search->ray->distance;
}

/* A ray from high above is short enough once it is cut to the box of the track. */
static void cast_far(cast *ray) {
    double range[2] = {0, ray->distance};
    if (!box_clip_ray(&ray->collider->bounds, ray->origin, ray->direction, range) ||
        test_few_cells(ray, start_before(ray, range[0]), range[1]))
        return;
    long_cast search = {ray, {distance_to_box, visit_cell, &search, ray->distance}};
    tm_box_tree_rank(&ray->collider->boxes, &search.ranking);
}

/* ---- The answer ------------------------------------------------------------------------------ */

static inline trk_vec3 corner_of(const triangle_block *block, size_t lane, size_t corner) {
    return (trk_vec3){block->corners[0][corner][lane], block->corners[1][corner][lane],
                      block->corners[2][corner][lane]};
}

static inline void describe_contact(const cast *ray, trk_contact *contact) {
    trk_vec3 first = corner_of(ray->block, ray->lane, 0);
    trk_vec3 normal = v3_cross(v3_sub(corner_of(ray->block, ray->lane, 1), first),
                               v3_sub(corner_of(ray->block, ray->lane, 2), first));
    double size = v3_length(normal);
    uint32_t label = ray->block->labels[ray->lane];
    contact->distance = ray->distance;
    contact->point = v3_add_scaled(ray->origin, ray->direction, ray->distance);
    /* Rounding to floats may have left a sliver no area. */
    contact->normal = size > 0
                          ? v3_scale(normal, copysign(1 / size, -v3_dot(normal, ray->direction)))
                          : v3_scale(ray->direction, -1);
    contact->path = label >> LABEL_MATERIAL_BITS;
    contact->material = label & ((1U << LABEL_MATERIAL_BITS) - 1);
    contact->reserved[0] = contact->reserved[1] = 0;
}

bool trk_collider_cast(const trk_collider *collider, trk_vec3 origin, trk_vec3 direction,
                       double max_distance, trk_contact *contact) {
    double length = v3_length(direction);
    if (!(length > 0 && max_distance >= 0 && isfinite(length + origin.x + origin.y + origin.z)) ||
        collider->cell_count == 0)
        return false;
    cast ray;
    ray.collider = collider;
    ray.origin = origin;
    ray.direction = v3_scale(direction, 1 / length);
    ray.distance = max_distance;
    ray.block = NULL;
    ray.lane = 0;
    choose_axes(&ray);
    if (!test_few_cells(&ray, 0, max_distance))
        cast_far(&ray);
    if (ray.block)
        describe_contact(&ray, contact);
    return ray.block != NULL;
}
