/* Edits, as splices and replacements of paths. */
#include "viewer/edit/editor.h"

#include <trackmesh/query.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

static const double NEW_PATH_WIDTH = 10;
static const double SMOOTH_COSINE = 0.9999; /* handles within about a degree of a line */
static const double MIN_SPLIT = 1e-3;       /* of a span, so that no knot lands on another */

bool editor_open(editor *ed, trk_track *track, const trk_mesh_desc *options, trk_error *error) {
    if (!model_open(&ed->model, track, options, error))
        return false;
    history_clear(&ed->history);
    ed->path = 0;
    ed->knot = NO_KNOT;
    return true;
}

void editor_close(editor *ed) {
    history_clear(&ed->history);
    model_close(&ed->model);
}

static trk_knot resolve(const editor *ed, size_t path, size_t knot) {
    return trk_path_resolve_knot(trk_track_path(ed->model.track, path), knot);
}

static bool replace_knot(editor *ed, size_t path, size_t index, const trk_knot *knot,
                         trk_error *error) {
    return history_splice(&ed->history, &ed->model, path, index, 1, knot, 1, error);
}

static bool insert_and_select(editor *ed, size_t path, size_t index, const trk_knot *knot,
                              trk_error *error) {
    if (!history_splice(&ed->history, &ed->model, path, index, 0, knot, 1, error))
        return false;
    ed->path = path;
    ed->knot = index;
    return true;
}

static void keep_selection_valid(editor *ed) {
    if (ed->path >= ed->model.path_count) {
        ed->path = 0;
        ed->knot = NO_KNOT;
    }
    size_t count = model_path(&ed->model, ed->path).knot_count;
    if (ed->knot != NO_KNOT && ed->knot >= count)
        ed->knot = count > 0 ? count - 1 : NO_KNOT;
}

trk_knot editor_knot(const editor *ed) {
    return resolve(ed, ed->path, ed->knot);
}

trk_vec3 editor_part(const editor *ed, knot_part part) {
    trk_knot knot = editor_knot(ed);
    return part == PART_POSITION ? knot.position
                                 : v3_add(knot.position, part == PART_IN ? knot.in : knot.out);
}

size_t editor_anchor(const editor *ed, trk_vec3 position) {
    trk_path_desc path = model_path(&ed->model, ed->path);
    if (path.knot_count == 0)
        return NO_KNOT;
    if (!path.closed || model_length(&ed->model, ed->path) == 0)
        return ed->knot == 0 ? 0 : path.knot_count - 1;
    const trk_mesh *mesh = ed->model.meshes[ed->path];
    return trk_mesh_sample(mesh, trk_mesh_locate(mesh, position.x, position.y).s).span;
}

/* A further path is as wide as the first. */
static bool start_path(editor *ed, trk_vec3 position, trk_error *error) {
    trk_path_desc first = model_path(&ed->model, 0);
    double half = first.knot_count ? (first.knots->width_left + first.knots->width_right) / 2
                                   : NEW_PATH_WIDTH / 2;
    trk_knot knot = {.position = position, .width_left = half, .width_right = half};
    if (!history_set_path(&ed->history, &ed->model, ed->path,
                          &(trk_path_desc){.knots = &knot, .knot_count = 1}, NULL, error))
        return false;
    ed->knot = 0;
    return true;
}

bool editor_add_knot(editor *ed, trk_vec3 position, trk_error *error) {
    size_t anchor = editor_anchor(ed, position);
    if (anchor == NO_KNOT)
        return start_path(ed, position, error);
    trk_path_desc path = model_path(&ed->model, ed->path);
    const trk_knot *like = &path.knots[anchor];
    trk_knot knot = {.position = position,
                     .width_left = like->width_left,
                     .width_right = like->width_right,
                     .bank = like->bank};
    bool at_start = !path.closed && anchor == 0 && path.knot_count > 1;
    return insert_and_select(ed, ed->path, at_start ? 0 : anchor + 1, &knot, error);
}

/* The knot at t between two pinned ones, by de Casteljau's construction. */
static trk_knot split_span(const trk_knot *from, const trk_knot *to, double t) {
    trk_vec3 leaving = v3_add(from->position, from->out);
    trk_vec3 arriving = v3_add(to->position, to->in);
    trk_vec3 middle = v3_lerp(leaving, arriving, t);
    trk_vec3 before = v3_lerp(v3_lerp(from->position, leaving, t), middle, t);
    trk_vec3 after = v3_lerp(middle, v3_lerp(arriving, to->position, t), t);
    trk_vec3 position = v3_lerp(before, after, t);
    return (trk_knot){.position = position,
                      .in = v3_sub(before, position),
                      .out = v3_sub(after, position),
                      .width_left = from->width_left + t * (to->width_left - from->width_left),
                      .width_right = from->width_right + t * (to->width_right - from->width_right),
                      .bank = from->bank + t * (to->bank - from->bank),
                      .flags = TRK_KNOT_IN | TRK_KNOT_OUT};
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

/* A knot with the handles that shape the track written down. An automatic one that faces an open
 * end or a repeat shapes nothing, and would if it were written down. */
static trk_knot pin(const editor *ed, size_t path, size_t index) {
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

/* Automatic handles follow the neighbouring knots, so those beside a new knot are pinned, with the
 * two that reach into its span shortened. Where a point is repeated, the handle on the far side
 * belongs to the outermost repeat. */
static bool pin_neighbours(editor *ed, size_t path, size_t span, double t, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, path);
    size_t next = neighbour(&desc, span, true);
    size_t indices[] = {end_of_repeats(&desc, span, false), span, next,
                        end_of_repeats(&desc, next, true)};
    trk_knot pinned[COUNT_OF(indices)];
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        pinned[i] = pin(ed, path, indices[i]);
        if (indices[i] == span) {
            pinned[i].out = v3_scale(pinned[i].out, t);
            pinned[i].flags |= TRK_KNOT_OUT;
        }
        if (indices[i] == next) {
            pinned[i].in = v3_scale(pinned[i].in, 1 - t);
            pinned[i].flags |= TRK_KNOT_IN;
        }
    }
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        if (!replace_knot(ed, path, indices[i], &pinned[i], error))
            return false;
    return true;
}

bool editor_insert_knot(editor *ed, size_t path, double s, trk_error *error) {
    trk_sample place = trk_mesh_sample(ed->model.meshes[path], s);
    if (isnan(place.s))
        return FAIL(error, TRK_ERROR_INPUT, "there is no track there to insert a knot into");
    trk_path_desc desc = model_path(&ed->model, path);
    double t = clamp(place.t, MIN_SPLIT, 1 - MIN_SPLIT);
    size_t next = neighbour(&desc, place.span, true);
    trk_knot from = pin(ed, path, place.span);
    trk_knot to = pin(ed, path, next);
    trk_knot knot = split_span(&from, &to, t);

    bool straight =
        desc.curve == TRK_CURVE_POLYLINE &&
        !((desc.knots[place.span].flags | desc.knots[next].flags) & (TRK_KNOT_IN | TRK_KNOT_OUT));
    if (straight)
        knot.flags = 0;
    if ((straight || pin_neighbours(ed, path, place.span, t, error)) &&
        insert_and_select(ed, path, place.span + 1, &knot, error))
        return true;
    history_cancel_step(&ed->history, &ed->model, NULL);
    return false;
}

bool editor_set_knot(editor *ed, const trk_knot *knot, trk_error *error) {
    return replace_knot(ed, ed->path, ed->knot, knot, error);
}

bool editor_delete_knot(editor *ed, trk_error *error) {
    bool last = model_path(&ed->model, ed->path).knot_count == 1;
    if (last ? !history_set_path(&ed->history, &ed->model, ed->path, NULL, NULL, error)
             : !history_splice(&ed->history, &ed->model, ed->path, ed->knot, 1, NULL, 0, error))
        return false;
    if (last)
        ed->knot = NO_KNOT;
    keep_selection_valid(ed);
    return true;
}

bool editor_move_part(editor *ed, knot_part part, trk_vec3 place, bool corner, trk_error *error) {
    trk_knot knot = editor_knot(ed);
    if (part == PART_POSITION) {
        knot.position = place;
        return editor_set_knot(ed, &knot, error);
    }
    trk_vec3 *moved = part == PART_IN ? &knot.in : &knot.out;
    trk_vec3 *opposite = part == PART_IN ? &knot.out : &knot.in;
    bool smooth = v3_dot(v3_unit(*moved), v3_unit(*opposite)) < -SMOOTH_COSINE;
    *moved = v3_sub(place, knot.position);
    if (v3_length(*moved) == 0)
        return true; /* it has no direction to keep the other in line with */
    if (smooth && !corner)
        *opposite = v3_scale(v3_unit(*moved), -v3_length(*opposite));
    knot.flags |= TRK_KNOT_IN | TRK_KNOT_OUT;
    return editor_set_knot(ed, &knot, error);
}

static bool replace_path(editor *ed, const trk_path_desc *desc, trk_error *error) {
    trk_path_details details = trk_track_details(ed->model.track, ed->path);
    return history_set_path(&ed->history, &ed->model, ed->path, desc, &details, error);
}

bool editor_set_style(editor *ed, const trk_path_desc *style, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    desc.closed = style->closed;
    desc.curve = style->curve;
    desc.frame = style->frame;
    return replace_path(ed, &desc, error);
}

bool editor_set_profile(editor *ed, trk_profile_kind kind, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    trk_path_details details = trk_track_details(ed->model.track, ed->path);
    details.profile = (trk_profile){.kind = kind};
    return history_set_path(&ed->history, &ed->model, ed->path, &desc, &details, error);
}

/* The path is replaced rather than spliced so that its mesh takes the new typical width, as an
 * export will. */
bool editor_scale_widths(editor *ed, double factor, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    trk_knot *knots = malloc((desc.knot_count + 1) * sizeof *knots);
    if (!knots)
        return fail_memory(error);
    for (size_t i = 0; i < desc.knot_count; i++) {
        knots[i] = desc.knots[i];
        knots[i].width_left *= factor;
        knots[i].width_right *= factor;
    }
    desc.knots = knots;
    bool replaced = replace_path(ed, &desc, error);
    free(knots);
    return replaced;
}

bool editor_undo(editor *ed, trk_error *error) {
    bool undone = history_undo(&ed->history, &ed->model, error);
    keep_selection_valid(ed);
    return undone;
}

bool editor_redo(editor *ed, trk_error *error) {
    size_t count = model_path(&ed->model, ed->path).knot_count;
    bool redone = history_redo(&ed->history, &ed->model, error);
    if (ed->knot != NO_KNOT && ed->knot + 1 == count)
        ed->knot = NO_KNOT - 1; /* stay at the end, so that drawing goes on from there */
    keep_selection_valid(ed);
    return redone;
}
