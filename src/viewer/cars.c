/* The cars in the scene: those of the replay, those of a live race, and the one that the user
 * drives. The library's car finds the road anew at every step, so it feels an edit at once. */
#include <GLFW/glfw3.h>
#include <stdio.h>

#include "base/vec3.h"
#include "platform/clock.h"
#include "viewer/panels/race.h"
#include "viewer/parts.h"
#include "viewer/ui/plot.h"

static const ui_colour DRIVEN_INK = UI_ACCENT;
static const double MAX_GLIDE_SECONDS = 1;
static const double HEADING_SECONDS = 0.15, HEADING_METRES = 3; /* each way, to steady a log */

void start_riding(viewer *v, ride_kind kind) {
    bool replays = kind == RIDE_ON_TRACK || !(v->traffic.driven || v->race.car_count > 0);
    v->study.marker.playing = replays;
    v->chart.shown |= replays;
    v->traffic.ride = kind;
    v->traffic.last_chase = -INFINITY;
    v->view.cam.mode = CAMERA_RIDE;
    v->last_tick = clock_seconds();
}

/* ---- Driving ---- */

static bool put_car(viewer *v, size_t path, double s) {
    const model *m = viewer_model(v);
    trk_error error;
    trk_car_destroy(v->traffic.driven);
    v->traffic.driven = trk_car_create(m->meshed, path, s, &error);
    v->traffic.driven_on = journal_end(&m->log);
    if (!v->traffic.driven)
        banner_say(&v->banner, "Not driven: %s", error.message);
    return v->traffic.driven != NULL;
}

void start_driving(viewer *v) {
    const editor *ed = &v->doc.editor;
    size_t path = model_length(&ed->model, ed->path) > 0 ? ed->path : 0;
    bool at_knot = path == ed->path && ed->knot != NO_KNOT;
    if (!put_car(v, path, at_knot ? editor_sample_knot(ed, path, ed->knot).s : 0))
        return;
    if (v->contents == CONTENTS_MOVING_DEMO)
        v->contents = CONTENTS_PAUSED_DEMO;
    v->welcome_shown = v->tools.drawing = false;
    window_forget_keys(&v->window);
    start_riding(v, RIDE_CHASING);
}

void stop_driving(viewer *v) {
    if (v->traffic.driven && v->view.cam.mode == CAMERA_RIDE) {
        v->view.cam.mode = CAMERA_ORBIT;
        v->view.fit_due = v->view.keeps_fitted;
    }
    trk_car_destroy(v->traffic.driven);
    v->traffic.driven = NULL;
}

/* A car belongs to one trk_meshed, so new meshes of the same track get a new car in its place. */
static void follow_meshes(viewer *v) {
    const model *m = viewer_model(v);
    traffic *cars = &v->traffic;
    if (!cars->driven || !journal_has_news_of(&m->log, cars->driven_on, CHANGE_MESHING))
        return;
    trk_vec3 place = trk_car_describe(cars->driven).position;
    trk_location at = trk_meshed_locate(m->meshed, place.x, place.y);
    if (m->log.identity != cars->driven_on.identity || isnan(at.s))
        stop_driving(v);
    else
        put_car(v, at.path, at.s);
}

bool drive_by_key(viewer *v, const event *input) {
    follow_meshes(v);
    if (!v->traffic.driven)
        return false;
    int key = input->code;
    if (key == GLFW_KEY_ENTER && !v->tools.preview.shown) {
        trk_car_rescue(v->traffic.driven);
        return true;
    }
    return key == GLFW_KEY_UP || key == GLFW_KEY_DOWN || key == GLFW_KEY_LEFT ||
           key == GLFW_KEY_RIGHT;
}

bool has_moving_car(const viewer *v) {
    return v->traffic.driven ||
           (v->view.cam.mode == CAMERA_RIDE && v->race.car_count > 0 && is_following(v));
}

void update_driving(viewer *v, double seconds) {
    follow_meshes(v);
    if (!v->traffic.driven || is_in_dialog(v))
        return;
    const window *w = &v->window;
    trk_car_controls controls = {.throttle = window_key_is_down(w, GLFW_KEY_UP),
                                 .brake = window_key_is_down(w, GLFW_KEY_DOWN),
                                 .steer = window_key_is_down(w, GLFW_KEY_LEFT) -
                                          window_key_is_down(w, GLFW_KEY_RIGHT)};
    trk_error error;
    if (!trk_car_drive(v->traffic.driven, ui_is_typing() ? (trk_car_controls){0} : controls,
                       scene_land(v->view.scene), seconds, &error)) {
        banner_warn(&v->banner, "The drive has ended: %s", error.message);
        stop_driving(v);
    }
}

void show_speed(const viewer *v) {
    static const double WIDTH = 96, HEIGHT = 44;
    ui_rect area = v->view.area;
    if (!v->traffic.driven)
        return;
    ui_begin_card("speed",
                  (ui_point){area.x + (area.width - WIDTH) / 2, area.y + area.height - HEIGHT},
                  WIDTH, false);
    ui_text(UI_TEXT, "%3.0f km/h", 3.6 * fabs(trk_car_describe(v->traffic.driven).speed));
    ui_end_panel();
}

/* ---- Placing ---- */

static scene_car *add_car(traffic *cars, scene_car added) {
    cars->shown[cars->shown_count] = added;
    return &cars->shown[cars->shown_count++];
}

static const scene_car *place_driven(viewer *v) {
    follow_meshes(v);
    if (!v->traffic.driven)
        return NULL;
    trk_car_info now = trk_car_describe(v->traffic.driven);
    return add_car(&v->traffic, (scene_car){now.position, now.forward, now.up, now.scale,
                                            from_ui_colour(DRIVEN_INK)});
}

/* Returns the s and d that it has come to. */
static trk_location glide_on(glide *g, const race *r, trk_location fix, double now) {
    double share = g->seconds > 0 ? lesser((now - g->start) / g->seconds, 1) : 1;
    double way = r->closed ? remainder(g->to_s - g->from_s, r->length) : g->to_s - g->from_s;
    trk_location at = {.s = g->from_s + share * way,
                       .d = g->from_d + share * (g->to_d - g->from_d)};
    if (fix.s == g->to_s && fix.d == g->to_d)
        return at;
    at = now - g->start > MAX_GLIDE_SECONDS ? fix : at;
    *g = (glide){at.s, at.d, fix.s, fix.d, now, lesser(now - g->start, MAX_GLIDE_SECONDS)};
    return at;
}

/* Returns the one to chase. Those that are too small to make out are race.h's numbered discs. */
static const scene_car *place_live(viewer *v, double now) {
    const model *m = viewer_model(v);
    const scene_car *chased = NULL;
    bool rides = v->view.cam.mode == CAMERA_RIDE;
    for (size_t i = 0; i < v->race.car_count && m->path_count > 0; i++) {
        const car *c = v->race.cars[i];
        trk_location at = glide_on(&v->traffic.glides[c->number], &v->race, c->at, now);
        scene_car shown = race_car_model(&v->race, c, m->meshed);
        if (rides && is_following(v))
            shown = car_on_track(m->meshed, 0, at.s, trk_mesh_place(model_mesh(m, 0), at.s, at.d),
                                 (trk_vec3){0}, shown.ink);
        if (rides || !car_is_disc(&shown, &v->view.cam)) {
            const scene_car *added = add_car(&v->traffic, shown);
            chased = !chased || c->number == v->traffic.chased ? added : chased;
        }
    }
    return chased;
}

static size_t locate_later(const viewer *v, double by, lap_place places[MAX_CHOSEN]) {
    replay then = v->study.marker;
    then.now = clamp(then.now + by, 0, route_end(viewer_route(v)));
    return replay_locate(&then, viewer_route(v), places);
}

/* Returns the reference. The first is left out for `first` = 1. */
static const scene_car *place_replayed(viewer *v, size_t first) {
    replay_route along = viewer_route(v);
    double reach = route_is_timed(along) ? HEADING_SECONDS : HEADING_METRES;
    lap_place places[MAX_CHOSEN], before[MAX_CHOSEN], after[MAX_CHOSEN];
    size_t count = locate_later(v, 0, places);
    bool of_laps =
        route_has_laps(along) && locate_later(v, -reach, before) && locate_later(v, reach, after);
    const scene_car *reference = NULL;
    for (size_t i = first; i < count; i++) {
        trk_vec3 heading = of_laps ? v3_sub(after[i].position, before[i].position) : (trk_vec3){0};
        colour ink = of_laps ? along.laps->chosen[i].ink : from_ui_colour(UI_MARKER);
        const scene_car *added =
            add_car(&v->traffic, car_on_track(along.track, places[i].path, places[i].s,
                                              places[i].position, heading, ink));
        reference = reference ? reference : added;
    }
    return reference;
}

static bool ride_on_track(viewer *v) {
    const model *m = viewer_model(v);
    lap_place places[MAX_CHOSEN];
    if (locate_later(v, 0, places) == 0 || isnan(places->s) || places->path >= m->path_count)
        return false;
    camera_ride(&v->view.cam, model_mesh(m, places->path),
                trk_track_details(m->track, places->path).profile.kind, places->s);
    return true;
}

void place_cars(viewer *v) {
    traffic *cars = &v->traffic;
    double now = clock_seconds();
    cars->shown_count = 0;
    const scene_car *driven = place_driven(v);
    const scene_car *live = place_live(v, now);
    bool rides = v->view.cam.mode == CAMERA_RIDE, chases = rides && cars->ride == RIDE_CHASING;
    bool replays = v->chart.shown ? !driven || v->study.laps : chases && !driven && !live;
    const scene_car *replayed = replays ? place_replayed(v, rides && !chases) : NULL;

    const scene_car *chased = driven ? driven : live ? live : replayed;
    if (chases && chased)
        camera_chase(&v->view.cam, chased, now - cars->last_chase);
    else if (rides && (chases || !ride_on_track(v)))
        v->view.cam.mode = CAMERA_ORBIT;
    cars->last_chase = now;
}
