/* Inserts, removes and refits in the tree of chunks. Nodes split when full and go when empty. */
#include "core/chunk/tree.h"

#include <string.h>

bool tm_tree_reserve(struct tree *tree, const trk_allocator *allocator, size_t count) {
    /* An insertion splits at most one node of each height. In bulk, each node that exists may
     * split once, and after that it takes half a node's worth of insertions to split another. */
    size_t one_by_one = count * MAX_TREE_HEIGHT;
    size_t per_node = tree->first ? FANOUT / 2 - 2 : FANOUT - 1; /* a new tree's nodes are full */
    size_t in_bulk = tree->node_count + count / per_node + (count > FANOUT ? 8 : 2);
    size_t needed = tree->node_count + (one_by_one < in_bulk ? one_by_one : in_bulk);
    if (tree->chunk_count + count <= FANOUT && tree->node_count <= 1)
        needed = count ? 1 : 0; /* the root alone will do */
    if (needed <= tree->node_capacity)
        return true;
    needed += tree->node_count / 2;
    struct node *nodes = tm_allocate_aligned(allocator, needed, sizeof *nodes);
    if (!nodes)
        return false;
    if (tree->nodes)
        memcpy(nodes, tree->nodes, tree->node_count * sizeof *nodes);
    tm_release_aligned(allocator, tree->nodes);
    tree->nodes = nodes;
    tree->node_capacity = needed;
    return true;
}

static uint32_t new_node(struct tree *tree, uint32_t height) {
    uint32_t index = tree->unused;
    assert(index != NO_NODE || tree->node_count < tree->node_capacity);
    if (index == NO_NODE)
        index = (uint32_t)tree->node_count++;
    else
        tree->unused = tree->nodes[index].parent;
    tree->nodes[index] = (struct node){.height = height, .parent = NO_NODE, .stale = true};
    return index;
}

static void mark_stale(struct tree *tree, uint32_t index) {
    for (; index != NO_NODE; index = tree->nodes[index].parent)
        tree->nodes[index].stale = true;
}

/* Tells the children of a node, from `slot` on, where they are. */
static void adopt(struct tree *tree, uint32_t index, uint32_t slot) {
    for (const struct node *node = &tree->nodes[index]; slot < node->count; slot++) {
        const struct entry *entry = &node->entries[slot];
        if (node->height) {
            tree->nodes[entry->node].parent = index;
            tree->nodes[entry->node].parent_slot = slot;
        } else {
            entry->chunk->node = index;
            entry->chunk->node_slot = (uint8_t)slot;
        }
    }
    mark_stale(tree, index);
}

static void insert_entry(struct tree *tree, uint32_t index, uint32_t slot, struct entry entry,
                         bool at_end) {
    struct node *node = &tree->nodes[index];
    if (node->count == FANOUT) {
        /* A path that grows at its end leaves full nodes behind. */
        uint32_t kept = at_end ? FANOUT : FANOUT / 2, sibling = new_node(tree, node->height);
        if (node->parent == NO_NODE) {
            tree->root = new_node(tree, node->height + 1);
            insert_entry(tree, tree->root, 0, (struct entry){.node = index}, at_end);
        }
        insert_entry(tree, node->parent, node->parent_slot + 1, (struct entry){.node = sibling},
                     at_end);
        memcpy(tree->nodes[sibling].entries, node->entries + kept, (FANOUT - kept) * sizeof entry);
        tree->nodes[sibling].count = FANOUT - kept;
        node->count = kept;
        adopt(tree, sibling, 0);
        mark_stale(tree, index);
        if (slot >= kept) {
            index = sibling;
            slot -= kept;
            node = &tree->nodes[index];
        }
    }
    memmove(node->entries + slot + 1, node->entries + slot, (node->count - slot) * sizeof entry);
    node->entries[slot] = entry;
    node->count++;
    adopt(tree, index, slot);
}

void tm_tree_insert(struct tree *tree, struct chunk *previous, struct chunk *chunk) {
    struct chunk *next = previous ? previous->next : tree->first;
    struct entry entry = {.chunk = chunk};
    if (previous) {
        insert_entry(tree, previous->node, previous->node_slot + 1U, entry, !next);
    } else if (next) {
        insert_entry(tree, next->node, 0, entry, false);
    } else {
        tree->root = new_node(tree, 0);
        insert_entry(tree, tree->root, 0, entry, true);
    }
    chunk->previous = previous;
    chunk->next = next;
    *(previous ? &previous->next : &tree->first) = chunk;
    *(next ? &next->previous : &tree->last) = chunk;
    tree->chunk_count++;
}

static void remove_entry(struct tree *tree, uint32_t index, uint32_t slot) {
    struct node *node = &tree->nodes[index];
    node->count--;
    memmove(node->entries + slot, node->entries + slot + 1,
            (node->count - slot) * sizeof *node->entries);
    adopt(tree, index, slot);
    if (node->count)
        return;
    if (node->parent == NO_NODE)
        tree->root = NO_NODE;
    else
        remove_entry(tree, node->parent, node->parent_slot);
    node->parent = tree->unused;
    tree->unused = index;
}

void tm_tree_remove(struct tree *tree, struct chunk *chunk) {
    remove_entry(tree, chunk->node, chunk->node_slot);
    *(chunk->previous ? &chunk->previous->next : &tree->first) = chunk->next;
    *(chunk->next ? &chunk->next->previous : &tree->last) = chunk->previous;
    tree->chunk_count--;
}

void tm_tree_touch(struct tree *tree, const struct chunk *chunk, uint64_t revision) {
    struct node *node = &tree->nodes[chunk->node];
    struct entry *entry = &node->entries[chunk->node_slot];
    trk_vec3 shift = v3_sub(chunk->origin, tree->origin);
    const double shifts[3] = {shift.x, shift.y, shift.z};
    for (int axis = 0; axis < 3; axis++) {
        double low = shifts[axis] + chunk->box.min[axis],
               high = shifts[axis] + chunk->box.max[axis];
        entry->box.min[axis] = (float)(low - fabs(low) * FLT_EPSILON);
        entry->box.max[axis] = (float)(high + fabs(high) * FLT_EPSILON);
    }
    entry->totals =
        (struct totals){chunk->length, chunk->content.quad_count, chunk->content.span_count};
    entry->revision = revision;
    if (!node->stale)
        mark_stale(tree, chunk->node);
}

static const struct box inside_out = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY}};

static void include(struct entry *sum, const struct entry *entry) {
    for (int axis = 0; axis < 3; axis++) {
        float low = entry->box.min[axis], high = entry->box.max[axis];
        sum->box.min[axis] = low < sum->box.min[axis] ? low : sum->box.min[axis];
        sum->box.max[axis] = high > sum->box.max[axis] ? high : sum->box.max[axis];
    }
    sum->totals.length += entry->totals.length;
    sum->totals.quads += entry->totals.quads;
    sum->totals.spans += entry->totals.spans;
    sum->revision = entry->revision > sum->revision ? entry->revision : sum->revision;
}

/* Returns the entry that stands for the node in its parent. */
static struct entry refit(struct tree *tree, uint32_t index) {
    struct node *node = &tree->nodes[index];
    struct entry sum = {.node = index, .box = inside_out};
    for (uint32_t slot = 0; slot < FANOUT; slot++) {
        const struct box *box = &inside_out;
        if (slot < node->count) {
            struct entry *entry = &node->entries[slot];
            if (node->height && tree->nodes[entry->node].stale)
                *entry = refit(tree, entry->node);
            node->before[slot] = sum.totals;
            include(&sum, entry);
            box = &entry->box;
        }
        node->boxes.min_x[slot] = box->min[0];
        node->boxes.min_y[slot] = box->min[1];
        node->boxes.max_x[slot] = box->max[0];
        node->boxes.max_y[slot] = box->max[1];
    }
    node->stale = false;
    return sum;
}

void tm_tree_refit(struct tree *tree) {
    struct entry all = tree->root == NO_NODE ? (struct entry){0} : refit(tree, tree->root);
    tree->totals = all.totals;
    tree->box = all.box;
}

enum key { BY_LENGTH, BY_QUADS, BY_SPANS };

static double key_of(struct totals totals, enum key key) {
    return key == BY_LENGTH ? totals.length : key == BY_QUADS ? totals.quads : totals.spans;
}

/* The last chunk that has at most `value` before it. */
static inline struct chunk *find(const struct tree *tree, enum key key, double value) {
    for (const struct node *node = &tree->nodes[tree->root];;) {
        uint32_t slot = 0;
        for (uint32_t i = 1; i < node->count; i++)
            slot += key_of(node->before[i], key) <= value;
        if (!node->height)
            return node->entries[slot].chunk;
        value -= key_of(node->before[slot], key);
        node = &tree->nodes[node->entries[slot].node];
    }
}

struct chunk *tm_tree_find_span(const struct tree *tree, size_t span) {
    return find(tree, BY_SPANS, lesser((double)span, tree->totals.spans - 1));
}

struct chunk *tm_tree_find_distance(const struct tree *tree, double s) {
    return find(tree, BY_LENGTH, s);
}

struct chunk *tm_tree_find_quad(const struct tree *tree, size_t quad) {
    return find(tree, BY_QUADS, (double)quad);
}

static size_t list_changes(const struct tree *tree, const struct node *node, uint64_t since,
                           uint32_t *ids, size_t capacity, size_t count) {
    for (const struct entry *entry = node->entries; entry < node->entries + node->count; entry++) {
        if (entry->revision <= since)
            continue;
        if (node->height)
            count = list_changes(tree, &tree->nodes[entry->node], since, ids, capacity, count);
        else if (count++ < capacity)
            ids[count - 1] = entry->chunk->id;
    }
    return count;
}

size_t tm_tree_changes(const struct tree *tree, uint64_t since, uint32_t *ids, size_t capacity) {
    if (tree->root == NO_NODE)
        return 0;
    return list_changes(tree, &tree->nodes[tree->root], since, ids, capacity, 0);
}
