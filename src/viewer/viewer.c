/* The viewer's life and its loop: wait, take the events, and draw if anything has happened. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "viewer/contents.h"
#include "viewer/layout.h"
#include "viewer/updates.h"

enum { SETTLING_STEPS = 3 }; /* ImGui takes this many to size a window and focus a box */

viewer *viewer_create(const viewer_desc *desc, trk_error *error) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        fail_memory(error);
        return NULL;
    }
    v->desc = *desc;
    v->view = view_make(desc->view, desc->look);
    v->message.on_notice = desc->on_notice;
    v->editing =
        (tools){.doc = &v->doc, .view = &v->view, .banner = &v->message, .filing = &v->filing};
    v->filing = (files){.doc = &v->doc, .banner = &v->message, .hooks = hooks_for_files(v)};
    v->strip = (chart){.ed = &v->doc.editor,
                       .study = &v->study,
                       .view = &v->view,
                       .tools = &v->editing,
                       .kind = desc->look.colour_by ? desc->look.colour_by : QUANTITY_CURVATURE,
                       .hovered_s = NAN};
    v->costs.unfolded = desc->strategy != NULL;
    v->costs.driver = &v->win.driver;
    v->study.marker.speed = 1;
    if (open_contents(v, error))
        return v;
    viewer_destroy(v);
    return NULL;
}

void viewer_destroy(viewer *v) {
    if (!v)
        return;
    tools_close(&v->editing);
    if (v->view.world)
        ui_close();
    scene_destroy(v->view.world);
    window_close(&v->win);
    files_close(&v->filing);
    live_stop(&v->feed);
    study_close(&v->study);
    document_close(&v->doc);
    free(v);
}

const lap *viewer_lap(const viewer *v) {
    return v->study.line;
}

void viewer_show_channel(viewer *v, size_t channel) {
    chart_show_channel(&v->strip, channel);
}

bool viewer_open_window(viewer *v, trk_error *error) {
    if (!window_open(&v->win, v->desc.width, v->desc.height, error) ||
        !(v->view.world = scene_create(&v->win.driver, v->desc.strategy, error)))
        return false;
    ui_open();
    v->sidebar_shown = window_area(&v->win).width >= ROOMY_WIDTH;
    return true;
}

static void idle_step(viewer *v, const event *last) {
    run_interface(
        v, &(event){.cursor = last->cursor, .inside = last->inside, .modifiers = last->modifiers});
}

/* Returns whether there were any. Those after one that changes the view wait for its frame. */
static bool take_events(viewer *v, bool hidden) {
    bool any = false;
    event input;
    while (!v->filing.quitting && (hidden || !v->view.fit_due) && window_next(&v->win, &input)) {
        run_interface(v, &input);
        for (int i = 0; i < SETTLING_STEPS && input.kind != EVENT_MOVE; i++)
            idle_step(v, &input);
        any = true;
    }
    return any;
}

static bool send_line(viewer *v, trk_error *error) {
    const lap *line = v->study.line;
    if (!line)
        return scene_set_laps(v->view.world, NULL, error);
    const lap_channel *channel = &line->channels[v->study.channel];
    shown_line shown = {line, .channel = channel, .range = channel->range, .marks_off_track = true};
    return scene_set_laps(v->view.world, &(shown_laps){&shown, .line_count = 1}, error);
}

static bool upload(viewer *v, trk_error *error) {
    model *m = viewer_model(v);
    if (m->replaced && !scene_set_track(v->view.world, m->meshed, error))
        return false;
    if (v->study.unsent && !send_line(v, error))
        return false;
    if (v->costs.next_strategy && !scene_set_strategy(v->view.world, v->costs.next_strategy, error))
        banner_warn(&v->message, "%s", error->message);
    v->strip.stale |= m->changed || v->study.unsent;
    v->study.stale |= m->changed && v->study.line;
    v->costs.next_strategy = NULL;
    m->changed = m->replaced = v->study.unsent = false;
    return scene_upload(v->view.world, error);
}

static void aim_camera(viewer *v) {
    model *m = viewer_model(v);
    if (v->view.cam.mode == CAMERA_RIDE) {
        replay_place place = replay_locate(&v->study.marker, m, v->doc.editor.path);
        if (isnan(place.s))
            v->view.cam.mode = CAMERA_ORBIT;
        else
            camera_ride(&v->view.cam, model_mesh(m, place.path),
                        trk_track_details(m->track, place.path).profile.kind, place.s);
    }
    if (v->view.cam.mode != CAMERA_RIDE && v->view.fit_due)
        scene_fit(v->view.world, &v->view.cam);
    v->view.fit_due = false;
}

/* The triangle under the cursor or, failing that, at the mark. */
static track_pick highlighted(viewer *v) {
    const model *m = viewer_model(v);
    if (v->view.hover.location.hit || !v->desc.mark)
        return v->view.hover;
    return track_pick_at(m->meshed, v->desc.mark[0], v->desc.mark[1]);
}

static void update_title(viewer *v) {
    char progress[80] = "";
    if (v->feed.file)
        snprintf(progress, sizeof progress, " (%s: %zu rows, %zu skipped)",
                 is_following(v) ? "live" : "ended", v->feed.row_count, v->feed.bad_row_count);
    char title[sizeof v->title];
    snprintf(title, sizeof title, "trackmesh - %s%s%s", files_track_name(&v->filing),
             history_is_saved(&v->doc.editor.history) ? "" : " *", progress);
    if (strcmp(title, v->title) != 0) {
        memcpy(v->title, title, sizeof title);
        window_set_title(&v->win, title);
    }
}

/* `start` is when work on this frame began. */
static bool draw_frame(viewer *v, double start, trk_error *error) {
    model *m = viewer_model(v);
    do {
        if (!upload(v, error))
            return false;
        aim_camera(v);
        idle_step(v, &v->win.state); /* the hover follows the camera */
    } while (m->replaced);

    track_pick pick = highlighted(v);
    scene_look look = v->view.look;
    look.highlight = pick.location.hit ? &pick.hit : NULL;
    trk_vec3 missed = {pick.location.x, pick.location.y, scene_ground(v->view.world)};
    look.miss = v->desc.mark && !pick.location.hit ? &missed : NULL;
    if (!scene_draw(v->view.world, &v->view.cam, &look, error))
        return false;
    scene_stats stats = scene_statistics(v->view.world);
    meters_record(&v->costs.graphs, m->update_seconds, &stats);
    m->update_seconds = 0;
    idle_step(v, &v->win.state); /* the panels and legends follow the scene */
    ui_draw_frame();
    window_show_frame(&v->win, !is_following(v));
    v->costs.graphs.frame_seconds = clock_seconds() - start;
    return gpu_driver_check(&v->win.driver, "drawing the window", error);
}

bool viewer_run(viewer *v, trk_error *error) {
    for (int i = 0; i < SETTLING_STEPS; i++)
        idle_step(v, &v->win.state);
    v->last_tick = clock_seconds();
    bool due = true; /* what is on the screen is out of date */
    bool hidden = false;
    for (uint64_t frame = 0; !v->filing.quitting;) {
        bool hurries = v->desc.frames > 0 || (due && !hidden);
        window_wait(&v->win, hurries ? 0 : seconds_until_update(v, hidden));
        double start = clock_seconds();
        hidden = window_is_hidden(&v->win);
        due |= take_events(v, hidden);
        due |= run_updates(v) || v->desc.frames > 0;
        if (v->filing.quitting || !due)
            continue;
        if (!hidden && !draw_frame(v, start, error))
            return false;
        update_title(v);
        due = hidden;
        v->filing.quitting |= ++frame == v->desc.frames;
    }
    return true;
}
