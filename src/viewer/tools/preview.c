/* The proposal is made again whenever the track, the selection or the distance changes. */
#include "base/vec3.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

enum { MAX_SPANS = 4000, SPAN_STEPS = 12, MAX_DOTS = 1500 };
static const double CARD_WIDTH = 330, CARD_HEIGHT = 108, MARGIN = 12;
static const double GAP = 6, MIN_DOT_GAP = 7;
static const ui_colour PREVIEW_INK = 0x3ef0d0ff;

/* Distances are in track widths. */
static const struct {
    const char *title, *label;
    double usual, least, most;
} kinds[] = {
    [PROPOSE_FIT] = {"Fit with fewer knots", "Within", 0.05, 0.001, 1},
    [PROPOSE_SMOOTH] = {"Smooth out wiggles", "Shorter than", 3, 0.1, 100},
};

void preview_open(tools *t, proposal_kind kind) {
    editor *ed = &t->doc->editor;
    preview_state *preview = &t->preview;
    if (selection_size(&ed->selected) < 2) {
        editor_select_path(ed, ed->path);
        preview->chose_path = true;
    }
    if (preview->metres[kind] == 0)
        preview->metres[kind] = kinds[kind].usual * working_width(ed);
    preview->shown = true;
    preview->kind = kind;
    preview->stamp = 0;
    t->drawing = t->tracing.measuring = false;
}

void preview_close(preview_state *preview, editor *ed) {
    if (preview->chose_path)
        editor_select(ed, ed->path, NO_KNOT);
    preview->chose_path = false;
    proposal_free(&preview->made);
    preview->shown = false;
}

static void refresh(preview_state *preview, const editor *ed) {
    uint64_t stamp = editor_stamp(ed);
    if (stamp != preview->stamp)
        proposal_make(&preview->made, ed, preview->kind, preview->metres[preview->kind],
                      &preview->error);
    preview->stamp = stamp;
}

void preview_accept(tools *t) {
    editor *ed = &t->doc->editor;
    preview_state *preview = &t->preview;
    refresh(preview, ed);
    history_end_step(&ed->history);
    finish_edit(t, preview->made.count > 0 && proposal_apply(&preview->made, ed, &preview->error),
                &preview->error);
    history_end_step(&ed->history);
    preview_close(preview, ed);
}

static trk_vec3 bezier_point(const trk_knot *from, const trk_knot *to, double t) {
    double rest = 1 - t;
    trk_vec3 point = v3_lerp(from->position, to->position, t * t * (3 - 2 * t));
    point = v3_add_scaled(point, from->out, 3 * t * rest * rest);
    return v3_add_scaled(point, to->in, 3 * t * t * rest);
}

/* Where there are too many spans to curve each, it joins every `stride`th knot. */
static void paint_curve(stroke *line, const trk_path *path, size_t stride) {
    trk_path_desc desc = trk_path_describe(path);
    stroke_to(line, desc.knots->position);
    for (size_t i = 0; i + !desc.closed < desc.knot_count; i += stride) {
        trk_knot from = trk_path_resolve_knot(path, i);
        trk_knot to = trk_path_resolve_knot(path, (i + 1) % desc.knot_count);
        for (int step = stride > 1 ? SPAN_STEPS : 1; step <= SPAN_STEPS; step++)
            stroke_to(line, bezier_point(&from, &to, (double)step / SPAN_STEPS));
    }
    stroke_end(line);
}

static void paint_dots(const scene_view *view, const knot_list *list) {
    camera_view seen = camera_resolve(&view->cam);
    ui_point last = {INFINITY, INFINITY};
    for (size_t i = 0; i < list->count; i++) {
        ui_point place;
        if (project_by(&seen, list->knots[i].position, &place) && view_contains(view, place) &&
            distance_between(place, last) > MIN_DOT_GAP) {
            ink_dot(place, 2.5, PREVIEW_INK);
            last = place;
        }
    }
}

void paint_preview(const tools *t) {
    const scene_view *view = t->view;
    const proposal *made = &t->preview.made;
    stroke line = {camera_resolve(&view->cam), view->area, PREVIEW_INK, 2};
    for (size_t i = 0; i < made->count; i++) {
        paint_curve(&line, made->stretches[i].preview, made->new_knot_count / MAX_SPANS + 1);
        if (t->preview.kind == PROPOSE_FIT && made->new_knot_count <= MAX_DOTS)
            paint_dots(view, &made->stretches[i].knots);
    }
}

static void show_outcome(const preview_state *preview) {
    const proposal *made = &preview->made;
    if (made->count == 0)
        ui_text(UI_WARNING, "%s", preview->error.message);
    else if (preview->kind == PROPOSE_SMOOTH)
        ui_text(UI_DIM, "%zu knots move by up to %.2f m", made->old_knot_count,
                made->greatest_error);
    else if (made->ignored_count > 0)
        ui_text(UI_DIM, "%zu knots become %zu; %zu are ignored", made->old_knot_count,
                made->new_knot_count, made->ignored_count);
    else
        ui_text(UI_DIM, "%zu knots become %zu, up to %.2f m away", made->old_knot_count,
                made->new_knot_count, made->greatest_error);
}

void show_preview(tools *t) {
    preview_state *preview = &t->preview;
    editor *ed = &t->doc->editor;
    if (!preview->shown)
        return;
    double width = working_width(ed);
    proposal_kind kind = preview->kind;
    ui_rect area = t->view->area; /* a corner is the least likely to have track in it */
    ui_begin_card("preview",
                  (ui_point){area.x + MARGIN, area.y + area.height - CARD_HEIGHT - MARGIN},
                  CARD_WIDTH, true);
    ui_text(UI_TEXT, "%s", kinds[kind].title);
    if (ui_slider(kinds[kind].label, &preview->metres[kind], kinds[kind].least * width,
                  kinds[kind].most * width, true, "%.2f m"))
        preview->stamp = 0;
    refresh(preview, ed);
    show_outcome(preview);
    bool accepted = ui_button("Apply (Enter)", true);
    ui_beside(GAP);
    bool cancelled = ui_button("Cancel (Esc)", false);
    ui_end_panel();
    if (accepted)
        preview_accept(t);
    else if (cancelled)
        preview_close(preview, ed);
}
