/* The viewer's state, and what each of the files that share it offers the others.
 *
 * The work that needs no window is in document.h, editor.h, live.h, replay.h and series.h. */
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include "render/pick.h"
#include "viewer/browser.h"
#include "viewer/document.h"
#include "viewer/live.h"
#include "viewer/meters.h"
#include "viewer/replay.h"
#include "viewer/series.h"
#include "viewer/ui.h"
#include "viewer/viewer.h"
#include "viewer/window.h"

/* A narrower window has two rows of buttons, and starts without the side panel. */
enum { ROOMY_WIDTH = 900 };

typedef struct lap_study {
    source from;
    trk_track *track; /* as read */
    lap *line;        /* as laid on the track that is shown */
    size_t channel;
    bool stale;       /* the track has changed since */
    bool unsent;      /* the scene has another line or channel */
    double next_time; /* when it may be laid again */
} lap_study;

typedef struct strip_chart {
    bool shown;
    bool of_line; /* its channel; otherwise `kind` of the track */
    quantity kind;
    bool stale;
    size_t path;
    series values;
    double hovered_s; /* NaN unless the cursor is over the chart */
} strip_chart;

/* A part of a knot. */
typedef struct grip {
    size_t path, knot; /* the knot is NO_KNOT for none */
    knot_part part;
} grip;

typedef struct pointer_state {
    ui_point cursor;
    int modifiers;
    bool over_scene;
    track_pick hover; /* its s is NaN if there is none */
    grip under;

    bool held, dragging;
    int button;
    grip grabbed;
    ui_point anchor; /* the cursor and the grabbed place, when it last changed plane */
    trk_vec3 anchor_place;
} pointer_state;

typedef enum dialog_kind {
    DIALOG_NONE,
    DIALOG_KEYS,
    DIALOG_UNSAVED,
    DIALOG_OPEN,
    DIALOG_OPEN_LINE,
    DIALOG_SAVE,
    DIALOG_EXPORT
} dialog_kind;

/* What would discard unsaved changes, and so may have to wait for an answer. */
typedef enum intent { INTENT_NONE, INTENT_NEW, INTENT_OPEN, INTENT_RELOAD, INTENT_QUIT } intent;

typedef struct dialog_state {
    dialog_kind kind;
    browser files;
    bool replacing; /* it is asking whether to replace the chosen file */
    char problem[TRK_MESSAGE_SIZE];
    intent waiting;
    char **to_open;
    size_t to_open_count;
} dialog_state;

typedef struct banner {
    char text[2 * TRK_MESSAGE_SIZE]; /* empty for none */
    double until;                    /* infinite for a warning, which stays until it is dismissed */
} banner;

struct viewer {
    viewer_desc desc;
    document doc;
    live feed;
    bool is_demo, demo_moves;
    double demo_time;
    bool outdated; /* a file has changed under unsaved changes */
    double last_tick, last_poll;
    lap_study study;
    replay marker;

    window win;
    scene *world; /* NULL until the window is open */
    const gpu_strategy *next_strategy;
    scene_look look;
    camera cam;
    bool keeps_fitted; /* until the user moves the view or edits */
    bool fit_due;

    bool drawing; /* clicks add knots */
    bool sidebar_shown;
    ui_rect scene_area;
    pointer_state pointer;
    strip_chart chart;
    dialog_state dialog;
    banner message;
    meters performance;
    char title[2 * TRK_MESSAGE_SIZE];
    bool quitting;
};

static inline model *viewer_model(viewer *v) {
    return &v->doc.editor.model;
}

static inline bool is_following(const viewer *v) {
    return v->feed.rows != NULL;
}

static inline bool may_edit(const viewer *v) {
    return !is_following(v) && v->cam.mode != CAMERA_RIDE;
}

static inline ui_colour to_ui_colour(colour c) {
    return (ui_colour)(c.r * 255) << 24 | (ui_colour)(c.g * 255) << 16 |
           (ui_colour)(c.b * 255) << 8 | 0xff;
}

/* ---- messages.c ---- */
UI_PRINTF(2) void say(viewer *v, const char *format, ...);
UI_PRINTF(2) void warn(viewer *v, const char *format, ...);
void tell_notices(const viewer *v, const trk_track *track);
const char *track_name(const viewer *v);
void update_title(viewer *v);

/* Reports a failed edit. One that worked holds the demo and the view still. */
void finish_edit(viewer *v, bool done, const trk_error *error);

/* ---- updates.c: what changes without the user ---- */
bool load_line(viewer *v, const char *file, trk_error *error);
void drop_line(viewer *v);

/* Returns whether there is something new to draw. */
bool run_updates(viewer *v);
double seconds_until_update(const viewer *v);

/* ---- files.c: opening, saving and closing without losing work ---- */
void request(viewer *v, intent wish);
void request_open(viewer *v, char *const *files, size_t count);
void carry_out_request(viewer *v);
void cancel_request(viewer *v);
void reload(viewer *v);
void save(viewer *v);
bool save_to(viewer *v, const char *file, trk_error *error);
bool export_to(viewer *v, const char *file, trk_error *error);

/* ---- actions.c: what keys and buttons do ---- */
typedef enum action_id {
    ACTION_NEW,
    ACTION_OPEN,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_EXPORT,
    ACTION_QUIT,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_SELECT,
    ACTION_DRAW,
    ACTION_DELETE,
    ACTION_LOOP,
    ACTION_NARROWER,
    ACTION_WIDER,
    ACTION_BANK_LEFT,
    ACTION_BANK_RIGHT,
    ACTION_ORBIT,
    ACTION_TOP,
    ACTION_RIDE,
    ACTION_FIT,
    ACTION_PLAY,
    ACTION_CHART,
    ACTION_WIREFRAME,
    ACTION_NORMALS,
    ACTION_SECTIONS,
    ACTION_REBUILT,
    ACTION_STRATEGY,
    ACTION_SIDEBAR,
    ACTION_KEYS,
    ACTION_COUNT
} action_id;

void run_action(viewer *v, action_id id);
void handle_key(viewer *v, const event *input);
void show_action_button(viewer *v, action_id id, bool lit);
void show_action_checkbox(viewer *v, action_id id, bool ticked);
void show_key_list(void);

/* ---- knots.c: knots on the screen ---- */
bool project(const viewer *v, trk_vec3 point, ui_point *place);
grip find_grip(viewer *v, ui_point cursor);
void paint_knots(viewer *v);

/* ---- pointer.c: the mouse in the scene ---- */
void handle_pointer(viewer *v, const event *input);
void cancel_drag(viewer *v);

/* Whether the cursor is on the track or, on screen, just beside it. */
bool is_near_track(const viewer *v);

typedef enum click_effect {
    CLICK_DESELECT,
    CLICK_SELECT,
    CLICK_INSERT,
    CLICK_ADD,
    CLICK_CLOSE_LOOP
} click_effect;

/* What a click would do now and, for CLICK_INSERT and CLICK_ADD, where. */
click_effect foresee_click(viewer *v, trk_vec3 *place);

/* ---- The panels, and what is painted over the scene ---- */
void show_panels(viewer *v);                                                /* layout.c */
void show_status_bar(viewer *v);                                            /* layout.c */
void show_sidebar(viewer *v, ui_rect place);                                /* sidebar.c */
void show_chart(viewer *v, ui_rect place);                                  /* chart.c */
void show_quantity(viewer *v, quantity kind);                               /* chart.c */
void open_dialog(viewer *v, dialog_kind kind);                              /* dialogs.c */
void show_dialog(viewer *v, const event *input);                            /* dialogs.c */
void paint_overlay(viewer *v);                                              /* overlay.c */
void paint_number(ui_point top, double align, ui_colour ink, double value); /* overlay.c */

#endif
