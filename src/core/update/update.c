/* The public calls that create and update a mesh. */
#include "core/update/update.h"

#include "base/fail.h"

/* After a full rebuild, the old spans' memory is kept for the next one only if it is this small a
 * share of the chunks'. */
enum { KEPT_SHARE = 4 };

/* Small edits keep their scratch memory, and so allocate nothing once they are warm. */
static void drop_scratch(trk_mesh *mesh) {
    if (tm_store_bytes(&mesh->scratch.old_spans) > mesh->chunks.block_bytes / KEPT_SHARE)
        tm_store_release(&mesh->scratch.old_spans, mesh_allocator(mesh));
    tm_storage_drop_spare_repairs(&mesh->chunks);
    tm_repair_release(&mesh->repairs, mesh_allocator(mesh));
}

static bool run_update(struct update *update, const trk_target *target, trk_error *error) {
    trk_mesh *mesh = update->mesh;
    if (!tm_update_plan_spans(update, error))
        return false;
    if (!tm_update_pack(update, error) || !(tm_update_reserve(update) || fail_memory(error))) {
        tm_update_restore_spans(update);
        return false;
    }
    mesh->edits.count = 0;
    tm_update_build(update, target);
    mesh->settings.spacings = NULL;
    if (update->whole)
        drop_scratch(mesh);
    return !mesh->repairs.unfinished || fail_memory(error);
}

bool trk_mesh_update_and_emit(trk_mesh *mesh, const trk_target *target, trk_error *error) {
    if (!mesh->edits.path || (!mesh->edits.count && !mesh->repairs.unfinished)) {
        if (target)
            trk_mesh_emit(mesh, target);
        return true;
    }
    struct update update; /* its arrays are too large to clear */
    update.mesh = mesh;
    update.path = mesh->edits.path;
    update.spacings = NULL;
    tm_update_find_ranges(&update);
    if (update.whole && !mesh->settings.subdivisions &&
        update.path->knot_count <= MAX_CACHED_SPANS &&
        !(update.spacings = tm_spacing_cache_create(mesh_allocator(mesh), update.path->knot_count)))
        return fail_memory(error);
    bool done = run_update(&update, target, error);
    tm_release(mesh_allocator(mesh), update.spacings);
    return done;
}

bool trk_mesh_update(trk_mesh *mesh, trk_error *error) {
    return trk_mesh_update_and_emit(mesh, NULL, error);
}

trk_mesh *trk_mesh_create(trk_path *path, const trk_mesh_desc *desc, trk_error *error) {
    trk_mesh *mesh = tm_mesh_create_empty(path, desc, error);
    if (!mesh)
        return NULL;
    tm_path_follow(path, &mesh->edits);
    if (!trk_mesh_update(mesh, error)) {
        trk_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

bool trk_mesh_count_vertices(const trk_path *path, const trk_mesh_desc *desc, size_t *count,
                             trk_error *error) {
    struct update update;
    update.mesh = tm_mesh_create_empty(path, desc, error);
    update.path = path;
    update.spacings = NULL;
    if (!update.mesh)
        return false;
    tm_update_take_all(&update);
    bool counted = tm_update_plan_spans(&update, error) && tm_update_pack(&update, error);
    if (counted)
        *count = mesh_vertices_for(update.mesh, update.quad_count);
    trk_mesh_destroy(update.mesh);
    return counted;
}
