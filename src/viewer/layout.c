/* Where the panels go, and the small ones: the tool bar, the status bar and the banner. */
#include "base/array.h"
#include "base/vec3.h"
#include "viewer/state.h"

static const double TOOL_BAR_HEIGHT = 39, SECOND_ROW_HEIGHT = 28, STATUS_BAR_HEIGHT = 31;
static const double SIDEBAR_WIDTH = 290, CHART_HEIGHT = 170;
static const double BANNER_WIDTH = 560, BANNER_MARGIN = 12;
static const double BUTTON_GAP = 2, GROUP_GAP = 12;

static void show_tool_bar(viewer *v, ui_rect place) {
    const struct {
        action_id id;
        bool starts_group, lit;
    } buttons[] = {
        {ACTION_NEW, false, false},
        {ACTION_OPEN, false, false},
        {ACTION_SAVE, false, false},
        {ACTION_SAVE_AS, false, false},
        {ACTION_EXPORT, false, false},
        {ACTION_UNDO, true, false},
        {ACTION_REDO, false, false},
        {ACTION_SELECT, true, !v->drawing},
        {ACTION_DRAW, false, v->drawing},
        {ACTION_ORBIT, true, v->cam.mode == CAMERA_ORBIT},
        {ACTION_TOP, false, v->cam.mode == CAMERA_TOP},
        {ACTION_RIDE, false, v->cam.mode == CAMERA_RIDE},
        {ACTION_FIT, false, false},
        {ACTION_CHART, true, v->chart.shown},
        {ACTION_SIDEBAR, false, v->sidebar_shown},
        {ACTION_KEYS, false, false},
    };
    ui_begin_panel("tools", place, false);
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (i > 0 && !(place.width < ROOMY_WIDTH && buttons[i].id == ACTION_ORBIT))
            ui_beside(buttons[i].starts_group ? GROUP_GAP : BUTTON_GAP);
        show_action_button(v, buttons[i].id, buttons[i].lit);
    }
    ui_end_panel();
}

static const char *hint(viewer *v) {
    const pointer_state *p = &v->pointer;
    grip at = p->held ? p->grabbed : p->under;
    trk_vec3 place;
    if (!isnan(v->chart.hovered_s))
        return "Click or drag to move the marker · Space plays and pauses";
    if (v->cam.mode == CAMERA_RIDE)
        return "Space pauses · Drag in the chart to go elsewhere · Esc ends the ride";
    click_effect effect = foresee_click(v, &place);
    if (effect == CLICK_CLOSE_LOOP)
        return "Click to close the loop";
    if (at.knot != NO_KNOT && at.part != PART_POSITION)
        return "Drag to bend the track · With Shift, in height · With Ctrl, into a corner";
    if (at.knot != NO_KNOT)
        return "Drag to move the knot · With Shift, in height · Click to set its width and bank";
    if (effect == CLICK_INSERT)
        return "Click to insert a knot; the track keeps its shape";
    if (v->drawing && may_edit(v))
        return model_path(viewer_model(v), v->doc.editor.path).closed
                   ? "Click to add a knot to the loop · Esc stops drawing"
                   : "Click to add a knot · Click the first to close the loop · Esc stops drawing";
    if (p->hover.location.hit && may_edit(v))
        return "Ctrl+click to insert a knot · Wheel to zoom";
    return v->cam.mode == CAMERA_TOP ? "Drag to pan · Wheel to zoom"
                                     : "Drag to orbit · Right drag to pan · Wheel to zoom";
}

void show_status_bar(viewer *v) {
    static const double INSET = 10, TEXT_TOP = 8;
    ui_rect whole = window_area(&v->win);
    ui_rect place = {0, whole.height - STATUS_BAR_HEIGHT, whole.width, STATUS_BAR_HEIGHT};
    char times[96];
    meters_summarise(&v->performance, times, sizeof times);
    const char *advice = hint(v);
    ui_begin_panel("status", place, false);
    ui_paint_text((ui_point){INSET, place.y + TEXT_TOP}, 0, UI_TEXT, advice);
    if (ui_text_size(advice).x + ui_text_size(times).x + 4 * INSET < place.width)
        ui_paint_text((ui_point){place.width - INSET, place.y + TEXT_TOP}, 1, UI_DIM, times);
    ui_end_panel();
}

static void show_banner(viewer *v) {
    bool warning = isinf(v->message.until);
    ui_rect area = v->scene_area;
    double width = lesser(lesser(ui_text_size(v->message.text).x + 2 * BANNER_MARGIN, BANNER_WIDTH),
                          area.width - 2 * BANNER_MARGIN);
    ui_begin_card("banner",
                  (ui_point){area.x + area.width - BANNER_MARGIN - width, area.y + BANNER_MARGIN},
                  width, warning);
    ui_text(warning ? UI_WARNING : UI_TEXT, "%s", v->message.text);
    if (warning && ui_button("Dismiss", false))
        v->message.text[0] = '\0';
    if (warning && v->outdated) {
        ui_beside(GROUP_GAP);
        if (ui_button("Reload it", false))
            request(v, INTENT_RELOAD);
    }
    ui_end_panel();
}

static void frame_scene(viewer *v, ui_rect whole, ui_rect area) {
    double scale = window_scale(&v->win);
    v->fit_due |= v->keeps_fitted &&
                  (area.width != v->scene_area.width || area.height != v->scene_area.height);
    v->scene_area = area;
    v->cam.viewport = (viewport){.width = whole.width,
                                 .height = whole.height,
                                 .pixel_width = (int)lround(whole.width * scale),
                                 .pixel_height = (int)lround(whole.height * scale),
                                 .top = area.y,
                                 .right = whole.width - area.width,
                                 .bottom = whole.height - area.y - area.height};
}

void show_panels(viewer *v) {
    ui_rect whole = window_area(&v->win);
    double top = TOOL_BAR_HEIGHT + (whole.width < ROOMY_WIDTH ? SECOND_ROW_HEIGHT : 0);
    double middle = greater(whole.height - top - STATUS_BAR_HEIGHT, 0);
    double side = v->sidebar_shown ? lesser(SIDEBAR_WIDTH, whole.width / 2) : 0;
    double chart = v->chart.shown ? lesser(CHART_HEIGHT, middle / 2) : 0;
    ui_rect area = {0, top, whole.width - side, middle - chart};
    frame_scene(v, whole, area);

    v->chart.hovered_s = NAN;
    if (chart > 0)
        show_chart(v, (ui_rect){0, area.y + area.height, area.width, chart});
    show_tool_bar(v, (ui_rect){0, 0, whole.width, top});
    if (side > 0)
        show_sidebar(v, (ui_rect){area.width, area.y, side, middle});
    if (v->message.text[0])
        show_banner(v);
}
