/* Carries out a planned update: swaps the spans in, builds the chunks, and repairs their folds. */
#include "core/update.h"

#include <stdatomic.h>

#include <string.h>

#include "base/fail.h"
#include "core/emit.h"

/* Past this many, chunks are built in a buffer that stays in cache and then streamed out, which
 * saves reading their old contents. */
enum { STREAM_CHUNKS = 1024, STREAM_BATCH_CHUNKS = 64 };

enum { FETCHED_SPANS = 12 }; /* the processor sees a longer run coming by itself */

static void commit_spans(const struct update *update) {
    trk_mesh *mesh = update->mesh;
    struct workspace *workspace = &mesh->workspace;
    if (update->whole) {
        struct workspace staged = *workspace;
        workspace->spans = mesh->spans;
        workspace->span_capacity = mesh->span_capacity;
        mesh->spans = staged.spans;
        mesh->span_capacity = staged.span_capacity;
        mesh->span_count = update->staged_count;
        return;
    }
    for (const struct stage *stage = update->stages; stage < update->stages + update->stage_count;
         stage++) {
        struct span *place = mesh->spans + stage->first;
        size_t after = mesh->span_count - stage->first - stage->old_count;
        if (stage->count != stage->old_count)
            memmove(place + stage->count, place + stage->old_count, after * sizeof *place);
        memcpy(place, workspace->spans + stage->offset, stage->count * sizeof *place);
        mesh->span_count += stage->count - stage->old_count;
    }
}

static struct chunk *new_chunk(trk_mesh *mesh) {
    struct chunk *chunk = mesh->unused;
    if (chunk) {
        mesh->unused = chunk->next;
        return chunk;
    }
    chunk = mesh->chunks[mesh->slot_count];
    *chunk = (struct chunk){.id = (uint32_t)mesh->slot_count++, .repair = NO_REPAIR};
    return chunk;
}

/* A region's old chunks take its plans in order, so ids are as stable as they can be. */
static void assign_chunks(trk_mesh *mesh, const struct region *region) {
    struct chunk *old = region->old_first, *previous = old ? old->previous : NULL;
    for (size_t i = 0; i < region->plan_count || i < region->old_count; i++) {
        struct chunk *chunk = old;
        if (old && i < region->old_count) {
            old = old->next;
            tm_repairs_forget(&mesh->repairs, chunk);
        } else {
            chunk = new_chunk(mesh);
            tm_tree_insert(&mesh->tree, previous, chunk);
        }
        if (i < region->plan_count) {
            previous = mesh->workspace.plans[region->first_plan + i].chunk = chunk;
        } else {
            tm_tree_remove(&mesh->tree, chunk);
            mesh->revisions[chunk->id] = 0;
            chunk->next = mesh->unused;
            mesh->unused = chunk;
        }
    }
}

struct build_job {
    trk_mesh *mesh;
    const trk_target *target; /* or NULL */
    uint64_t revision;        /* of the chunks that are final as built */
    size_t count;
    bool stream_planes, stream_vertices;
    atomic_size_t folded_count;
};

static void fetch(const void *start, size_t size) {
    for (size_t done = 0; done < size; done += CACHE_LINE)
        __builtin_prefetch((const char *)start + done, 1);
}

/* Fetches what a plan will need while the one before it is built. */
static void fetch_plan(const trk_mesh *mesh, const struct chunk_plan *plan) {
    size_t spans = plan->span_count < FETCHED_SPANS ? plan->span_count + 1 : FETCHED_SPANS;
    fetch(plan->chunk, offsetof(struct chunk, slabs));
    fetch(mesh->spans + plan->first_span, spans * sizeof *mesh->spans);
}

static void clear_backlog(const trk_mesh *mesh, struct backlog *backlog) {
    if (backlog->count)
        mesh->kernel->stream(backlog->to, backlog->from, backlog->count * sizeof(float));
    backlog->count = 0;
}

static void build_batch(void *context, size_t first, size_t end) {
    struct build_job *job = context;
    trk_mesh *mesh = job->mesh;
    alignas(CACHE_LINE) float buffers[2][PROFILE_FLOATS];
    struct backlog backlog = {0};
    for (size_t i = first; i < end; i++) {
        const struct chunk_plan *plan = &mesh->workspace.plans[i];
        struct chunk *chunk = plan->chunk;
        if (i + 1 < job->count)
            fetch_plan(mesh, plan + 1);
        bool buffered = job->stream_planes && plan->quad_count > CHUNK_QUADS / 2;
        float *planes = buffered ? buffers[i % 2] : chunk->planes;
        tm_build_chunk(mesh, plan, planes, &backlog);
        clear_backlog(mesh, &backlog);
        if (buffered)
            backlog = (struct backlog){chunk->planes, planes, mesh_plane_floats(mesh)};
        mesh->revisions[chunk->id] = chunk->folded ? mesh->revision : job->revision;
        if (chunk->folded)
            atomic_fetch_add(&job->folded_count, 1);
        else if (job->target)
            tm_emit_to_slot(mesh, job->target, chunk, planes, job->stream_vertices);
    }
    clear_backlog(mesh, &backlog);
    if (job->stream_planes || job->stream_vertices)
        mesh->kernel->fence();
}

static void build_chunks(const struct update *update, const trk_target *target) {
    trk_mesh *mesh = update->mesh;
    size_t count = update->plan_count;
    struct build_job job = {.mesh = mesh,
                            .target = target,
                            .revision = mesh->revision - 1,
                            .count = count,
                            .stream_planes = count >= STREAM_CHUNKS,
                            .stream_vertices = target && tm_emit_streams(mesh, target, count)};
    tm_pool_run(&mesh->pool,
                (struct pool_job){build_batch, &job, count,
                                  job.stream_planes ? STREAM_BATCH_CHUNKS : BATCH_CHUNKS});
    mesh->repairs.folded_count += atomic_load(&job.folded_count);

    if (update->whole && count)
        mesh->tree.origin = mesh->tree.first->origin;
    for (size_t i = 0; i < count; i++) {
        const struct chunk *chunk = mesh->workspace.plans[i].chunk;
        tm_tree_touch(&mesh->tree, chunk, mesh->revisions[chunk->id]);
    }
    tm_tree_refit(&mesh->tree);
}

/* An update takes two revisions: the first for chunks that are emitted as soon as they are built,
 * and the second for those that repair changes afterwards. */
static bool commit(const struct update *update, const trk_target *target, trk_error *error) {
    trk_mesh *mesh = update->mesh;
    if (update->scale.typical_width != mesh->scale.typical_width)
        tm_profile_resize(&mesh->profile, update->scale.typical_width);
    mesh->scale = update->scale;
    mesh->framed = update->framed;
    mesh->forced = update->forced;
    mesh->had_pins = update->path->pin_count > 0;
    mesh->edits.count = 0;
    mesh->revision += 2;
    commit_spans(update);
    for (size_t i = 0; i < update->region_count; i++)
        assign_chunks(mesh, &update->regions[i]);
    build_chunks(update, target);
    tm_repair_folds(update);
    if (target)
        tm_emit_except(mesh, target, mesh->revision - 1);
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
    tm_update_find_ranges(&update);
    return tm_update_stage(&update, error) && tm_update_pack(&update, error) &&
           commit(&update, target, error);
}

bool trk_mesh_update(trk_mesh *mesh, trk_error *error) {
    return trk_mesh_update_and_emit(mesh, NULL, error);
}
