/* Opening and replacing what is shown. Small files are read on the spot, and large ones by a job,
 * while the old contents stay. Either way the result comes to `take`, and a failure to `report`. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"
#include "render/demo.h"
#include "viewer/parts.h"

static const struct {
    bool is_awaited;     /* if not, the user works on, and may even remove the lines meanwhile */
    const char *failure; /* what a warning starts with; without one, a failure ends the viewer */
} purposes[] = {
    [LOAD_AT_START] = {true, NULL},
    [LOAD_TRACK] = {true, "Not opened"},
    [LOAD_TRACK_AGAIN] = {true, "Showing the last good track"},
    [LOAD_LINE] = {true, "Not opened"},
    [LOAD_LINES_AGAIN] = {false, "Showing the last good line"},
    [LOAD_GROWING_LINES] = {false, "Showing the last good line"},
};

bool is_waiting_for_file(const viewer *v) {
    return v->loading && purposes[v->loading_for].is_awaited;
}

void end_demo(viewer *v) {
    if (is_demo(v)) {
        v->contents = CONTENTS_ORDINARY;
        v->welcome_shown = false;
    }
}

/* ---- Taking what has been read --------------------------------------------------------------- */

static void stop_following(viewer *v) {
    feed_stop(&v->feed);
    v->feed = (feed){0};
    race_clear(&v->race);
}

static void start_document(viewer *v, bool drawing) {
    tools_reset(&v->tools, drawing);
    files_reset(&v->files);
}

/* For a document that has nothing to do with the one before. */
static void start_anew(viewer *v, bool drawing) {
    banner_dismiss(&v->banner);
    stop_following(v);
    study_close(&v->study);
    chart_panel_follow_laps(&v->chart);
    start_document(v, drawing);
    v->contents = CONTENTS_ORDINARY;
    v->welcome_shown = false;
    v->desc.mark = NULL;
    v->tab = drawing ? TAB_PATH : TAB_KNOTS;
    v->view.keeps_fitted = v->view.fit_due = true;
    if (drawing || v->view.cam.mode == CAMERA_RIDE)
        v->view.cam.mode = drawing ? CAMERA_TOP : CAMERA_ORBIT;
}

/* A file that may have been misread must not wait for a look at the side panel. */
static void warn_if_suspect(viewer *v, const trk_track *track) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; i < info.notice_count; i++)
        if (info.notice_kinds[i] == TRK_NOTICE_SUSPECT)
            banner_keep(&v->banner, info.notices[i]);
}

/* A log that is still being written has its first whole lap, so there is a circuit to show. */
static bool complete_track(viewer *v, trk_error *error) {
    trk_track *track = comparison_make_track(v->study.laps, error);
    v->view.fit_due = v->view.keeps_fitted;
    return track && editor_open(&v->doc.editor, track, &viewer_model(v)->options, error) &&
           comparison_lay(v->study.laps, viewer_model(v)->meshed, error);
}

static bool take_lines(viewer *v, opened_files *opened, trk_error *error) {
    size_t known = study_line_count(&v->study);
    const double *gate = v->doc.options ? v->desc.shape->gate : NULL;
    if (opened->line_count == 0)
        return true;
    bool lacked_lap = v->contents == CONTENTS_BACKDROP && v->study.laps->timing.lap_count == 0;
    if (!study_take(&v->study, opened, viewer_model(v), gate, error) ||
        (lacked_lap && v->study.laps->timing.lap_count > 0 && !complete_track(v, error)))
        return false;
    for (size_t i = known; i < study_line_count(&v->study); i++)
        warn_if_suspect(v, v->study.laps->logs[i]);
    if (study_line_count(&v->study) > known && viewer_model(v)->path_count > 0 &&
        trk_track_describe(v->study.laps->logs[known]).origin &&
        !trk_track_describe(viewer_model(v)->track).origin)
        banner_warn(&v->banner, "The track has no place on the Earth, so %s starts at (0, 0).",
                    v->study.laps->files[known]);
    v->chart.shown |= study_line_count(&v->study) > known;
    v->has_new_laps |= study_line_count(&v->study) > known;
    v->tab = study_line_count(&v->study) > known ? TAB_LAPS : v->tab;
    chart_panel_follow_laps(&v->chart);
    return true;
}

static bool choose_as_described(viewer *v, trk_error *error) {
    chart_panel *panel = &v->chart;
    if (!v->desc.choose)
        return true;
    chart_free(&panel->graph);
    bool chosen = v->desc.choose(v->desc.context, v->study.laps, viewer_model(v)->meshed,
                                 &panel->graph, error);
    panel->shown = panel->graph.row_count > 0;
    panel->has_delta = v->study.laps && v->study.laps->gains.rival;
    v->study.chosen_by_user = v->desc.names_laps;
    chart_panel_follow_laps(panel);
    return chosen;
}

/* Rows of cars take the track's origin. Rows of a track take that of the line, which is known
 * first. */
static bool start_following(viewer *v, trk_error *error) {
    const viewer_desc *desc = &v->desc;
    if (!desc->live_track && !desc->live_cars)
        return true;
    trk_read_desc options = desc->live_cars ? *desc->line_read : *desc->read;
    const trk_track *placed = desc->live_cars ? viewer_model(v)->track
                              : v->study.laps ? v->study.laps->logs[0]
                                              : NULL;
    const trk_origin *origin = placed ? trk_track_describe(placed).origin : NULL;
    if (origin) {
        v->row_origin = *origin;
        options.origin = &v->row_origin;
    }
    return feed_open(&v->feed, desc->live_cars ? desc->live_cars : desc->live_track, &options,
                     error);
}

static void take_document(viewer *v, opened_files *opened) {
    document_close(&v->doc);
    v->doc = opened->doc;
    opened->doc = (document){0};
}

static bool take(viewer *v, load_purpose purpose, opened_files *opened, trk_error *error) {
    bool has_track = opened->doc.editor.model.track != NULL;
    bool is_made_from_laps = opened->laps != NULL;
    if (purpose == LOAD_TRACK_AGAIN) {
        document_take_reloaded(&v->doc, &opened->doc);
        v->view.keeps_fitted = false;
        start_document(v, v->tools.drawing);
        banner_say(&v->banner, "Reloaded %s", files_track_name(&v->files));
    } else if (has_track) {
        take_document(v, opened);
        if (purpose == LOAD_TRACK)
            start_anew(v, false);
        else
            start_document(v, false);
        v->view.fit_due = true;
        /* A lap is compared from above, where its bends are as on a map. */
        if (is_made_from_laps && !(purpose == LOAD_AT_START && v->desc.has_view))
            v->view.cam.mode = CAMERA_TOP;
        warn_if_suspect(v, viewer_model(v)->track);
    }
    if (!take_lines(v, opened, error))
        return false;
    if (is_made_from_laps)
        v->contents = CONTENTS_BACKDROP;
    if (purpose == LOAD_LINES_AGAIN)
        banner_say(&v->banner, "Reloaded the line");
    if (purpose != LOAD_AT_START)
        return true;
    bool chosen = choose_as_described(v, error);
    if (v->desc.view == CAMERA_RIDE)
        start_riding(v, RIDE_ON_TRACK);
    return chosen && start_following(v, error);
}

/* ---- Reading, here or in the background ------------------------------------------------------ */

static void report(viewer *v, load_purpose purpose, const trk_error *error) {
    if (error->status == TRK_ERROR_CANCELLED) {
        banner_say(&v->banner, "Cancelled");
        v->welcome_shown = purpose == LOAD_AT_START;
    } else if (!purposes[purpose].failure) {
        v->failure = *error;
    } else if (purpose != LOAD_GROWING_LINES || !banner_is_warning(&v->banner)) {
        banner_warn(&v->banner, "%s: %s", purposes[purpose].failure, error->message);
    }
}

void abandon_loading(viewer *v) {
    if (v->loading)
        loader_abandon(v->loading, &v->abandoned);
    v->loading = NULL;
}

/* Takes `inputs`, which is NULL if memory ran out. `desc` needs only its counts and its shape. */
static bool load(viewer *v, load_purpose purpose, input_file *inputs, opening_desc desc,
                 trk_error *error) {
    if (!inputs)
        return fail_memory(error);
    abandon_loading(v);
    desc.files = inputs;
    desc.mesh = viewer_model(v)->options;
    desc.origin = desc.track_count ? NULL : trk_track_describe(viewer_model(v)->track).origin;
    desc.on_notice = purpose == LOAD_GROWING_LINES ? NULL : v->desc.on_notice;
    v->loading_for = purpose;
    opened_files opened = {0};
    bool done = v->desc.frames == 0 && is_slow_to_open(&desc)
                    ? (v->loading = loader_start(&desc, error)) != NULL
                    : open_files(&desc, &opened, error) && take(v, purpose, &opened, error);
    opened_files_close(&opened);
    free(inputs);
    return done;
}

bool update_loading(viewer *v) {
    loader_collect(&v->abandoned, false);
    if (v->loading && loader_is_cancelled(v->loading)) {
        abandon_loading(v);
        report(v, v->loading_for, &(trk_error){.status = TRK_ERROR_CANCELLED});
        return true;
    }
    if (!v->loading || !loader_has_finished(v->loading))
        return is_waiting_for_file(v);
    opened_files opened;
    trk_error error;
    bool read = loader_finish(v->loading, &opened, &error);
    v->loading = NULL;
    bool wanted = purposes[v->loading_for].is_awaited || v->study.laps;
    if (wanted && !(read && take(v, v->loading_for, &opened, &error)))
        report(v, v->loading_for, &error);
    opened_files_close(&opened);
    return true;
}

/* ---- What there is to read ------------------------------------------------------------------- */

static bool open_empty(viewer *v, const char *file, const trk_mesh_desc *mesh, trk_error *error) {
    trk_track *track = trk_track_create(NULL, error);
    return track && document_adopt(&v->doc, track, file, mesh, error);
}

static void open_tracks(void *context, char *const *names, size_t count) {
    viewer *v = context;
    trk_error error;
    if (count == 0) {
        abandon_loading(v);
        if (open_empty(v, NULL, &viewer_model(v)->options, &error))
            start_anew(v, true);
        else
            report(v, LOAD_TRACK, &error);
        return;
    }
    input_file *inputs = calloc(count, sizeof *inputs);
    for (size_t i = 0; inputs && i < count; i++)
        inputs[i].name = names[i];
    opening_desc desc = {.file_count = count, .track_count = count, .finds_laps = true};
    if (!load(v, LOAD_TRACK, inputs, desc, &error))
        report(v, LOAD_TRACK, &error);
}

static bool may_read_again(const watched_file *file, trk_error *error) {
    bool is_pipe = kind_of_file(file->file) == KIND_PIPE;
    return (strcmp(file->file, "-") != 0 && !is_pipe) ||
           FAIL(error, TRK_ERROR_INPUT, "%s cannot be read again",
                strcmp(file->file, "-") == 0 ? "standard input" : file->file);
}

static bool read_track_again(viewer *v, trk_error *error) {
    document *doc = &v->doc;
    size_t count = doc->source_count - doc->first_shown;
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        if (!may_read_again(&doc->sources[i], error))
            return false;
    input_file *inputs = calloc(count + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < count; i++) {
        watched_file_stamp(&doc->sources[doc->first_shown + i]);
        inputs[i] = (input_file){doc->sources[doc->first_shown + i].file, doc->options};
    }
    opening_desc desc = {
        .file_count = count, .track_count = count, .shape = doc->options ? v->desc.shape : NULL};
    return load(v, LOAD_TRACK_AGAIN, inputs, desc, error);
}

static void reload_track(void *context) {
    viewer *v = context;
    trk_error error;
    if (v->doc.first_shown < v->doc.source_count && !read_track_again(v, &error))
        report(v, LOAD_TRACK_AGAIN, &error);
}

/* Laps are timed through all the logs at once, so the open ones are read again with `added`. */
static bool read_lines(viewer *v, load_purpose purpose, const char *added, trk_error *error) {
    static const trk_read_desc as_line = {.is_line = true};
    size_t known = study_line_count(&v->study);
    for (size_t i = 0; i < known; i++)
        if (!may_read_again(&v->study.sources[i].from, error))
            return false;
    input_file *inputs = calloc(known + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < known; i++)
        inputs[i] = (input_file){v->study.sources[i].from.file, v->study.sources[i].options,
                                 watched_file_is_growing(&v->study.sources[i].from)};
    if (inputs)
        inputs[known] = (input_file){added, &as_line};
    return load(v, purpose, inputs, (opening_desc){.file_count = known + (added != NULL)}, error);
}

void reload_lines(viewer *v, line_news news) {
    load_purpose purpose = news == LINES_GROWING ? LOAD_GROWING_LINES : LOAD_LINES_AGAIN;
    trk_error error;
    if (!read_lines(v, purpose, NULL, &error))
        report(v, purpose, &error);
}

static bool add_line(void *context, const char *file, trk_error *error) {
    viewer *v = context;
    return read_lines(v, LOAD_LINE, study_holds(&v->study, file) ? NULL : file, error);
}

static bool holds_line(void *context, const char *file) {
    const viewer *v = context;
    return study_holds(&v->study, file) || (v->feed.file && is_same_file(file, v->feed.file));
}

static size_t open_lines(void *context, const trk_track *const **lines) {
    const viewer *v = context;
    *lines = v->study.laps ? (const trk_track *const *)v->study.laps->logs : NULL;
    return study_line_count(&v->study);
}

static bool write_report(void *context, const char *file, trk_error *error) {
    viewer *v = context;
    if (!v->study.laps || !comparison_rival_lap(v->study.laps))
        return FAIL(error, TRK_ERROR_INPUT, "a report needs two laps");
    if (!comparison_write_report(v->study.laps, file, error))
        return false;
    banner_say(&v->banner, "Wrote %s", file);
    return true;
}

/* From here on, what is shown is the saved file. A race on it goes on. */
static void note_saved(void *context) {
    viewer *v = context;
    if (!v->desc.live_cars)
        stop_following(v);
    end_demo(v);
}

static void cancel_drag(void *context) {
    viewer *v = context;
    tools_cancel_drag(&v->tools);
}

file_hooks hooks_for_files(viewer *v) {
    return (file_hooks){.context = v,
                        .open = open_tracks,
                        .reload = reload_track,
                        .open_line = add_line,
                        .holds_line = holds_line,
                        .lines = open_lines,
                        .write_report = write_report,
                        .saved = note_saved,
                        .cancel_drag = cancel_drag};
}

/* What is shown until the files have been read, or in place of any. */
static bool open_placeholder(viewer *v, trk_error *error) {
    const viewer_desc *desc = &v->desc;
    if (desc->file_count > 0 || desc->live_track)
        return open_empty(v, desc->live_track, &desc->mesh, error);
    v->contents = CONTENTS_MOVING_DEMO;
    v->welcome_shown = desc->line_count == 0;
    trk_track *demo = demo_create(desc->read, error);
    if (demo && !trk_track_shape(demo, desc->shape, error)) {
        trk_track_destroy(demo);
        return false;
    }
    return demo && document_adopt(&v->doc, demo, NULL, &desc->mesh, error);
}

bool open_contents(viewer *v, trk_error *error) {
    const viewer_desc *desc = &v->desc;
    if (!open_placeholder(v, error))
        return false;
    tools_reset(&v->tools, false);
    chart_panel_follow_laps(&v->chart);
    size_t count = desc->file_count + desc->line_count;
    input_file *inputs = calloc(count + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < count; i++)
        inputs[i] = i < desc->file_count
                        ? (input_file){desc->files[i], desc->read}
                        : (input_file){desc->lines[i - desc->file_count], desc->line_read};
    opening_desc opening = {.file_count = count,
                            .track_count = desc->file_count,
                            .shape = desc->shape,
                            .finds_laps = desc->finds_laps};
    return load(v, LOAD_AT_START, inputs, opening, error);
}
