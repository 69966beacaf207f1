/* New, open, reload, save, export and quit. Whatever would discard unsaved changes asks first. */
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "viewer/edit/state_folder.h"
#include "viewer/files/internal.h"

bool is_picture_name(const char *name) {
    return has_suffix(name, ".png") || has_suffix(name, ".jpg") || has_suffix(name, ".jpeg");
}

const char *files_track_name(const files *f) {
    const char *file = document_file(f->doc);
    if (!file)
        return f->name_without_file;
    return strcmp(file, "-") == 0 ? "standard input" : base_name(file);
}

void open_dialog(files *f, dialog_kind kind) {
    f->dialog = kind;
    f->dialog_is_new = true;
    f->replacing = false;
    f->problem[0] = '\0';
}

void cancel_request(files *f) {
    while (f->to_open_count > 0)
        free(f->to_open[--f->to_open_count]);
    free(f->to_open);
    f->to_open = NULL;
    f->waiting = INTENT_NONE;
    f->dialog = DIALOG_NONE;
}

static void ask_or_go_on(files *f, intent wish) {
    f->hooks.cancel_drag(f->hooks.context);
    f->waiting = wish;
    if (history_is_saved(&f->doc->editor.history))
        carry_out_request(f);
    else
        open_dialog(f, DIALOG_UNSAVED);
}

void request(files *f, intent wish) {
    cancel_request(f);
    ask_or_go_on(f, wish);
}

void files_request_open(files *f, char *const *names, size_t count) {
    if (count == 1 && is_picture_name(names[0])) { /* it joins the track that is open */
        f->picture_is_texture = f->dialog == DIALOG_OPEN_TEXTURE;
        if (!tm_real_name(names[0], f->chosen_picture))
            snprintf(f->chosen_picture, sizeof f->chosen_picture, "%s", names[0]);
        cancel_request(f);
        return;
    }
    cancel_request(f);
    f->to_open = calloc(count, sizeof *f->to_open);
    while (f->to_open && f->to_open_count < count &&
           (f->to_open[f->to_open_count] = strdup(names[f->to_open_count])))
        f->to_open_count++;
    if (f->to_open_count == count)
        ask_or_go_on(f, INTENT_OPEN);
    else
        banner_warn(f->banner, "Not opened: out of memory");
}

void carry_out_request(files *f) {
    intent wish = f->waiting;
    if (wish == INTENT_NEW || wish == INTENT_OPEN)
        f->hooks.open(f->hooks.context, f->to_open, f->to_open_count);
    else if (wish == INTENT_RELOAD)
        f->hooks.reload(f->hooks.context);
    f->quitting = f->discarded = wish == INTENT_QUIT;
    cancel_request(f);
}

static bool write_document(files *f, const char *file, trk_error *error) {
    if (!document_save_anyway(f->doc, file, error))
        return false;
    f->outdated = false;
    recovery_discard(&f->kept);
    recent_files_add(file);
    f->hooks.saved(f->hooks.context);
    banner_say(f->banner, "Saved %s", files_track_name(f));
    carry_out_request(f);
    return true;
}

bool save_to(files *f, const char *file, trk_error *error) {
    trk_error loss;
    if (document_saves_all(f->doc, file, &loss))
        return write_document(f, file, error);
    f->hooks.cancel_drag(f->hooks.context);
    open_dialog(f, DIALOG_LOSS);
    snprintf(f->to_save, sizeof f->to_save, "%s", file);
    memcpy(f->problem, loss.message, sizeof f->problem);
    f->banner->on_notice(loss.message);
    return true;
}

static void warn_not_saved(files *f, const trk_error *error) {
    cancel_request(f);
    banner_warn(f->banner, "Not saved: %s. Your work is still here; try Save as.", error->message);
}

/* The file may have changed while the question was open, and then it is another question. */
void save_anyway(files *f) {
    trk_error error;
    if (!document_saves_all(f->doc, f->to_save, &error) && strcmp(error.message, f->problem) != 0)
        memcpy(f->problem, error.message, sizeof f->problem);
    else if (!write_document(f, f->to_save, &error))
        warn_not_saved(f, &error);
}

void save(files *f) {
    const char *file = document_own_file(f->doc);
    trk_error error;
    if (!file)
        open_dialog(f, DIALOG_SAVE);
    else if (!save_to(f, file, &error))
        warn_not_saved(f, &error);
}
