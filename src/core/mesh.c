/* Creates, describes and destroys meshes. */
#include "core/mesh.h"

#include <stdlib.h>

#include "base/fail.h"
#include "core/joint.h"
#include "core/update.h"

#define PLACEHOLDER_WIDTH 1e-6 /* sizes a profile, for its counts, until the track's is known */

static bool check_desc(const trk_mesh_desc *desc, trk_error *error) {
    if (!(desc->max_error >= 0 && desc->max_error <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the error bound must be from 0 to %g, not %g",
                    TRK_MAX_COORDINATE, desc->max_error);
    if (!(desc->typical_width >= 0 && desc->typical_width <= 2 * TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the typical width must be from 0 to %g, not %g",
                    2 * TRK_MAX_COORDINATE, desc->typical_width);
    if (desc->subdivisions > TRK_MAX_VERTICES / 2)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "%u subdivisions would pass the limit of %d vertices; use fewer",
                    desc->subdivisions, TRK_MAX_VERTICES);
    if (desc->threads > TRK_MAX_THREADS)
        return FAIL(error, TRK_ERROR_LIMIT, "a mesh uses at most %d threads", TRK_MAX_THREADS);
    if (!trk_isa_supported(desc->isa))
        return FAIL(error, TRK_ERROR_INPUT, "this processor lacks the chosen instruction set");
    return true;
}

static bool set_up(trk_mesh *mesh, trk_path *path, const trk_mesh_desc *desc, trk_error *error) {
    mesh->kernel = tm_kernel_for(desc->isa);
    mesh->tree = (struct tree){.root = NO_NODE, .unused = NO_NODE};
    mesh->scale = (struct scale){.typical_width = desc->typical_width,
                                 .max_error = desc->subdivisions ? 0 : desc->max_error};
    mesh->closed = path->closed;
    mesh->subdivisions = desc->subdivisions;
    tm_pool_init(&mesh->pool, desc->threads, desc->host ? desc->host : &(trk_host){0});
    tm_path_follow(path, &mesh->edits);
    double width = greater(desc->typical_width, PLACEHOLDER_WIDTH);
    if (!tm_profile_init(&mesh->profile, &desc->profile, width, NULL, error))
        return false;
    tm_repairs_init(&mesh->repairs, mesh->profile.edge_count);
    return trk_mesh_update(mesh, error);
}

trk_mesh *trk_mesh_create(trk_path *path, const trk_mesh_desc *desc, trk_error *error) {
    const trk_mesh_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!check_desc(desc, error))
        return NULL;
    trk_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh) {
        fail_memory(error);
        return NULL;
    }
    if (!set_up(mesh, path, desc, error)) {
        trk_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

void trk_mesh_destroy(trk_mesh *mesh) {
    if (!mesh)
        return;
    tm_path_unfollow(&mesh->edits);
    tm_pool_stop(&mesh->pool);
    for (size_t i = 0; i < mesh->block_count; i++)
        free(mesh->blocks[i]);
    tm_profile_release(&mesh->profile, NULL);
    free(mesh->blocks);
    free(mesh->chunks);
    free(mesh->revisions);
    free(mesh->spans);
    free(mesh->tree.nodes);
    free(mesh->repairs.records);
    free(mesh->workspace.spans);
    free(mesh->workspace.batches);
    free(mesh->workspace.plans);
    free(mesh->workspace.ids);
    free(mesh);
}

static size_t memory_held(const trk_mesh *mesh) {
    const struct workspace *workspace = &mesh->workspace;
    return sizeof *mesh + mesh->profile.bytes + mesh->allocated_count * mesh_chunk_bytes(mesh) +
           mesh->chunk_capacity * sizeof *mesh->chunks +
           mesh->revision_capacity * sizeof *mesh->revisions +
           (mesh->span_capacity + workspace->span_capacity) * sizeof *mesh->spans +
           mesh->tree.node_capacity * sizeof *mesh->tree.nodes +
           mesh->repairs.capacity * mesh->repairs.record_bytes +
           workspace->batch_capacity * sizeof *workspace->batches +
           workspace->plan_capacity * sizeof *workspace->plans +
           workspace->id_capacity * sizeof *workspace->ids;
}

trk_mesh_info trk_mesh_describe(const trk_mesh *mesh) {
    const struct tree *tree = &mesh->tree;
    const struct profile *profile = &mesh->profile;
    size_t quads = tree->totals.quads, sections = quads ? quads + 1 : 0;
    size_t caps = quads && mesh_has_caps(mesh) ? 2 : 0;
    trk_vec3 min = {0}, max = {0};
    double pad = MITRE_LIMIT * (profile->radius + profile->radius_share * mesh->scale.widest) +
                 (!profile->ribbon && mesh->repairs.count ? tm_repair_reach(mesh) : 0) +
                 2 * mesh->scale.step;
    for (uint32_t i = 0; quads && i < tree->nodes[tree->root].count; i++) {
        const struct box *box = &tree->nodes[tree->root].entries[i].box;
        trk_vec3 low = v3_add(tree->origin,
                              (trk_vec3){box->min[0] - pad, box->min[1] - pad, box->min[2] - pad});
        trk_vec3 high = v3_add(tree->origin,
                               (trk_vec3){box->max[0] + pad, box->max[1] + pad, box->max[2] + pad});
        min = i ? v3_min(min, low) : low;
        max = i ? v3_max(max, high) : high;
    }
    return (trk_mesh_info){
        .min = min,
        .max = max,
        .revision = mesh->revision,
        .length = tree->totals.length,
        .section_count = sections,
        .vertex_count = (sections + caps) * profile->column_count,
        .triangle_count = 2 * quads * profile->strip_count + caps * profile->cap_index_count / 3,
        .chunk_count = tree->chunk_count,
        .slot_count = mesh->slot_count,
        .first_chunk = tree->first ? tree->first->id : TRK_NO_CHUNK,
        .column_count = profile->column_count,
        .slot_vertices = mesh_slot_vertices(mesh),
        .slot_indices = 6 * CHUNK_QUADS * profile->strip_count + 2 * profile->cap_index_count,
        .max_error = mesh->scale.max_error,
        .typical_width = mesh->scale.typical_width,
        .lattice_step = mesh->scale.step,
        .memory = memory_held(mesh),
        .threads = mesh->pool.size,
        .isa = mesh->kernel->isa};
}

/* How far a profile's vertices can be from the box of the driving surface. */
static double profile_padding(const trk_mesh *mesh, const struct chunk *chunk) {
    const struct profile *profile = &mesh->profile;
    if (profile->ribbon)
        return 0;
    double radius = profile->radius + profile->radius_share * mesh->scale.widest;
    double trimmed = chunk->repair == NO_REPAIR ? 0 : tm_repair_reach(mesh);
    return MITRE_LIMIT * radius + trimmed + 2 * mesh->scale.step;
}

bool trk_mesh_chunk(const trk_mesh *mesh, uint32_t id, trk_chunk *out) {
    const struct chunk *chunk = mesh_chunk(mesh, id);
    if (!chunk)
        return false;
    const struct profile *profile = &mesh->profile;
    struct totals before = tree_before(&mesh->tree, chunk);
    bool start_cap = chunk_has_cap(mesh, chunk, false);
    bool end_cap = chunk_has_cap(mesh, chunk, true);
    uint32_t caps = (uint32_t)start_cap + end_cap;
    const float *min = chunk->box.min, *max = chunk->box.max;
    double pad = profile_padding(mesh, chunk);
    *out = (trk_chunk){
        .revision = mesh->revisions[id],
        .next = chunk->next ? chunk->next->id : TRK_NO_CHUNK,
        .section_count = chunk->quad_count + 1,
        .vertex_count = chunk_vertex_count(mesh, chunk),
        .index_count =
            6 * chunk->quad_count * profile->strip_count + caps * profile->cap_index_count,
        .cap_index_count = caps * profile->cap_index_count,
        .start_cap = start_cap,
        .end_cap = end_cap,
        .origin = chunk->origin,
        .s = before.length,
        .length = chunk->length,
        .min = v3_add(chunk->origin, (trk_vec3){min[0] - pad, min[1] - pad, min[2] - pad}),
        .max = v3_add(chunk->origin, (trk_vec3){max[0] + pad, max[1] + pad, max[2] + pad}),
        .first_triangle = 2 * (size_t)before.quads};
    return true;
}

const uint64_t *trk_mesh_revisions(const trk_mesh *mesh) {
    return mesh->revisions;
}

size_t trk_mesh_changes(const trk_mesh *mesh, uint64_t since, uint32_t *ids, size_t capacity) {
    return tm_tree_changes(&mesh->tree, since, ids, capacity);
}

bool trk_mesh_count_vertices(const trk_path *path, const trk_mesh_desc *desc, size_t *count,
                             trk_error *error) {
    trk_path view = *path;
    view.followers = NULL;
    trk_mesh *mesh = trk_mesh_create(&view, desc, error);
    if (!mesh)
        return false;
    *count = trk_mesh_describe(mesh).vertex_count;
    trk_mesh_destroy(mesh);
    return true;
}
