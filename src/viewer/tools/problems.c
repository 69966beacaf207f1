/* A mark is a warning sign on a short stem, so that it leaves the place itself in sight. Marks may
 * lag an edit by a moment, so a problem's path is never trusted to exist. */
#include <stdio.h>

#include "base/vec3.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

enum { FEW = 20, MAX_LISTED = 100, LIST_ROWS = 5 };
static const double STEM_HEIGHT = 26, SIGN_SIZE = 9, ROW_HEIGHT = 20, LIST_PADDING = 14;
static const double CLOSE_UP_WIDTHS = 14; /* the camera's distance from a problem */
static const ui_colour SIGN_INK = 0xfff06aff;

size_t problem_count(const tools *t) {
    const problem_watch *watch = &t->problems;
    bool of_this_track =
        !journal_has_news_of(&t->doc->editor.model.log, watch->checked, CHANGE_ANYTHING);
    return watch->report && of_this_track ? watch->report->problem_count : 0;
}

void go_to_problem(tools *t, size_t index) {
    editor *ed = &t->doc->editor;
    const trk_problem *problem = &t->problems.report->problems[index];
    if (problem->path < ed->model.path_count) {
        double s = trk_mesh_locate(model_mesh(&ed->model, problem->path), problem->position.x,
                                   problem->position.y)
                       .s;
        editor_select(ed, problem->path, editor_nearest_knot(ed, problem->path, s));
    }
    camera *cam = &t->view->cam;
    cam->target = problem->position;
    cam->distance = lesser(cam->distance, CLOSE_UP_WIDTHS * working_width(ed));
    t->view->keeps_fitted = false;
    t->next_problem = index + 1;
    banner_say(t->banner, "%s", problem->message);
}

/* A raw log has hundreds of problems, and one who only looks at it does not want to see them. */
static bool shows_marks(const tools *t) {
    return problem_count(t) <= FEW || t->doc->editor.history.count > 0 || t->lists_problems ||
           t->next_problem > 0;
}

/* Steps through the marks in sight, with `*index` SIZE_MAX and `shown` empty at first. */
static bool next_mark(const tools *t, size_t *index, crowd *shown, ui_point *foot) {
    camera_view view = camera_resolve(&t->view->cam);
    size_t count = shows_marks(t) ? problem_count(t) : 0;
    while (++*index < count)
        if (project_by(&view, t->problems.report->problems[*index].position, foot) &&
            view_contains(t->view, *foot) &&
            !view_hides(t->view, t->problems.report->problems[*index].position) &&
            crowd_admit(shown, *foot, STEM_HEIGHT))
            return true;
    return false;
}

bool find_mark(const tools *t, ui_point cursor, size_t *index) {
    crowd shown = {0};
    ui_point foot;
    for (*index = SIZE_MAX; next_mark(t, index, &shown, &foot);)
        if (distance_between(cursor, (ui_point){foot.x, foot.y - STEM_HEIGHT}) < SIGN_SIZE)
            return true;
    return false;
}

static void paint_sign(ui_point at, double size, ui_colour ink) {
    ui_paint_triangle((ui_point){at.x, at.y - 1.15 * size},
                      (ui_point){at.x + size, at.y + 0.6 * size},
                      (ui_point){at.x - size, at.y + 0.6 * size}, ink);
}

void paint_marks(const tools *t) {
    crowd shown = {0};
    ui_point foot;
    for (size_t index = SIZE_MAX; next_mark(t, &index, &shown, &foot);) {
        ui_point at = {foot.x, foot.y - STEM_HEIGHT};
        ink_line(foot, at, SIGN_INK, 1);
        paint_sign(at, SIGN_SIZE + 2.5, INK_OUTLINE);
        paint_sign(at, SIGN_SIZE, SIGN_INK);
        ui_paint_rect((ui_rect){at.x - 1, at.y - 5, 2, 5}, INK_OUTLINE, 0);
        ui_paint_rect((ui_rect){at.x - 1, at.y + 1.5, 2, 2}, INK_OUTLINE, 0);
    }
}

static void show_list(tools *t, size_t count) {
    ui_begin_list("problems", lesser((double)count, LIST_ROWS) * ROW_HEIGHT + LIST_PADDING);
    for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
        const char *message = t->problems.report->problems[i].message;
        ui_push_id(i);
        if (ui_item(message, UI_TEXT, i + 1 == t->next_problem))
            go_to_problem(t, i);
        ui_tooltip(message);
        ui_pop_id();
    }
    if (count > MAX_LISTED)
        ui_text(UI_DIM, "and %zu more; F8 goes on to them", count - MAX_LISTED);
    ui_end_list();
}

static bool has_unlisted(const trk_report *report) {
    size_t unlisted = 0;
    for (int kind = 0; report->unlisted_counts && kind <= TRK_PROBLEM_RAMP; kind++)
        unlisted += report->unlisted_counts[kind];
    return unlisted > 0;
}

void tools_show_problems(tools *t) {
    problem_watch *watch = &t->problems;
    size_t count = problem_count(t);
    bool unchecked = !problems_are_current(watch, &t->doc->editor.model) && !watch->working;
    char title[64];
    if (count > 0)
        snprintf(title, sizeof title, "%zu%s problem%s###problems", count,
                 has_unlisted(watch->report) ? " or more" : "", count == 1 ? "" : "s");
    else
        snprintf(title, sizeof title, "%s###problems",
                 watch->report && !unchecked ? "No problems" : "Problems");
    t->lists_problems = ui_section(title, false);
    if (!t->lists_problems)
        return;
    if (count > 0)
        show_list(t, count);
    else if (!watch->report && watch->error.status != TRK_OK)
        ui_text(UI_WARNING, "Not checked: %s", watch->error.message);
    else
        ui_text(UI_DIM, "What trackmesh check finds is listed here, and marked on the track.");
    if (unchecked && model_knot_count(&t->doc->editor.model) > MAX_KNOTS_CHECKED_UNASKED &&
        ui_button("Check this large track now", false))
        watch->asked = true;
}
