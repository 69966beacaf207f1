/* Sets meshes up, and destroys them. */
#include "core/mesh/mesh.h"

#include "base/fail.h"
#include "core/path/path.h"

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

trk_mesh *tm_mesh_create_empty(const trk_path *path, const trk_mesh_desc *desc, trk_error *error) {
    const trk_mesh_desc defaults = {0};
    trk_host host;
    desc = desc ? desc : &defaults;
    if (!check_desc(desc, error) ||
        !tm_host_copy(&host, desc->host ? desc->host : &path->host, error))
        return NULL;
    trk_mesh *mesh = tm_allocate_zeroed(&host.allocator, 1, sizeof *mesh);
    if (!mesh) {
        fail_memory(error);
        return NULL;
    }
    tm_pool_init(&mesh->pool, desc->threads, &host);
    tm_edits_init(&mesh->edits, mesh_allocator(mesh));
    mesh->chunks.allocator = mesh_allocator(mesh);
    mesh->tree = (struct tree){.root = NO_NODE, .unused = NO_NODE, .closed = path->closed};
    mesh->spans = mesh->scratch.old_spans =
        (struct span_store){.closed = path->closed, .curve = path->curve, .heights = path->heights};
    mesh->settings =
        (struct mesh_settings){.kernel = tm_kernel_for(desc->isa),
                               .subdivisions = desc->subdivisions,
                               .scale = {.typical_width = desc->typical_width,
                                         .max_error = desc->subdivisions ? 0 : desc->max_error}};
    if (!tm_profile_init(&mesh->settings.profile, &desc->profile,
                         greater(desc->typical_width, PLACEHOLDER_WIDTH), mesh_allocator(mesh),
                         error)) {
        trk_mesh_destroy(mesh);
        return NULL;
    }
    mesh->chunks.edge_count = mesh->settings.profile.edge_count;
    return mesh;
}

void trk_mesh_destroy(trk_mesh *mesh) {
    if (!mesh)
        return;
    const trk_allocator allocator = *mesh_allocator(mesh);
    tm_path_unfollow(&mesh->edits);
    tm_edits_release(&mesh->edits);
    tm_pool_stop(&mesh->pool);
    tm_profile_release(&mesh->settings.profile, &allocator);
    tm_release_aligned(&allocator, mesh->tree.nodes);
    tm_store_release(&mesh->spans, &allocator);
    tm_storage_release(&mesh->chunks);
    tm_repair_release(&mesh->repairs, &allocator);
    tm_store_release(&mesh->scratch.old_spans, &allocator);
    tm_release(&allocator, mesh->scratch.plans);
    tm_release(&allocator, mesh->scratch.ids);
    tm_release(&allocator, mesh);
}
