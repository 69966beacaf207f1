/* What changes without the user. */
#include "base/vec3.h"
#include "platform/clock.h"
#include "render/demo.h"
#include "viewer/live/growth.h"
#include "viewer/parts.h"

static const double FILE_POLL_SECONDS = 0.25;
static const double ROW_POLL_SECONDS = 0.03, FRAME_SECONDS = 0.012;
static const double PROGRESS_SECONDS = 0.1; /* more frames would slow the reading */
/* Reading takes a share of each frame, so that slow frames do not hold the logger back. */
static const double READING_SHARE = 0.25, MAX_READING_SECONDS = 0.05;

static bool update_laps(viewer *v, double now) {
    trk_error error;
    if (!study_follow_track(&v->study, viewer_model(v), now, &error))
        banner_warn(&v->banner, "The laps no longer follow the track: %s", error.message);
    if (v->study.laps && !v->loading && now - v->last_poll >= FILE_POLL_SECONDS / 2) {
        v->last_poll = now;
        line_news news = study_poll(&v->study, now);
        if (news != LINES_UNCHANGED)
            reload_lines(v, news);
        return news != LINES_UNCHANGED || v->study.changed;
    }
    return v->study.changed;
}

/* The demo waits while a button is held, so that a knot can be taken hold of. */
static bool update_demo(viewer *v, double seconds) {
    if (!history_is_saved(&v->doc.editor.history)) /* it is the user's track now */
        end_demo(v);
    if (v->contents != CONTENTS_MOVING_DEMO || v->view.held)
        return false;
    trk_error error;
    v->demo_time += seconds;
    if (!demo_animate(viewer_model(v)->track, v->demo_time, &error) ||
        !model_refresh_unlogged(viewer_model(v), &error)) {
        banner_warn(&v->banner, "The demo has stopped: %s", error.message);
        v->contents = CONTENTS_PAUSED_DEMO;
    }
    return true;
}

static bool read_rows(viewer *v, double seconds, trk_error *error) {
    const model *m = viewer_model(v);
    if (!v->desc.live_cars)
        return grow_track(&v->feed, &v->doc.editor, seconds, error);
    bool ran_backwards = v->race.runs_backwards;
    bool read = race_poll(&v->race, &v->feed, m->path_count > 0 ? model_mesh(m, 0) : NULL,
                          model_path(m, 0).closed, seconds, error);
    if (v->race.runs_backwards && !ran_backwards)
        banner_warn(&v->banner, "A car drives against the track's direction, and so is not timed. "
                                "If they all do, add --reverse.");
    return read;
}

static bool update_rows(viewer *v, double seconds) {
    if (!is_following(v))
        return false;
    size_t rows = v->feed.row_count;
    size_t bad_rows = v->feed.bad_row_count;
    trk_error error;
    if (!read_rows(v, lesser(seconds * READING_SHARE, MAX_READING_SECONDS), &error))
        banner_warn(&v->banner, "No longer following: %s", error.message);
    if (bad_rows == 0 && v->feed.bad_row_count > 0)
        v->desc.on_notice(v->feed.last_bad_row.message);
    v->view.fit_due |= v->view.keeps_fitted && journal_has_news(&viewer_model(v)->log, v->drawn);
    return rows != v->feed.row_count || bad_rows != v->feed.bad_row_count || !is_following(v);
}

/* The ground is always a moment old, so it would bury parts of a demo that never stops. */
static bool update_ground(viewer *v, double now, bool hidden) {
    landscape *land;
    bool had_failed = v->ground.made.identity != 0 && !scene_land(v->view.scene);
    ground_need need = v->contents == CONTENTS_MOVING_DEMO ? GROUND_UNWANTED
                       : hidden || shows_map(v)            ? GROUND_OUT_OF_SIGHT
                                                           : GROUND_NEEDED;
    ground_news news = ground_update(&v->ground, viewer_model(v), need, now, &land);
    if (news == GROUND_FAILED && !had_failed)
        banner_say(&v->banner, "No ground: %s", v->ground.error.message);
    if (news != GROUND_UNCHANGED)
        scene_set_landscape(v->view.scene, land);
    return news != GROUND_UNCHANGED;
}

bool run_updates(viewer *v, bool hidden) {
    double now = clock_seconds();
    double seconds = now - v->last_tick;
    v->last_tick = now;
    if (v->study.marker.playing)
        replay_advance(&v->study.marker, viewer_route(v), seconds);
    bool changed = v->study.marker.playing || v->view.fit_due;
    update_driving(v, seconds);
    changed |= has_moving_car(v);
    changed |= update_demo(v, seconds);
    changed |= update_rows(v, seconds);
    changed |= files_update(&v->files, now, v->view.held || ui_is_busy() || v->loading);
    changed |= tools_update(&v->tools, now);
    changed |= update_loading(v);
    changed |= update_laps(v, now);
    changed |= update_ground(v, now, hidden);
    changed |= banner_update(&v->banner, now);
    return changed;
}

double seconds_until_update(const viewer *v, bool hidden) {
    bool moves = !hidden && ((v->contents == CONTENTS_MOVING_DEMO && !v->view.held) ||
                             v->study.marker.playing || v->view.fit_due || has_moving_car(v));
    if (v->feed.behind || v->files.has_work)
        return 0;
    if (is_waiting_for_file(v))
        return PROGRESS_SECONDS;
    if (is_following(v)) /* frames do not wait for the display then, so this sets their pace */
        return moves ? FRAME_SECONDS : ROW_POLL_SECONDS;
    bool has_work = study_is_stale(&v->study, &v->doc.editor.model) || v->tools.has_work ||
                    v->ground.working || v->loading;
    return moves ? 0 : has_work ? ROW_POLL_SECONDS : FILE_POLL_SECONDS;
}
