/* What the viewer tells the user: the banner, notices and the window's title. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "platform/clock.h"
#include "viewer/state.h"

static const double BANNER_SECONDS = 4;

void say(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->message.text, sizeof v->message.text, format, arguments);
    va_end(arguments);
    v->message.until = clock_seconds() + BANNER_SECONDS;
}

void warn(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->message.text, sizeof v->message.text, format, arguments);
    va_end(arguments);
    v->message.until = INFINITY;
    v->desc.on_notice(v->message.text);
}

void tell_notices(const viewer *v, const trk_track *track) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; i < info.notice_count; i++)
        v->desc.on_notice(info.notices[i]);
}

void finish_edit(viewer *v, bool done, const trk_error *error) {
    if (done)
        v->is_demo = v->demo_moves = v->keeps_fitted = false;
    else
        say(v, "Not changed: %s", error->message);
}

const char *track_name(const viewer *v) {
    const char *file = document_file(&v->doc);
    if (!file)
        return v->is_demo ? "demo" : "untitled";
    return strcmp(file, "-") == 0 ? "standard input" : basename(file);
}

void update_title(viewer *v) {
    char progress[80] = "";
    if (v->feed.file)
        snprintf(progress, sizeof progress, " (%s: %zu rows, %zu skipped)",
                 is_following(v) ? "live" : "ended", v->feed.row_count, v->feed.bad_row_count);
    char title[sizeof v->title];
    snprintf(title, sizeof title, "trackmesh - %s%s%s", track_name(v),
             history_is_saved(&v->doc.editor.history) ? "" : " *", progress);
    if (strcmp(title, v->title) != 0) {
        memcpy(v->title, title, sizeof title);
        window_set_title(&v->win, title);
    }
}
