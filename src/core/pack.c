/* Packs an update's spans into chunks, and reserves what the change will need.
 *
 * A chunk holds whole spans. A span that is too large for one starts a chunk, and is cut at places
 * that depend on itself alone. So an edit never has to repack more than the chunks that it touches.
 */
#include <sys/mman.h>

#include "base/array.h"
#include "base/fail.h"
#include "core/update.h"

#define HUGE_PAGE ((size_t)2 << 20)

enum { GROWTH_SHARE = 16 }; /* a mesh that needs more chunks gets a sixteenth more at least */

struct packer {
    struct update *update;
    struct chunk_plan *plan; /* the one being filled, or NULL */
    double room;             /* how much further it may reach */
    size_t quads;            /* in the mesh so far */
};

static bool start_chunk(struct packer *packer, struct chunk_plan plan) {
    struct workspace *workspace = &packer->update->mesh->workspace;
    if (!ARRAY_RESERVE(workspace->plans, workspace->plan_capacity, packer->update->plan_count + 1))
        return false;
    packer->plan = &workspace->plans[packer->update->plan_count++];
    *packer->plan = plan;
    return true;
}

/* `first` is the first span that the new chunk starts with: this one, or an empty one before it. */
static bool start_span(struct packer *packer, const struct span *span, size_t first, size_t index) {
    struct chunk_plan plan = {.first_span = (uint32_t)first,
                              .quad_count = span_bevel_quads(span),
                              .span_count = (uint32_t)(index - first + 1)};
    for (uint32_t done = 0; done < span->steps;) {
        uint32_t steps = CHUNK_QUADS - plan.quad_count;
        steps = span->steps_per_chunk < steps ? span->steps_per_chunk : steps;
        steps = span->steps - done < steps ? span->steps - done : steps;
        plan.quad_count += steps;
        if (!start_chunk(packer, plan))
            return false;
        done += steps;
        plan = (struct chunk_plan){.first_span = (uint32_t)index, .first_step = done};
    }
    packer->room = CHUNK_EXTENT * packer->update->scale.step - span->reach;
    return true;
}

static bool pack_region(struct packer *packer, struct region *region, trk_error *error) {
    struct update *update = packer->update;
    size_t most_quads = TRK_MAX_VERTICES / update->mesh->profile.column_count - 1;
    region->first_plan = update->plan_count;
    packer->plan = NULL;
    for (size_t index = region->first; index < region->end; index++) {
        const struct span *span = update_span(update, index);
        struct chunk_plan *plan = packer->plan;
        uint32_t quads = span_bevel_quads(span) + span->steps;
        packer->quads += quads;
        if (packer->quads > most_quads)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "the mesh would pass the limit of %d vertices; use fewer subdivisions or "
                        "a larger error bound",
                        TRK_MAX_VERTICES);
        if (plan &&
            (!quads || (plan->quad_count + quads <= CHUNK_QUADS && span->reach <= packer->room))) {
            plan->quad_count += quads;
            plan->span_count++;
            packer->room -= span->reach;
        } else if (quads && !start_span(packer, span, plan ? index : region->first, index)) {
            return fail_memory(error);
        }
    }
    region->plan_count = update->plan_count - region->first_plan;
    return true;
}

static size_t kept_quads(const struct update *update) {
    if (update->whole)
        return 0;
    size_t quads = update->mesh->tree.totals.quads;
    for (size_t i = 0; i < update->region_count; i++) {
        const struct chunk *chunk = update->regions[i].old_first;
        for (size_t k = 0; k < update->regions[i].old_count; k++, chunk = chunk->next)
            quads -= chunk->quad_count;
    }
    return quads;
}

/* Large blocks ask for huge pages, without which a pick in a large mesh waits mostly for the TLB.
 */
static char *allocate_block(size_t size) {
    if (size < 2 * HUGE_PAGE)
        return aligned_alloc(alignof(struct chunk), size);
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return block;
}

static bool reserve_chunks(trk_mesh *mesh, size_t count) {
    struct workspace *workspace = &mesh->workspace;
    size_t had = mesh->allocated_count, bytes = mesh_chunk_bytes(mesh);
    if (count <= had)
        return true;
    count = count > had + had / GROWTH_SHARE ? count : had + had / GROWTH_SHARE;
    if (!ARRAY_RESERVE(mesh->chunks, mesh->chunk_capacity, count) ||
        !ARRAY_RESERVE(mesh->revisions, mesh->revision_capacity, count) ||
        !ARRAY_RESERVE(workspace->ids, workspace->id_capacity, count) ||
        !ARRAY_RESERVE(mesh->blocks, mesh->block_capacity, mesh->block_count + 1))
        return false;
    char *block = allocate_block((count - had) * bytes);
    if (!block)
        return false;
    mesh->blocks[mesh->block_count++] = block;
    for (; mesh->allocated_count < count; block += bytes)
        mesh->chunks[mesh->allocated_count++] = (struct chunk *)block;
    return true;
}

static bool reserve(const struct update *update) {
    trk_mesh *mesh = update->mesh;
    size_t added = 0, most_spans = mesh->span_count;
    for (const struct region *region = update->regions;
         region < update->regions + update->region_count; region++)
        added +=
            region->plan_count > region->old_count ? region->plan_count - region->old_count : 0;
    for (const struct stage *stage = update->stages; stage < update->stages + update->stage_count;
         stage++)
        most_spans += stage->count > stage->old_count ? stage->count - stage->old_count : 0;
    size_t chunk_count = mesh->tree.chunk_count + added;
    return (update->whole || ARRAY_RESERVE(mesh->spans, mesh->span_capacity, most_spans)) &&
           tm_tree_reserve(&mesh->tree, added) &&
           tm_repairs_reserve(&mesh->repairs, update->plan_count, chunk_count) &&
           reserve_chunks(mesh, chunk_count);
}

bool tm_update_pack(struct update *update, trk_error *error) {
    struct packer packer = {.update = update, .quads = kept_quads(update)};
    update->plan_count = 0;
    for (size_t i = 0; i < update->region_count; i++)
        if (!pack_region(&packer, &update->regions[i], error))
            return false;
    return reserve(update) || fail_memory(error);
}
