/* Each of these makes whole paths or lists of knots aside, and then puts them in. */
#include "viewer/edit/clipboard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trackmesh/parts.h>
#include <trackmesh/shape.h>

#include "base/fail.h"
#include "geom/box.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/knot_list.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/reshape.h"

static const double GAP_WIDTHS = 3; /* between a copy and what it was made from */

static bool is_whole_path(const editor *ed, knot_range stretch) {
    return stretch.count == model_path(&ed->model, stretch.path).knot_count;
}

trk_track *editor_copy(const editor *ed, trk_error *error) {
    const trk_track *track = ed->model.track;
    trk_track *copy = trk_track_create(NULL, error);
    bool done = copy != NULL;
    knot_range stretch;
    for (size_t cursor = 0; done && editor_next_stretch(ed, &cursor, &stretch);)
        if (stretch.count > 1)
            done = is_whole_path(ed, stretch)
                       ? copy_path(copy, track, stretch.path, error)
                       : editor_copy_stretch(
                             ed, stretch, trk_track_details(track, stretch.path).name, copy, error);
    if (done && (trk_track_describe(copy).path_count > 0 ||
                 FAIL(error, TRK_ERROR_INPUT, "select two or more neighbouring knots first")))
        return copy;
    trk_track_destroy(copy);
    return NULL;
}

static trk_vec3 shift_to(const trk_track *copy, const trk_vec3 *place) {
    trk_knot first = trk_path_describe(trk_track_path(copy, 0)).knots[0];
    box3 bounds = {first.position, first.position};
    for (size_t path = 0; path < trk_track_describe(copy).path_count; path++) {
        trk_path_desc desc = trk_path_describe(trk_track_path(copy, path));
        for (size_t i = 0; i < desc.knot_count; i++)
            bounds = box_union(bounds, (box3){desc.knots[i].position, desc.knots[i].position});
    }
    trk_vec3 middle = v3_lerp(bounds.min, bounds.max, 0.5);
    double height =
        bounds.max.y - bounds.min.y + GAP_WIDTHS * (first.width_left + first.width_right);
    return place ? (trk_vec3){place->x - middle.x, place->y - middle.y, 0}
                 : (trk_vec3){0, height, 0};
}

/* A copy of a path that has a name is called NAME N, where N is its index. */
static bool add_shifted(trk_track *to, const trk_track *copy, size_t path, size_t index,
                        trk_vec3 shift, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(copy, path));
    trk_path_details details = trk_track_details(copy, path);
    char name[TRK_MESSAGE_SIZE];
    snprintf(name, sizeof name, "%.200s %zu", details.name, index);
    details.name = details.name[0] ? name : "";
    knot_list list = {0};
    bool done = knot_list_read(&list, copy, path, 0, desc.knot_count, error);
    for (size_t i = 0; i < list.count; i++)
        list.knots[i].position = v3_add(list.knots[i].position, shift);
    desc.knots = list.knots;
    done = done && trk_track_insert_path(to, path, &desc, &details, error);
    knot_list_free(&list);
    return done;
}

bool editor_paste(editor *ed, const trk_track *copy, const trk_vec3 *place, trk_error *error) {
    size_t first = ed->model.path_count;
    trk_vec3 shift = shift_to(copy, place);
    trk_track *made = trk_track_create(NULL, error);
    bool filled = made != NULL;
    for (size_t path = 0; filled && path < trk_track_describe(copy).path_count; path++)
        filled = add_shifted(made, copy, path, first + path, shift, error);
    if (!filled) {
        trk_track_destroy(made);
        return false;
    }
    if (!editor_replace_paths(ed, first, 0, made, error))
        return false;
    editor_select(ed, first, NO_KNOT);
    for (size_t path = first; path < ed->model.path_count; path++)
        editor_select_path(ed, path);
    return true;
}

static bool mirror_stretch(editor *ed, knot_range stretch, trk_error *error) {
    trk_profile profile = trk_track_details(ed->model.track, stretch.path).profile;
    knot_list list = {0};
    bool done =
        knot_list_read(&list, ed->model.track, stretch.path, stretch.first, stretch.count, error);
    if (done) {
        trk_knot *last = &list.knots[list.count - 1];
        trk_vec3 chord = v3_sub(last->position, list.knots->position);
        uint32_t parts_beyond = last->absent_parts;
        done =
            hypot(chord.x, chord.y) > 0 ||
            FAIL(error, TRK_ERROR_INPUT,
                 "a stretch is mirrored in the line through its ends, and these are at one place");
        if (done)
            trk_knots_mirror(list.knots, list.count, &profile, list.knots->position, chord);
        last->absent_parts = parts_beyond;
    }
    size_t to_end = model_path(&ed->model, stretch.path).knot_count - stretch.first;
    size_t head = stretch.count < to_end ? stretch.count : to_end, tail = stretch.count - head;
    done =
        done &&
        editor_splice(ed,
                      (knot_splice[]){{{stretch.path, stretch.first, head}, list.knots, head, NULL},
                                      {{stretch.path, 0, tail}, list.knots + head, tail, NULL}},
                      tail > 0 ? 2 : 1, error);
    knot_list_free(&list);
    return done;
}

static bool mirror_path(editor *ed, size_t path, trk_vec3 point, trk_vec3 direction,
                        trk_error *error) {
    trk_path_desc desc = model_path(&ed->model, path);
    trk_path_details details = trk_track_details(ed->model.track, path);
    knot_list list = {0};
    trk_prop_row *rows = calloc(details.prop_count + 1, sizeof *rows);
    trk_track *made = NULL;
    bool filled = (rows || fail_memory(error)) && (made = trk_track_create(NULL, error)) &&
                  knot_list_read(&list, ed->model.track, path, 0, desc.knot_count, error);
    if (filled) {
        trk_knots_mirror(list.knots, list.count, &details.profile, point, direction);
        for (size_t i = 0; i < details.prop_count; i++)
            rows[i] = props_mirrored(details.props[i]);
        desc.knots = list.knots;
        details.props = rows;
        filled = trk_track_insert_path(made, 0, &desc, &details, error);
    }
    knot_list_free(&list);
    free(rows);
    if (!filled)
        trk_track_destroy(made);
    return filled && editor_replace_paths(ed, path, 1, made, error);
}

bool editor_mirror(editor *ed, trk_vec3 direction, trk_error *error) {
    selection_summary summary = editor_summarise(ed);
    bool done = true;
    knot_range stretch;
    for (size_t cursor = 0; done && editor_next_stretch(ed, &cursor, &stretch);)
        done = is_whole_path(ed, stretch)
                   ? mirror_path(ed, stretch.path, summary_centre(&summary), direction, error)
                   : stretch.count < 2 || mirror_stretch(ed, stretch, error);
    if (!done)
        editor_cancel_step(ed, NULL);
    return done;
}
