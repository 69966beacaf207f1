/* Carries out a planned update: gives each plan a chunk, builds them all, and repairs their folds.
 *
 * It takes two revisions. The first is for the chunks that are emitted as soon as they are built,
 * and the second for those that still have to be emitted after repair. */
#include <stdatomic.h>

#include "core/mesh/emit.h"
#include "core/sweep/sweep.h"
#include "core/update/update.h"

#define DENSE_LEAF 0.06 /* widths long */

/* With this many chunks, a thread takes more at a time, and so stays in its own stretch of memory.
 */
enum { MANY_CHUNKS = 1024, LARGE_BATCH_CHUNKS = 64 };

/* An old chunk keeps its planes if they are the size for its new content. */
static void clear_old_chunks(trk_mesh *mesh, const struct chunk_range *range) {
    const struct packed_chunk *plans =
        range->plan_count ? mesh->scratch.plans + range->first_plan : NULL;
    struct chunk *chunk = range->old_first;
    for (size_t i = 0; i < range->old_count; i++, chunk = chunk->next) {
        storage_fetch_ahead(&mesh->chunks, chunk);
        mesh->repairs.folded_count -= chunk->folded;
        tm_storage_give_repair(&mesh->chunks, chunk);
        if (i >= range->plan_count ||
            chunk->size_class != size_class_for(plans[i].content.quad_count))
            tm_storage_give_planes(&mesh->chunks, chunk);
    }
}

/* A range's old chunks take its plans in order, so ids are as stable as they can be. */
static void assign_chunks(trk_mesh *mesh, const struct chunk_range *range) {
    struct chunk *old = range->old_first, *previous = old ? old->previous : NULL;
    for (size_t i = 0; i < range->plan_count || i < range->old_count; i++) {
        struct chunk *chunk = old;
        if (old && i < range->old_count) {
            storage_fetch_ahead(&mesh->chunks, old);
            old = old->next;
        } else {
            chunk = tm_storage_take_chunk(&mesh->chunks);
            tm_tree_insert(&mesh->tree, previous, chunk);
        }
        if (i >= range->plan_count) {
            tm_tree_remove(&mesh->tree, chunk);
            tm_storage_give_chunk(&mesh->chunks, chunk);
            continue;
        }
        struct packed_chunk *plan = &mesh->scratch.plans[range->first_plan + i];
        previous = plan->chunk = chunk;
        chunk->content = plan->content;
        if (!chunk->planes)
            tm_storage_take_planes(&mesh->chunks, chunk, size_class_for(plan->content.quad_count));
    }
}

struct build_job {
    trk_mesh *mesh;
    const trk_target *target; /* or NULL */
    bool stream;
    atomic_size_t folded_count;
};

static void build_chunk(struct build_job *job, const struct packed_chunk *plan,
                        const struct chunk *next, struct sections *sections) {
    trk_mesh *mesh = job->mesh;
    const struct mesh_settings *settings = &mesh->settings;
    struct chunk *chunk = plan->chunk;
    storage_fetch_ahead(&mesh->chunks, chunk);
    int plane_count = 1 + 3 * settings->profile.edge_count;
    bool is_full_size = chunk->stride == PLANE_FLOATS;
    sections->planes = is_full_size ? chunk->planes : sections->own_planes;
    sections->outlet = tm_emit_outlet(mesh, job->target, chunk, job->stream);
    if (next && next->stride == PLANE_FLOATS)
        sections->outlet.next_planes = next->planes;
    tm_sweep_new_chunk(settings, &mesh->spans, plan->first_span, chunk, sections);

    bool is_dense = chunk->length * LEAF_QUADS <
                    DENSE_LEAF * settings->scale.typical_width * chunk->content.quad_count;
    chunk->slabs = is_dense ? tm_storage_slabs(&mesh->chunks, chunk) : NULL;
    settings->kernel->bound(chunk, sections_edge(sections, EDGE_LEFT), sections->edge_count);
    if (!is_full_size)
        tm_copy_planes(chunk, chunk->planes, chunk->stride, sections->planes, PLANE_FLOATS,
                       plane_count);

    /* A ribbon's repairs only move vertices, which can be written over afterwards. */
    bool waits = chunk->folded && !settings->profile.ribbon;
    mesh->chunks.revisions[chunk->id] = mesh->revision - !waits;
    if (chunk->folded)
        atomic_fetch_add(&job->folded_count, 1);
    if (job->target && !waits)
        tm_emit_to_slot(mesh, job->target, chunk, sections, job->stream);
}

static void build_batch(void *context, size_t first, size_t end) {
    struct build_job *job = context;
    struct sections sections;
    const struct packed_chunk *plans = job->mesh->scratch.plans;
    for (size_t i = first; i < end; i++)
        build_chunk(job, &plans[i], i + 1 < end ? plans[i + 1].chunk : NULL, &sections);
    if (job->stream)
        job->mesh->settings.kernel->fence();
}

static void build_chunks(const struct update *update, const trk_target *target) {
    trk_mesh *mesh = update->mesh;
    size_t count = update->plan_count;
    struct build_job job = {
        .mesh = mesh, .target = target, .stream = target && tm_emit_streams(mesh, target, count)};
    tm_pool_run(&mesh->pool,
                (struct pool_job){build_batch, &job, count,
                                  count >= MANY_CHUNKS ? LARGE_BATCH_CHUNKS : BATCH_CHUNKS});
    mesh->repairs.folded_count += atomic_load(&job.folded_count);

    if (update->whole && count)
        mesh->tree.origin = mesh->tree.first->origin;
    for (size_t i = 0; i < count; i++) {
        const struct chunk *chunk = mesh->scratch.plans[i].chunk;
        storage_fetch_ahead(&mesh->chunks, chunk);
        tm_tree_touch(&mesh->tree, chunk, mesh->chunks.revisions[chunk->id]);
    }
    tm_tree_refit(&mesh->tree);
}

static void note_repair(void *context, struct chunk *chunk) {
    trk_mesh *mesh = context;
    uint64_t *revision = &mesh->chunks.revisions[chunk->id];
    if (*revision != mesh->revision - 1 || !mesh->settings.profile.ribbon)
        *revision = mesh->revision;
    tm_tree_touch(&mesh->tree, chunk, *revision);
}

static void repair_folds(const struct update *update, const trk_target *target) {
    trk_mesh *mesh = update->mesh;
    const struct packed_chunk *plans = mesh->scratch.plans;
    const struct repair_job job = {{&mesh->settings, &mesh->spans, &mesh->tree},
                                   &mesh->chunks,
                                   &mesh->repairs,
                                   note_repair,
                                   mesh};
    for (size_t i = 0; i < update->chunk_range_count; i++) {
        const struct chunk_range *range = &update->chunk_ranges[i];
        if (range->plan_count)
            tm_repair_around(&job, plans[range->first_plan].chunk, range->plan_count);
    }
    tm_tree_refit(&mesh->tree);
    for (size_t i = 0; target && mesh->settings.profile.ribbon && i < update->plan_count; i++)
        if (plans[i].chunk->repaired)
            tm_emit_repairs(mesh, target, plans[i].chunk);
}

void tm_update_build(const struct update *update, const trk_target *target) {
    trk_mesh *mesh = update->mesh;
    bool had_folds = mesh->repairs.folded_count && !update->whole;
    mesh->settings = update->settings;
    mesh->frames = update->frames;
    mesh->revision += 2;
    mesh->repairs.unfinished = false;
    for (size_t i = 0; i < update->chunk_range_count; i++)
        clear_old_chunks(mesh, &update->chunk_ranges[i]);
    for (size_t i = 0; i < update->chunk_range_count; i++)
        assign_chunks(mesh, &update->chunk_ranges[i]);
    build_chunks(update, target);
    assert(mesh->tree.totals.quads == update->quad_count);
    if (had_folds || mesh->repairs.folded_count)
        repair_folds(update, target);
    if (target)
        tm_emit_except(mesh, target, mesh->revision - 1);
}
