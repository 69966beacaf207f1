/* The viewer's life and its loop: wait, take the events, and draw if anything has happened. */
#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "render/demo.h"
#include "viewer/state.h"

enum { SETTLING_STEPS = 3 }; /* ImGui takes this many to size a window and focus a box */

static bool open_track(viewer *v, trk_error *error) {
    const viewer_desc *desc = &v->desc;
    if (desc->file_count > 0 && !desc->live)
        return document_open(&v->doc, desc->files, desc->file_count, desc->read, &desc->mesh,
                             error);
    v->is_demo = v->demo_moves = !desc->live;
    trk_track *track = v->is_demo ? demo_create(desc->read, error) : trk_track_create(NULL, error);
    return track &&
           document_adopt(&v->doc, track, desc->live ? desc->files[0] : NULL, &desc->mesh, error);
}

/* The line is known first, so it is the rows that take its origin. */
static bool start_following(viewer *v, trk_error *error) {
    trk_read_desc options = *v->desc.read;
    if (v->study.track)
        options.origin = trk_track_describe(v->study.track).origin;
    return live_open(&v->feed, v->desc.files[0], &options, error);
}

viewer *viewer_create(const viewer_desc *desc, trk_error *error) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        fail_memory(error);
        return NULL;
    }
    v->desc = *desc;
    v->look = desc->look;
    v->cam = camera_make(desc->view, (viewport){0});
    v->keeps_fitted = v->fit_due = true;
    v->marker.speed = 1;
    v->chart.kind = desc->look.colour_by ? desc->look.colour_by : QUANTITY_CURVATURE;
    v->chart.hovered_s = v->pointer.hover.location.s = NAN;
    v->pointer.under.knot = v->pointer.grabbed.knot = NO_KNOT;
    if (open_track(v, error)) {
        tell_notices(v, viewer_model(v)->track);
        if ((!desc->line || load_line(v, desc->line, error)) &&
            (!desc->live || start_following(v, error)))
            return v;
    }
    viewer_destroy(v);
    return NULL;
}

void viewer_destroy(viewer *v) {
    if (!v)
        return;
    if (v->world)
        ui_close();
    scene_destroy(v->world);
    window_close(&v->win);
    cancel_request(v);
    browser_close(&v->dialog.files);
    live_stop(&v->feed);
    drop_line(v);
    document_close(&v->doc);
    free(v);
}

const lap *viewer_lap(const viewer *v) {
    return v->study.line;
}

bool viewer_open_window(viewer *v, trk_error *error) {
    if (!window_open(&v->win, v->desc.width, v->desc.height, error) ||
        !(v->world = scene_create(&v->win.driver, v->desc.strategy, error)))
        return false;
    ui_open();
    v->sidebar_shown = window_area(&v->win).width >= ROOMY_WIDTH;
    return true;
}

/* Shows one event to the panels and then, unless they want it, to the scene. */
static void step(viewer *v, const event *input) {
    ui_begin_frame(input, window_area(&v->win), window_scale(&v->win));
    bool in_dialog = v->dialog.kind != DIALOG_NONE;
    show_panels(v);
    show_dialog(v, input);
    if (input->kind == EVENT_CLOSE)
        request(v, INTENT_QUIT);
    else if (input->kind == EVENT_DROP)
        request_open(v, v->win.dropped, v->win.dropped_count);
    else if (input->kind == EVENT_KEY && !in_dialog && !ui_wants_keys())
        handle_key(v, input);
    handle_pointer(v, input);
    if (!v->pointer.held && !ui_is_busy())
        history_end_step(&v->doc.editor.history);
    show_status_bar(v);
    paint_overlay(v);
    ui_end_frame();
}

static void idle_step(viewer *v, const event *last) {
    step(v, &(event){.cursor = last->cursor, .inside = last->inside, .modifiers = last->modifiers});
}

/* Returns whether there were any. Those after one that changes the view wait for its frame. */
static bool take_events(viewer *v) {
    bool any = false;
    for (event input; !v->quitting && !v->fit_due && window_next(&v->win, &input); any = true) {
        step(v, &input);
        for (int i = 0; i < SETTLING_STEPS && input.kind != EVENT_MOVE; i++)
            idle_step(v, &input);
    }
    return any;
}

static bool upload(viewer *v, trk_error *error) {
    model *m = viewer_model(v);
    if (m->meshes_replaced && !scene_set_track(v->world, m->track, m->meshes, error))
        return false;
    if (v->study.unsent && !scene_set_lap(v->world, v->study.line, v->study.channel, error))
        return false;
    if (v->next_strategy && !scene_set_strategy(v->world, v->next_strategy, error))
        warn(v, "%s", error->message);
    if (m->changed) {
        v->chart.stale = true;
        v->study.stale = v->study.line != NULL;
    }
    v->next_strategy = NULL;
    m->changed = m->meshes_replaced = v->study.unsent = false;
    return scene_upload(v->world, error);
}

static void aim_camera(viewer *v) {
    model *m = viewer_model(v);
    if (v->cam.mode == CAMERA_RIDE) {
        replay_place place = replay_locate(&v->marker, m, v->doc.editor.path);
        if (isnan(place.s))
            v->cam.mode = CAMERA_ORBIT;
        else
            camera_ride(&v->cam, m->meshes[place.path],
                        trk_track_details(m->track, place.path).profile.kind, place.s);
    }
    if (v->cam.mode != CAMERA_RIDE && v->fit_due)
        scene_fit(v->world, &v->cam);
    v->fit_due = false;
}

/* The triangle under the cursor or, failing that, at the mark. */
static track_pick highlighted(viewer *v) {
    const model *m = viewer_model(v);
    if (v->pointer.hover.location.hit || !v->desc.mark)
        return v->pointer.hover;
    return pick_from_above(m->meshes, m->path_count, v->desc.mark[0], v->desc.mark[1]);
}

/* `start` is when work on this frame began. */
static bool draw_frame(viewer *v, double start, trk_error *error) {
    model *m = viewer_model(v);
    do {
        if (!upload(v, error))
            return false;
        aim_camera(v);
        idle_step(v, &v->win.state); /* the hover follows the camera */
    } while (m->meshes_replaced);

    track_pick pick = highlighted(v);
    scene_look look = v->look;
    look.highlight = pick.location.hit ? &pick.hit : NULL;
    trk_vec3 missed = {pick.location.x, pick.location.y, scene_ground(v->world)};
    look.miss = v->desc.mark && !pick.location.hit ? &missed : NULL;
    if (!scene_draw(v->world, &v->cam, &look, error))
        return false;
    scene_stats stats = scene_statistics(v->world);
    meters_record(&v->performance, m->update_seconds, &stats);
    m->update_seconds = 0;
    idle_step(v, &v->win.state); /* the panels and legends follow the scene */
    ui_draw_frame();
    window_show_frame(&v->win);
    v->performance.frame_seconds = clock_seconds() - start;
    update_title(v);
    return gpu_driver_check(&v->win.driver, "drawing the window", error);
}

bool viewer_run(viewer *v, trk_error *error) {
    for (int i = 0; i < SETTLING_STEPS; i++)
        idle_step(v, &v->win.state);
    v->last_tick = clock_seconds();
    uint64_t frame = 0;
    while (!v->quitting) {
        bool due = frame == 0 || v->desc.frames > 0;
        window_wait(&v->win, due ? 0 : seconds_until_update(v));
        double start = clock_seconds();
        due |= take_events(v);
        due |= run_updates(v);
        if (v->quitting || !due)
            continue;
        if (!draw_frame(v, start, error))
            return false;
        v->quitting = ++frame == v->desc.frames;
    }
    return true;
}
