/* `target` starts as zeros. */
static bool stream(trk_mesh *mesh, trk_target *target, trk_error *error) {
    /* 1. Update, and write the chunks that have changed and fit. */
    if (!trk_mesh_update_and_emit(mesh, target, error))
        return false;

    /* 2. If some did not fit, take a larger buffer and fill all of it. */
    trk_mesh_info info = trk_mesh_describe(mesh);
    if (info.slot_count > target->slot_count) {
        free(target->vertices);
        *target = (trk_target){.slot_count = 2 * info.slot_count};
        target->vertices = calloc(target->slot_count * info.slot_vertices, sizeof(trk_vertex));
        if (!target->vertices) {
            *target = (trk_target){0};
            *error = (trk_error){TRK_ERROR_MEMORY, "no room for the vertices"};
            return false;
        }
        trk_mesh_emit(mesh, target);
    }

    /* 3. Only now does the buffer hold this revision in full. */
    target->since = info.revision;
    return true;
}
