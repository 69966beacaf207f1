/* The tools' life, and the order in which they paint and fill the side panel. */
#include "viewer/tools/tools.h"

#include "base/vec3.h"
#include "viewer/tools/internal.h"

static const double STILL_SECONDS = 0.3; /* a track that moves by itself is checked when it stops */

static const double FIRST_BANK_SPEED = 60 / 3.6, FIRST_MAX_BANK = 10 * PI / 180;

void tools_reset(tools *t, bool drawing) {
    t->drawing = drawing;
    t->under = t->drag.grabbed = NO_GRIP;
    drag_end(&t->drag);
    preview_close(&t->preview, &t->doc->editor);
    t->tracing.measuring = t->charting.edits = false;
    t->typing.field = NULL;
    t->next_problem = 0;
    t->dressing = (dressing_state){.bank_speed = FIRST_BANK_SPEED, .max_bank = FIRST_MAX_BANK};
    t->options.falloff = t->options.grid = 0;
    t->preview.metres[PROPOSE_FIT] = t->preview.metres[PROPOSE_SMOOTH] = 0;
}

void tools_close(tools *t) {
    tools_reset(t, false);
    grab_release(&t->typing.held);
    grab_release(&t->charting.held);
    selection_free(&t->cache.reach);
    problems_close(&t->problems);
    trk_track_destroy(t->clipboard);
}

bool tools_update(tools *t, double now) {
    bool changed = t->drawing && t->locked;
    t->drawing &= !t->locked;
    const journal *log = &t->doc->editor.model.log;
    if (journal_has_news_of(log, t->seen, CHANGE_ANYTHING))
        t->still_since = now;
    t->seen = journal_end(log);
    changed |= tracing_update(t);
    t->has_work = false;
    if (!t->locked && now - t->still_since > STILL_SECONDS) {
        changed |= problems_update(&t->problems, &t->doc->editor.model, now);
        t->has_work = t->problems.working;
    }
    return changed;
}

void tools_escape(tools *t) {
    editor *ed = &t->doc->editor;
    if (t->preview.shown)
        preview_close(&t->preview, ed);
    else if (t->tracing.measuring)
        t->tracing.measuring = false;
    else if (t->drawing)
        t->drawing = false;
    else
        editor_select(ed, ed->path < ed->model.path_count ? ed->path : 0, NO_KNOT);
}

static void paint_editing(tools *t) {
    const editor *ed = &t->doc->editor;
    if (ed->path < ed->model.path_count && t->view->cam.mode != CAMERA_RIDE)
        paint_directions(t->view, model_mesh(&ed->model, ed->path),
                         model_path(&ed->model, ed->path).closed);
    paint_prop_row(t);
    paint_knots(t);
    paint_marks(t);
    paint_next_knot(t);
    paint_drag(t);
    paint_preview(t);
    paint_measuring(t);
}

void tools_paint(tools *t) {
    if (may_edit(t))
        paint_editing(t);
    if (t->view->cam.mode != CAMERA_RIDE)
        paint_scale_and_north(t->view);
}

bool tools_pointer(tools *t, const gesture *made) {
    if (may_edit(t)) { /* cards take input, so they cannot wait for a frame that is painted */
        show_preview(t);
        show_measuring(t);
    }
    return follow_pointer(t, made);
}

void tools_show_tab(tools *t, tools_tab tab) {
    static void (*const tabs[])(tools *) = {[TOOLS_PATH] = show_path_tab,
                                            [TOOLS_DRESS] = show_dress_tab,
                                            [TOOLS_PROPS] = show_props_tab};
    const editor *ed = &t->doc->editor;
    ui_begin_disabled(t->locked);
    if (tab == TOOLS_KNOTS) {
        show_knots_tab(t);
    } else {
        show_path_menu(t);
        if (ed->path < ed->model.path_count)
            tabs[tab](t);
        else
            ui_text(UI_DIM, "Click in the scene to place its first knot.");
    }
    if (tab == TOOLS_PATH)
        show_picture_controls(t);
    ui_end_disabled();
}
