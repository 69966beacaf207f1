#include "core/mesh/edges.h"

#include "core/query/centre_line.h"

static chunk_edges edges_of(const trk_mesh *mesh, const struct chunk *chunk) {
    const struct chunk *previous = tree_beside(&mesh->tree, chunk, false);
    const struct chunk *next = tree_beside(&mesh->tree, chunk, true);
    return (chunk_edges){.id = chunk->id,
                         .previous = previous ? previous->id : TRK_NO_CHUNK,
                         .next = next ? next->id : TRK_NO_CHUNK,
                         .quad_count = chunk->content.quad_count,
                         .first_quad = tree_before(&mesh->tree, chunk).quads,
                         .origin = chunk->origin,
                         .planes = chunk->edges,
                         .stride = chunk->stride,
                         .edge_count = (size_t)mesh->settings.profile.edge_count};
}

chunk_edges tm_edges_of_chunk(const trk_mesh *mesh, uint32_t id) {
    return edges_of(mesh, storage_chunk(&mesh->chunks, id));
}

chunk_edges tm_edges_at_quad(const trk_mesh *mesh, size_t quad) {
    return edges_of(mesh, tm_tree_find_quad(&mesh->tree, quad));
}

/* The first or the last such chunk, or NULL. */
static const struct chunk *outermost_change(const struct tree *tree, uint64_t since, bool last) {
    const struct node *node = &tree->nodes[tree->root];
    for (uint32_t i = 0; i < node->count;) {
        const struct entry *entry = &node->entries[last ? node->count - 1 - i : i];
        i++;
        if (entry->revision > since && node->height == 0)
            return entry->chunk;
        if (entry->revision > since) {
            node = &tree->nodes[entry->node];
            i = 0;
        }
    }
    return NULL;
}

void tm_changed_quads(const trk_mesh *mesh, uint64_t since, size_t *first, size_t *end) {
    const struct tree *tree = &mesh->tree;
    const struct chunk *from = tree->first ? outermost_change(tree, since, false) : NULL;
    const struct chunk *to = from ? outermost_change(tree, since, true) : NULL;
    *first = to ? tree_before(tree, from).quads : 0;
    *end = to ? tree_before(tree, to).quads + to->content.quad_count : 0;
}

void tm_spans_of_quads(const trk_mesh *mesh, uint32_t id, uint32_t first, uint32_t count,
                       uint32_t *spans) {
    const struct chunk *chunk = storage_chunk(&mesh->chunks, id);
    struct totals before = tree_before(&mesh->tree, chunk);
    for (uint32_t i = 0; i < count; i++)
        spans[i] = (uint32_t)place_in_quad(&mesh->spans, chunk, before, first + i, 0).span;
}

typedef struct quad_search {
    const trk_mesh *mesh;
    const box3 *bounds;
    quad_visitor *visit;
    void *context;
} quad_search;

/* A bit for each of the first `count` boxes, which are from `origin`, that touches in plan. */
static uint32_t touching(const struct boxes *boxes, uint32_t count, trk_vec3 origin,
                         const box3 *bounds) {
    trk_vec3 min = v3_sub(bounds->min, origin), max = v3_sub(bounds->max, origin);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits |= (uint32_t)((boxes->min_x[i] <= max.x) & (boxes->max_x[i] >= min.x) &
                           (boxes->min_y[i] <= max.y) & (boxes->max_y[i] >= min.y))
                << i;
    return bits;
}

static void search_chunk(const quad_search *search, const struct chunk *chunk) {
    if (chunk->origin.z + chunk->box.min[2] > search->bounds->max.z ||
        chunk->origin.z + chunk->box.max[2] < search->bounds->min.z)
        return;
    uint32_t bits =
        touching(&chunk->leaves, chunk_leaf_count(chunk), chunk->origin, search->bounds);
    chunk_edges edges = bits ? edges_of(search->mesh, chunk) : (chunk_edges){0};
    for (; bits; bits &= bits - 1) {
        uint32_t first = (uint32_t)__builtin_ctz(bits) * LEAF_QUADS, end = first + LEAF_QUADS;
        search->visit(search->context, &edges, first,
                      end < edges.quad_count ? end : edges.quad_count);
    }
}

static void search_node(const quad_search *search, const struct node *node) {
    const struct tree *tree = &search->mesh->tree;
    for (uint32_t bits = touching(&node->boxes, node->count, tree->origin, search->bounds); bits;
         bits &= bits - 1) {
        const struct entry *entry = &node->entries[__builtin_ctz(bits)];
        if (node->height)
            search_node(search, &tree->nodes[entry->node]);
        else
            search_chunk(search, entry->chunk);
    }
}

void tm_search_quads(const trk_mesh *mesh, const box3 *bounds, quad_visitor *visit, void *context) {
    if (mesh->tree.first)
        search_node(&(quad_search){mesh, bounds, visit, context},
                    &mesh->tree.nodes[mesh->tree.root]);
}

/* The s at the start and at the end of a quad. */
static void measure_quad(const trk_mesh *mesh, const struct chunk *chunk, uint32_t quad,
                         double ends[2]) {
    struct totals before = tree_before(&mesh->tree, chunk);
    struct span_place place = place_in_quad(&mesh->spans, chunk, before, quad, 0);
    struct span span;
    tm_store_load_span(&mesh->spans, place.span, &span);
    double start = span_start_near(mesh, place.span, chunk, before);
    const double t[2] = {place.t, place_in_quad(&mesh->spans, chunk, before, quad, 1).t};
    for (int i = 0; i < 2; i++)
        ends[i] = start + (t[i] < 1 ? span_distance(&span, t[i]) : span.length);
}

double tm_s_at_position(const trk_mesh *mesh, double position) {
    size_t quad = (size_t)clamp(position, 0, mesh->tree.totals.quads - 1);
    const struct chunk *chunk = tm_tree_find_quad(&mesh->tree, quad);
    double ends[2];
    measure_quad(mesh, chunk, (uint32_t)(quad - tree_before(&mesh->tree, chunk).quads), ends);
    return ends[0] + (position - (double)quad) * (ends[1] - ends[0]);
}

double tm_position_at_s(const trk_mesh *mesh, double s) {
    if (s >= mesh->tree.totals.length)
        return mesh->tree.totals.quads;
    s = greater(s, 0);
    const struct chunk *chunk = tm_tree_find_distance(&mesh->tree, s);
    struct totals before = tree_before(&mesh->tree, chunk);
    struct span span;
    struct span_place place = tm_place_at(mesh, s, &span);
    double parameter = (double)place.span - (double)chunk_first_span(chunk, before) + place.t;
    uint32_t low = 0;
    for (uint32_t high = chunk->content.quad_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(chunk->planes[middle] <= parameter ? &low : &high) = middle;
    }
    double ends[2];
    measure_quad(mesh, chunk, low, ends);
    double share = ends[1] > ends[0] ? clamp((s - ends[0]) / (ends[1] - ends[0]), 0, 1) : 0;
    return (double)before.quads + low + share;
}

bool tm_mesh_is_loop(const trk_mesh *mesh) {
    return mesh->tree.closed;
}

double tm_mesh_overhang(const trk_mesh *mesh) {
    return mesh->settings.profile.overhang;
}
