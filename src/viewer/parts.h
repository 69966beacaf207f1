/* The viewer as the sum of its parts. Only the files of this folder see all of them: each part, in
 * a folder below, is handed the few others that it needs. Calls run one way:
 *
 *     viewer.c (the loop) → layout.c → sidebar.c → controls.c
 *                         → updates.c → contents.c, cars.c
 */
#ifndef VIEWER_PARTS_H
#define VIEWER_PARTS_H

#include <trackmesh/car.h>

#include "viewer/document/loader.h"
#include "viewer/edit/ground.h"
#include "viewer/edit/state_folder.h"
#include "viewer/files/files.h"
#include "viewer/live/race.h"
#include "viewer/panels/chart_panel.h"
#include "viewer/panels/performance.h"
#include "viewer/viewer.h"
#include "viewer/window/window.h"

/* What kind of track is shown. Opening a file leads from any state to an ordinary track or to a
 * backdrop. The demo becomes ordinary when it is edited or saved, and a backdrop when the user asks
 * to edit it or removes its laps. */
typedef enum contents_state {
    CONTENTS_ORDINARY,
    CONTENTS_MOVING_DEMO,
    CONTENTS_PAUSED_DEMO,
    CONTENTS_BACKDROP /* made from a lap, only for the laps to lie on */
} contents_state;

/* Why files are being read. contents.c has a table of what follows from each. */
typedef enum load_purpose {
    LOAD_AT_START,
    LOAD_TRACK,
    LOAD_TRACK_AGAIN,
    LOAD_LINE,
    LOAD_LINES_AGAIN,
    LOAD_GROWING_LINES
} load_purpose;

/* The editor's come first, in the order of tools_tab. */
typedef enum sidebar_tab {
    TAB_KNOTS,
    TAB_PATH,
    TAB_DRESS,
    TAB_PROPS,
    TAB_LAPS,
    TAB_VIEW,
    TAB_COUNT
} sidebar_tab;

/* A live car as it is drawn from behind: it glides from one fix to the next, one fix late. */
typedef struct glide {
    double from_s, from_d, to_s, to_d;
    double start, seconds;
} glide;

/* What the camera goes with while its mode is CAMERA_RIDE. */
typedef enum ride_kind {
    RIDE_ON_TRACK, /* above the centre line, at the replay's marker */
    RIDE_CHASING   /* behind the user's car or, without one, a live or replayed car */
} ride_kind;

/* cars.c */
typedef struct traffic {
    ride_kind ride;
    double last_chase;      /* when the camera last followed; -INFINITY makes it jump */
    size_t chased;          /* the number of a live car; any other chases the leader */
    glide glides[MAX_CARS]; /* by number */
    trk_car *driven;        /* NULL unless the user is driving */
    journal_mark driven_on;
    scene_car shown[1 + MAX_CARS + MAX_CHOSEN];
    size_t shown_count;
} traffic;

struct viewer {
    viewer_desc desc;

    /* What is shown. */
    contents_state contents;
    document doc;
    lap_study study;
    feed feed;
    trk_origin row_origin;
    race race;
    loader *loading; /* NULL unless files are being read in the background */
    load_purpose loading_for;
    loader *abandoned; /* a list of those that are cancelled, but may still run */
    trk_error failure; /* to read those that it was started with, unless it is TRK_OK */
    double demo_time;
    double last_tick, last_poll;

    /* How it is shown and worked on. */
    window window;
    scene_view view;
    journal_mark drawn; /* the scene has the track as it was then */
    banner banner;
    ground_watch ground;
    traffic traffic;
    tools tools;
    files files;
    chart_panel chart;

    sidebar_tab tab;
    bool sorts_corners; /* by the time lost in them */
    performance performance;
    bool sidebar_shown, keys_shown, welcome_shown;

    bool has_new_laps; /* since the list of them was last shown */
    recent_files recent;
    char title[2 * TRK_MESSAGE_SIZE];
};

static inline model *viewer_model(viewer *v) {
    return &v->doc.editor.model;
}

static inline bool is_following(const viewer *v) {
    return v->feed.reader != NULL;
}

static inline bool is_demo(const viewer *v) {
    return v->contents == CONTENTS_MOVING_DEMO || v->contents == CONTENTS_PAUSED_DEMO;
}

/* Laps, and a picture to trace, are seen from above on a calm background. */
static inline bool shows_map(const viewer *v) {
    return v->view.cam.mode == CAMERA_TOP &&
           (v->study.laps || trk_track_get_settings(v->doc.editor.model.track).picture);
}

static inline replay_route viewer_route(const viewer *v) {
    return (replay_route){v->study.laps, v->doc.editor.model.meshed, v->doc.editor.path};
}

/* ---- contents.c: putting a track or a line in the viewer ---- */

/* Opens, or starts to open, what the viewer's description names. */
bool open_contents(viewer *v, trk_error *error);

file_hooks hooks_for_files(viewer *v);

/* Whether files are being read that the user waits for, so that nothing is edited meanwhile. */
bool is_waiting_for_file(const viewer *v);

/* Makes the demo, if that is shown, the user's own track. */
void end_demo(viewer *v);

/* Reads all of the lines again. */
void reload_lines(viewer *v, line_news news);

/* Shows what the background has read, if it is done. Returns whether there is something to draw. */
bool update_loading(viewer *v);

/* Tells the background to stop, without waiting for it. What it has read will be dropped. */
void abandon_loading(viewer *v);

/* ---- cars.c: replayed, live and driven cars, and the camera that goes with one ---- */

void start_riding(viewer *v, ride_kind kind);

/* Puts a car on the active path, at the active knot or else at the start. */
void start_driving(viewer *v);
void stop_driving(viewer *v);

/* Returns whether the key is the driven car's. */
bool drive_by_key(viewer *v, const event *input);

/* Whether frames must keep coming, as a car is driven or a live one chased. */
bool has_moving_car(const viewer *v);
void update_driving(viewer *v, double seconds);

/* Lists the cars for this frame and, on a ride, moves the camera. A ride with nothing to follow
 * ends. */
void place_cars(viewer *v);
void show_speed(const viewer *v);

/* ---- updates.c: what changes without the user ---- */

/* Returns whether there is something new to draw. */
bool run_updates(viewer *v, bool hidden);

/* How long the viewer may sleep if the user does nothing. */
double seconds_until_update(const viewer *v, bool hidden);

/* ---- layout.c: one pass over the interface ---- */

/* A narrower window starts without the side panel. */
enum { ROOMY_WIDTH = 900 };

bool is_in_dialog(const viewer *v);

/* Shows the event to the panels and then, unless they want it, to the scene. A frame takes
 * several passes, and only the last is drawn: the others leave out what they need not paint. */
void run_interface(viewer *v, const event *input, bool paints);

/* ---- sidebar.c ---- */

void show_sidebar(viewer *v, ui_rect place);

/* ---- controls.c: the keys and buttons of the view ---- */

void handle_key(viewer *v, const event *input);

void show_view_buttons(viewer *v);       /* in the tool bar */
void show_debugging_switches(viewer *v); /* in the side panel */
void show_key_list(viewer *v, const event *input);

#endif
