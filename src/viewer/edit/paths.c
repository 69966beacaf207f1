/* Each edit builds the new paths in a track of their own, and puts those in place of the old. */
#include "viewer/edit/paths.h"

#include <stdio.h>
#include <string.h>
#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/knot_list.h"
#include "viewer/edit/knots.h"

/* Takes `made`, which is filled only if `filled` is set. */
static bool replace(editor *ed, size_t first, size_t count, trk_track *made, bool filled,
                    trk_error *error) {
    if (filled)
        return editor_replace_paths(ed, first, count, made, error);
    trk_track_destroy(made);
    return false;
}

static bool replace_active(editor *ed, const trk_path_desc *desc, const trk_path_details *details,
                           trk_error *error) {
    trk_track *made = trk_track_create(NULL, error);
    return replace(ed, ed->path, 1, made,
                   made && trk_track_insert_path(made, 0, desc, details, error), error);
}

bool editor_set_style(editor *ed, const trk_path_desc *style, trk_error *error) {
    trk_path_desc old = model_path(&ed->model, ed->path);
    trk_path_details details = editor_details(ed);
    trk_path_desc desc = *style;
    desc.knots = old.knots;
    desc.knot_count = old.knot_count;
    return replace_active(ed, &desc, &details, error);
}

bool editor_set_profile(editor *ed, trk_profile_kind kind, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    trk_path_details details = editor_details(ed);
    knot_list list = {0};
    bool done = knot_list_read(&list, ed->model.track, ed->path, 0, desc.knot_count, error);
    for (size_t i = 0; i < list.count; i++)
        list.knots[i].absent_parts = 0; /* they were the old profile's */
    desc.knots = list.knots;
    details.profile.kind = kind;
    details.profile.outlines = NULL;
    details.profile.outline_count = 0;
    done = done && replace_active(ed, &desc, &details, error);
    knot_list_free(&list);
    return done;
}

bool editor_set_details(editor *ed, const trk_path_details *details, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    return replace_active(ed, &desc, details, error);
}

bool editor_rename(editor *ed, const char *name, trk_error *error) {
    trk_path_details details = editor_details(ed);
    details.name = name;
    return editor_set_details(ed, &details, error);
}

/* The path is replaced rather than spliced so that its mesh takes the new typical width, as an
 * export will. */
bool editor_scale_widths(editor *ed, double factor, trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, ed->path);
    trk_path_details details = editor_details(ed);
    knot_list list = {0};
    bool done = knot_list_read(&list, ed->model.track, ed->path, 0, desc.knot_count, error);
    for (size_t i = 0; i < list.count; i++) {
        list.knots[i].width_left *= factor;
        list.knots[i].width_right *= factor;
    }
    desc.knots = list.knots;
    done = done && replace_active(ed, &desc, &details, error);
    knot_list_free(&list);
    return done;
}

bool editor_delete_path(editor *ed, trk_error *error) {
    trk_track *none = trk_track_create(NULL, error);
    if (!replace(ed, ed->path, 1, none, none, error))
        return false;
    editor_select(ed, ed->path > 0 ? ed->path - 1 : 0, NO_KNOT);
    return true;
}

/* A track of `count` paths from `first`, reshaped; or NULL. */
static trk_track *shaped_copy(const model *m, size_t first, size_t count,
                              const trk_shape_desc *desc, trk_error *error) {
    trk_track_settings settings = trk_track_get_settings(m->track);
    trk_track *made = trk_track_create_with(&settings, NULL, error);
    bool filled = made != NULL;
    for (size_t i = 0; filled && i < count; i++)
        filled = copy_path(made, m->track, first + i, error);
    if (filled && trk_track_shape(made, desc, error))
        return made;
    trk_track_destroy(made);
    return NULL;
}

static bool shape(editor *ed, size_t first, size_t count, const trk_shape_desc *desc,
                  trk_error *error) {
    trk_track *made = shaped_copy(&ed->model, first, count, desc, error);
    if (!replace(ed, first, count, made, made, error))
        return false;
    editor_select(ed, first, NO_KNOT);
    return true;
}

bool editor_reverse(editor *ed, trk_error *error) {
    return shape(ed, ed->path, 1, &(trk_shape_desc){.reverse = true}, error);
}

bool editor_flatten(editor *ed, trk_error *error) {
    return shape(ed, ed->path, 1, &(trk_shape_desc){.flat = true}, error);
}

bool editor_start_here(editor *ed, trk_error *error) {
    double s = editor_sample_knot(ed, ed->path, ed->knot).s;
    if (!shape(ed, ed->path, 1, &(trk_shape_desc){.start = s}, error))
        return false;
    editor_select(ed, ed->path, 0);
    return true;
}

bool editor_keep_lap(editor *ed, size_t lap, trk_error *error) {
    return shape(ed, 0, ed->model.path_count, &(trk_shape_desc){.lap = lap}, error);
}

/* ---- Rows of props go by s, so those of a piece of a path must be cut and renumbered ---- */

/* Zero is empty. Names are borrowed from the paths that the rows came from. */
typedef struct prop_rows {
    trk_prop_row *rows;
    size_t count, capacity;
} prop_rows;

/* The part of a path from `from` to `to`, which on a loop may pass the start. */
typedef struct path_piece {
    trk_path_details details;
    double length;
    bool closed;
    double from, to;
    double new_start; /* the s that `from` has on the new path */
} path_piece;

static void prop_rows_free(prop_rows *list) {
    free(list->rows);
    *list = (prop_rows){0};
}

static bool runs_whole_length(const trk_prop_row *row) {
    return row->spacing > 0 && row->from == 0 && row->to == 0;
}

static bool has_twin(const prop_rows *list, const trk_prop_row *row) {
    for (const trk_prop_row *had = list->rows; had && had < list->rows + list->count; had++)
        if (runs_whole_length(had) && strcmp(had->name, row->name) == 0 &&
            had->anchor == row->anchor && had->across == row->across)
            return true;
    return false;
}

/* Cuts the row as it lies `laps` lengths further on. Returns false if no prop is left. */
static bool cut(trk_prop_row *row, const path_piece *piece, int laps) {
    double from = row->from < 0 ? row->from + piece->length : row->from;
    double to = row->spacing == 0 ? from : row->to <= 0 ? row->to + piece->length : row->to;
    to += piece->closed && to < from ? piece->length : 0;
    from += laps * piece->length;
    to = lesser(to + laps * piece->length, piece->to);
    if (from < piece->from && row->spacing > 0)
        from += ceil((piece->from - from) / row->spacing) * row->spacing;
    row->from = from - piece->from + piece->new_start;
    row->to = to - piece->from + piece->new_start;
    row->spacing = from < to ? row->spacing : 0;
    return from >= piece->from && from <= to;
}

/* Adds the piece's rows. One that runs the whole length does so on the new path too. */
static bool prop_rows_add(prop_rows *list, const path_piece *piece, trk_error *error) {
    enum { MAX_CUTS = 3 };
    for (size_t i = 0; i < piece->details.prop_count; i++) {
        const trk_prop_row *row = &piece->details.props[i];
        if (!ARRAY_RESERVE(list->rows, list->capacity, list->count + MAX_CUTS))
            return fail_memory(error);
        if (runs_whole_length(row)) {
            list->rows[list->count] = *row;
            list->count += !has_twin(list, row);
            continue;
        }
        for (int laps = -piece->closed; laps <= piece->closed; laps++) {
            list->rows[list->count] = *row;
            list->count += cut(&list->rows[list->count], piece, laps);
        }
    }
    return true;
}

/* ---- Splitting ---- */

bool editor_can_split(const editor *ed) {
    trk_path_desc path = model_path(&ed->model, ed->path);
    return ed->knot != NO_KNOT && model_length(&ed->model, ed->path) > 0 &&
           (path.closed || (ed->knot > 0 && ed->knot + 1 < path.knot_count));
}

static path_piece whole_path(const model *m, size_t path) {
    double length = model_length(m, path);
    return (path_piece){trk_track_details(m->track, path), length, model_path(m, path).closed,
                        .to = length};
}

/* An end that loses its neighbour keeps the handles which that gave it. */
bool editor_copy_stretch(const editor *ed, knot_range stretch, const char *name, trk_track *to,
                         trk_error *error) {
    size_t path = stretch.path;
    trk_path_desc style = model_path(&ed->model, path);
    size_t last = (stretch.first + stretch.count - 1) % style.knot_count;
    knot_list list = {0};
    bool added = knot_list_read(&list, ed->model.track, path, stretch.first, stretch.count, error);
    if (added && (style.closed || stretch.first > 0))
        list.knots[0] = editor_pinned_knot(ed, path, stretch.first);
    if (added && (style.closed || last + 1 < style.knot_count))
        list.knots[list.count - 1] = editor_pinned_knot(ed, path, last);

    path_piece piece = whole_path(&ed->model, path);
    piece.from = editor_sample_knot(ed, path, stretch.first).s;
    piece.to = editor_sample_knot(ed, path, last).s + (last <= stretch.first ? piece.length : 0);
    prop_rows rows = {0};
    added = added && prop_rows_add(&rows, &piece, error);
    trk_path_details details = piece.details;
    style.closed = false;
    details.name = name;
    details.props = rows.rows;
    details.prop_count = rows.count;
    added = added && knot_list_to_path(&list, to, style, details, error);
    prop_rows_free(&rows);
    knot_list_free(&list);
    return added;
}

bool editor_split(editor *ed, trk_error *error) {
    if (!editor_can_split(ed))
        return FAIL(error, TRK_ERROR_INPUT, "select a knot that is not an end to split there");
    trk_path_desc path = model_path(&ed->model, ed->path);
    const char *name = editor_details(ed).name;
    char second_name[TRK_MESSAGE_SIZE];
    snprintf(second_name, sizeof second_name, "%s%s", name, name[0] ? " 2" : "");
    size_t at = ed->knot;
    trk_track *made = trk_track_create(NULL, error);
    knot_range head = path.closed ? (knot_range){ed->path, at, path.knot_count + 1}
                                  : (knot_range){ed->path, 0, at + 1};
    knot_range tail = {ed->path, at, path.knot_count - at};
    bool filled = made && editor_copy_stretch(ed, head, name, made, error) &&
                  (path.closed || editor_copy_stretch(ed, tail, second_name, made, error));
    const knots_beside before = editor_note_beside(ed, ed->path, at, false);
    const knots_beside after = editor_note_beside(ed, ed->path, at, true);
    size_t first = ed->path;
    size_t second = first + !path.closed;
    if (!replace(ed, first, 1, made, filled, error))
        return false;
    if (!editor_keep_beside(ed, first, path.closed ? path.knot_count : at, &before, error) ||
        !editor_keep_beside(ed, second, 0, &after, error)) {
        editor_cancel_step(ed, NULL);
        return false;
    }
    editor_select(ed, second, 0);
    return true;
}

/* ---- Joining ends ---- */

/* An end of the active path, and an end of another. */
typedef struct meeting_ends {
    bool at_own_start;
    size_t other;
    bool at_other_start;
    int selected_count;
    double gap;
} meeting_ends;

static meeting_ends meeting_of(const editor *ed, size_t other, bool at_own_start,
                               bool at_other_start) {
    trk_path_desc a = model_path(&ed->model, ed->path);
    trk_path_desc b = model_path(&ed->model, other);
    size_t own_end = at_own_start ? 0 : a.knot_count - 1;
    size_t other_end = at_other_start ? 0 : b.knot_count - 1;
    return (meeting_ends){at_own_start, other, at_other_start,
                          selection_has(&ed->selected, ed->path, own_end) +
                              selection_has(&ed->selected, other, other_end),
                          v3_distance(a.knots[own_end].position, b.knots[other_end].position)};
}

static bool is_joinable(const editor *ed, size_t path) {
    trk_path_desc desc = model_path(&ed->model, path);
    return !desc.closed && desc.knot_count > 0;
}

static bool find_meeting(const editor *ed, meeting_ends *best) {
    *best = (meeting_ends){.selected_count = -1};
    for (size_t other = 0; is_joinable(ed, ed->path) && other < ed->model.path_count; other++) {
        for (int ends = 0; ends < 4 && other != ed->path && is_joinable(ed, other); ends++) {
            meeting_ends tried = meeting_of(ed, other, ends & 1, ends & 2);
            if (tried.selected_count > best->selected_count ||
                (tried.selected_count == best->selected_count && tried.gap < best->gap))
                *best = tried;
        }
    }
    return best->selected_count >= 0;
}

/* Reads the first path of `other` with the channels of `own`: NaN for those that it lacks. */
static bool read_with_channels(knot_list *list, const trk_track *other, const trk_path_details *own,
                               trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(other, 0));
    trk_path_details theirs = trk_track_details(other, 0);
    list->channel_count = own->channel_count;
    if (!knot_list_resize(list, desc.knot_count, error))
        return false;
    memcpy(list->knots, desc.knots, list->count * sizeof *list->knots);
    for (size_t c = 0; c < own->channel_count; c++) {
        const double *values = NULL;
        for (size_t k = 0; k < theirs.channel_count; k++)
            if (strcmp(theirs.channels[k].name, own->channels[c].name) == 0)
                values = theirs.channels[k].values;
        for (size_t i = 0; i < list->count; i++)
            list->values[i * own->channel_count + c] = values ? values[i] : NAN;
    }
    return true;
}

/* One knot for two at one place: it is arrived at as `before` was, and left as `after` was. */
static trk_knot merged(trk_knot before, trk_knot after) {
    after.in = before.in;
    after.flags = (after.flags & ~(uint32_t)TRK_KNOT_IN) | (before.flags & TRK_KNOT_IN);
    return after;
}

/* Splices `added` on to one end of the first path of `made`. */
static bool extend(trk_track *made, knot_list *added, const meeting_ends *at, trk_error *error) {
    trk_path_desc own = trk_path_describe(trk_track_path(made, 0));
    bool merges = at->gap == 0;
    trk_knot *last = &added->knots[added->count - 1];
    if (merges && at->at_own_start)
        *last = merged(*last, own.knots[0]);
    else if (merges)
        added->knots[0] = merged(own.knots[own.knot_count - 1], added->knots[0]);
    return trk_track_splice(made, 0, at->at_own_start ? 0 : own.knot_count - merges, merges,
                            added->knots, added->count, knot_list_values(added, 0), error);
}

/* Copies the active path into `made`, with the props and the user's keys of `other` too. */
static bool copy_with_props(trk_track *made, const editor *ed, const trk_track *other,
                            const meeting_ends *at, trk_error *error) {
    path_piece own = whole_path(&ed->model, ed->path);
    path_piece theirs = whole_path(&ed->model, at->other);
    theirs.details = trk_track_details(other, 0);
    if (at->at_own_start)
        own.new_start = theirs.length + at->gap;
    else
        theirs.new_start = own.length + at->gap;
    prop_rows rows = {0};
    bool copied = prop_rows_add(&rows, &own, error) && prop_rows_add(&rows, &theirs, error);
    trk_path_desc desc = model_path(&ed->model, ed->path);
    own.details.props = rows.rows;
    own.details.prop_count = rows.count;
    copied = copied && trk_track_insert_path(made, 0, &desc, &own.details, error) &&
             trk_track_merge_user_keys(made, 0, &theirs.details, error);
    prop_rows_free(&rows);
    return copied;
}

bool editor_join(editor *ed, trk_error *error) {
    meeting_ends at;
    if (!find_meeting(ed, &at))
        return FAIL(error, TRK_ERROR_INPUT, "joining needs two open paths");
    trk_shape_desc turn = {.reverse = at.at_own_start == at.at_other_start};
    trk_path_details details = editor_details(ed);
    size_t own_count = model_path(&ed->model, ed->path).knot_count;
    trk_track *other = shaped_copy(&ed->model, at.other, 1, &turn, error);
    trk_track *made = other ? trk_track_create(NULL, error) : NULL;
    knot_list added = {0};
    bool filled = made && copy_with_props(made, ed, other, &at, error) &&
                  read_with_channels(&added, other, &details, error) &&
                  extend(made, &added, &at, error);
    size_t seam = (at.at_own_start ? added.count : own_count) - 1;
    knot_list_free(&added);
    trk_track_destroy(other);
    if (!replace(ed, ed->path, 1, made, filled, error))
        return false;
    trk_track *none = trk_track_create(NULL, error);
    if (!replace(ed, at.other, 1, none, none, error)) {
        editor_cancel_step(ed, NULL);
        return false;
    }
    editor_select(ed, ed->path - (at.other < ed->path), seam);
    return true;
}

bool editor_toggle_loop(editor *ed, trk_error *error) {
    trk_path_desc style = model_path(&ed->model, ed->path);
    size_t last = style.knot_count - 1;
    style.closed = !style.closed;
    if (style.closed && style.knot_count > 2 && style.knots[last].bank == style.knots->bank &&
        v3_distance(style.knots[last].position, style.knots->position) == 0) {
        trk_knot first = merged(style.knots[last], style.knots[0]);
        knot_splice splices[] = {{.replaced = {ed->path, last, 1}},
                                 {{ed->path, 0, 1}, &first, 1, NULL}};
        if (!editor_splice(ed, splices, 2, error))
            return false;
        editor_select(ed, ed->path, 0);
    }
    if (editor_set_style(ed, &style, error))
        return true;
    editor_cancel_step(ed, NULL);
    return false;
}
