/* Puts a path's new knots into the mesh's spans, in a way that can be undone.
 *
 * A few ranges are changed in place, with what they held copied aside. For a whole path, the two
 * stores just change places. */
#include "core/update/update.h"

enum { BATCH_KNOTS = 1024 };

static void swap_stores(trk_mesh *mesh) {
    struct span_store other = mesh->spans;
    mesh->spans = mesh->scratch.old_spans;
    mesh->scratch.old_spans = other;
}

/* Moves the spans after `first + from_count`, so that `to_count` fit there. */
static void resize_gap(struct span_store *spans, size_t first, size_t from_count, size_t to_count) {
    if (from_count != to_count)
        tm_store_move(spans, first + to_count, spans, first + from_count,
                      spans->count - first - from_count);
    spans->count = spans->count - from_count + to_count;
}

static bool set_ranges_aside(struct update *update) {
    struct span_store *spans = &update->mesh->spans, *old = &update->mesh->scratch.old_spans;
    const struct span_range *ranges = update->span_ranges, *end = ranges + update->span_range_count;
    size_t old_count = 0, most = spans->count;
    for (const struct span_range *range = ranges; range < end; range++) {
        size_t count = range->end - range->first;
        old_count += range->old_count;
        most += count > range->old_count ? count - range->old_count : 0;
    }
    const trk_allocator *allocator = mesh_allocator(update->mesh);
    if (!tm_store_reserve(spans, allocator, most, update->path->may_have_handles, false) ||
        !tm_store_reserve(old, allocator, old_count, spans->handles != NULL, spans->frames != NULL))
        return false;
    for (const struct span_range *range = ranges; range < end; range++) {
        tm_store_move(old, old->count, spans, range->first, range->old_count);
        old->count += range->old_count;
        resize_gap(spans, range->first, range->old_count, range->end - range->first);
    }
    return true;
}

struct copy_job {
    struct span_store *spans;
    const trk_knot *knots;
    size_t first;
};

static void copy_batch(void *context, size_t first, size_t end) {
    const struct copy_job *job = context;
    tm_store_copy_knots(job->spans, job->knots, job->first + first, job->first + end);
}

bool tm_update_replace_spans(struct update *update) {
    trk_mesh *mesh = update->mesh;
    const trk_path *path = update->path;
    struct span_store *old = &mesh->scratch.old_spans;
    old->count = 0;
    if (update->whole) {
        if (!tm_store_reserve(old, mesh_allocator(mesh), path->knot_count,
                              path->may_have_handles && path->knot_count, false))
            return false;
        old->count = path->knot_count;
        swap_stores(mesh);
    } else if (!set_ranges_aside(update)) {
        return false;
    }
    assert(mesh->spans.count == path->knot_count);
    for (size_t i = 0; i < update->span_range_count; i++) {
        struct span_range range = update->span_ranges[i];
        struct copy_job job = {&mesh->spans, path->knots, range.first};
        tm_pool_run(&mesh->pool,
                    (struct pool_job){copy_batch, &job, range.end - range.first, BATCH_KNOTS});
    }
    tm_store_close(&mesh->spans);
    return true;
}

void tm_update_restore_spans(struct update *update) {
    struct span_store *spans = &update->mesh->spans, *old = &update->mesh->scratch.old_spans;
    if (update->whole) {
        swap_stores(update->mesh);
        return;
    }
    for (size_t i = update->span_range_count; i--;) {
        struct span_range range = update->span_ranges[i];
        resize_gap(spans, range.first, range.end - range.first, range.old_count);
        old->count -= range.old_count;
        tm_store_move(spans, range.first, old, old->count, range.old_count);
    }
    tm_store_close(spans);
}
