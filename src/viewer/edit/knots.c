/* Adding, changing and deleting knots. */
#include "viewer/edit/knots.h"

#include <trackmesh/query.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/settings.h"

static const double NEW_PATH_WIDTH = 10;
static const double SMOOTH_COSINE = 0.9999; /* handles within about a degree of a line */
static const double MIN_SPLIT = 1e-3;       /* of a span, so that no knot lands on another */
static const double SETTLING = 2e-3; /* of a handle: a smooth curve may move so far unpinned */
static const double MIN_BEND = 1e-6; /* 1/m: anything less has no inside */

static trk_knot resolve(const editor *ed, size_t path, size_t knot) {
    return trk_path_resolve_knot(trk_track_path(ed->model.track, path), knot);
}

/* A knot with automatic handles and frame, and otherwise the same as `model_knot`. */
static trk_knot like(const trk_knot *model_knot, trk_vec3 position) {
    trk_knot knot = *model_knot;
    knot.position = position;
    knot.in = knot.out = knot.up = (trk_vec3){0};
    knot.flags &= ~(uint32_t)(BOTH_HANDLES | TRK_KNOT_UP);
    return knot;
}

trk_knot editor_knot(const editor *ed) {
    return resolve(ed, ed->path, ed->knot);
}

trk_vec3 editor_part(const editor *ed, knot_part part) {
    trk_knot knot = editor_knot(ed);
    return part == PART_POSITION ? knot.position
                                 : v3_add(knot.position, part == PART_IN ? knot.in : knot.out);
}

trk_sample editor_sample_knot(const editor *ed, size_t path, size_t knot) {
    trk_path_desc desc = model_path(&ed->model, path);
    bool arrives = !desc.closed && knot > 0 && knot + 1 == desc.knot_count;
    return trk_mesh_sample_span(model_mesh(&ed->model, path), knot - arrives, arrives);
}

size_t editor_nearest_knot(const editor *ed, size_t path, double s) {
    trk_sample place = trk_mesh_sample(model_mesh(&ed->model, path), s);
    if (isnan(place.s))
        return NO_KNOT;
    return (place.span + (place.t > 0.5)) % model_path(&ed->model, path).knot_count;
}

size_t editor_anchor(const editor *ed, trk_vec3 position) {
    trk_path_desc path = model_path(&ed->model, ed->path);
    if (path.knot_count == 0)
        return NO_KNOT;
    if (!path.closed || model_length(&ed->model, ed->path) == 0)
        return ed->knot == 0 ? 0 : path.knot_count - 1;
    const trk_mesh *mesh = model_mesh(&ed->model, ed->path);
    return trk_mesh_sample(mesh, trk_mesh_locate(mesh, position.x, position.y).s).span;
}

static bool turn_junctions_on(editor *ed, trk_error *error) {
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    settings.junctions = true;
    settings.junction_radius = NEW_PATH_WIDTH / 2;
    return editor_set_settings(ed, &settings, error);
}

/* A new track has junctions. A further path has the width and the profile of the first. */
static bool start_path(editor *ed, trk_vec3 position, trk_error *error) {
    trk_path_desc first = model_path(&ed->model, 0);
    double half = first.knot_count ? (first.knots->width_left + first.knots->width_right) / 2
                                   : NEW_PATH_WIDTH / 2;
    trk_knot knot = {.position = position, .width_left = half, .width_right = half};
    trk_path_desc desc = {.knots = &knot,
                          .knot_count = 1,
                          .curve = TRK_CURVE_SMOOTH,
                          .heights = TRK_HEIGHTS_MONOTONE};
    trk_path_details details = {0};
    if (ed->model.path_count > 0)
        details.profile = trk_track_details(ed->model.track, 0).profile;
    trk_track *made = trk_track_create(NULL, error);
    if (!made || !trk_track_insert_path(made, 0, &desc, &details, error)) {
        trk_track_destroy(made);
        return false;
    }
    size_t path_count = ed->model.path_count;
    if (!editor_replace_paths(ed, ed->path, ed->path < path_count, made, error))
        return false;
    if (path_count == 0 && !turn_junctions_on(ed, error)) {
        editor_cancel_step(ed, NULL);
        return false;
    }
    editor_select(ed, ed->path, 0);
    return true;
}

bool editor_add_knot(editor *ed, trk_vec3 position, trk_error *error) {
    size_t anchor = editor_anchor(ed, position);
    if (anchor == NO_KNOT)
        return start_path(ed, position, error);
    trk_path_desc path = model_path(&ed->model, ed->path);
    trk_knot knot = like(&path.knots[anchor], position);
    size_t index = !path.closed && anchor == 0 && path.knot_count > 1 ? 0 : anchor + 1;
    if (!editor_splice(ed, &(knot_splice){{ed->path, index, 0}, &knot, 1, NULL}, 1, error))
        return false;
    editor_select(ed, ed->path, index);
    return true;
}

/* The knot at t between two pinned ones, by de Casteljau's construction. */
static trk_knot split_span(const trk_knot *from, const trk_knot *to, double t) {
    trk_vec3 leaving = v3_add(from->position, from->out);
    trk_vec3 arriving = v3_add(to->position, to->in);
    trk_vec3 middle = v3_lerp(leaving, arriving, t);
    trk_vec3 before = v3_lerp(v3_lerp(from->position, leaving, t), middle, t);
    trk_vec3 after = v3_lerp(middle, v3_lerp(arriving, to->position, t), t);
    trk_vec3 position = v3_lerp(before, after, t);
    trk_knot knot = like(from, position);
    knot.in = v3_sub(before, position);
    knot.out = v3_sub(after, position);
    knot.flags |= BOTH_HANDLES;
    return knot;
}

/* The knot before or after `index`, or NO_KNOT at an open end. */
static size_t neighbour(const trk_path_desc *path, size_t index, bool after) {
    size_t last = path->knot_count - 1;
    if (index != (after ? last : 0))
        return after ? index + 1 : index - 1;
    return !path->closed ? NO_KNOT : after ? 0 : last;
}

static bool is_repeated(const trk_path_desc *path, size_t index, bool after) {
    size_t other = neighbour(path, index, after);
    return other != NO_KNOT &&
           v3_distance(path->knots[other].position, path->knots[index].position) == 0;
}

static size_t end_of_repeats(const trk_path_desc *path, size_t index, bool after) {
    for (size_t i = 1; i < path->knot_count && is_repeated(path, index, after); i++)
        index = neighbour(path, index, after);
    return index;
}

/* An automatic handle that faces an open end or a repeat shapes nothing, and would if it were
 * written down. */
trk_knot editor_pinned_knot(const editor *ed, size_t path, size_t index) {
    trk_path_desc desc = model_path(&ed->model, path);
    trk_knot knot = resolve(ed, path, index);
    if (neighbour(&desc, index, false) != NO_KNOT && !is_repeated(&desc, index, false))
        knot.flags |= TRK_KNOT_IN;
    if (neighbour(&desc, index, true) != NO_KNOT && !is_repeated(&desc, index, true))
        knot.flags |= TRK_KNOT_OUT;
    knot.in = v3_scale(knot.in, (knot.flags & TRK_KNOT_IN) != 0);
    knot.out = v3_scale(knot.out, (knot.flags & TRK_KNOT_OUT) != 0);
    return knot;
}

knots_beside editor_note_beside(const editor *ed, size_t path, size_t index, bool after) {
    trk_path_desc desc = model_path(&ed->model, path);
    knots_beside beside = {.after = after};
    while (desc.curve == TRK_CURVE_SMOOTH && beside.count < COUNT_OF(beside.pinned) &&
           (index = neighbour(&desc, index, after)) != NO_KNOT)
        beside.pinned[beside.count++] = editor_pinned_knot(ed, path, index);
    return beside;
}

static bool has_moved(trk_vec3 handle, trk_vec3 old) {
    return v3_length(old) > 0 && v3_distance(handle, old) > SETTLING * v3_length(old);
}

bool editor_keep_beside(editor *ed, size_t path, size_t index, const knots_beside *beside,
                        trk_error *error) {
    for (size_t i = 0; i < beside->count; i++) {
        trk_path_desc desc = model_path(&ed->model, path);
        index = neighbour(&desc, index, beside->after);
        if (index == NO_KNOT ||
            v3_distance(desc.knots[index].position, beside->pinned[i].position) > 0)
            break;
        const trk_knot *old = &beside->pinned[i];
        trk_knot now = resolve(ed, path, index);
        if (!(now.flags & BOTH_HANDLES) &&
            (has_moved(now.in, old->in) || has_moved(now.out, old->out)) &&
            !editor_splice(ed, &(knot_splice){{path, index, 1}, old, 1, NULL}, 1, error))
            return false;
    }
    return true;
}

enum { NEIGHBOUR_COUNT = 4 };

/* Automatic handles follow the neighbouring knots, so those beside a new knot are pinned, with the
 * two that reach into its span shortened. Where a point is repeated, the handle on the far side
 * belongs to the outermost repeat. */
static void pin_neighbours(const editor *ed, size_t path, size_t span, double t,
                           trk_knot pinned[NEIGHBOUR_COUNT], knot_splice splices[NEIGHBOUR_COUNT]) {
    trk_path_desc desc = model_path(&ed->model, path);
    size_t next = neighbour(&desc, span, true);
    size_t indices[NEIGHBOUR_COUNT] = {end_of_repeats(&desc, span, false), span, next,
                                       end_of_repeats(&desc, next, true)};
    for (size_t i = 0; i < NEIGHBOUR_COUNT; i++) {
        pinned[i] = editor_pinned_knot(ed, path, indices[i]);
        if (indices[i] == span) {
            pinned[i].out = v3_scale(pinned[i].out, t);
            pinned[i].flags |= TRK_KNOT_OUT;
        }
        if (indices[i] == next) {
            pinned[i].in = v3_scale(pinned[i].in, 1 - t);
            pinned[i].flags |= TRK_KNOT_IN;
        }
        splices[i] = (knot_splice){{path, indices[i], 1}, &pinned[i], 1, NULL};
    }
}

bool editor_insert_knot(editor *ed, size_t path, double s, trk_error *error) {
    trk_sample place = trk_mesh_sample(model_mesh(&ed->model, path), s);
    if (isnan(place.s))
        return FAIL(error, TRK_ERROR_INPUT, "there is no track there to insert a knot into");
    trk_path_desc desc = model_path(&ed->model, path);
    double t = clamp(place.t, MIN_SPLIT, 1 - MIN_SPLIT);
    size_t next = neighbour(&desc, place.span, true);
    trk_knot from = editor_pinned_knot(ed, path, place.span);
    trk_knot to = editor_pinned_knot(ed, path, next);
    trk_knot knot = split_span(&from, &to, t);
    trk_sample there = trk_mesh_sample_span(model_mesh(&ed->model, path), place.span, t);
    knot.width_left = there.width_left;
    knot.width_right = there.width_right;
    knot.bank = there.bank;

    trk_knot pinned[NEIGHBOUR_COUNT];
    knot_splice splices[NEIGHBOUR_COUNT + 1];
    size_t count = 0;
    if (desc.curve == TRK_CURVE_POLYLINE &&
        !((desc.knots[place.span].flags | desc.knots[next].flags) & BOTH_HANDLES)) {
        knot.flags &= ~(uint32_t)BOTH_HANDLES;
    } else {
        pin_neighbours(ed, path, place.span, t, pinned, splices);
        count = NEIGHBOUR_COUNT;
    }
    splices[count++] = (knot_splice){{path, place.span + 1, 0}, &knot, 1, NULL};
    const knots_beside before = editor_note_beside(ed, path, place.span, false);
    const knots_beside after = editor_note_beside(ed, path, next, true);
    if (!editor_splice(ed, splices, count, error))
        return false;
    if (!editor_keep_beside(ed, path, place.span, &before, error) ||
        !editor_keep_beside(ed, path, next ? next + 1 : 0, &after, error)) {
        editor_cancel_step(ed, NULL);
        return false;
    }
    editor_select(ed, path, place.span + 1);
    return true;
}

bool editor_set_knot(editor *ed, const trk_knot *knot, trk_error *error) {
    return editor_splice(ed, &(knot_splice){{ed->path, ed->knot, 1}, knot, 1, NULL}, 1, error);
}

bool editor_move_handle(editor *ed, knot_part part, trk_vec3 place, bool corner, trk_error *error) {
    trk_knot knot = editor_knot(ed);
    trk_vec3 *moved = part == PART_IN ? &knot.in : &knot.out;
    trk_vec3 *opposite = part == PART_IN ? &knot.out : &knot.in;
    bool smooth = v3_dot(v3_unit(*moved), v3_unit(*opposite)) < -SMOOTH_COSINE;
    *moved = v3_sub(place, knot.position);
    if (v3_length(*moved) == 0)
        return true; /* it has no direction to keep the other in line with */
    if (smooth && !corner)
        *opposite = v3_scale(v3_unit(*moved), -v3_length(*opposite));
    knot.flags |= BOTH_HANDLES;
    return editor_set_knot(ed, &knot, error);
}

static bool delete_range(editor *ed, knot_range range, trk_error *error) {
    if (range.count < model_path(&ed->model, range.path).knot_count)
        return editor_splice(ed, &(knot_splice){.replaced = range}, 1, error);
    trk_track *none = trk_track_create(NULL, error);
    return none && editor_replace_paths(ed, range.path, 1, none, error);
}

bool editor_delete_selection(editor *ed, trk_error *error) {
    bool alone = selection_size(&ed->selected) == 1;
    size_t path = ed->path;
    size_t path_count = ed->model.path_count;
    for (size_t i = ed->selected.count; i-- > 0;) { /* backwards, so that the indices hold */
        if (!delete_range(ed, ed->selected.ranges[i], error)) {
            editor_cancel_step(ed, NULL);
            return false;
        }
    }
    size_t left = model_path(&ed->model, path).knot_count;
    if (ed->model.path_count < path_count)
        editor_select(ed, 0, NO_KNOT);
    else
        editor_select(ed, path, !alone ? NO_KNOT : ed->knot < left ? ed->knot : left - 1);
    return true;
}

bool editor_change_selected(editor *ed, knot_change *change, const void *context,
                            trk_error *error) {
    const selection *set = &ed->selected;
    trk_knot *knots = calloc(selection_size(set) + 1, sizeof *knots);
    knot_splice *splices = calloc(set->count + 1, sizeof *splices);
    bool done = (knots && splices) || fail_memory(error);
    trk_knot *next = knots;
    for (size_t i = 0; done && i < set->count; i++) {
        knot_range range = set->ranges[i];
        const trk_knot *old = model_path(&ed->model, range.path).knots;
        splices[i] = (knot_splice){range, next, range.count, NULL};
        for (size_t index = range.first; index < range.first + range.count; index++, next++) {
            *next = old[index];
            change(ed, range.path, index, next, context);
        }
    }
    done = done && editor_splice(ed, splices, set->count, error);
    free(knots);
    free(splices);
    return done;
}

static void free_handles(const editor *ed, size_t path, size_t index, trk_knot *knot,
                         const void *context) {
    (void)ed, (void)path, (void)index, (void)context;
    knot->flags &= ~(uint32_t)BOTH_HANDLES;
}

bool editor_free_handles(editor *ed, trk_error *error) {
    return editor_change_selected(ed, free_handles, NULL, error);
}

static void set_up(const editor *ed, size_t path, size_t index, trk_knot *knot, const void *up) {
    (void)ed, (void)path, (void)index;
    knot->up = up ? *(const trk_vec3 *)up : (trk_vec3){0};
    knot->flags = up ? knot->flags | TRK_KNOT_UP : knot->flags & ~(uint32_t)TRK_KNOT_UP;
}

bool editor_set_up(editor *ed, const trk_vec3 *up, trk_error *error) {
    return editor_change_selected(ed, set_up, up, error);
}

/* The inside is found from the two chords, as the curvature itself may jump at a knot. */
static void point_up_inwards(const editor *ed, size_t path, size_t index, trk_knot *knot,
                             const void *context) {
    (void)context;
    trk_path_desc desc = model_path(&ed->model, path);
    size_t before = neighbour(&desc, index, false);
    size_t after = neighbour(&desc, index, true);
    if (before == NO_KNOT || after == NO_KNOT)
        return;
    trk_vec3 back = v3_sub(desc.knots[before].position, knot->position);
    trk_vec3 ahead = v3_sub(desc.knots[after].position, knot->position);
    trk_vec3 inwards = v3_add(v3_unit(back), v3_unit(ahead));
    if (v3_length(inwards) > MIN_BEND * (v3_length(back) + v3_length(ahead))) {
        knot->up = v3_unit(inwards);
        knot->flags |= TRK_KNOT_UP;
    }
}

bool editor_point_up_inwards(editor *ed, trk_error *error) {
    return editor_change_selected(ed, point_up_inwards, NULL, error);
}
