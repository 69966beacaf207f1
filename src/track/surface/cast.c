/* Casting a ray at a collider.
 *
 * The test of a triangle is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
 * (2013). Space is sheared so that the ray runs along one axis, which leaves a test of a point in a
 * plane. Two triangles get exactly opposite numbers for the edge that they share, so one of them
 * takes the ray. That holds between chunks too: corners are measured from an anchor near the ray
 * that is on every chunk's lattice, which floats do exactly. */
#include <float.h>

#include "geom/lattice.h"
#include "track/surface/collider.h"

#define ANCHOR_CELLS 0.125 /* the step of the anchors' own lattice */

typedef struct cast {
    const trk_collider *collider;
    trk_vec3 origin, direction; /* of unit length */
    size_t axes[3];             /* the ray runs most nearly along the last */
    float shear[3];
    double start; /* how far along it is taken up, so that its numbers stay small */
    trk_vec3 anchor;
    float offset[3]; /* of that start from the anchor, sheared */
    float nearest;   /* from the start to the nearest hit, and until then the furthest allowed */
    const cluster *hit;
    uint32_t triangle; /* in its chunk */
} cast;

static inline void take_up(cast *ray, double start, double end) {
    const double way[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    size_t along = fabs(way[2]) >= 0.5 ? 2 : fabs(way[1]) > fabs(way[0]);
    size_t first = along == 0, second = along == 2 ? 1 : 2;
    trk_vec3 from = v3_add_scaled(ray->origin, ray->direction, start);
    ray->anchor = on_lattice(from, ANCHOR_CELLS * ray->collider->cell_size);
    const double rest[3] = {from.x - ray->anchor.x, from.y - ray->anchor.y, from.z - ray->anchor.z};
    double scale = 1 / way[along];
    ray->axes[0] = first;
    ray->axes[1] = second;
    ray->axes[2] = along;
    ray->shear[0] = (float)(way[first] * scale);
    ray->shear[1] = (float)(way[second] * scale);
    ray->shear[2] = (float)scale;
    ray->offset[0] = (float)(rest[first] - way[first] * scale * rest[along]);
    ray->offset[1] = (float)(rest[second] - way[second] * scale * rest[along]);
    ray->offset[2] = (float)rest[along];
    ray->start = start;
    ray->nearest = (float)lesser(end - start, FLT_MAX);
}

static inline bool any_of(lane_mask mask) {
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/* `anchor` is from the chunk's origin, by the collider's axes. */
static inline void test_block(cast *ray, const cluster *own, uint32_t number,
                              const float anchor[3]) {
    const triangle_block *block = &own->groups[number / BLOCK_LANES].blocks[number % BLOCK_LANES];
    const size_t *axes = ray->axes;
    lanes x[3], y[3], z[3];
    for (int i = 0; i < 3; i++) {
        z[i] = block->corners[axes[2]][i] - anchor[axes[2]];
        x[i] =
            block->corners[axes[0]][i] - anchor[axes[0]] - (ray->shear[0] * z[i] + ray->offset[0]);
        y[i] =
            block->corners[axes[1]][i] - anchor[axes[1]] - (ray->shear[1] * z[i] + ray->offset[1]);
    }
    lanes u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0],
          w = x[0] * y[1] - y[0] * x[1];
    lane_mask is_met = ~(((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0)));
    /* NaN if it is edge on */
    lanes distance =
        ((u * z[0] + v * z[1] + w * z[2]) / (u + v + w) - ray->offset[2]) * ray->shear[2];
    is_met &= (distance >= 0) & (distance <= ray->nearest);
    if (!any_of(is_met))
        return;
    distance = blend(is_met, distance, (lanes){0} + INFINITY);
    uint32_t low = distance[1] < distance[0], high = 2 + (uint32_t)(distance[3] < distance[2]);
    uint32_t lane = distance[high] < distance[low] ? high : low;
    ray->nearest = distance[lane];
    ray->hit = own;
    ray->triangle = number * BLOCK_LANES + lane;
}

/* A vector along a cluster's axes. */
static inline trk_vec3 turned(const cluster *own, trk_vec3 v) {
    return (trk_vec3){own->axis[0] * v.x + own->axis[1] * v.y,
                      own->axis[0] * v.y - own->axis[1] * v.x, v.z};
}

/* Tests the blocks that touch the box round a part of the ray, from `middle` to `half` each way. */
static inline void test_cluster(cast *ray, const cluster *own, trk_vec3 middle, trk_vec3 half) {
    middle = turned(own, v3_sub(middle, own->origin));
    half = turned(own, half);
    half = (trk_vec3){fabs(half.x), fabs(half.y), fabs(half.z)};
    float low[3], high[3], anchor[3];
    v3_to_floats(v3_sub(middle, half), low);
    v3_to_floats(v3_add(middle, half), high);
    if ((low[0] > own->max[0]) | (high[0] < own->min[0]) | (low[1] > own->max[1]) |
        (high[1] < own->min[1]))
        return;
    v3_to_floats(v3_sub(ray->anchor, own->origin), anchor);
    uint32_t first = own->first_block / BLOCK_LANES * BLOCK_LANES;
    lane_mask bits = {1, 2, 4, 8}, near = {0};
    for (uint32_t at = first; at < own->end_block; at += BLOCK_LANES, bits <<= BLOCK_LANES) {
        const block_group *group = &own->groups[at / BLOCK_LANES];
        near |= bits & (group->min[0] <= high[0]) & (group->max[0] >= low[0]) &
                (group->min[1] <= high[1]) & (group->max[1] >= low[1]) &
                (group->min[2] <= high[2]) & (group->max[2] >= low[2]);
    }
    uint32_t blocks = (uint32_t)(near[0] | near[1] | near[2] | near[3]);
    blocks &= (1U << (own->end_block - first)) - (1U << (own->first_block - first));
    for (; blocks; blocks &= blocks - 1)
        test_block(ray, own, first + (uint32_t)__builtin_ctz(blocks), anchor);
}

/* Whether a part of the ray is so short in plan that it passes at most four cells. */
static inline bool is_short(const cast *ray, double length) {
    return length * greater(fabs(ray->direction.x), fabs(ray->direction.y)) <=
           ray->collider->cell_size;
}

static inline void test_cells(cast *ray, double start, double end) {
    const trk_collider *collider = ray->collider;
    trk_vec3 middle = v3_add_scaled(ray->origin, ray->direction, (start + end) / 2);
    trk_vec3 half = v3_scale(ray->direction, (end - start) / 2);
    double scale = collider->cells_per_metre;
    for (uint32_t grid = 0; collider->used_grids >> grid; grid++, scale /= GRID_RATIO) {
        if (!(collider->used_grids >> grid & 1))
            continue;
        int64_t first = cell_of(middle.x - fabs(half.x), scale),
                last = cell_of(middle.x + fabs(half.x), scale);
        int64_t top = cell_of(middle.y + fabs(half.y), scale);
        for (int64_t row = cell_of(middle.y - fabs(half.y), scale); row <= top; row++)
            for (int64_t column = first; column <= last; column++) {
                uint32_t hash = cell_hash(column, row, grid);
                for (const cell_entry *entry = collider->table[hash & (collider->table_size - 1)];
                     entry; entry = entry->next)
                    if (entry->hash == hash)
                        test_cluster(ray, entry->listed, middle, half);
            }
    }
}

/* ---- Long rays ------------------------------------------------------------------------------- */

typedef struct long_cast {
    cast *ray;
    box_ranking ranking;
} long_cast;

static double distance_to_box(void *context, const box3 *bounds) {
    const cast *ray = ((const long_cast *)context)->ray;
    return box_entry(bounds, ray->origin, ray->direction);
}

static void visit_chunk(void *context, uint32_t id) {
    long_cast *search = context;
    cast *ray = search->ray;
    const collider_chunk *chunk = ray->collider->chunks[id];
    double slack =
        FLT_EPSILON * 16 * v3_distance(ray->collider->bounds.min, ray->collider->bounds.max);
    for (const cluster *own = chunk->clusters; own < chunk->clusters + chunk->cluster_count;
         own++) {
        box3 bounds =
            box_grown((box3){v3_of_floats(own->min), v3_of_floats(own->max)}, slack, slack);
        double range[2] = {0, ray->start + ray->nearest};
        if (box_clip_ray(&bounds, turned(own, v3_sub(ray->origin, own->origin)),
                         turned(own, ray->direction), range))
            test_cluster(ray, own,
                         v3_add_scaled(ray->origin, ray->direction, (range[0] + range[1]) / 2),
                         v3_scale(ray->direction, (range[1] - range[0]) / 2));
    }
    search->ranking.limit = ray->start + ray->nearest;
}

/* ---- The answer ------------------------------------------------------------------------------ */

static inline trk_vec3 corner_of(const triangle_block *block, size_t lane, size_t corner) {
    return (trk_vec3){block->corners[0][corner][lane], block->corners[1][corner][lane],
                      block->corners[2][corner][lane]};
}

/* Floats hold the distance along a long ray too roughly, so that is found again. */
static inline void describe_contact(const cast *ray, trk_contact *contact) {
    uint32_t number = ray->triangle / BLOCK_LANES, lane = ray->triangle % BLOCK_LANES;
    const block_group *group = &ray->hit->groups[number / BLOCK_LANES];
    const triangle_block *block = &group->blocks[number % BLOCK_LANES];
    trk_vec3 first = corner_of(block, lane, 0);
    trk_vec3 normal = v3_cross(v3_sub(corner_of(block, lane, 1), first),
                               v3_sub(corner_of(block, lane, 2), first));
    double size = v3_length(normal), facing = v3_dot(normal, ray->direction);
    contact->distance = ray->start + ray->nearest;
    if (ray->nearest > ray->collider->cell_size && facing != 0)
        contact->distance =
            v3_dot(normal, v3_add(v3_sub(ray->hit->origin, ray->origin), first)) / facing;
    contact->point = v3_add_scaled(ray->origin, ray->direction, contact->distance);
    contact->normal =
        size > 0 ? v3_scale(normal, copysign(1 / size, -facing)) : v3_scale(ray->direction, -1);
    contact->path = ray->collider->paths[ray->hit->path_id].index;
    contact->material = group->materials[number % BLOCK_LANES][lane];
}

bool trk_collider_cast(const trk_collider *collider, trk_vec3 origin, trk_vec3 direction,
                       double max_distance, trk_contact *contact) {
    double length = v3_length(direction), range[2] = {0, max_distance};
    if (!(length > 0 && max_distance >= 0 && isfinite(length + origin.x + origin.y + origin.z)) ||
        collider->entry_count == 0)
        return false;
    cast ray;
    ray.collider = collider;
    ray.origin = origin;
    ray.direction = v3_scale(direction, 1 / length);
    ray.hit = NULL;
    if (max_distance >
        collider->cell_size) { /* a ray from high above may be short within the box */
        box3 roomy = box_grown(collider->bounds, collider->cell_size / 4, collider->cell_size / 4);
        if (!box_clip_ray(&roomy, origin, ray.direction, range))
            return false;
    }
    take_up(&ray, range[0], range[1]);
    if (is_short(&ray, range[1] - range[0])) {
        test_cells(&ray, range[0], range[1]);
    } else {
        long_cast search = {&ray, {distance_to_box, visit_chunk, &search, range[1]}};
        tm_box_tree_rank(&collider->boxes, &search.ranking);
    }
    if (ray.hit)
        describe_contact(&ray, contact);
    return ray.hit != NULL;
}
