/* Making proposals, and splicing them in. */
#include "viewer/edit/proposal.h"

#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/figures.h"
#include "viewer/edit/knots.h"

void proposal_free(proposal *p) {
    for (size_t i = 0; i < p->count; i++) {
        knot_list_free(&p->stretches[i].knots);
        trk_path_destroy(p->stretches[i].preview);
    }
    free(p->stretches);
    *p = (proposal){0};
}

static bool is_whole_loop(const editor *ed, knot_range range) {
    trk_path_desc path = model_path(&ed->model, range.path);
    return path.closed && range.count == path.knot_count;
}

/* Takes `made`, which is NULL if the library has failed. */
static bool take_replacement(proposal *p, knot_list *list, trk_replacement *made,
                             trk_error *error) {
    bool taken = made && knot_list_resize(list, made->knot_count, error);
    if (taken) {
        memcpy(list->knots, made->knots, list->count * sizeof *list->knots);
        for (size_t i = 0; i < list->count * list->channel_count; i++)
            list->values[i] = made->values[i];
        p->greatest_error = greater(p->greatest_error, made->greatest_error);
        p->ignored_count += made->ignored_count;
    }
    trk_replacement_destroy(made);
    return taken;
}

static bool make_figure(knot_list *list, const editor *ed, knot_range range, proposal_kind kind,
                        trk_error *error) {
    bool loop = is_whole_loop(ed, range);
    if (!knot_list_read(list, ed->model.track, range.path, range.first, range.count + loop, error))
        return false;
    size_t last = (range.first + list->count - 1) % model_path(&ed->model, range.path).knot_count;
    list->knots[0] = editor_pinned_knot(ed, range.path, range.first);
    list->knots[list->count - 1] = editor_pinned_knot(ed, range.path, last);
    if (kind == PROPOSE_STRAIGHT)
        return lay_straight(list, error);

    const trk_mesh *mesh = model_mesh(&ed->model, range.path);
    double start = editor_sample_knot(ed, range.path, range.first).s;
    double length = editor_sample_knot(ed, range.path, last).s - start;
    length += last <= range.first ? model_length(&ed->model, range.path) : 0;
    trk_vec3 through[2] = {trk_mesh_sample(mesh, start + length / (loop ? 3 : 2)).position,
                           trk_mesh_sample(mesh, start + length * 2 / 3).position};
    return loop ? lay_circle(list, through, error) : lay_arc(list, through[0], error);
}

static bool add_stretch(proposal *p, const editor *ed, knot_range range, proposal_kind kind,
                        double metres, trk_error *error) {
    if (!ARRAY_RESERVE(p->stretches, p->capacity, p->count + 1))
        return fail_memory(error);
    const trk_track *track = ed->model.track;
    proposed_stretch *added = &p->stretches[p->count++];
    *added = (proposed_stretch){.replaced = range};
    knot_list *list = &added->knots;
    list->channel_count = trk_track_details(track, range.path).channel_count;
    if (kind == PROPOSE_STRAIGHT || kind == PROPOSE_ARC) {
        if (!make_figure(list, ed, range, kind, error))
            return false;
    } else {
        trk_replacement *made = (kind == PROPOSE_FIT ? trk_track_fit : trk_track_smooth)(
            track, range.path, range.first, range.count, metres, error);
        if (!take_replacement(p, list, made, error))
            return false;
    }
    p->old_knot_count += range.count;
    p->new_knot_count += list->count;
    trk_path_desc desc = model_path(&ed->model, range.path);
    desc.knots = list->knots;
    desc.knot_count = list->count;
    desc.closed = is_whole_loop(ed, range);
    return (added->preview = trk_path_create(&desc, error)) != NULL;
}

bool proposal_make(proposal *p, const editor *ed, proposal_kind kind, double metres,
                   trk_error *error) {
    proposal_free(p);
    knot_range range;
    for (size_t cursor = 0; editor_next_stretch(ed, &cursor, &range);) {
        if (range.count > 1 && model_length(&ed->model, range.path) > 0 &&
            !add_stretch(p, ed, range, kind, metres, error)) {
            proposal_free(p);
            return false;
        }
    }
    return p->count > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "select two or more neighbouring knots first");
}

static knot_splice splice_of(const knot_list *list, size_t from, size_t to, knot_range replaced) {
    return (knot_splice){replaced, list->knots + from, to - from, knot_list_values(list, from)};
}

/* Of a stretch that runs through the start of its loop, the new knot to start the loop with. */
static size_t new_start(const proposed_stretch *stretch, const trk_path_desc *path) {
    const knot_list *list = &stretch->knots;
    if (list->count == stretch->replaced.count)
        return path->knot_count - stretch->replaced.first;
    size_t nearest = list->count - 1;
    for (size_t i = 1; i < list->count; i++)
        if (v3_distance(list->knots[i].position, path->knots->position) <
            v3_distance(list->knots[nearest].position, path->knots->position))
            nearest = i;
    return nearest;
}

static int last_first(const void *a, const void *b) {
    knot_range x = ((const knot_splice *)a)->replaced;
    knot_range y = ((const knot_splice *)b)->replaced;
    return x.path != y.path ? (x.path < y.path) - (x.path > y.path)
                            : (x.first < y.first) - (x.first > y.first);
}

/* Writes at most two for each stretch, from the last knots to the first so that the indices hold.
 */
static size_t list_splices(const proposal *p, const model *m, knot_splice *splices) {
    size_t count = 0;
    for (const proposed_stretch *each = p->stretches; each < p->stretches + p->count; each++) {
        knot_range range = each->replaced;
        trk_path_desc path = model_path(m, range.path);
        size_t end = each->knots.count;
        if (range.first + range.count > path.knot_count) {
            knot_range wrapped = {range.path, 0, range.first + range.count - path.knot_count};
            end = new_start(each, &path);
            splices[count++] = splice_of(&each->knots, end, each->knots.count, wrapped);
            range.count -= wrapped.count;
        }
        splices[count++] = splice_of(&each->knots, 0, end, range);
    }
    qsort(splices, count, sizeof *splices, last_first);
    return count;
}

/* Where the knots of one splice are, once all have been made. */
static void place_new_knots(const knot_splice *splices, size_t count, knot_range *ranges) {
    size_t added = 0;
    size_t removed = 0;
    for (size_t i = count; i-- > 0;) {
        knot_range old = splices[i].replaced;
        if (i + 1 < count && splices[i + 1].replaced.path != old.path)
            added = removed = 0;
        ranges[i] = (knot_range){old.path, old.first + added - removed, splices[i].knot_count};
        added += splices[i].knot_count;
        removed += old.count;
    }
}

/* Splices, and keeps the shape beyond each end that has handles. */
static bool splice_within(editor *ed, const knot_splice *splices, const knot_range *ranges,
                          size_t count, trk_error *error) {
    knots_beside *beside = calloc(2 * count + 1, sizeof *beside);
    if (!beside)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        knot_range old = splices[i].replaced;
        if (ranges[i].count > 0 && splices[i].knots[0].flags & BOTH_HANDLES) {
            beside[2 * i] = editor_note_beside(ed, old.path, old.first, false);
            beside[2 * i + 1] = editor_note_beside(ed, old.path, old.first + old.count - 1, true);
        }
    }
    bool spliced = editor_splice(ed, splices, count, error);
    bool kept = spliced;
    for (size_t i = 0; kept && i < 2 * count; i++) {
        knot_range now = ranges[i / 2];
        kept = editor_keep_beside(ed, now.path, now.first + i % 2 * (now.count - 1), &beside[i],
                                  error);
    }
    if (spliced && !kept)
        editor_cancel_step(ed, NULL);
    free(beside);
    return kept;
}

bool proposal_apply(const proposal *p, editor *ed, trk_error *error) {
    knot_splice *splices = calloc(2 * p->count + 1, sizeof *splices);
    knot_range *ranges = calloc(2 * p->count + 1, sizeof *ranges);
    bool applied = (splices && ranges) || fail_memory(error);
    if (applied) {
        size_t count = list_splices(p, &ed->model, splices);
        place_new_knots(splices, count, ranges);
        applied = splice_within(ed, splices, ranges, count, error);
        if (applied)
            editor_select(ed, ed->path, NO_KNOT);
        for (size_t i = count; applied && i-- > 0;)
            editor_select_range(ed, ranges[i]);
    }
    free(ranges);
    free(splices);
    return applied;
}

bool editor_replace_selection(editor *ed, proposal_kind kind, double metres, trk_error *error) {
    proposal p = {0};
    bool done = proposal_make(&p, ed, kind, metres, error) && proposal_apply(&p, ed, error);
    proposal_free(&p);
    return done;
}
