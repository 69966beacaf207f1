/* Opening and replacing what is shown. */
#include "viewer/contents.h"

#include "render/demo.h"
#include "viewer/document/opening.h"

static void tell_notices(const viewer *v, const trk_track *track) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; i < info.notice_count; i++)
        v->desc.on_notice(info.notices[i]);
}

static void start_document(viewer *v, bool drawing) {
    tell_notices(v, viewer_model(v)->track);
    tools_reset(&v->editing, drawing);
    files_reset(&v->filing);
}

/* From here on, what is shown is a file, or the user's own. */
static void stop_moving(void *context) {
    viewer *v = context;
    live_stop(&v->feed);
    v->feed = (live){0};
    v->is_demo = v->demo_moves = false;
}

static void replace_document(void *context, char *const *names, size_t count) {
    viewer *v = context;
    trk_error error;
    if (!document_open(&v->doc, names, count, NULL, &viewer_model(v)->options, &error)) {
        banner_warn(&v->message, "Not opened: %s", error.message);
        return;
    }
    banner_dismiss(&v->message);
    stop_moving(v);
    study_close(&v->study);
    start_document(v, count == 0);
    v->strip.of_line = false;
    v->desc.mark = NULL;
    v->view.keeps_fitted = v->view.fit_due = true;
    if (count == 0 || v->view.cam.mode == CAMERA_RIDE)
        v->view.cam.mode = count == 0 ? CAMERA_TOP : CAMERA_ORBIT;
}

static void reload_document(void *context) {
    viewer *v = context;
    trk_error error;
    if (!document_reload(&v->doc, &error)) {
        banner_warn(&v->message, "Showing the last good track: %s", error.message);
        return;
    }
    v->view.keeps_fitted = false;
    start_document(v, v->editing.drawing);
    banner_say(&v->message, "Reloaded %s", files_track_name(&v->filing));
}

static bool open_line(void *context, const char *file, trk_error *error) {
    viewer *v = context;
    if (!study_open(&v->study, viewer_model(v), file, error))
        return false;
    tell_notices(v, v->study.track);
    v->strip.shown = true;
    chart_show_channel(&v->strip, v->study.channel);
    return true;
}

static bool holds_line(void *context, const char *file) {
    const viewer *v = context;
    return v->study.line && is_same_file(file, v->study.from.file);
}

static void cancel_drag(void *context) {
    viewer *v = context;
    tools_cancel_drag(&v->editing);
}

file_hooks hooks_for_files(viewer *v) {
    return (file_hooks){.context = v,
                        .open = replace_document,
                        .reload = reload_document,
                        .open_line = open_line,
                        .holds_line = holds_line,
                        .saved = stop_moving,
                        .cancel_drag = cancel_drag};
}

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

bool open_contents(viewer *v, trk_error *error) {
    if (!open_track(v, error))
        return false;
    start_document(v, false);
    return (!v->desc.line || open_line(v, v->desc.line, error)) &&
           (!v->desc.live || start_following(v, error));
}
