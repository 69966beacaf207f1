/* New, open, reload, save, export and quit. Whatever would discard unsaved changes asks first. */
#include <stdlib.h>
#include <string.h>

#include "viewer/state.h"

void cancel_request(viewer *v) {
    dialog_state *d = &v->dialog;
    while (d->to_open_count > 0)
        free(d->to_open[--d->to_open_count]);
    free(d->to_open);
    d->to_open = NULL;
    d->waiting = INTENT_NONE;
    d->kind = DIALOG_NONE;
}

static void ask_or_go_on(viewer *v, intent wish) {
    cancel_drag(v);
    v->dialog.waiting = wish;
    if (history_is_saved(&v->doc.editor.history))
        carry_out_request(v);
    else
        open_dialog(v, DIALOG_UNSAVED);
}

void request(viewer *v, intent wish) {
    cancel_request(v);
    ask_or_go_on(v, wish);
}

void request_open(viewer *v, char *const *files, size_t count) {
    dialog_state *d = &v->dialog;
    cancel_request(v);
    d->to_open = calloc(count, sizeof *d->to_open);
    while (d->to_open && d->to_open_count < count &&
           (d->to_open[d->to_open_count] = strdup(files[d->to_open_count])))
        d->to_open_count++;
    if (d->to_open_count == count)
        ask_or_go_on(v, INTENT_OPEN);
    else
        warn(v, "Not opened: out of memory");
}

/* With no files, it starts a track to draw. */
static void replace_document(viewer *v, char *const *files, size_t count) {
    trk_error error;
    if (!document_open(&v->doc, files, count, NULL, &viewer_model(v)->options, &error)) {
        warn(v, "Not opened: %s", error.message);
        return;
    }
    tell_notices(v, viewer_model(v)->track);
    live_stop(&v->feed);
    v->feed = (live){0};
    drop_line(v);
    v->desc.mark = NULL;
    v->message.text[0] = '\0';
    v->is_demo = v->demo_moves = v->outdated = v->marker.playing = false;
    v->keeps_fitted = v->fit_due = true;
    v->drawing = count == 0;
    if (v->drawing || v->cam.mode == CAMERA_RIDE)
        v->cam.mode = v->drawing ? CAMERA_TOP : CAMERA_ORBIT;
}

void reload(viewer *v) {
    trk_error error;
    if (!document_reload(&v->doc, &error)) {
        warn(v, "Showing the last good track: %s", error.message);
        return;
    }
    v->outdated = v->keeps_fitted = false;
    tell_notices(v, viewer_model(v)->track);
    say(v, "Reloaded %s", track_name(v));
}

void carry_out_request(viewer *v) {
    intent wish = v->dialog.waiting;
    if (wish == INTENT_NEW || wish == INTENT_OPEN)
        replace_document(v, v->dialog.to_open, v->dialog.to_open_count);
    else if (wish == INTENT_RELOAD)
        reload(v);
    v->quitting = wish == INTENT_QUIT;
    cancel_request(v);
}

bool save_to(viewer *v, const char *file, trk_error *error) {
    if (!document_save(&v->doc, file, error))
        return false;
    /* From here on, what is shown is the saved file. */
    live_stop(&v->feed);
    v->feed = (live){0};
    v->is_demo = v->demo_moves = v->outdated = false;
    say(v, "Saved %s", track_name(v));
    carry_out_request(v);
    return true;
}

void save(viewer *v) {
    const char *file = document_own_file(&v->doc);
    trk_error error;
    if (!file) {
        open_dialog(v, DIALOG_SAVE);
    } else if (!save_to(v, file, &error)) {
        cancel_request(v);
        warn(v, "Not saved: %s. Your work is still here; try Save as.", error.message);
    }
}

bool export_to(viewer *v, const char *file, trk_error *error) {
    if (!document_export(&v->doc, file, error))
        return false;
    say(v, "Exported %s", file);
    return true;
}
