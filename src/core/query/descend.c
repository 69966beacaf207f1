/* Visits boxes in the order of their scores, until none can beat the best so far. */
#include "core/query/descend.h"

uint32_t tm_take_least(double *scores, uint32_t count, double limit) {
    uint32_t best = FANOUT;
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        best = scores[i] < least ? i : best;
        least = lesser(scores[i], least);
    }
    if (best == FANOUT || least > limit)
        return FANOUT;
    scores[best] = INFINITY;
    return best;
}

static void descend_chunk(struct descent *descent, const struct chunk *chunk) {
    const struct boxes *leaves = &chunk->leaves;
    uint32_t count = chunk_leaf_count(chunk);
    double scores[FANOUT];
    for (uint32_t i = 0; i < count; i++) {
        trk_vec3 min = {leaves->min_x[i], leaves->min_y[i], chunk->box.min[2]};
        trk_vec3 max = {leaves->max_x[i], leaves->max_y[i], chunk->box.max[2]};
        scores[i] = descent->score(descent, v3_add(chunk->origin, min), v3_add(chunk->origin, max));
    }
    for (uint32_t leaf; (leaf = tm_take_least(scores, count, descent->limit)) < FANOUT;)
        for (uint32_t triangle = 2 * LEAF_QUADS * leaf;
             triangle < 2 * LEAF_QUADS * (leaf + 1) && triangle < 2 * chunk->content.quad_count;
             triangle++)
            descent->visit(descent, chunk, triangle);
}

static void descend_node(struct descent *descent, uint32_t index) {
    const struct tree *tree = &descent->mesh->tree;
    const struct node *node = &tree->nodes[index];
    double scores[FANOUT];
    for (uint32_t i = 0; i < node->count; i++) {
        const float *min = node->entries[i].box.min, *max = node->entries[i].box.max;
        scores[i] =
            descent->score(descent, v3_add(tree->origin, (trk_vec3){min[0], min[1], min[2]}),
                           v3_add(tree->origin, (trk_vec3){max[0], max[1], max[2]}));
    }
    for (uint32_t slot; (slot = tm_take_least(scores, node->count, descent->limit)) < FANOUT;) {
        if (node->height)
            descend_node(descent, node->entries[slot].node);
        else
            descend_chunk(descent, node->entries[slot].chunk);
    }
}

void tm_descend(struct descent *descent) {
    descend_node(descent, descent->mesh->tree.root);
}
