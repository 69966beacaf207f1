/* The invariants of a mesh, as checks. */
#include "core/mesh/mesh.h"

#include "core/sweep/sweep.h"

#define EXPECT(condition, fault)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fault;                                                                          \
    } while (0)

/* How far the chunks so far have got through the spans. */
struct progress {
    size_t span;         /* the next to start */
    uint32_t steps_left; /* of the one before it */
    struct totals totals;
};

static const char *check_content(const struct span_store *spans, const struct chunk *chunk,
                                 struct progress *progress) {
    struct chunk_content content = chunk->content;
    EXPECT(content.quad_count > 0 && content.quad_count <= CHUNK_QUADS,
           "a chunk has 1 to 256 quads");
    EXPECT(chunk->size_class == size_class_for(content.quad_count), "storage fits its chunk");
    EXPECT(content.first_step ==
               (progress->steps_left ? spans->steps[progress->span - 1] - progress->steps_left : 0),
           "a chunk starts where the last one ended");
    EXPECT(progress->span + content.span_count <= spans->count, "a chunk's spans exist");
    uint64_t quads = progress->steps_left;
    double start = 0;
    for (size_t end = progress->span + content.span_count; progress->span < end; progress->span++) {
        uint32_t flags = spans->flags[progress->span], steps = spans->steps[progress->span];
        EXPECT(steps || (flags & SPAN_REPEAT && !(flags & SPAN_JOINT)), "only repeats are empty");
        EXPECT(flags & SPAN_LARGE || steps + joint_quads(flags) <= CHUNK_QUADS,
               "only a large span overflows a chunk");
        EXPECT(store_values(spans, VALUE_START)[progress->span] >= start, "spans start in order");
        start = store_values(spans, VALUE_START)[progress->span];
        quads += steps + joint_quads(flags);
    }
    EXPECT(quads >= content.quad_count, "a chunk's spans have its quads");
    progress->steps_left = (uint32_t)(quads - content.quad_count);
    return NULL;
}

static bool box_holds(const struct boxes *boxes, uint32_t slot, trk_vec3 point) {
    return point.x >= boxes->min_x[slot] && point.x <= boxes->max_x[slot] &&
           point.y >= boxes->min_y[slot] && point.y <= boxes->max_y[slot];
}

static bool is_in_every_box(const struct tree *tree, const struct chunk *chunk, uint32_t section,
                            trk_vec3 point) {
    uint32_t last = chunk->content.quad_count - 1;
    bool held = box_holds(&chunk->leaves, (section < last ? section : last) / LEAF_QUADS, point) &&
                box_holds(&chunk->leaves, (section ? section - 1 : 0) / LEAF_QUADS, point) &&
                point.z >= chunk->box.min[2] && point.z <= chunk->box.max[2];
    point = v3_add(v3_sub(chunk->origin, tree->origin), point);
    for (uint32_t index = chunk->node, slot = chunk->node_slot; index != NO_NODE;) {
        const struct node *node = &tree->nodes[index];
        held &= !node->stale && slot < node->count && box_holds(&node->boxes, slot, point);
        slot = node->parent_slot;
        index = node->parent;
    }
    return held;
}

static const char *check_edges(const trk_mesh *mesh, const struct chunk *chunk) {
    const struct chunk *next = tree_beside(&mesh->tree, chunk, true);
    double step = mesh->settings.scale.step;
    uint32_t last = chunk->content.quad_count;
    struct sections again;
    again.outlet = (struct outlet){0};
    tm_sweep_again(&mesh->settings, &mesh->spans, &mesh->tree, chunk, false, &again);
    EXPECT(chunk->edges == (chunk->repaired ? chunk->repaired : chunk_swept_edges(chunk)),
           "a chunk draws its repaired edges");
    for (int edge = 0; edge < again.edge_count; edge++) {
        for (uint32_t i = 0; i <= last; i++) {
            trk_vec3 swept = chunk_point(chunk, chunk_swept_edges(chunk), edge, i);
            trk_vec3 point = chunk_point(chunk, chunk->edges, edge, i);
            trk_vec3 world = v3_add(chunk->origin, point);
            EXPECT(v3_distance(swept, planes_get(sections_edge(&again, edge), i)) == 0,
                   "sweeping a chunk again gives the same edges");
            EXPECT(v3_distance(world, on_lattice(world, step)) == 0, "points are on the lattice");
            EXPECT(edge > EDGE_RIGHT || is_in_every_box(&mesh->tree, chunk, i, point),
                   "a point is in its leaves, its chunk and the nodes above");
        }
        EXPECT(!next || mesh->repairs.unfinished ||
                   v3_distance(v3_add(chunk->origin, chunk_point(chunk, chunk->edges, edge, last)),
                               v3_add(next->origin, chunk_point(next, next->edges, edge, 0))) == 0,
               "two chunks share a section exactly");
    }
    return NULL;
}

static const char *check_place(const trk_mesh *mesh, const struct chunk *chunk,
                               struct totals expected) {
    const struct tree *tree = &mesh->tree;
    struct totals before = tree_before(tree, chunk);
    EXPECT(storage_chunk(&mesh->chunks, chunk->id) == chunk, "a chunk has its id");
    EXPECT(mesh->chunks.revisions[chunk->id] <= mesh->revision, "no chunk is newer than its mesh");
    EXPECT(tree->nodes[chunk->node].entries[chunk->node_slot].chunk == chunk &&
               tree->nodes[chunk->node].entries[chunk->node_slot].revision ==
                   mesh->chunks.revisions[chunk->id],
           "a chunk's node knows it and its revision");
    EXPECT((chunk->next ? chunk->next->previous : tree->last) == chunk, "chunks link both ways");
    EXPECT(before.quads == expected.quads && before.spans == expected.spans &&
               fabs(before.length - expected.length) <= 1e-9 * expected.length,
           "the tree sums the chunks before each");
    return NULL;
}

const char *tm_mesh_find_fault(const trk_mesh *mesh) {
    struct progress progress = {0};
    size_t count = 0, folded = 0, used_slots = 0;
    for (const struct chunk *chunk = mesh->tree.first; chunk; chunk = chunk->next, count++) {
        const char *fault = check_place(mesh, chunk, progress.totals);
        fault = fault ? fault : check_content(&mesh->spans, chunk, &progress);
        fault = fault ? fault : check_edges(mesh, chunk);
        if (fault)
            return fault;
        progress.totals.length += chunk->length;
        progress.totals.quads += chunk->content.quad_count;
        progress.totals.spans += chunk->content.span_count;
        folded += chunk->folded;
    }
    for (size_t id = 0; id < mesh->chunks.slot_count; id++)
        used_slots += mesh->chunks.revisions[id] != 0;
    EXPECT(count == mesh->tree.chunk_count && count == used_slots, "every chunk is in the tree");
    EXPECT(!count || (progress.span == mesh->spans.count && !progress.steps_left),
           "the chunks hold every span");
    EXPECT(progress.totals.quads == mesh->tree.totals.quads, "the tree counts every quad");
    EXPECT(folded == mesh->repairs.folded_count, "folded chunks are counted");
    return NULL;
}
