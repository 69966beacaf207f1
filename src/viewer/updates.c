/* What changes without the user. */
#include "viewer/updates.h"

#include "base/vec3.h"
#include "platform/clock.h"
#include "render/demo.h"

static const double FILE_POLL_SECONDS = 0.25;
static const double ROW_POLL_SECONDS = 0.03, FRAME_SECONDS = 0.012;
/* Reading takes a share of each frame, so that slow frames do not hold the logger back. */
static const double READING_SHARE = 0.25, MAX_READING_SECONDS = 0.05;

static bool update_line(viewer *v, double now) {
    trk_error error;
    if (!v->study.stale || now < v->study.next_time)
        return false;
    if (!study_lay(&v->study, viewer_model(v), &error))
        banner_warn(&v->message, "The line no longer follows the track: %s", error.message);
    return true;
}

/* The demo waits while a button is held, so that a knot can be taken hold of. */
static bool update_demo(viewer *v, double seconds) {
    if (!history_is_saved(&v->doc.editor.history)) /* it is the user's track now */
        v->is_demo = v->demo_moves = false;
    if (!v->demo_moves || v->view.held)
        return false;
    trk_error error;
    v->demo_time += seconds;
    if (!demo_animate(viewer_model(v)->track, v->demo_time, &error) ||
        !model_refresh(viewer_model(v), &error)) {
        banner_warn(&v->message, "The demo has stopped: %s", error.message);
        v->demo_moves = false;
    }
    return true;
}

static bool update_rows(viewer *v, double seconds) {
    if (!is_following(v))
        return false;
    size_t rows = v->feed.row_count;
    size_t bad_rows = v->feed.bad_row_count;
    trk_error error;
    if (!live_poll(&v->feed, &v->doc.editor, lesser(seconds * READING_SHARE, MAX_READING_SECONDS),
                   &error))
        banner_warn(&v->message, "No longer following: %s", error.message);
    if (bad_rows == 0 && v->feed.bad_row_count > 0)
        v->desc.on_notice(v->feed.last_bad_row.message);
    v->view.fit_due |= v->view.keeps_fitted && viewer_model(v)->changed;
    return viewer_model(v)->changed || rows != v->feed.row_count ||
           bad_rows != v->feed.bad_row_count || !is_following(v);
}

static bool update_line_file(viewer *v, double now) {
    if (now - v->last_poll < FILE_POLL_SECONDS / 2)
        return false;
    v->last_poll = now;
    if (!v->study.line || !source_poll(&v->study.from))
        return false;
    trk_error error;
    if (study_reload(&v->study, viewer_model(v), &error))
        banner_say(&v->message, "Reloaded the line");
    else
        banner_warn(&v->message, "Showing the last good line: %s", error.message);
    return true;
}

bool run_updates(viewer *v) {
    double now = clock_seconds();
    double seconds = now - v->last_tick;
    v->last_tick = now;
    if (v->study.marker.playing)
        replay_advance(&v->study.marker, viewer_model(v), v->doc.editor.path, seconds);
    bool changed = v->study.marker.playing || v->view.fit_due;
    changed |= update_demo(v, seconds);
    changed |= update_rows(v, seconds);
    changed |= files_update(&v->filing, now, v->view.held || ui_is_busy());
    changed |= tools_update(&v->editing, now);
    changed |= update_line_file(v, now);
    changed |= update_line(v, now);
    changed |= banner_update(&v->message, now);
    return changed;
}

double seconds_until_update(const viewer *v, bool hidden) {
    bool moves =
        !hidden && ((v->demo_moves && !v->view.held) || v->study.marker.playing || v->view.fit_due);
    if (v->feed.behind || v->filing.hurried)
        return 0;
    if (is_following(v)) /* frames do not wait for the display then, so this sets their pace */
        return moves ? FRAME_SECONDS : ROW_POLL_SECONDS;
    return moves ? 0 : v->study.stale || v->editing.hurried ? ROW_POLL_SECONDS : FILE_POLL_SECONDS;
}
