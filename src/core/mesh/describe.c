/* Tells a program about a mesh and its chunks. */
#include "core/mesh/mesh.h"

static size_t memory_held(const trk_mesh *mesh) {
    const struct scratch *scratch = &mesh->scratch;
    return sizeof *mesh + mesh->settings.profile.bytes + tm_edits_bytes(&mesh->edits) +
           mesh->tree.node_capacity * sizeof *mesh->tree.nodes + tm_store_bytes(&mesh->spans) +
           tm_storage_bytes(&mesh->chunks) + tm_repair_bytes(&mesh->repairs) +
           tm_store_bytes(&scratch->old_spans) + scratch->plan_capacity * sizeof *scratch->plans +
           scratch->id_capacity * sizeof *scratch->ids;
}

/* Widens a box of the driving surface to hold every vertex of the profile. */
static void set_profile_box(const struct mesh_settings *settings, trk_vec3 origin, struct box box,
                            bool repaired, trk_vec3 *min, trk_vec3 *max) {
    const struct profile *profile = &settings->profile;
    double radius = profile->radius + profile->radius_share * settings->scale.widest;
    double pad = profile->ribbon ? 0
                                 : MITRE_LIMIT * radius + 2 * settings->scale.step +
                                       (repaired ? 2 * tm_repair_reach(settings) : 0);
    *min = v3_add(origin, (trk_vec3){box.min[0] - pad, box.min[1] - pad, box.min[2] - pad});
    *max = v3_add(origin, (trk_vec3){box.max[0] + pad, box.max[1] + pad, box.max[2] + pad});
}

trk_mesh_info trk_mesh_describe(const trk_mesh *mesh) {
    const struct tree *tree = &mesh->tree;
    const struct mesh_settings *settings = &mesh->settings;
    const struct profile *profile = &settings->profile;
    size_t quads = tree->totals.quads, caps = quads && mesh_has_caps(mesh) ? 2 : 0;
    trk_mesh_info info = {
        .revision = mesh->revision,
        .length = tree->totals.length,
        .section_count = quads ? quads + 1 : 0,
        .vertex_count = mesh_vertices_for(mesh, quads),
        .triangle_count = 2 * quads * profile->strip_count + caps * profile->cap_index_count / 3,
        .chunk_count = tree->chunk_count,
        .slot_count = mesh->chunks.slot_count,
        .first_chunk = tree->first ? tree->first->id : TRK_NO_CHUNK,
        .column_count = profile->column_count,
        .slot_vertices = mesh_slot_vertices(mesh),
        .slot_indices = 6 * CHUNK_QUADS * profile->strip_count + 2 * profile->cap_index_count,
        .max_error = settings->scale.max_error,
        .typical_width = settings->scale.typical_width,
        .lattice_step = settings->scale.step,
        .memory = memory_held(mesh),
        .threads = mesh->pool.size,
        .isa = settings->kernel->isa};
    if (quads)
        set_profile_box(settings, tree->origin, tree->box, mesh->repairs.folded_count > 0,
                        &info.min, &info.max);
    return info;
}

bool trk_mesh_chunk(const trk_mesh *mesh, uint32_t id, trk_chunk *out) {
    const struct chunk *chunk = storage_chunk(&mesh->chunks, id);
    if (!chunk)
        return false;
    const struct profile *profile = &mesh->settings.profile;
    struct totals before = tree_before(&mesh->tree, chunk);
    bool start_cap = chunk_has_cap(mesh, chunk, false), end_cap = chunk_has_cap(mesh, chunk, true);
    uint32_t cap_indices = ((uint32_t)start_cap + end_cap) * profile->cap_index_count;
    *out = (trk_chunk){.revision = mesh->chunks.revisions[id],
                       .next = chunk->next ? chunk->next->id : TRK_NO_CHUNK,
                       .section_count = chunk->content.quad_count + 1,
                       .vertex_count = chunk_vertex_count(mesh, chunk),
                       .index_count =
                           6 * chunk->content.quad_count * profile->strip_count + cap_indices,
                       .cap_index_count = cap_indices,
                       .start_cap = start_cap,
                       .end_cap = end_cap,
                       .origin = chunk->origin,
                       .s = before.length,
                       .length = chunk->length,
                       .first_triangle = 2 * (size_t)before.quads};
    set_profile_box(&mesh->settings, chunk->origin, chunk->box, chunk->repaired != NULL, &out->min,
                    &out->max);
    return true;
}

const uint64_t *trk_mesh_revisions(const trk_mesh *mesh) {
    return mesh->chunks.revisions;
}

size_t trk_mesh_changes(const trk_mesh *mesh, uint64_t since, uint32_t *ids, size_t capacity) {
    return tm_tree_changes(&mesh->tree, since, ids, capacity);
}

const trk_column *trk_mesh_columns(const trk_mesh *mesh) {
    return mesh->settings.profile.ribbon ? NULL : mesh->settings.profile.columns;
}
