/* The view's own actions. */
#include <GLFW/glfw3.h>

#include "base/array.h"
#include "platform/clock.h"
#include "viewer/parts.h"

static const double KEY_LIST_WIDTH = 1040, KEY_LIST_HEIGHT = 600, KEY_COLUMN_WIDTH = 330;

typedef enum view_action {
    VIEW_ORBIT,
    VIEW_TOP,
    VIEW_SIDE,
    VIEW_RIDE,
    VIEW_CHASE,
    VIEW_DRIVE,
    VIEW_FIT,
    VIEW_CHART,
    VIEW_SIDEBAR,
    VIEW_KEYS,
    VIEW_WIREFRAME,
    VIEW_NORMALS,
    VIEW_SECTIONS,
    VIEW_REBUILT,
    VIEW_ACTION_COUNT
} view_action;

/* clang-format off */
static const action actions[] = {
    [VIEW_ORBIT]     = {"Orbit", "View in perspective", "O", {GLFW_KEY_O}},
    [VIEW_TOP]       = {"Top", "View from above", "T", {GLFW_KEY_T}},
    [VIEW_SIDE]      = {"Side", "View from the side", "Shift+T", {GLFW_KEY_T, SHIFT}},
    [VIEW_RIDE]      = {"Ride", "Ride along the track", "R", {GLFW_KEY_R}},
    [VIEW_CHASE]     = {"Chase", "Follow a car", "H", {GLFW_KEY_H}},
    [VIEW_DRIVE]     = {"Drive", "Drive with the arrow keys", "Shift+R", {GLFW_KEY_R, SHIFT}},
    [VIEW_FIT]       = {"Fit", "Show the whole track", "F", {GLFW_KEY_F}, {GLFW_KEY_HOME}},
    [VIEW_CHART]     = {"Chart", "Show the chart and replay", "C", {GLFW_KEY_C}},
    [VIEW_SIDEBAR]   = {"Panel", "Show the side panel", "P", {GLFW_KEY_P}},
    [VIEW_KEYS]      = {"Keys", "List the keys", "F1", {GLFW_KEY_F1}},
    [VIEW_WIREFRAME] = {"Wireframe", "Show every triangle", "W", {GLFW_KEY_W}},
    [VIEW_NORMALS]   = {"Normals", "Show the normals", "N", {GLFW_KEY_N}},
    [VIEW_SECTIONS]  = {"Sections", "Show the sections", "S", {GLFW_KEY_S}},
    [VIEW_REBUILT]   = {"Rebuilt chunks", "Tint the chunks just rebuilt", "B", {GLFW_KEY_B}},
    {.key_name = "Drag", .help = "Orbit; from above, pan"},
    {.key_name = "Right drag", .help = "Pan"},
    {.key_name = "Wheel", .help = "Zoom to the cursor"},
    {.key_name = "Esc", .help = "Cancel, or select nothing"},
};
/* clang-format on */

static const action_table VIEW_ACTIONS = {actions, COUNT_OF(actions)};

static const camera_mode modes[] = {
    [VIEW_ORBIT] = CAMERA_ORBIT, [VIEW_TOP] = CAMERA_TOP, [VIEW_SIDE] = CAMERA_SIDE};

static void set_camera(viewer *v, camera_mode mode) {
    v->study.marker.playing &= v->view.cam.mode != CAMERA_RIDE;
    if (mode == CAMERA_SIDE) /* so that what is drawn there lies along an axis */
        v->view.cam.yaw = round(v->view.cam.yaw / (PI / 2)) * (PI / 2);
    v->view.cam.mode = mode;
    v->view.fit_due = v->view.keeps_fitted;
    v->last_tick = clock_seconds();
}

static void play_or_pause(viewer *v) {
    v->last_tick = clock_seconds();
    if (is_demo(v) && !v->chart.shown) {
        v->contents =
            v->contents == CONTENTS_MOVING_DEMO ? CONTENTS_PAUSED_DEMO : CONTENTS_MOVING_DEMO;
    } else {
        v->study.marker.playing = !v->study.marker.playing;
        v->chart.shown = true;
    }
}

/* The setting that an action switches, or NULL. */
static bool *switch_of(viewer *v, view_action id) {
    scene_look *look = &v->view.look;
    bool *switches[VIEW_ACTION_COUNT] = {
        [VIEW_WIREFRAME] = &look->wireframe, [VIEW_NORMALS] = &look->normals,
        [VIEW_SECTIONS] = &look->sections,   [VIEW_REBUILT] = &look->tint_rebuilt,
        [VIEW_SIDEBAR] = &v->sidebar_shown,  [VIEW_CHART] = &v->chart.shown,
        [VIEW_KEYS] = &v->keys_shown,
    };
    return switches[id];
}

static bool is_possible(viewer *v, view_action id) {
    return id < VIEW_RIDE || id > VIEW_DRIVE || model_has_length(viewer_model(v));
}

static bool is_on(viewer *v, view_action id) {
    if (id == VIEW_DRIVE)
        return v->traffic.driven != NULL;
    if (id == VIEW_RIDE || id == VIEW_CHASE)
        return v->view.cam.mode == CAMERA_RIDE &&
               (v->traffic.ride == RIDE_CHASING) == (id == VIEW_CHASE);
    return id < COUNT_OF(modes) ? v->view.cam.mode == modes[id]
                                : switch_of(v, id) && *switch_of(v, id);
}

static void run(viewer *v, view_action id) {
    bool riding = v->view.cam.mode == CAMERA_RIDE;
    if (!is_possible(v, id))
        return;
    if (id < COUNT_OF(modes)) {
        set_camera(v, modes[id]);
    } else if (id == VIEW_RIDE) {
        stop_driving(v);
        start_riding(v, RIDE_ON_TRACK);
    } else if (id == VIEW_CHASE) {
        start_riding(v, RIDE_CHASING);
    } else if (id == VIEW_DRIVE) {
        (v->traffic.driven ? stop_driving : start_driving)(v);
    } else if (id == VIEW_FIT) {
        v->view.keeps_fitted = true;
        set_camera(v, riding ? CAMERA_ORBIT : v->view.cam.mode);
    } else {
        *switch_of(v, id) = !is_on(v, id);
        v->study.marker.playing &= id != VIEW_CHART || riding;
    }
}

/* Takes back one thing at a time. */
static void escape(viewer *v) {
    if (v->view.held)
        tools_cancel_drag(&v->tools);
    else if (banner_is_warning(&v->banner))
        banner_dismiss(&v->banner);
    else if (v->traffic.driven && !v->tools.preview.shown)
        stop_driving(v);
    else if (v->view.cam.mode == CAMERA_RIDE && !v->traffic.driven)
        set_camera(v, CAMERA_ORBIT);
    else
        tools_escape(&v->tools);
}

void handle_key(viewer *v, const event *input) {
    if (input->code == GLFW_KEY_ESCAPE) {
        escape(v);
        return;
    }
    if (drive_by_key(v, input) || tools_key(&v->tools, input) || v->view.held)
        return;
    int of_files = action_for_key(FILE_ACTIONS, input);
    int of_view = action_for_key(VIEW_ACTIONS, input);
    if (of_files != NO_ACTION) {
        files_run(&v->files, (file_action)of_files);
    } else if (of_view != NO_ACTION) {
        run(v, (view_action)of_view);
    } else if (action_has_key(&PLAY_ACTION, input)) {
        play_or_pause(v);
    } else if (action_has_key(&STRATEGY_ACTION, input)) {
        performance_next_strategy(&v->performance, v->view.scene);
        banner_say(&v->banner, "Uploading by %s", gpu_strategy_name(v->performance.next_strategy));
    }
}

void show_view_buttons(viewer *v) {
    for (view_action id = VIEW_ORBIT; id <= VIEW_KEYS; id++) {
        if (id > VIEW_ORBIT)
            ui_beside(id == VIEW_CHART ? GROUP_GAP : BUTTON_GAP);
        if (action_button(&actions[id], is_possible(v, id), is_on(v, id)))
            run(v, id);
    }
}

void show_debugging_switches(viewer *v) {
    for (view_action id = VIEW_WIREFRAME; id <= VIEW_REBUILT; id++) {
        if ((id - VIEW_WIREFRAME) % 2 == 0)
            ui_share_row(2);
        if (action_checkbox(&actions[id], true, is_on(v, id)))
            run(v, id);
    }
    ui_checkbox("Graphs of what a frame costs", &v->performance.shown);
}

void show_key_list(viewer *v, const event *input) {
    const action_table tables[] = {
        VIEW_ACTIONS, {&PLAY_ACTION, 1}, {&STRATEGY_ACTION, 1}, FILE_ACTIONS, EDIT_ACTIONS};
    ui_rect room = window_area(&v->window);
    bool scrolls = room.width < 3 * KEY_COLUMN_WIDTH || room.height < KEY_LIST_HEIGHT;
    ui_begin_dialog("Mouse and keys", KEY_LIST_WIDTH);
    if (scrolls)
        ui_begin_list("keys", room.height * 0.7);
    action_list(tables, COUNT_OF(tables), (int)clamp(room.width / KEY_COLUMN_WIDTH, 1, 3));
    if (scrolls)
        ui_end_list();
    ui_space();
    int key = input->kind == EVENT_KEY ? input->code : 0;
    if (ui_button("Close", true) || key == GLFW_KEY_ENTER || key == GLFW_KEY_ESCAPE ||
        key == GLFW_KEY_F1)
        v->keys_shown = false;
    ui_end_dialog();
}
