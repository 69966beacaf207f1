/* Plans an update's spans: their shapes, lengths, frames, steps and joints.
 *
 * The kernel does all but the joints, in batches on the mesh's threads. Frames that are not level
 * are the one serial step, and the spans are then planned again. */
#include "base/fail.h"
#include "core/sweep/joint.h"
#include "core/update/frames.h"
#include "core/update/scale.h"
#include "core/update/update.h"
#include "platform/thread.h"

#define ROUNDED_UP 1.001 /* from a summary's float to at least the store's double */

enum { BATCH_SPANS = 256 };

struct span_job {
    const struct mesh_settings *settings;
    struct span_store *spans;
    size_t first;     /* of the range */
    bool only_shapes; /* frames are sure to follow */
    bool framed;
    struct lock lock;
    struct span_summary summary;
};

/* The live span before `index`, if there is one from `first` on. */
static size_t live_span_before(const struct span_store *spans, size_t first, size_t index) {
    while (index-- > first)
        if (spans->steps[index])
            return index;
    return NO_SPAN;
}

/* With fixed subdivisions the number of sections is the user's, so there are no twins. */
static void add_twin(const struct span_job *job, size_t before, size_t after) {
    if (!job->settings->subdivisions && before != NO_SPAN &&
        tm_joint_needs_twin(job->spans, before, after))
        job->spans->flags[after] |= SPAN_TWIN_SECTION;
}

static void add_twins(const struct span_job *job, size_t first, size_t end) {
    const struct span_store *spans = job->spans;
    for (size_t i = first;
         !job->settings->subdivisions && (i = store_find(spans, i, end, SPAN_MAY_FOLD)) < end;) {
        size_t span = i++;
        add_twin(job, live_span_before(spans, first, span), span);
        while (i < end && !spans->steps[i])
            i++;
        if (i < end && !(spans->flags[i] & SPAN_MAY_FOLD))
            add_twin(job, span, i);
    }
}

/* A batch reads no other batch's spans, so the joint at its start is left for join_batches. */
static void add_corners(const struct span_job *job, size_t first, size_t end) {
    struct span_store *spans = job->spans;
    for (size_t i = first; (i = store_find(spans, i, end, SPAN_CORNER)) < end; i++) {
        size_t previous = spans->steps[i] ? live_span_before(spans, first, i) : NO_SPAN;
        if (previous != NO_SPAN)
            spans->flags[i] |= tm_joint_kind(spans, previous, i, job->settings->scale.step);
    }
}

static void plan_batch(void *context, size_t first, size_t end) {
    struct span_job *job = context;
    first += job->first;
    end += job->first;
    struct step_rule rule = settings_step_rule(job->settings);
    rule.subdivisions = job->only_shapes ? 1 : rule.subdivisions;
    rule.framed = job->framed;
    struct span_summary summary = job->settings->kernel->plan(job->spans, first, end, &rule);
    if (summary.flags & SPAN_CORNER && !job->only_shapes)
        add_corners(job, first, end);
    if (summary.flags & SPAN_MAY_FOLD && !job->only_shapes)
        add_twins(job, first, end);
    tm_lock(&job->lock);
    merge_summary(&job->summary, summary);
    tm_unlock(&job->lock);
}

static void for_each_batch(struct update *update, struct span_job *job) {
    tm_spacing_cache_clear(update->settings.spacings);
    for (size_t i = 0; i < update->span_range_count; i++) {
        struct span_range range = update->span_ranges[i];
        job->first = range.first;
        tm_pool_run(&update->mesh->pool,
                    (struct pool_job){plan_batch, job, range.end - range.first, BATCH_SPANS});
    }
}

static void join_batches(const struct span_job *job, struct span_range range) {
    struct span_store *spans = job->spans;
    for (size_t first = range.first; first < range.end; first += BATCH_SPANS) {
        size_t index = first,
               end = range.end - first < BATCH_SPANS ? range.end : first + BATCH_SPANS;
        while (index < end && !spans->steps[index])
            index++;
        size_t previous = index < end ? store_live_span(spans, index, false) : NO_SPAN;
        if (previous == NO_SPAN)
            continue;
        if (spans->flags[index] & SPAN_CORNER)
            spans->flags[index] |= tm_joint_kind(spans, previous, index, job->settings->scale.step);
        add_twin(job, previous, index);
    }
}

/* The lattice step that the path now calls for, or 0 if only the whole path can tell. */
static double step_called_for(const struct update *update, struct span_summary summary) {
    const trk_mesh *mesh = update->mesh;
    const struct mesh_settings *settings = &update->settings;
    const struct span_store *spans = &mesh->spans, *old_spans = &mesh->scratch.old_spans;
    if (update->whole) {
        /* No path of such spans is longer than this, so most often there is no need to look. */
        double longest = summary.longest * ROUNDED_UP;
        struct path_size size = {summary.widest * ROUNDED_UP, longest, 0,
                                 longest * (double)spans->count, spans->count};
        if (!tm_may_be_too_far(&settings->scale) &&
            tm_step_for(settings, size) == tm_finest_step(&settings->scale))
            return tm_finest_step(&settings->scale);
        size = (struct path_size){.span_count = spans->count};
        tm_add_spans_to_size(&size, spans, 0, spans->count);
        return tm_step_for(settings, size);
    }
    struct path_size old = {.span_count = mesh->tree.totals.spans},
                     now = {.span_count = spans->count};
    tm_add_spans_to_size(&old, old_spans, 0, old_spans->count);
    for (size_t i = 0; i < update->span_range_count; i++)
        tm_add_spans_to_size(&now, spans, update->span_ranges[i].first, update->span_ranges[i].end);
    now.length += mesh->tree.totals.length - old.length;
    old.length = mesh->tree.totals.length;
    double step = settings->scale.step, needed = tm_step_for(settings, now);
    /* Unless the replaced spans were a reason for the step, some other span still is. */
    return needed == step || (needed < step && tm_step_for(settings, old) < step) ? step : 0;
}

/* Whether some frame may differ from the level one that shaping gives. */
static bool needs_frames(const struct update *update, uint32_t span_flags) {
    const trk_path *path = update->path;
    return update->frames.has_own_frames || path->pin_count || path->frame == TRK_FRAME_TRANSPORT ||
           (path->frame == TRK_FRAME_AUTO && span_flags & SPAN_STEEP);
}

/* Returns false if the change reaches past the ranges. */
static bool frame_ranges(struct update *update) {
    trk_mesh *mesh = update->mesh;
    for (size_t i = 0; i < update->span_range_count; i++)
        if (!tm_frame_spans(update->path, &mesh->spans, update->span_ranges[i].first,
                            update->span_ranges[i].end, update->whole, &update->frames))
            return false;
    /* A range at a loop's seam is sound only if no other has turned the track over meanwhile. */
    return update->whole || !update->path->closed ||
           update->frames.has_own_frames == mesh->frames.has_own_frames;
}

enum outcome { PLANNED, REACHES_FURTHER, OUT_OF_MEMORY };

static enum outcome plan_ranges(struct update *update) {
    trk_mesh *mesh = update->mesh;
    struct scale *scale = &update->settings.scale;
    update->frames =
        (struct frame_history){.has_own_frames = mesh->frames.has_own_frames && !update->whole,
                               .has_pins = update->path->pin_count > 0};
    struct span_job job = {.settings = &update->settings,
                           .spans = &mesh->spans,
                           .only_shapes = needs_frames(update, 0),
                           .lock = UNLOCKED};
    for_each_batch(update, &job);
    if (update->whole && job.summary.longest == 0) {
        *scale = mesh->settings.scale; /* with no live span, nothing is settled */
        return PLANNED;
    }
    double step = step_called_for(update, job.summary);
    if (step == 0)
        return REACHES_FURTHER;
    if (step != scale->step) {
        scale->step = step;
        for_each_batch(update, &job);
    }
    scale->widest = greater(job.summary.widest, update->whole ? 0 : scale->widest);

    if (needs_frames(update, job.summary.flags)) {
        if (!tm_store_reserve(&mesh->spans, mesh_allocator(mesh), mesh->spans.count, false, true))
            return OUT_OF_MEMORY;
        if (!frame_ranges(update))
            return REACHES_FURTHER;
        job.framed = job.only_shapes || update->frames.has_own_frames;
        job.only_shapes = false;
        if (job.framed)
            for_each_batch(update, &job);
    }
    for (size_t i = 0; i < update->span_range_count; i++)
        join_batches(&job, update->span_ranges[i]);
    return PLANNED;
}

bool tm_update_plan_spans(struct update *update, trk_error *error) {
    trk_mesh *mesh = update->mesh;
    update->settings = mesh->settings;
    update->settings.spacings = update->spacings;
    if (update->settings.scale.step == 0 && update->path->knot_count &&
        !tm_settle_scale(&update->settings, update->path, mesh_allocator(mesh), error))
        return false;
    if (!tm_update_replace_spans(update))
        return fail_memory(error);
    enum outcome outcome = plan_ranges(update);
    if (outcome == PLANNED)
        return true;
    tm_update_restore_spans(update);
    if (outcome == OUT_OF_MEMORY)
        return fail_memory(error);
    assert(!update->whole);
    tm_update_take_all(update);
    return tm_update_plan_spans(update, error);
}
