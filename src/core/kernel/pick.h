/* The usual pick: no tolerance, and at most one triangle at the point. Nothing has to be chosen
 * then, so the search and the exact test are one piece of code, with no calls between them. */
#ifndef CORE_KERNEL_PICK_H
#define CORE_KERNEL_PICK_H

#include "core/chunk/contains.h"
#include "core/kernel/search.h"

/* Inlined, so that a pick's corners stay in registers. `hit` may be NULL. */
INLINE enum pick_outcome test_triangle(const struct chunk *chunk, uint32_t triangle, double x,
                                       double y, struct surface_point *found, trk_hit *hit) {
    trk_vec3 corners[3];
    struct contact contact;
    chunk_triangle(chunk, triangle, corners);
    if (!triangle_holds(corners, x, y, &contact))
        return PICK_MISS;
    if (found->chunk)
        return PICK_SEVERAL;
    trk_vec3 point = triangle_point(corners, contact.weights);
    *found = (struct surface_point){
        chunk, triangle, {contact.weights[0], contact.weights[1], contact.weights[2]}, 0, point};
    if (hit) {
        for (int i = 0; i < 3; i++)
            hit->corners[i] = corners[i];
        hit->point = point;
    }
    return PICK_ONE;
}

/* Writes the corners and the point of `hit`, unless it misses. */
static enum pick_outcome pick_point(const struct tree *tree, double step, double x, double y,
                                    struct surface_point *found, trk_hit *hit) {
    const struct local_point in_tree = point_in_tree(tree, x, y, 0);
    uint32_t waiting[MAX_TREE_HEIGHT * FANOUT], count = 0;
    found->chunk = NULL;
    for (const struct node *node = &tree->nodes[tree->root];;
         node = &tree->nodes[waiting[--count]]) {
        for (uint32_t slots = boxes_near(&node->boxes, in_tree); slots; slots &= slots - 1) {
            const struct entry *entry = &node->entries[__builtin_ctz(slots)];
            if (node->height) {
                waiting[count++] = entry->node;
                continue;
            }
            const struct chunk *chunk = entry->chunk;
            struct local_point at = point_in_chunk(chunk, x, y, (float)(ROUNDING_STEPS * step));
            for (uint32_t leaves = leaves_near(chunk, at); leaves; leaves &= leaves - 1) {
                uint32_t leaf = (uint32_t)__builtin_ctz(leaves);
                for (uint32_t bits = triangles_near(chunk, leaf, at); bits; bits &= bits - 1)
                    if (test_triangle(chunk, lowest_triangle(leaf, bits), x, y, found, hit) ==
                        PICK_SEVERAL)
                        return PICK_SEVERAL;
            }
        }
        if (!count)
            return found->chunk ? PICK_ONE : PICK_MISS;
    }
}

/* Many points go through the same levels together, one level at a time. Each level asks for the
 * memory of the next, which then arrives while the other points are worked on. And as a level only
 * lists what it finds, it has few branches to mispredict. */

enum { GROUP_POINTS = 32, MOST_LEADS = 8 * GROUP_POINTS };

/* A place where a point may yet be. */
struct lead {
    const void *holder; /* a node, and further down a chunk */
    uint32_t point;
    uint32_t part; /* a slot, a leaf or a triangle */
};

struct leads {
    size_t count;
    struct lead items[MOST_LEADS + 2 * LEAF_QUADS];
};

/* Adds a lead for each bit. Most have one or two, so two are always written. A point that has no
 * room is left to the caller. */
INLINE void add_leads(struct leads *leads, size_t *count, struct lead lead, uint32_t bits,
                      trk_point_pick *picks) {
    if (*count > MOST_LEADS) {
        picks[lead.point].chunk = SEVERAL_CHUNKS;
        return;
    }
    UNROLLED
    for (int i = 0; i < 2; i++, bits &= bits - 1) {
        leads->items[*count] = (struct lead){lead.holder, lead.point,
                                             lead.part + (uint32_t)__builtin_ctz(bits | 1U << 31)};
        *count += bits != 0;
    }
    for (; bits; bits &= bits - 1)
        leads->items[(*count)++] =
            (struct lead){lead.holder, lead.point, lead.part + (uint32_t)__builtin_ctz(bits)};
}

INLINE void fetch_lines(const void *start, size_t bytes) {
    UNROLLED
    for (size_t done = 0; done < bytes; done += CACHE_LINE)
        __builtin_prefetch((const char *)start + done);
}

/* From nodes to their children. */
INLINE void lead_to_children(const struct tree *tree, const struct local_point *points,
                             struct leads *from, struct leads *to, trk_point_pick *picks) {
    size_t count = 0;
    for (const struct lead *lead = from->items; lead < from->items + from->count; lead++) {
        const struct node *node = lead->holder;
        add_leads(to, &count, (struct lead){node, lead->point, 0},
                  boxes_near(&node->boxes, points[lead->point]), picks);
    }
    to->count = count;
    for (struct lead *lead = to->items; lead < to->items + count; lead++) {
        const struct node *node = lead->holder;
        const struct entry *entry = &node->entries[lead->part];
        if (node->height) {
            lead->holder = &tree->nodes[entry->node];
            fetch_lines(lead->holder, sizeof(struct boxes));
        } else {
            lead->holder = entry->chunk;
            fetch_lines(lead->holder, offsetof(struct chunk, marks));
        }
    }
}

INLINE void lead_to_leaves(const double *xy, float reach, const struct leads *from,
                           struct leads *to, trk_point_pick *picks) {
    size_t count = 0;
    for (const struct lead *lead = from->items; lead < from->items + from->count; lead++) {
        const double *point = xy + 2 * lead->point;
        add_leads(
            to, &count, (struct lead){lead->holder, lead->point, 0},
            leaves_near(lead->holder, point_in_chunk(lead->holder, point[0], point[1], reach)),
            picks);
    }
    to->count = count;
}

INLINE void fetch_leaf(const struct lead *lead) {
    const struct chunk *chunk = lead->holder;
    const float *left = chunk->edges + lead->part * LEAF_QUADS;
    UNROLLED
    for (size_t i = 0; i < 4; i++) /* x and y of each edge */
        fetch_lines(left + (i / 2 * 3 + i % 2) * chunk->stride, 2 * CACHE_LINE);
}

/* A lead's part is then its leaf's first triangle, plus a bit of triangles_near. */
INLINE void lead_to_triangles(const double *xy, float reach, const struct leads *from,
                              struct leads *to, trk_point_pick *picks) {
    enum { AHEAD = 4 };
    size_t count = 0;
    for (size_t i = 0; i < AHEAD && i < from->count; i++)
        fetch_leaf(&from->items[i]);
    for (size_t i = 0; i < from->count; i++) {
        const struct lead *lead = &from->items[i];
        const double *point = xy + 2 * lead->point;
        if (i + AHEAD < from->count)
            fetch_leaf(lead + AHEAD);
        struct local_point at = point_in_chunk(lead->holder, point[0], point[1], reach);
        add_leads(to, &count, (struct lead){lead->holder, lead->point, 2 * LEAF_QUADS * lead->part},
                  triangles_near(lead->holder, lead->part, at), picks);
    }
    to->count = count;
}

INLINE void test_leads(const struct tree *tree, const double *xy, const struct leads *leads,
                       trk_point_pick *picks) {
    for (const struct lead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        const struct chunk *chunk = lead->holder;
        const double *point = xy + 2 * lead->point;
        trk_point_pick *pick = &picks[lead->point];
        uint32_t triangle =
            lowest_triangle(lead->part / (2 * LEAF_QUADS), 1U << lead->part % (2 * LEAF_QUADS));
        struct surface_point found = {0};
        if (test_triangle(chunk, triangle, point[0], point[1], &found, NULL) == PICK_MISS)
            continue;
        if (pick->chunk != TRK_NO_CHUNK)
            pick->chunk = SEVERAL_CHUNKS;
        else
            *pick =
                (trk_point_pick){.triangle = 2 * (size_t)tree_before(tree, chunk).quads + triangle,
                                 .chunk = chunk->id,
                                 .z = found.point.z};
    }
}

static void pick_points(const struct tree *tree, double step, const double *xy, size_t count,
                        trk_point_pick *picks) {
    const struct node *root = &tree->nodes[tree->root];
    float reach = (float)(ROUNDING_STEPS * step);
    struct local_point points[GROUP_POINTS];
    struct leads lists[2];
    for (size_t size; count; count -= size, xy += 2 * size, picks += size) {
        size = count < GROUP_POINTS ? count : GROUP_POINTS;
        lists[0].count = 0;
        for (uint32_t i = 0; i < size; i++) {
            points[i] = point_in_tree(tree, xy[2 * i], xy[2 * i + 1], 0);
            picks[i] = (trk_point_pick){.chunk = TRK_NO_CHUNK, .z = NAN};
            lists[0].items[lists[0].count] = (struct lead){root, i, 0};
            lists[0].count += isfinite(points[i].x + points[i].y) != 0;
        }
        int now = 0;
        for (uint32_t level = 0; level <= root->height; level++, now = !now)
            lead_to_children(tree, points, &lists[now], &lists[!now], picks);
        lead_to_leaves(xy, reach, &lists[now], &lists[!now], picks);
        lead_to_triangles(xy, reach, &lists[!now], &lists[now], picks);
        test_leads(tree, xy, &lists[now], picks);
    }
}

#endif
