/* What changes without the user: the demo, the replay, arriving rows, rewritten files, and the line
 * when the track under it has moved. */
#include "base/vec3.h"
#include "platform/clock.h"
#include "render/demo.h"
#include "viewer/state.h"

static const double FILE_POLL_SECONDS = 0.25;
static const double ROW_POLL_SECONDS = 0.03;
/* Reading takes a share of each frame, so that slow frames do not hold the logger back. */
static const double READING_SHARE = 0.25, MAX_READING_SECONDS = 0.05;
static const double LAYING_SHARE = 0.1; /* of all time, at most, goes to laying the line again */

static bool lay_line(viewer *v, const trk_track *track, trk_error *error) {
    const model *m = viewer_model(v);
    double start = clock_seconds();
    lap *line = lap_create(track, m->meshes, m->path_count, error);
    v->study.stale = false;
    v->study.next_time = start + (clock_seconds() - start) / LAYING_SHARE;
    if (!line)
        return false;
    lap_destroy(v->study.line);
    v->study.line = line;
    v->study.unsent = v->chart.stale = true;
    if (!replay_set_lap(&v->marker, line, error))
        warn(v, "The line cannot be replayed: %s", error->message);
    return true;
}

bool load_line(viewer *v, const char *file, trk_error *error) {
    trk_read_desc options = {.origin = trk_track_describe(viewer_model(v)->track).origin};
    source from;
    if (!source_open(&from, file, error))
        return false;
    trk_track *track = trk_track_read(file, &options, error);
    if (!track || !lay_line(v, track, error)) {
        trk_track_destroy(track);
        source_close(&from);
        return false;
    }
    trk_track_destroy(v->study.track);
    source_close(&v->study.from);
    v->study.track = track;
    v->study.from = from;
    v->marker.now = 0;
    v->chart.shown = true;
    viewer_show_channel(v, v->study.line->default_channel);
    return true;
}

void drop_line(viewer *v) {
    replay_set_lap(&v->marker, NULL, NULL);
    lap_destroy(v->study.line);
    trk_track_destroy(v->study.track);
    source_close(&v->study.from);
    v->study = (lap_study){.unsent = true};
    v->marker.now = 0;
    v->chart.of_line = false;
    v->chart.stale = true;
}

static bool update_line(viewer *v, double now) {
    trk_error error;
    if (!v->study.stale || now < v->study.next_time)
        return false;
    if (!lay_line(v, v->study.track, &error))
        warn(v, "The line no longer follows the track: %s", error.message);
    return true;
}

/* The demo waits while a button is held, so that a knot can be taken hold of. */
static bool update_demo(viewer *v, double seconds) {
    if (!v->demo_moves || v->pointer.held)
        return false;
    trk_error error;
    v->demo_time += seconds;
    if (!demo_animate(viewer_model(v)->track, v->demo_time, &error) ||
        !model_update(viewer_model(v), 0, &error)) {
        warn(v, "The demo has stopped: %s", error.message);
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
        warn(v, "No longer following: %s", error.message);
    if (bad_rows == 0 && v->feed.bad_row_count > 0)
        v->desc.on_notice(v->feed.last_bad_row.message);
    v->fit_due |= v->keeps_fitted && viewer_model(v)->changed;
    return viewer_model(v)->changed || rows != v->feed.row_count ||
           bad_rows != v->feed.bad_row_count || !is_following(v);
}

/* It keeps the marker's time, the chart, and the channel if there still is one of that name. */
static void reload_line(viewer *v) {
    char channel[TRK_MESSAGE_SIZE];
    snprintf(channel, sizeof channel, "%s", v->study.line->channels[v->study.channel].name);
    double now = v->marker.now;
    bool shown = v->chart.shown;
    bool charted = v->chart.of_line;
    trk_error error;
    if (!load_line(v, v->study.from.file, &error)) {
        warn(v, "Showing the last good line: %s", error.message);
        return;
    }
    const lap_channel *same = lap_find_channel(v->study.line, channel);
    if (same)
        v->study.channel = (size_t)(same - v->study.line->channels);
    v->marker.now = lesser(now, replay_end(&v->marker, viewer_model(v), 0));
    v->chart.shown = shown;
    v->chart.of_line = charted;
    say(v, "Reloaded the line");
}

static void warn_outdated(viewer *v) {
    warn(v, "%s has changed on disk. Your unsaved changes are kept; saving will replace it.",
         track_name(v));
}

static bool update_files(viewer *v, double now) {
    if (now - v->last_poll < FILE_POLL_SECONDS / 2 || v->pointer.held || ui_is_busy())
        return false;
    v->last_poll = now;
    bool line_changed = v->study.line && source_poll(&v->study.from);
    if (line_changed)
        reload_line(v);
    if (!document_poll(&v->doc))
        return line_changed;
    if (history_is_saved(&v->doc.editor.history)) {
        reload(v);
    } else {
        v->outdated = true;
        v->doc.editor.history.saved = SIZE_MAX;
        warn_outdated(v);
    }
    return true;
}

static bool update_banner(viewer *v, double now) {
    bool over = v->message.text[0] && now > v->message.until;
    if (over)
        v->message.text[0] = '\0';
    if (over && v->outdated) /* a passing message hid the warning */
        warn_outdated(v);
    return over;
}

bool run_updates(viewer *v) {
    double now = clock_seconds();
    double seconds = now - v->last_tick;
    v->last_tick = now;
    if (v->marker.playing)
        replay_advance(&v->marker, viewer_model(v), v->doc.editor.path, seconds);
    bool changed = v->marker.playing || v->fit_due;
    changed |= update_demo(v, seconds);
    changed |= update_rows(v, seconds);
    changed |= update_files(v, now);
    changed |= update_line(v, now);
    changed |= update_banner(v, now);
    return changed;
}

double seconds_until_update(const viewer *v) {
    if ((v->demo_moves && !v->pointer.held) || v->marker.playing || v->feed.behind || v->fit_due)
        return 0;
    return is_following(v) || v->study.stale ? ROW_POLL_SECONDS : FILE_POLL_SECONDS;
}
