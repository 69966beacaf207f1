/* Packs an update's spans into chunks, and reserves what building them will need.
 *
 * A chunk holds whole spans. A span that is too large for one starts a chunk, and is cut at places
 * that depend on itself alone. So an edit has to repack only the chunks that it touches. */
#include "base/fail.h"
#include "core/sweep/part.h"
#include "core/update/update.h"

enum {
    SPANS_AT_ONCE = 8,
    FOLD_FLAGS = SPAN_MAY_FOLD | SPAN_BEVEL,
    MENDS_PER_CHUNK = 4 /* a guess; the list of mends grows if it has to */
};

struct packer {
    struct update *update;
    double extent;
    struct packed_chunk *plan; /* the one being filled, or NULL */
    double length;             /* of its spans */
    uint64_t quads;            /* in the mesh so far */
};

static bool start_chunk(struct packer *packer, struct packed_chunk plan) {
    struct update *update = packer->update;
    struct scratch *scratch = &update->mesh->scratch;
    if (!RESERVE(mesh_allocator(update->mesh), scratch->plans, scratch->plan_capacity,
                 update->plan_count + 1))
        return false;
    packer->plan = &scratch->plans[update->plan_count++];
    *packer->plan = plan;
    return true;
}

/* `first` is the first span that the new chunk starts with: this one, or an empty one before it. */
static bool start_span(struct packer *packer, size_t first, size_t index) {
    const struct span_store *spans = &packer->update->mesh->spans;
    uint32_t flags = spans->flags[index], total = spans->steps[index], most = CHUNK_QUADS;
    packer->length = store_values(spans, VALUE_LENGTH)[index];
    if (packer->length > packer->extent)
        most = tm_steps_per_chunk(&packer->update->settings, spans, index);
    struct packed_chunk plan = {.first_span = (uint32_t)first,
                                .content = {0, joint_quads(flags), (uint32_t)(index - first + 1)}};
    for (uint32_t done = 0; done < total;) {
        uint32_t steps = CHUNK_QUADS - plan.content.quad_count;
        steps = most < steps ? most : steps;
        steps = total - done < steps ? total - done : steps;
        plan.content.quad_count += steps;
        plan.span_flags = flags;
        plan.length = (float)packer->length;
        if (!start_chunk(packer, plan))
            return false;
        done += steps;
        plan = (struct packed_chunk){.first_span = (uint32_t)index, .content.first_step = done};
    }
    return true;
}

/* Adds `count` spans to the chunk that is being filled, if they all fit. */
static inline bool add_spans(struct packer *packer, uint32_t count, uint32_t quads, double length,
                             uint32_t flags) {
    struct packed_chunk *plan = packer->plan;
    if (!plan || (quads && (plan->content.quad_count + quads > CHUNK_QUADS ||
                            packer->length + length > packer->extent)))
        return false;
    plan->content.quad_count += quads;
    plan->content.span_count += count;
    plan->span_flags |= flags;
    packer->length += length;
    plan->length = (float)packer->length;
    packer->quads += quads;
    return true;
}

static bool add_several_spans(struct packer *packer, const struct span_store *spans, size_t index) {
    const double *lengths = store_values(spans, VALUE_LENGTH) + index;
    uint32_t quads = 0, flags = 0;
    double sums[2] = {0};
    for (size_t i = 0; i < SPANS_AT_ONCE; i++) {
        quads += spans->steps[index + i];
        flags |= spans->flags[index + i];
        sums[i % 2] += lengths[i];
    }
    return !joint_quads(flags) && add_spans(packer, SPANS_AT_ONCE, quads, sums[0] + sums[1], flags);
}

static bool pack_range(struct packer *packer, struct chunk_range *range, trk_error *error) {
    struct update *update = packer->update;
    const struct span_store *spans = &update->mesh->spans;
    uint64_t most_quads = TRK_MAX_VERTICES / update->settings.profile.column_count - 1;
    range->first_plan = update->plan_count;
    packer->plan = NULL;
    for (size_t index = range->first; index < range->end;) {
        while (index + SPANS_AT_ONCE <= range->end && add_several_spans(packer, spans, index))
            index += SPANS_AT_ONCE;
        for (size_t end = index + SPANS_AT_ONCE; index < end && index < range->end; index++) {
            uint32_t flags = spans->flags[index], quads = joint_quads(flags) + spans->steps[index];
            if (add_spans(packer, 1, quads, store_values(spans, VALUE_LENGTH)[index], flags) ||
                !quads)
                continue;
            packer->quads += quads;
            if (packer->quads <= most_quads &&
                !start_span(packer, packer->plan ? index : range->first, index))
                return fail_memory(error);
            end = index;
        }
        if (packer->quads > most_quads)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "the mesh would pass the limit of %d vertices; use fewer subdivisions or "
                        "a larger error bound",
                        TRK_MAX_VERTICES);
    }
    range->plan_count = update->plan_count - range->first_plan;
    return true;
}

static size_t kept_quads(const struct update *update) {
    if (update->whole)
        return 0;
    size_t quads = update->mesh->tree.totals.quads;
    for (size_t i = 0; i < update->chunk_range_count; i++) {
        const struct chunk *chunk = update->chunk_ranges[i].old_first;
        for (size_t k = 0; k < update->chunk_ranges[i].old_count; k++, chunk = chunk->next)
            quads -= chunk->content.quad_count;
    }
    return quads;
}

static bool pack_ranges(struct update *update, trk_error *error) {
    struct packer packer = {.update = update,
                            .extent = settings_step_rule(&update->settings).extent,
                            .quads = kept_quads(update)};
    update->plan_count = 0;
    for (size_t i = 0; i < update->chunk_range_count; i++)
        if (!pack_range(&packer, &update->chunk_ranges[i], error))
            return false;
    update->quad_count = (size_t)packer.quads;
    return true;
}

bool tm_update_pack(struct update *update, trk_error *error) {
    return pack_ranges(update, error) &&
           (!tm_update_take_small_neighbours(update) || pack_ranges(update, error));
}

/* A repair can reach into the chunk on either side, even past the range. Returns how many of the
 * range's chunks may fold. */
static size_t add_needs(const struct update *update, const struct chunk_range *range,
                        struct storage_needs *needs) {
    const struct packed_chunk *plans =
        range->plan_count ? update->mesh->scratch.plans + range->first_plan : NULL;
    const struct chunk *old = range->old_first, *beside[2] = {old ? old->previous : NULL};
    size_t count = range->plan_count, folding = 0;
    for (size_t i = 0; old && i < range->old_count; i++, old = old->next) {
        storage_fetch_ahead(&update->mesh->chunks, old);
        needs->planes[old->size_class]--;
        needs->repairs[old->size_class] -= old->repaired != NULL;
    }
    beside[1] = old;
    for (size_t i = 0; i < count; i++) {
        uint8_t size_class = size_class_for(plans[i].content.quad_count);
        uint32_t near =
            plans[(i + count - 1) % count].span_flags | plans[(i + 1) % count].span_flags;
        bool near_old_fold =
            (!i && beside[0] && beside[0]->repaired) || (i + 1 == count && old && old->repaired);
        needs->planes[size_class]++;
        needs->repairs[size_class] += (near | plans[i].span_flags) & FOLD_FLAGS || near_old_fold;
        folding += plans[i].span_flags & FOLD_FLAGS || near_old_fold;
    }
    for (int i = 0; i < 2 && folding; i++)
        if (beside[i] && !beside[i]->repaired)
            needs->repairs[beside[i]->size_class]++;
    needs->chunk_count += count > range->old_count ? count - range->old_count : 0;
    return folding;
}

bool tm_update_reserve(const struct update *update) {
    trk_mesh *mesh = update->mesh;
    const trk_allocator *allocator = mesh_allocator(mesh);
    struct storage_needs needs = {.chunk_count = mesh->tree.chunk_count};
    size_t folding = 0;
    for (size_t i = 0; i < update->chunk_range_count; i++)
        folding += add_needs(update, &update->chunk_ranges[i], &needs);
    return tm_tree_reserve(&mesh->tree, allocator, needs.chunk_count - mesh->tree.chunk_count) &&
           tm_storage_reserve(&mesh->chunks, &needs) &&
           RESERVE(allocator, mesh->scratch.ids, mesh->scratch.id_capacity,
                   mesh->chunks.header_count) &&
           tm_repair_reserve(&mesh->repairs, allocator, MENDS_PER_CHUNK * folding);
}
