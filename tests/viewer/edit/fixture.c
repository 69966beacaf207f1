/* Editors to test with, and random edits. */
#include "viewer/edit/fixture.h"

#include <string.h>

#include "base/random.h"
#include "viewer/edit/clipboard.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/proposal.h"
#include "viewer/edit/reshape.h"

static editor open_track(trk_track *track) {
    editor ed = {0};
    require(track && editor_open(&ed, track, &(trk_mesh_desc){.subdivisions = 8}, NULL));
    return ed;
}

editor open_rows(const char *text, const trk_read_desc *desc) {
    return open_track(trk_track_read_memory(text, strlen(text), "rows", desc, NULL));
}

editor open_empty(void) {
    return open_track(trk_track_create(NULL, NULL));
}

/* A line if `radius` is 0. */
static editor open_numbered(size_t count, double radius) {
    trk_knot *knots = calloc(count, sizeof *knots);
    double *numbers = calloc(count, sizeof *numbers);
    trk_track *track = trk_track_create(NULL, NULL);
    require(knots && numbers && track);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (double)i;
        double angle = 2 * PI * numbers[i] / (double)count;
        knots[i] = (trk_knot){
            .position = {radius > 0 ? radius * cos(angle) : numbers[i], radius * sin(angle), 0},
            .width_left = 5,
            .width_right = 5};
    }
    trk_path_desc desc = {.knots = knots, .knot_count = count, .closed = radius > 0};
    trk_path_details details = {.channels = &(trk_channel){"number", numbers}, .channel_count = 1};
    assert_true(trk_track_insert_path(track, 0, &desc, &details, NULL));
    free(knots);
    free(numbers);
    return open_track(track);
}

editor open_line(size_t count) {
    return open_numbered(count, 0);
}

editor open_ring(size_t count, double radius) {
    return open_numbered(count, radius);
}

void add_knot(editor *ed, double x, double y, double z) {
    assert_true(editor_add_knot(ed, (trk_vec3){x, y, z}, NULL));
    history_end_step(&ed->history);
}

void select_knots(editor *ed, size_t first, size_t count) {
    editor_select(ed, 0, first);
    editor_select_range(ed, (knot_range){0, first, count});
}

trk_knot knot_at(const editor *ed, size_t index) {
    trk_path_desc path = model_path(&ed->model, 0);
    require(index < path.knot_count);
    return path.knots[index];
}

void assert_lies_on(const editor *a, const editor *b, double tolerance) {
    enum { SAMPLES = 40 };
    for (size_t path = 0; path < a->model.path_count; path++) {
        for (int i = 0; i < SAMPLES; i++) {
            double s = model_length(&a->model, path) * (i + 0.5) / SAMPLES;
            trk_vec3 point = trk_mesh_place(model_mesh(&a->model, path), s, 0);
            trk_location at = trk_meshed_locate(b->model.meshed, point.x, point.y);
            assert_true(at.hit);
            assert_near(at.d, 0, tolerance);
            assert_near(at.z, point.z, tolerance);
        }
    }
}

bool tracks_match(trk_track *a, trk_track *b) {
    assert_true(trk_track_write(a, "a.track.json", NULL, NULL));
    assert_true(trk_track_write(b, "b.track.json", NULL, NULL));
    return files_match("a.track.json", "b.track.json");
}

static void select_at_random(editor *ed, uint64_t *seed) {
    editor_select(ed, 0, NO_KNOT);
    for (size_t left = 1 + random_below(seed, 2); left > 0; left--) {
        size_t path = random_below(seed, ed->model.path_count);
        trk_path_desc desc = model_path(&ed->model, path);
        size_t first = random_below(seed, desc.knot_count);
        size_t room = desc.closed ? desc.knot_count : desc.knot_count - first;
        editor_select_range(ed,
                            (knot_range){path, first, 1 + random_below(seed, room < 4 ? room : 4)});
    }
}

static bool mirror(editor *ed, trk_error *error) {
    return editor_mirror(ed, (trk_vec3){1, 2, 0}, error);
}

static bool raise_spans(editor *ed, trk_error *error) {
    return editor_set_raised(ed, true, error);
}

static bool add_lamps(editor *ed, trk_error *error) {
    return editor_add_props(ed, TRK_MODEL_LAMP, error);
}

static bool copy_and_paste(editor *ed, trk_error *error) {
    trk_track *copy = editor_copy(ed, error);
    bool pasted = copy && editor_paste(ed, copy, &(trk_vec3){0}, error);
    trk_track_destroy(copy);
    return pasted;
}

static void edit_path_at_random(editor *ed, uint64_t *seed) {
    static bool (*const edits[])(editor *, trk_error *) = {editor_split,
                                                           editor_split,
                                                           editor_join,
                                                           editor_reverse,
                                                           editor_flatten,
                                                           editor_kerbs_on_bends,
                                                           editor_delete_selection,
                                                           editor_point_up_inwards,
                                                           mirror,
                                                           raise_spans,
                                                           add_lamps,
                                                           copy_and_paste,
                                                           editor_undo};
    size_t count = sizeof edits / sizeof *edits;
    size_t choice = random_below(seed, count + 3);
    trk_path_desc style = model_path(&ed->model, ed->path);
    style.closed = random_below(seed, 2);
    style.curve = (trk_curve)random_below(seed, 2);
    style.frame = (trk_frame)random_below(seed, 3);
    if (choice < count)
        edits[choice](ed, NULL);
    else if (choice == count)
        assert_true(editor_set_style(ed, &style, NULL));
    else if (choice == count + 1)
        assert_true(editor_set_profile(ed, (trk_profile_kind)random_below(seed, 4), NULL));
    else
        assert_true(editor_scale_widths(ed, random_between(seed, 0.5, 2), NULL));
}

void edit_at_random(editor *ed, uint64_t *seed) {
    trk_vec3 place = {random_between(seed, -99, 99), random_between(seed, -99, 99),
                      random_between(seed, 0, 9)};
    if (ed->model.path_count == 0 || random_below(seed, 20) == 0) {
        editor_select(ed, ed->model.path_count, NO_KNOT);
        assert_true(editor_add_knot(ed, place, NULL));
        return;
    }
    select_at_random(ed, seed);
    reshaping how = {.axis = {0, 0, 1}, .angle = place.z / 20, .shift = v3_scale(place, 0.1)};
    switch (random_below(seed, 9)) {
    case 0:
    case 1:
        assert_true(editor_add_knot(ed, place, NULL));
        break;
    case 2:
        editor_insert_knot(ed, ed->path, place.z / 9 * model_length(&ed->model, ed->path), NULL);
        break;
    case 3:
        assert_true(editor_move_handle(ed, PART_OUT, place, random_below(seed, 2), NULL));
        break;
    case 4:
        assert_true(editor_reshape(ed, fabs(place.x), &how, NULL));
        break;
    case 5:
        editor_replace_selection(ed, (proposal_kind)random_below(seed, 4), 1, NULL);
        break;
    default:
        edit_path_at_random(ed, seed);
    }
}
