/* Makes an update's spans: their shapes, frames, steps and joints. */
#include "base/array.h"
#include "base/fail.h"
#include "core/divide.h"
#include "core/joint.h"
#include "core/update.h"

enum { BATCH_SPANS = 256 };

/* The stage that a place in the workspace belongs to. */
static const struct stage *stage_of(const struct update *update, size_t place) {
    const struct stage *stage = update->stages;
    while (place >= stage->offset + stage->count)
        stage++;
    return stage;
}

/* Whether some frame may differ from the level one that shaping gives. */
static bool needs_frames(const struct update *update, unsigned span_flags) {
    const trk_path *path = update->path;
    return update->framed || path->pin_count || path->frame == TRK_FRAME_TRANSPORT ||
           (path->frame == TRK_FRAME_AUTO && span_flags & SPAN_STEEP);
}

static void divide_batch(void *context, size_t first, size_t end) {
    const struct update *update = context;
    struct workspace *workspace = &update->mesh->workspace;
    if (!workspace->batches[first / BATCH_SPANS].divided)
        tm_divide_spans(update->mesh, &update->scale, workspace->spans + first, end - first);
    workspace->batches[first / BATCH_SPANS].divided = true;
}

static void shape_batch(void *context, size_t first, size_t end) {
    const struct update *update = context;
    struct workspace *workspace = &update->mesh->workspace;
    struct batch *batch = &workspace->batches[first / BATCH_SPANS];
    for (size_t place = first; place < end;) {
        const struct stage *stage = stage_of(update, place);
        size_t stop = stage->offset + stage->count < end ? stage->offset + stage->count : end;
        tm_shape_spans(update->path, stage->first + place - stage->offset, stop - place,
                       workspace->spans + place);
        place = stop;
    }
    *batch = (struct batch){
        .summary = update->mesh->kernel->measure(workspace->spans + first, end - first)};
    /* Most often nothing else will change these spans, so divide them while they are in cache. */
    if (update->scale.step > 0 && !needs_frames(update, batch->summary.any_flags))
        divide_batch(context, first, end);
}

static void join_batch(void *context, size_t first, size_t end) {
    const struct update *update = context;
    struct workspace *workspace = &update->mesh->workspace;
    if (workspace->batches[first / BATCH_SPANS].summary.all_flags & SPAN_SMOOTH)
        return;
    for (size_t place = first; place < end; place++) {
        struct span *span = &workspace->spans[place];
        if (!span->steps || span->flags & SPAN_SMOOTH)
            continue;
        const struct stage *stage = stage_of(update, place);
        size_t before = update_live_span(update, stage->first + place - stage->offset, false);
        if (before != NO_SPAN)
            span->flags |= tm_joint_kind(update_span(update, before), span, update->scale.step);
    }
}

static void for_each_batch(struct update *update, pool_task *task) {
    tm_pool_run(&update->mesh->pool,
                (struct pool_job){task, update, update->staged_count, BATCH_SPANS});
}

/* Returns false if the change reaches past the stages. */
static bool frame_stages(struct update *update) {
    for (size_t i = 0; i < update->stage_count; i++)
        if (!tm_update_frame(update, &update->stages[i]))
            return false;
    /* A stage at a loop's seam is sound only if no other has turned the track over meanwhile. */
    return update->whole || !update->path->closed || update->framed == update->mesh->framed;
}

bool tm_update_stage(struct update *update, trk_error *error) {
    const trk_mesh *mesh = update->mesh;
    struct workspace *workspace = &update->mesh->workspace;
    size_t batch_count = (update->staged_count + BATCH_SPANS - 1) / BATCH_SPANS;
    if (!ARRAY_RESERVE(workspace->spans, workspace->span_capacity, update->staged_count) ||
        !ARRAY_RESERVE(workspace->batches, workspace->batch_capacity, batch_count))
        return fail_memory(error);

    update->scale = mesh->scale;
    update->framed = mesh->framed && !update->whole;
    update->forced = false;
    for_each_batch(update, shape_batch);
    struct span_summary summary = {0};
    for (size_t i = 0; i < batch_count; i++)
        merge_summary(&summary, workspace->batches[i].summary);
    if (!tm_update_fit_scale(update, &summary, error))
        return false;

    bool rescaled = update->scale.step != mesh->scale.step;
    if ((rescaled && !update->whole) ||
        (needs_frames(update, summary.any_flags) && !frame_stages(update))) {
        tm_update_take_all(update);
        return tm_update_stage(update, error);
    }
    for (size_t i = 0; i < batch_count && (rescaled || update->framed); i++)
        workspace->batches[i].divided = false;
    for_each_batch(update, divide_batch);
    for_each_batch(update, join_batch);
    return true;
}
