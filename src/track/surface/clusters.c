/* Copying a chunk's triangles into blocks and clusters, and listing the cells that those reach. */
#include "platform/memory.h"
#include "track/surface/collider.h"

#define BOX_SLACK 0x1p-20f /* of a box's largest coordinate: far more than floats round by */
#define FREE_CELLS 4.0f    /* a cluster may always grow to this area, */
#define MOST_GROWTH 1.5f   /* and past that by this factor for one block */

enum { CLUSTER_BLOCKS = 16, MAX_CELLS = 256 /* in the upright box round a cluster */ };

typedef struct chunk_draft {
    const trk_collider *collider;
    cluster *clusters;
    cell_entry *entries;
    uint32_t *owners; /* the number of each entry's cluster */
    size_t cluster_count, entry_count, cluster_capacity, entry_capacity, owner_capacity;
    box3 bounds;
} chunk_draft;

/* ---- Blocks ---------------------------------------------------------------------------------- */

static void fill_block(block_group *group, size_t lane, const triangle_mesh *mesh, size_t first) {
    const uint32_t *own[BLOCK_LANES];
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        own[i] = mesh->indices + (first + 3 * i < mesh->index_count ? first + 3 * i : first);
        group->materials[lane][i] = mesh->materials[own[i][0]];
    }
    for (size_t corner = 0; corner < 3; corner++) {
        const float *a = mesh->vertices[own[0][corner]].position,
                    *b = mesh->vertices[own[1][corner]].position;
        const float *c = mesh->vertices[own[2][corner]].position,
                    *d = mesh->vertices[own[3][corner]].position;
        for (size_t axis = 0; axis < 3; axis++)
            group->blocks[lane].corners[axis][corner] = (lanes){a[axis], b[axis], c[axis], d[axis]};
    }
}

static inline lanes least(lanes a, lanes b) {
    return blend(a < b, a, b);
}

static inline lanes most(lanes a, lanes b) {
    return blend(a > b, a, b);
}

/* A block's box along a cluster's axes; the last lane is not used. */
static void bound_block(const triangle_block *block, const float axis[2], lanes *min, lanes *max) {
    lanes low[3], high[3];
    for (int i = 0; i < 3; i++) {
        lanes at[3];
        for (int corner = 0; corner < 3; corner++) {
            lanes x = block->corners[0][corner], y = block->corners[1][corner];
            at[corner] = i == 0   ? axis[0] * x + axis[1] * y
                         : i == 1 ? axis[0] * y - axis[1] * x
                                  : block->corners[2][corner];
        }
        low[i] = least(least(at[0], at[1]), at[2]);
        high[i] = most(most(at[0], at[1]), at[2]);
    }
    *min = (lanes){low[0][0], low[1][0], low[2][0], low[2][0]};
    *max = (lanes){high[0][0], high[1][0], high[2][0], high[2][0]};
    for (int i = 1; i < BLOCK_LANES; i++) {
        *min = least(*min, (lanes){low[0][i], low[1][i], low[2][i], low[2][i]});
        *max = most(*max, (lanes){high[0][i], high[1][i], high[2][i], high[2][i]});
    }
    lanes size = most(*max, -*min);
    float slack = BOX_SLACK * (size[0] + size[1] + size[2]);
    *min -= slack;
    *max += slack;
}

/* A quad's triangles start with an edge that runs across the road, or along it. */
static void choose_axis(const triangle_block *block, float axis[2]) {
    axis[0] = 1;
    axis[1] = 0;
    float longest = 0;
    for (int lane = 0; lane < BLOCK_LANES; lane++) {
        float x = block->corners[0][1][lane] - block->corners[0][0][lane];
        float y = block->corners[1][1][lane] - block->corners[1][0][lane],
              length = sqrtf(x * x + y * y);
        if (length > longest) {
            longest = length;
            axis[0] = x / length;
            axis[1] = y / length;
        }
    }
}

/* ---- Clusters -------------------------------------------------------------------------------- */

static bool add_entry(chunk_draft *draft, uint32_t hash, uint32_t grid) {
    const trk_allocator *allocator = &draft->collider->allocator;
    if (!RESERVE(allocator, draft->entries, draft->entry_capacity, draft->entry_count + 1) ||
        !RESERVE(allocator, draft->owners, draft->owner_capacity, draft->entry_count + 1))
        return false;
    draft->owners[draft->entry_count] = (uint32_t)draft->cluster_count;
    draft->entries[draft->entry_count++] = (cell_entry){.hash = hash, .grid = grid};
    return true;
}

static bool add_cluster(chunk_draft *draft, const cluster *own) {
    double x = own->axis[0], y = own->axis[1];
    trk_vec3 middle = v3_lerp(v3_of_floats(own->min), v3_of_floats(own->max), 0.5);
    trk_vec3 half = v3_sub(v3_of_floats(own->max), middle);
    trk_vec3 centre = v3_add(own->origin, (trk_vec3){x * middle.x - y * middle.y,
                                                     y * middle.x + x * middle.y, middle.z});
    trk_vec3 reach = {fabs(x) * half.x + fabs(y) * half.y, fabs(y) * half.x + fabs(x) * half.y,
                      half.z};
    box3 bounds = {v3_sub(centre, reach), v3_add(centre, reach)};
    double size = draft->collider->cell_size;
    uint32_t grid = 0;
    for (; grid + 1 < GRID_COUNT &&
           (2 * reach.x + size) * (2 * reach.y + size) > MAX_CELLS * size * size;
         grid++)
        size *= GRID_RATIO;
    double scale = 1 / size, margin = size * (fabs(x) + fabs(y)) / 2;
    for (int64_t row = cell_of(bounds.min.y, scale), top = cell_of(bounds.max.y, scale); row <= top;
         row++)
        for (int64_t column = cell_of(bounds.min.x, scale), last = cell_of(bounds.max.x, scale);
             column <= last; column++) {
            double dx = ((double)column + 0.5) * size - centre.x,
                   dy = ((double)row + 0.5) * size - centre.y;
            if (fabs(x * dx + y * dy) <= half.x + margin &&
                fabs(x * dy - y * dx) <= half.y + margin &&
                !add_entry(draft, cell_hash(column, row, grid), grid))
                return false;
        }
    if (!RESERVE(&draft->collider->allocator, draft->clusters, draft->cluster_capacity,
                 draft->cluster_count + 1))
        return false;
    draft->clusters[draft->cluster_count++] = *own;
    draft->bounds = box_union(draft->bounds, bounds);
    return true;
}

static float plan_area(lanes min, lanes max) {
    return (max[0] - min[0]) * (max[1] - min[1]);
}

/* Takes blocks from the cluster's first on, for as long as it stays compact. */
static void grow_cluster(cluster *own, block_group *groups, uint32_t block_count, float free_area) {
    lanes min = (lanes){0} + INFINITY, max = -min;
    uint32_t at = own->first_block;
    choose_axis(&groups[at / BLOCK_LANES].blocks[at % BLOCK_LANES], own->axis);
    for (; at < block_count && at / BLOCK_LANES < (own->first_block + CLUSTER_BLOCKS) / BLOCK_LANES;
         at++) {
        block_group *group = &groups[at / BLOCK_LANES];
        lanes low, high;
        bound_block(&group->blocks[at % BLOCK_LANES], own->axis, &low, &high);
        float area = plan_area(least(min, low), most(max, high));
        if (area > free_area && area > MOST_GROWTH * plan_area(min, max))
            break;
        min = least(min, low);
        max = most(max, high);
        for (int axis = 0; axis < 3; axis++) {
            group->min[axis][at % BLOCK_LANES] = low[axis];
            group->max[axis][at % BLOCK_LANES] = high[axis];
        }
    }
    own->end_block = at;
    memcpy(own->min, &min, sizeof own->min);
    memcpy(own->max, &max, sizeof own->max);
}

static collider_chunk *finish(const chunk_draft *draft, block_group *groups, size_t group_count) {
    size_t bytes = sizeof(collider_chunk) + draft->cluster_count * sizeof(cluster) +
                   draft->entry_count * sizeof(cell_entry);
    collider_chunk *own = tm_allocate(&draft->collider->allocator, 1, bytes);
    if (!own)
        return NULL;
    cluster *clusters = (cluster *)(own + 1);
    *own = (collider_chunk){.bounds = draft->bounds,
                            .groups = groups,
                            .clusters = clusters,
                            .entries = (cell_entry *)(clusters + draft->cluster_count),
                            .cluster_count = draft->cluster_count,
                            .entry_count = draft->entry_count,
                            .bytes = bytes + group_count * sizeof *groups};
    for (size_t i = 0; i < own->cluster_count; i++)
        clusters[i] = draft->clusters[i];
    for (size_t i = 0; i < own->entry_count; i++) {
        own->entries[i] = draft->entries[i];
        own->entries[i].listed = &clusters[draft->owners[i]];
    }
    return own;
}

collider_chunk *tm_collider_chunk_create(const trk_collider *collider, const triangle_mesh *mesh,
                                         trk_vec3 origin, uint32_t path_id) {
    const trk_allocator *allocator = &collider->allocator;
    uint32_t block_count = (uint32_t)((mesh->index_count / 3 + BLOCK_LANES - 1) / BLOCK_LANES);
    size_t group_count = block_count / BLOCK_LANES + 1;
    block_group *groups = tm_allocate_aligned(allocator, group_count, sizeof *groups);
    if (!groups)
        return NULL;
    groups[group_count - 1] = (block_group){0};
    for (size_t i = 0; i < block_count; i++)
        fill_block(&groups[i / BLOCK_LANES], i % BLOCK_LANES, mesh, (size_t)3 * BLOCK_LANES * i);
    chunk_draft draft = {.collider = collider, .bounds = EMPTY_BOX3};
    cluster next = {.origin = origin, .groups = groups, .path_id = path_id};
    bool done = true;
    for (; done && next.first_block < block_count; next.first_block = next.end_block) {
        grow_cluster(&next, groups, block_count,
                     FREE_CELLS * (float)(collider->cell_size * collider->cell_size));
        done = add_cluster(&draft, &next);
    }
    collider_chunk *own = done ? finish(&draft, groups, group_count) : NULL;
    tm_release(allocator, draft.clusters);
    tm_release(allocator, draft.entries);
    tm_release(allocator, draft.owners);
    if (!own)
        tm_release_aligned(allocator, groups);
    return own;
}

void tm_collider_chunk_destroy(collider_chunk *own, const trk_allocator *allocator) {
    if (own)
        tm_release_aligned(allocator, own->groups);
    tm_release(allocator, own);
}
