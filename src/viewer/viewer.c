/* The viewer's life and its loop: wait, take the events, and draw if anything has happened. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "viewer/parts.h"

enum { SETTLING_STEPS = 3 }; /* ImGui takes this many to size a window and focus a box */

viewer *viewer_create(const viewer_desc *desc, trk_error *error) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        fail_memory(error);
        return NULL;
    }
    v->desc = *desc;
    v->view = view_make(desc->view, desc->look);
    v->banner.on_notice = desc->on_notice;
    v->tools = (tools){.doc = &v->doc, .view = &v->view, .banner = &v->banner, .files = &v->files};
    v->files = (files){.doc = &v->doc, .banner = &v->banner, .hooks = hooks_for_files(v)};
    v->chart = (chart_panel){.ed = &v->doc.editor,
                             .study = &v->study,
                             .view = &v->view,
                             .tools = &v->tools,
                             .hovered_s = NAN};
    recent_files_load(&v->recent);
    v->performance.shown = desc->strategy != NULL;
    v->performance.driver = &v->window.driver;
    v->study.marker.speed = 1;
    v->traffic.chased = SIZE_MAX;
    v->tab = desc->live_cars ? TAB_LAPS : TAB_KNOTS;
    if (open_contents(v, error))
        return v;
    viewer_destroy(v);
    return NULL;
}

void viewer_destroy(viewer *v) {
    if (!v)
        return;
    abandon_loading(v);
    trk_car_destroy(v->traffic.driven);
    ground_close(&v->ground);
    tools_close(&v->tools);
    if (v->view.scene)
        ui_close();
    scene_destroy(v->view.scene);
    window_close(&v->window);
    files_close(&v->files);
    loader_collect(&v->abandoned, true);
    feed_stop(&v->feed);
    race_clear(&v->race);
    chart_free(&v->chart.graph);
    study_close(&v->study);
    document_close(&v->doc);
    free(v);
}

bool viewer_open_window(viewer *v, trk_error *error) {
    if (!window_open(&v->window, v->desc.width, v->desc.height, error) ||
        !(v->view.scene = scene_create(&v->window.driver, v->desc.strategy, error)))
        return false;
    if (!v->desc.has_quality)
        v->view.look.quality = v->window.driver.software ? QUALITY_PLAIN : QUALITY_FULL;
    ui_open();
    if (v->desc.controls_file)
        ui_start_listing();
    v->sidebar_shown = window_area(&v->window).width >= ROOMY_WIDTH;
    return true;
}

static void idle_step(viewer *v, const event *last, bool paints) {
    event nothing = {.cursor = last->cursor, .inside = last->inside, .modifiers = last->modifiers};
    run_interface(v, &nothing, paints);
}

/* Returns whether there were any. Those after one that changes the view wait for its frame. */
static bool take_events(viewer *v, bool hidden) {
    bool any = false;
    event input;
    while (!v->files.quitting && (hidden || !v->view.fit_due) && window_next(&v->window, &input)) {
        run_interface(v, &input, false);
        for (int i = 0; i < SETTLING_STEPS && input.kind != EVENT_MOVE; i++)
            idle_step(v, &input, false);
        any = true;
    }
    return any;
}

static bool send_laps(viewer *v, trk_error *error) {
    shown_laps shown = v->study.laps ? comparison_show(v->study.laps) : (shown_laps){0};
    chart_panel_follow_laps(&v->chart);
    return scene_set_laps(v->view.scene, v->study.laps ? &shown : NULL, error);
}

static bool is_remeshed(viewer *v) {
    return journal_has_news_of(&viewer_model(v)->log, v->drawn, CHANGE_MESHING);
}

static bool upload(viewer *v, trk_error *error) {
    model *m = viewer_model(v);
    scene *world = v->view.scene;
    if ((is_remeshed(v) && !scene_set_track(world, m->meshed, error)) ||
        (v->study.changed && !send_laps(v, error)))
        return false;
    if (v->performance.next_strategy &&
        !scene_set_strategy(world, v->performance.next_strategy, error))
        banner_warn(&v->banner, "%s", error->message);
    v->chart.graph.is_stale |= journal_has_news(&m->log, v->drawn);
    v->performance.next_strategy = NULL;
    v->study.changed = false;
    v->drawn = journal_end(&m->log);
    if (!scene_upload(world, error))
        return false;
    const char *notice = scene_take_notice(world);
    if (notice)
        banner_warn(&v->banner, "%s", notice);
    return true;
}

static void aim_camera(viewer *v) {
    place_cars(v);
    if (v->view.cam.mode != CAMERA_RIDE && v->view.fit_due) {
        scene_fit(v->view.scene, &v->view.cam);
        place_cars(v); /* which of them are discs depends on the camera */
    }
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
    if (is_waiting_for_file(v))
        snprintf(progress, sizeof progress, " (opening)");
    char title[sizeof v->title];
    snprintf(title, sizeof title, "trackmesh - %s%s%s", files_track_name(&v->files),
             history_is_saved(&v->doc.editor.history) ? "" : " *", progress);
    if (strcmp(title, v->title) != 0) {
        memcpy(v->title, title, sizeof title);
        window_set_title(&v->window, title);
    }
}

static bool write_listing(FILE *stream, void *context, trk_error *error) {
    (void)context, (void)error;
    fputs(ui_listing(), stream);
    return true;
}

/* `start` is when work on this frame began. */
static bool draw_frame(viewer *v, double start, trk_error *error) {
    model *m = viewer_model(v);
    do {
        if (!upload(v, error))
            return false;
        aim_camera(v);
        idle_step(v, &v->window.state, false); /* the hover follows the camera */
    } while (is_remeshed(v));

    track_pick pick = highlighted(v);
    scene_look look = v->view.look;
    look.highlight = pick.location.hit ? &pick.hit : NULL;
    trk_vec3 missed = {pick.location.x, pick.location.y, scene_ground(v->view.scene)};
    look.miss = v->desc.mark && !pick.location.hit ? &missed : NULL;
    look.cars = v->traffic.shown;
    look.car_count = v->traffic.shown_count;
    look.is_map = shows_map(v);
    if (!scene_draw(v->view.scene, &v->view.cam, &look, error))
        return false;
    scene_stats stats = scene_statistics(v->view.scene);
    meters_record(&v->performance.graphs, m->update_seconds, &stats);
    m->update_seconds = 0;
    idle_step(v, &v->window.state, true); /* the panels and legends follow the scene */
    ui_draw_frame();
    window_show_frame(&v->window, !is_following(v));
    v->performance.graphs.frame_seconds = clock_seconds() - start;
    return gpu_driver_check(&v->window.driver, "drawing the window", error) &&
           (!v->desc.controls_file ||
            trk_write_file(v->desc.controls_file, write_listing, NULL, error));
}

bool viewer_run(viewer *v, trk_error *error) {
    for (int i = 0; i < SETTLING_STEPS; i++)
        idle_step(v, &v->window.state, false);
    v->last_tick = clock_seconds();
    bool due = true; /* what is on the screen is out of date */
    bool hidden = false;
    for (uint64_t frame = 0; !v->files.quitting;) {
        bool hurries = v->desc.frames > 0 || (due && !hidden);
        window_wait(&v->window, hurries ? 0 : seconds_until_update(v, hidden));
        double start = clock_seconds();
        hidden = window_is_hidden(&v->window);
        due |= take_events(v, hidden);
        due |= run_updates(v, hidden) || v->desc.frames > 0;
        if (v->failure.status != TRK_OK)
            return FAIL(error, v->failure.status, "%s", v->failure.message);
        if (v->files.quitting || !due)
            continue;
        if (!hidden && !draw_frame(v, start, error))
            return false;
        update_title(v);
        due = hidden;
        v->files.quitting |= ++frame == v->desc.frames;
    }
    return true;
}
