/* The keys and buttons for files, and what happens when another program rewrites one. */
#include <GLFW/glfw3.h>

#include "base/array.h"
#include "viewer/files/internal.h"

static const double POLL_SECONDS = 0.125;

/* clang-format off */
static const action actions[] = {
    [FILE_NEW]     = {"New", "Draw a new track", "Ctrl+N", {GLFW_KEY_N, CTRL}},
    [FILE_OPEN]    = {"Open", "Open a track", "Ctrl+O", {GLFW_KEY_O, CTRL}},
    [FILE_SAVE]    = {"Save", "Save", "Ctrl+S", {GLFW_KEY_S, CTRL}},
    [FILE_SAVE_AS] = {"Save as", "Save under another name", "Ctrl+Shift+S", {GLFW_KEY_S, CTRL | SHIFT}},
    [FILE_EXPORT]  = {"Export", "Export a mesh or a line", "Ctrl+E", {GLFW_KEY_E, CTRL}},
    [FILE_QUIT]    = {"Quit", "Quit", "Ctrl+Q", {GLFW_KEY_Q, CTRL}},
    [FILE_RECOVER] = {"Recover", "Recover unsaved work", "Ctrl+R", {GLFW_KEY_R, CTRL}},
};
/* clang-format on */

const action_table FILE_ACTIONS = {actions, COUNT_OF(actions)};

void files_reset(files *f) {
    f->outdated = false;
    unsaved_work_reset(f);
}

void files_close(files *f) {
    unsaved_work_close(f);
    cancel_request(f);
    browser_close(&f->chooser);
}

static bool is_possible(const files *f, file_action id) {
    bool writes = id == FILE_SAVE || id == FILE_SAVE_AS || id == FILE_EXPORT;
    if (id == FILE_RECOVER)
        return f->offer_count > 0;
    return !writes || model_has_length(&f->doc->editor.model);
}

void files_run(files *f, file_action id) {
    static const struct {
        intent wish;
        dialog_kind dialog;
    } outcomes[] = {
        [FILE_NEW] = {INTENT_NEW},
        [FILE_QUIT] = {INTENT_QUIT},
        [FILE_RELOAD] = {INTENT_RELOAD},
        [FILE_OPEN] = {.dialog = DIALOG_OPEN},
        [FILE_OPEN_LINE] = {.dialog = DIALOG_OPEN_LINE},
        [FILE_OPEN_PICTURE] = {.dialog = DIALOG_OPEN_PICTURE},
        [FILE_OPEN_TEXTURE] = {.dialog = DIALOG_OPEN_TEXTURE},
        [FILE_SAVE_AS] = {.dialog = DIALOG_SAVE},
        [FILE_EXPORT] = {.dialog = DIALOG_EXPORT},
        [FILE_REPORT] = {.dialog = DIALOG_REPORT},
    };
    if (!is_possible(f, id))
        return;
    if (id == FILE_SAVE)
        save(f);
    else if (outcomes[id].wish != INTENT_NONE)
        request(f, outcomes[id].wish);
    else if (outcomes[id].dialog != DIALOG_NONE)
        open_dialog(f, outcomes[id].dialog);
    else
        restore_offered_work(f);
}

void files_show_buttons(files *f) {
    for (file_action id = FILE_NEW; id <= FILE_EXPORT; id++) {
        if (id > FILE_NEW)
            ui_beside(BUTTON_GAP);
        if (action_button(&actions[id], is_possible(f, id), false))
            files_run(f, id);
    }
}

static void warn_outdated(files *f) {
    banner_warn(f->banner,
                "%s has changed on disk. Your unsaved changes are kept; saving will ask first.",
                files_track_name(f));
}

static bool watch_sources(files *f, double now, bool busy) {
    bool faded = f->banner->text[0] && now > f->banner->until;
    if (faded && f->outdated) /* passing news hid the warning */
        warn_outdated(f);
    if (busy || now - f->last_poll < POLL_SECONDS)
        return faded;
    f->last_poll = now;
    if (!document_poll(f->doc))
        return faded;
    if (history_is_saved(&f->doc->editor.history)) {
        f->hooks.reload(f->hooks.context);
    } else {
        f->outdated = true;
        history_mark_unsaved(&f->doc->editor.history);
        warn_outdated(f);
    }
    return true;
}

bool files_update(files *f, double now, bool busy) {
    bool changed = watch_sources(f, now, busy);
    return unsaved_work_update(f, now) || changed;
}
