/* The tree of boxes: sorting, refitting and searching. */
#include "geom/box_tree.h"

#include <assert.h>
#include <stdalign.h>

#include "base/vec3.h"
#include "platform/memory.h"

enum { FANOUT = BOX_TREE_FANOUT, CONTENT_BYTES = 5 * CACHE_LINE };

typedef struct box_item {
    box3 bounds;
    const void *content;
    uint32_t slot;
    bool strayed; /* out of its node, since the last sort */
} box_item;

typedef struct box_slot {
    float centre[2]; /* in plan, at the last sort */
    uint32_t id;
    const void *content;
} box_slot;

/* The boxes of its children, laid out so that all are tested at once. */
typedef struct box_node {
    alignas(CACHE_LINE) double min_x[FANOUT];
    double max_x[FANOUT], min_y[FANOUT], max_y[FANOUT], min_z[FANOUT], max_z[FANOUT];
} box_node;

static box_node *node_at(const box_tree *tree, size_t level, size_t index) {
    return &tree->nodes[tree->level_starts[level] + index];
}

static box3 child_box(const box_node *node, size_t i) {
    return (box3){{node->min_x[i], node->min_y[i], node->min_z[i]},
                  {node->max_x[i], node->max_y[i], node->max_z[i]}};
}

/* `child` is counted along the whole of the level below. */
static void set_child_box(const box_tree *tree, size_t level, size_t child, box3 bounds) {
    box_node *node = node_at(tree, level, child / FANOUT);
    size_t i = child % FANOUT;
    node->min_x[i] = bounds.min.x;
    node->min_y[i] = bounds.min.y;
    node->min_z[i] = bounds.min.z;
    node->max_x[i] = bounds.max.x;
    node->max_y[i] = bounds.max.y;
    node->max_z[i] = bounds.max.z;
}

static box3 node_box(const box_node *node) {
    box3 all = EMPTY_BOX3;
    for (size_t i = 0; i < FANOUT; i++)
        all = box_union(all, child_box(node, i));
    return all;
}

static size_t parent_count(size_t child_count) {
    return (child_count + FANOUT - 1) / FANOUT;
}

/* ---- Sorting --------------------------------------------------------------------------------- */

static void swap_slots(box_slot *a, box_slot *b) {
    box_slot kept = *a;
    *a = *b;
    *b = kept;
}

/* Hoare's selection: no slot before `cut` is further along the axis than one after it. */
static void divide_at(box_slot *slots, ptrdiff_t count, ptrdiff_t cut, int axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        float pivot = slots[cut].centre[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (slots[i].centre[axis] < pivot)
                i++;
            while (slots[j].centre[axis] > pivot)
                j--;
            if (i <= j)
                swap_slots(&slots[i++], &slots[j--]);
        }
        low = j < cut ? i : low;
        high = i > cut ? j : high;
    }
}

static int longer_axis(const box_slot *slots, size_t count) {
    double min[2] = {INFINITY, INFINITY}, max[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            min[axis] = lesser(min[axis], slots[i].centre[axis]);
            max[axis] = greater(max[axis], slots[i].centre[axis]);
        }
    }
    return max[1] - min[1] > max[0] - min[0];
}

/* Each cut is at a power of two, so that it falls between nodes. */
static void sort_slots(box_slot *slots, size_t count) {
    if (count <= FANOUT)
        return;
    size_t cut = FANOUT;
    while (2 * cut < count)
        cut *= 2;
    divide_at(slots, (ptrdiff_t)count, (ptrdiff_t)cut, longer_axis(slots, count));
    sort_slots(slots, cut);
    sort_slots(slots + cut, count - cut);
}

static void fit_all_nodes(const box_tree *tree) {
    size_t count = tree->capacity;
    for (size_t level = 0; level < tree->level_count; level++, count = parent_count(count)) {
        for (size_t child = 0; child < parent_count(count) * FANOUT; child++)
            set_child_box(tree, level, child,
                          child >= count ? EMPTY_BOX3
                          : level == 0   ? tree->items[tree->slots[child].id].bounds
                                         : node_box(node_at(tree, level - 1, child)));
    }
}

/* Empty boxes take the last slots. */
static void rebuild(box_tree *tree) {
    size_t used = 0, unused = tree->capacity;
    for (uint32_t id = 0; id < tree->capacity; id++) {
        box3 bounds = tree->items[id].bounds;
        if (box_is_empty(bounds)) {
            tree->slots[--unused] = (box_slot){.id = id};
        } else {
            trk_vec3 centre = v3_lerp(bounds.min, bounds.max, 0.5);
            tree->slots[used++] = (box_slot){{(float)centre.x, (float)centre.y}, .id = id};
        }
    }
    sort_slots(tree->slots, used);
    for (uint32_t slot = 0; slot < tree->capacity; slot++) {
        box_item *item = &tree->items[tree->slots[slot].id];
        item->slot = slot;
        item->strayed = false;
        tree->slots[slot].content = item->content;
    }
    tree->stray_count = 0;
    fit_all_nodes(tree);
}

/* ---- Changes --------------------------------------------------------------------------------- */

static size_t node_count(const box_tree *tree) {
    return tree->level_count ? tree->level_starts[tree->level_count - 1] + 1 : 0;
}

bool tm_box_tree_reserve(box_tree *tree, const trk_allocator *allocator, size_t id_count) {
    if (id_count <= tree->capacity)
        return true;
    box_tree grown = {.capacity = id_count > 2 * tree->capacity ? id_count : 2 * tree->capacity};
    size_t count = grown.capacity, start = 0;
    do {
        assert(grown.level_count < BOX_TREE_MAX_LEVELS);
        grown.level_starts[grown.level_count++] = start;
        count = parent_count(count);
        start += count;
    } while (count > 1);
    grown.items = tm_allocate(allocator, grown.capacity, sizeof *grown.items);
    grown.slots = tm_allocate(allocator, grown.capacity, sizeof *grown.slots);
    grown.nodes = tm_allocate_aligned(allocator, node_count(&grown), sizeof *grown.nodes);
    if (!grown.items || !grown.slots || !grown.nodes) {
        tm_box_tree_free(&grown, allocator);
        return false;
    }
    for (size_t id = 0; id < grown.capacity; id++)
        grown.items[id] = id < tree->capacity ? tree->items[id] : (box_item){.bounds = EMPTY_BOX3};
    rebuild(&grown);
    tm_box_tree_free(tree, allocator);
    *tree = grown;
    return true;
}

void tm_box_tree_free(box_tree *tree, const trk_allocator *allocator) {
    tm_release(allocator, tree->items);
    tm_release(allocator, tree->slots);
    tm_release_aligned(allocator, tree->nodes);
}

size_t tm_box_tree_bytes(const box_tree *tree) {
    return tree->capacity * (sizeof *tree->items + sizeof *tree->slots) +
           node_count(tree) * sizeof *tree->nodes;
}

static bool needs_rebuild(const box_tree *tree) {
    return tree->stray_count * tree->stray_count > tree->capacity;
}

static bool holds_in_plan(box3 outer, box3 inner) {
    return inner.min.x >= outer.min.x && inner.max.x <= outer.max.x && inner.min.y >= outer.min.y &&
           inner.max.y <= outer.max.y;
}

void tm_box_tree_set(box_tree *tree, uint32_t id, box3 bounds) {
    assert(id < tree->capacity);
    box_item *item = &tree->items[id];
    item->bounds = bounds;
    if (needs_rebuild(tree))
        return;
    size_t child = item->slot;
    if (!item->strayed && !holds_in_plan(node_box(node_at(tree, 0, child / FANOUT)), bounds)) {
        item->strayed = true;
        tree->stray_count++;
    }
    for (size_t level = 0; level < tree->level_count; level++, child /= FANOUT) {
        set_child_box(tree, level, child, bounds);
        bounds = node_box(node_at(tree, level, child / FANOUT));
    }
}

void tm_box_tree_set_content(box_tree *tree, uint32_t id, const void *content) {
    assert(id < tree->capacity);
    tree->items[id].content = tree->slots[tree->items[id].slot].content = content;
}

void tm_box_tree_settle(box_tree *tree) {
    if (needs_rebuild(tree))
        rebuild(tree);
}

/* ---- Searches -------------------------------------------------------------------------------- */

box3 tm_box_tree_get(const box_tree *tree, uint32_t id) {
    return tree->items[id].bounds;
}

box3 tm_box_tree_bounds(const box_tree *tree) {
    return tree->level_count ? node_box(node_at(tree, tree->level_count - 1, 0)) : EMPTY_BOX3;
}

/* A bit for each child that touches the box in plan. The gaps are found for all at once. An empty
 * child's is infinite, or NaN beside a box that is infinite too. */
static unsigned children_touching(const box_node *node, const box3 *bounds) {
    double gaps[FANOUT];
    for (size_t i = 0; i < FANOUT; i++)
        gaps[i] = greater(greater(node->min_x[i] - bounds->max.x, bounds->min.x - node->max_x[i]),
                          greater(node->min_y[i] - bounds->max.y, bounds->min.y - node->max_y[i]));
    unsigned touching = 0;
    for (size_t i = 0; i < FANOUT; i++)
        touching |= (unsigned)(gaps[i] <= 0) << i;
    return touching;
}

static void search_node(const box_tree *tree, size_t level, size_t index, const box3 *bounds,
                        box_visitor *visit, void *context) {
    const box_node *node = node_at(tree, level, index);
    if (level == 0) /* and a line more, as slots are not aligned */
        fetch_lines(&tree->slots[index * FANOUT], FANOUT * sizeof(box_slot) + CACHE_LINE);
    bool any_height = bounds->min.z == -INFINITY && bounds->max.z == INFINITY;
    for (unsigned left = children_touching(node, bounds); left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left), child = index * FANOUT + i;
        if (!any_height && !(node->min_z[i] <= bounds->max.z && node->max_z[i] >= bounds->min.z))
            continue;
        if (level > 0) {
            search_node(tree, level - 1, child, bounds, visit, context);
            continue;
        }
        const box_slot *slot = &tree->slots[child];
        if (slot->content)
            fetch_lines(slot->content, CONTENT_BYTES);
        visit(context, slot->id);
    }
}

void tm_box_tree_search(const box_tree *tree, const box3 *bounds, box_visitor *visit,
                        void *context) {
    assert(!needs_rebuild(tree));
    /* A NaN fails this too. With it, no gap to an empty child can be 0 or less. */
    if (tree->level_count && bounds->min.x <= bounds->max.x && bounds->min.y <= bounds->max.y)
        search_node(tree, tree->level_count - 1, 0, bounds, visit, context);
}

static void rank_node(const box_tree *tree, size_t level, size_t index, box_ranking *ranking) {
    double costs[FANOUT];
    for (size_t i = 0; i < FANOUT; i++) {
        box3 bounds = child_box(node_at(tree, level, index), i);
        costs[i] = box_is_empty(bounds) ? INFINITY : ranking->least_cost(ranking->context, &bounds);
    }
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < FANOUT; i++)
            best = costs[i] < costs[best] ? i : best;
        if (costs[best] == INFINITY || !(costs[best] <= ranking->limit))
            return;
        costs[best] = INFINITY;
        if (level > 0)
            rank_node(tree, level - 1, index * FANOUT + best, ranking);
        else
            ranking->visit(ranking->context, tree->slots[index * FANOUT + best].id);
    }
}

void tm_box_tree_rank(const box_tree *tree, box_ranking *ranking) {
    assert(!needs_rebuild(tree));
    if (tree->level_count)
        rank_node(tree, tree->level_count - 1, 0, ranking);
}
