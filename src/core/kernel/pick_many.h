/* Picks many points at once. A group of points goes down together, one level at a time: the tree's
 * nodes, the chunks' leaves, the leaves' triangles, and the exact test. Each level asks for the
 * memory of the next, which then arrives while the other points are worked on. And as a level only
 * lists what it finds, it has few branches to mispredict. */
#ifndef CORE_KERNEL_PICK_MANY_H
#define CORE_KERNEL_PICK_MANY_H

#include "core/kernel/pick.h"

enum {
    GROUP_POINTS = 32,
    MOST_LEADS = 8 * GROUP_POINTS,
    MOST_FINDS = MOST_LEADS + 3 * FANOUT,
    CACHED_CHUNKS = 48 /* a mesh this small gains nothing by asking for its memory early */
};

/* A node or a chunk in which a point may yet be. */
struct lead {
    const void *holder;
    float x, y;            /* the point, from the tree's origin or the chunk's */
    uint32_t point;        /* its number in the group */
    uint32_t quads_before; /* the holder's */
};

/* What a level has found. Each item is the number of a lead, and then five bits for each part that
 * has been chosen within it: a slot or a leaf, and a bit of triangles_near. */
struct finds {
    size_t count;
    uint32_t items[MOST_FINDS];
};

enum { PART_BITS = 5, PARTS = 1 << PART_BITS };

struct group {
    const double *xy;
    trk_point_pick *picks;
    float reach;
    bool fetches;
};

/* A point whose finds have no room is left to the caller. */
INLINE bool has_room(struct group group, size_t count, const struct lead *lead) {
    if (count > MOST_LEADS)
        group.picks[lead->point].chunk = SEVERAL_CHUNKS;
    return count <= MOST_LEADS;
}

/* From nodes to their children. Returns how many leads those are. */
INLINE size_t lead_to_children(const struct tree *tree, struct group group, const struct lead *from,
                               size_t from_count, struct lead *to, bool to_chunks) {
    uint32_t finds[MOST_FINDS];
    size_t count = 0;
    for (uint32_t i = 0; i < from_count; i++) {
        const struct node *node = from[i].holder;
        if (has_room(group, count, &from[i]))
            count += list_bits(finds + count, i * PARTS,
                               boxes_round(&node->boxes, from[i].x, from[i].y));
    }
    for (size_t i = 0; i < count; i++) {
        struct lead lead = from[finds[i] / PARTS];
        const struct node *node = lead.holder;
        const struct entry *entry = &node->entries[finds[i] % PARTS];
        lead.quads_before += node->before[finds[i] % PARTS].quads;
        lead.holder = to_chunks ? (const void *)entry->chunk : &tree->nodes[entry->node];
        if (group.fetches)
            fetch_lines(lead.holder, to_chunks ? sizeof(struct chunk) : sizeof node->boxes);
        to[i] = lead;
    }
    return count;
}

INLINE void find_leaves(struct group group, struct lead *leads, size_t lead_count,
                        struct finds *leaves) {
    size_t count = 0;
    for (uint32_t i = 0; i < lead_count; i++) {
        const double *point = group.xy + 2 * leads[i].point;
        struct local_point at = point_in_chunk(leads[i].holder, point[0], point[1], group.reach);
        leads[i].x = at.x;
        leads[i].y = at.y;
        if (has_room(group, count, &leads[i]))
            count += list_bits(leaves->items + count, i * PARTS, leaves_near(leads[i].holder, at));
    }
    leaves->count = count;
}

INLINE void fetch_leaf(const struct lead *leads, uint32_t leaf) {
    const struct chunk *chunk = leads[leaf / PARTS].holder;
    const float *left = chunk->edges + leaf % PARTS * LEAF_QUADS;
    UNROLLED
    for (size_t i = 0; i < 4; i++) /* x and y of each edge */
        fetch_lines(left + (i / 2 * 3 + i % 2) * chunk->stride, 2 * CACHE_LINE);
}

INLINE void find_triangles(struct group group, const struct lead *leads, const struct finds *leaves,
                           struct finds *triangles) {
    enum { AHEAD = 4 };
    size_t count = 0;
    for (size_t i = 0; group.fetches && i < AHEAD && i < leaves->count; i++)
        fetch_leaf(leads, leaves->items[i]);
    for (size_t i = 0; i < leaves->count; i++) {
        if (group.fetches && i + AHEAD < leaves->count)
            fetch_leaf(leads, leaves->items[i + AHEAD]);
        uint32_t leaf = leaves->items[i];
        const struct lead *lead = &leads[leaf / PARTS];
        uint32_t bits = triangles_near(lead->holder, leaf % PARTS,
                                       (struct local_point){lead->x, lead->y, group.reach});
        if (!has_room(group, count, lead))
            continue;
        /* There is nearly always one or none, which so needs no branch. */
        triangles->items[count] = leaf * PARTS + (uint32_t)__builtin_ctz(bits | 1U << 31);
        count += bits != 0;
        while (bits &= bits - 1)
            triangles->items[count++] = leaf * PARTS + (uint32_t)__builtin_ctz(bits);
    }
    triangles->count = count;
}

INLINE void test_triangles(struct group group, const struct lead *leads,
                           const struct finds *triangles) {
    for (size_t i = 0; i < triangles->count; i++) {
        uint32_t item = triangles->items[i];
        const struct lead *lead = &leads[item / (PARTS * PARTS)];
        const struct chunk *chunk = lead->holder;
        const double *point = group.xy + 2 * lead->point;
        trk_point_pick *pick = &group.picks[lead->point];
        uint32_t triangle = triangle_of_bit(item / PARTS % PARTS, item % PARTS);
        struct surface_point found = {0};
        if (test_triangle(chunk, triangle, point[0], point[1], &found, NULL) == PICK_MISS)
            continue;
        if (pick->chunk != TRK_NO_CHUNK)
            pick->chunk = SEVERAL_CHUNKS;
        else
            *pick = (trk_point_pick){.triangle = 2 * (size_t)lead->quads_before + triangle,
                                     .chunk = chunk->id,
                                     .z = found.point.z};
    }
}

static void pick_points(const struct tree *tree, double step, const double *xy, size_t count,
                        trk_point_pick *picks) {
    const struct node *root = &tree->nodes[tree->root];
    struct lead leads[2][MOST_FINDS];
    struct finds leaves, triangles;
    for (size_t first = 0; first < count; first += GROUP_POINTS) {
        const struct group group = {xy + 2 * first, picks + first, (float)(ROUNDING_STEPS * step),
                                    tree->chunk_count > CACHED_CHUNKS};
        size_t lead_count = count - first < GROUP_POINTS ? count - first : GROUP_POINTS;
        for (uint32_t i = 0; i < lead_count; i++) {
            struct local_point at = point_in_tree(tree, group.xy[2 * i], group.xy[2 * i + 1], 0);
            group.picks[i] = (trk_point_pick){.chunk = TRK_NO_CHUNK, .z = NAN};
            leads[0][i] = (struct lead){root, at.x, at.y, i, 0};
        }
        int now = 0;
        for (uint32_t level = 0; level < root->height; level++, now = !now)
            lead_count = lead_to_children(tree, group, leads[now], lead_count, leads[!now], false);
        lead_count = lead_to_children(tree, group, leads[now], lead_count, leads[!now], true);
        find_leaves(group, leads[!now], lead_count, &leaves);
        find_triangles(group, leads[!now], &leaves, &triangles);
        test_triangles(group, leads[!now], &triangles);
    }
}

#endif
