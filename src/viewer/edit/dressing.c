/* A knot holds the absent parts of the span that starts at it. */
#include <string.h>
#include <trackmesh/parts.h>

#include "base/fail.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/knot_list.h"
#include "viewer/edit/knots.h"
#include "viewer/edit/paths.h"

/* For a knot that is selected. */
static bool starts_selected_span(const editor *ed, size_t path, size_t knot) {
    trk_path_desc desc = model_path(&ed->model, path);
    size_t count = desc.knot_count;
    size_t before = knot > 0 ? knot - 1 : desc.closed ? count - 1 : NO_KNOT;
    size_t after = knot + 1 < count ? knot + 1 : desc.closed ? 0 : NO_KNOT;
    return selection_has(&ed->selected, path, after) || !selection_has(&ed->selected, path, before);
}

bool editor_has_part(const editor *ed, size_t part) {
    const selection *set = &ed->selected;
    const trk_knot *knots = model_path(&ed->model, ed->path).knots;
    for (size_t i = selection_find(set, ed->path, 0);
         i < set->count && set->ranges[i].path == ed->path; i++) {
        knot_range range = set->ranges[i];
        for (size_t knot = range.first; knot < range.first + range.count; knot++)
            if (!(knots[knot].absent_parts >> part & 1) && starts_selected_span(ed, ed->path, knot))
                return true;
    }
    return false;
}

typedef struct part_change {
    const char *name;
    bool present;
} part_change;

static void set_part(const editor *ed, size_t path, size_t index, trk_knot *knot,
                     const void *context) {
    const part_change *change = context;
    trk_profile profile = trk_track_details(ed->model.track, path).profile;
    const char *name;
    for (size_t part = 0; (name = trk_profile_part(&profile, part)); part++) {
        if (strcmp(name, change->name) == 0 && starts_selected_span(ed, path, index)) {
            uint32_t bit = (uint32_t)1 << part;
            knot->absent_parts =
                change->present ? knot->absent_parts & ~bit : knot->absent_parts | bit;
        }
    }
}

bool editor_set_part(editor *ed, const char *name, bool present, trk_error *error) {
    return editor_change_selected(ed, set_part, &(part_change){name, present}, error);
}

static bool mark_bends(editor *ed, trk_error *error) {
    trk_profile profile = trk_track_details(ed->model.track, ed->path).profile;
    knot_range all = {ed->path, 0, model_path(&ed->model, ed->path).knot_count};
    knot_list list = {0};
    bool done = knot_list_read(&list, ed->model.track, ed->path, 0, all.count, error) &&
                (trk_kerbs_on_bends(model_mesh(&ed->model, ed->path), &profile, 0, list.knots,
                                    list.count) ||
                 FAIL(error, TRK_ERROR_INPUT, "this path's profile has no kerbs")) &&
                editor_splice(ed, &(knot_splice){all, list.knots, list.count, NULL}, 1, error);
    knot_list_free(&list);
    return done;
}

bool editor_kerbs_on_bends(editor *ed, trk_error *error) {
    bool is_ribbon =
        trk_track_details(ed->model.track, ed->path).profile.kind == TRK_PROFILE_RIBBON;
    if ((!is_ribbon || editor_set_profile(ed, TRK_PROFILE_ROAD, error)) && mark_bends(ed, error))
        return true;
    editor_cancel_step(ed, NULL);
    return false;
}
