/* The scene follows the picture in the track's settings, so undo and opening need no more. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec3.h"
#include "platform/file.h"
#include "viewer/edit/settings.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double MIN_START_WIDTH = 500; /* metres, until it is scaled */
static const double DEGREES = 180 / PI, GAP = 6, CARD_WIDTH = 380;

static const trk_picture *picture_of(const tools *t) {
    return trk_track_get_settings(t->doc->editor.model.track).picture;
}

static void start_measuring(tools *t) {
    t->tracing.measuring = true;
    t->tracing.point_count = 0;
    preview_close(&t->preview, &t->doc->editor);
    t->view->cam.mode = CAMERA_TOP;
}

/* It starts under the whole track, or where the old one was. */
static void add_picture(tools *t, const char *file) {
    editor *ed = &t->doc->editor;
    trk_meshed_info whole = trk_meshed_describe(ed->model.meshed);
    trk_picture picture = {.centre = v3_lerp(whole.min, whole.max, 0.5), .opacity = 1};
    picture.centre.z = scene_ground(t->view->scene);
    picture.width = ed->model.path_count > 0 ? 1.2 * v3_distance(whole.min, whole.max) : 0;
    picture.width = picture.width > 0 ? picture.width : MIN_START_WIDTH;
    if (picture_of(t))
        picture = *picture_of(t);
    picture.file = file;
    trk_error error;
    history_end_step(&ed->history);
    t->tracing.shown = (journal_mark){0};
    if (!scene_set_picture(t->view->scene, &picture, file, &error) ||
        !editor_set_picture(ed, &picture, &error)) {
        banner_warn(t->banner, "No picture was added: %s", error.message);
        return;
    }
    history_end_step(&ed->history);
    start_measuring(t);
    t->view->fit_due = true;
    t->view->keeps_fitted = false;
}

bool tracing_update(tools *t) {
    const journal *log = &t->doc->editor.model.log;
    char *chosen = t->files->chosen_picture;
    if (chosen[0] && may_edit(t))
        (t->files->picture_is_texture ? set_texture : add_picture)(t, chosen);
    chosen[0] = '\0';
    bool changed = journal_has_news_of(log, t->tracing.shown, CHANGE_SETTINGS);
    t->tracing.shown = journal_end(log);
    t->tracing.measuring &= picture_of(t) != NULL;
    trk_error error;
    const trk_picture *picture = picture_of(t);
    t->view->look.see_through =
        picture && !t->tracing.hides_picture && t->view->cam.mode == CAMERA_TOP;
    if (changed &&
        !scene_set_picture(t->view->scene, picture, picture ? picture->file : NULL, &error)) {
        scene_set_picture(t->view->scene, NULL, NULL, NULL);
        banner_warn(t->banner, "The picture is not shown: %s", error.message);
    }
    return changed;
}

void measure_at_cursor(tools *t) {
    tracing_state *state = &t->tracing;
    trk_vec3 point;
    if (!picture_of(t) ||
        !view_point_on_plane(t->view, t->view->cursor, picture_of(t)->centre.z, &point))
        return;
    state->point_count %= 2;
    state->points[state->point_count++] = point;
    if (state->point_count == 2) {
        snprintf(state->distance, sizeof state->distance, "%.1f",
                 v3_distance(state->points[0], point));
        state->wants_focus = true;
    }
}

/* Metres, or kilometres if it says so, with a point or a comma. NaN for anything else, which
 * includes 1,200: that could be meant either way. */
static double read_distance(const char *typed) {
    char text[sizeof((tracing_state *)0)->distance];
    snprintf(text, sizeof text, "%s", typed);
    char *comma = strchr(text, ',');
    if (comma && strspn(comma + 1, "0123456789") != 3)
        *comma = '.';
    char *unit;
    double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    return !unit[0] || strcmp(unit, "m") == 0 ? number
           : strcmp(unit, "km") == 0          ? 1000 * number
                                              : NAN;
}

/* The view is scaled with the picture, so that nothing seems to move. */
static void scale_picture(tools *t) {
    tracing_state *state = &t->tracing;
    editor *ed = &t->doc->editor;
    double distance = read_distance(state->distance);
    trk_vec3 pivot = state->points[0];
    trk_error error;
    state->wants_focus = true;
    if (!(distance > 0)) {
        banner_say(t->banner, "Type the distance as 250, 1200.5 or 1.2 km");
        return;
    }
    history_end_step(&ed->history);
    bool done =
        editor_scale_picture(ed, pivot, state->points[1], distance, !state->leaves_track, &error);
    finish_edit(t, done, &error);
    if (!done)
        return;
    double factor = distance / v3_distance(pivot, state->points[1]);
    t->view->cam.target = v3_lerp(pivot, t->view->cam.target, factor);
    t->view->cam.distance *= factor;
    state->measuring = false;
    t->drawing |= ed->model.path_count == 0;
}

void paint_measuring(const tools *t) {
    const tracing_state *state = &t->tracing;
    if (!state->measuring)
        return;
    ui_point ends[2] = {t->view->cursor, t->view->cursor};
    for (size_t i = 0; i < state->point_count; i++)
        view_project(t->view, state->points[i], &ends[i]);
    if (state->point_count > 0)
        ink_line(ends[0], ends[1], UI_WARNING, 2);
    for (size_t i = 0; i < state->point_count; i++)
        ink_dot(ends[i], 4, UI_WARNING);
}

void show_measuring(tools *t) {
    tracing_state *state = &t->tracing;
    if (!state->measuring)
        return;
    bool has_both = state->point_count == 2;
    bool accepted = false;
    ui_rect area = t->view->area; /* at the top, as a picture's scale bar is mostly at the bottom */
    ui_begin_card("measuring", (ui_point){area.x + (area.width - CARD_WIDTH) / 2, area.y + 2 * GAP},
                  CARD_WIDTH, true);
    if (has_both) {
        ui_text(UI_TEXT, "How far apart are they really?");
        accepted =
            ui_text_box("Metres", state->distance, sizeof state->distance, state->wants_focus);
        state->wants_focus = false;
        bool with_track = !state->leaves_track;
        if (t->doc->editor.model.path_count > 0 && ui_checkbox("Scale the track too", &with_track))
            state->leaves_track = !with_track;
        accepted |= ui_button("Scale the picture", true);
        ui_beside(GAP);
    } else {
        ui_text(UI_TEXT, "To scale the picture, click two points whose distance you know, such as "
                         "the ends of its scale bar.");
    }
    state->measuring = !ui_button("Leave its scale (Esc)", false);
    ui_end_panel();
    if (accepted)
        scale_picture(t);
}

static void show_placement(tools *t, trk_picture picture) {
    static const double FAR = TRK_MAX_COORDINATE;
    double step = picture.width / 2000;
    double degrees = picture.angle * DEGREES;
    bool changed = ui_number("Centre X", &picture.centre.x, step, -FAR, FAR, "%.2f m");
    changed |= ui_number("Centre Y", &picture.centre.y, step, -FAR, FAR, "%.2f m");
    changed |= ui_number("Across", &picture.width, step, 0.01, FAR, "%.2f m");
    changed |= ui_number("Turned by", &degrees, 0.1, -360, 360, "%.1f°");
    changed |= ui_slider("Opacity", &picture.opacity, 0, 1, false, "%.2f");
    picture.angle = degrees / DEGREES;
    trk_error error;
    if (changed)
        finish_edit(t, editor_set_picture(&t->doc->editor, &picture, &error), &error);
}

void show_picture_controls(tools *t) {
    editor *ed = &t->doc->editor;
    ui_heading("Picture to trace");
    if (ui_button(picture_of(t) ? "Change" : "Open a PNG or JPEG", false))
        files_run(t->files, FILE_OPEN_PICTURE);
    if (!picture_of(t))
        return;
    ui_beside(GAP);
    if (ui_button("Set its scale", t->tracing.measuring))
        start_measuring(t);
    ui_beside(GAP);
    trk_error error;
    if (ui_button("Remove", false)) {
        finish_edit(t, editor_set_picture(ed, NULL, &error), &error);
        return;
    }
    ui_text(UI_DIM, "%s", base_name(picture_of(t)->file));
    show_placement(t, *picture_of(t));
    bool see_through = !t->tracing.hides_picture;
    if (ui_checkbox("Show it through the track", &see_through))
        t->tracing.hides_picture = !see_through;
}
