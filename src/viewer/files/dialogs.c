/* The dialogs. One is open at a time; Enter takes its lit button and Esc closes it. */
#include <GLFW/glfw3.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"
#include "viewer/files/internal.h"

static const double QUESTION_WIDTH = 420, FILES_WIDTH = 560, GAP = 6;

static bool is_key(const event *input, int key) {
    return input->kind == EVENT_KEY && input->code == key;
}

void set_suffix(char name[PATH_MAX], const char *suffix) {
    char *end = has_suffix(name, TRACK_SUFFIX) ? name + strlen(name) - strlen(TRACK_SUFFIX)
                                               : strrchr(base_name(name), '.');
    size_t stem = end ? (size_t)(end - name) : strlen(name);
    snprintf(name + stem, PATH_MAX - stem, "%s", suffix);
}

static bool is_own_name(const char *name) {
    return has_suffix(name, TRACK_SUFFIX);
}

static bool is_page_name(const char *name) {
    return has_suffix(name, ".html");
}

static const struct {
    const char *title, *verb;
    name_filter *wanted;
    bool opens;
    const char *suffix; /* of what is written, unless its name has another that is wanted */
} choosers[] = {
    [DIALOG_OPEN] = {"Open a track, a log or a drawing", "Open", trk_is_track_name, true},
    [DIALOG_OPEN_LINE] = {"Open a racing line or a logged lap", "Open", trk_is_track_name, true},
    [DIALOG_OPEN_PICTURE] = {"Open a picture to trace", "Open", is_picture_name, true},
    [DIALOG_OPEN_TEXTURE] = {"Open a texture", "Open", is_picture_name, true},
    [DIALOG_SAVE] = {"Save as", "Save", is_own_name, false, TRACK_SUFFIX},
    [DIALOG_EXPORT] = {"Export", "Export", is_export_name, false},
    [DIALOG_REPORT] = {"Write a report on two laps", "Write", is_page_name, false, ".html"},
};

static const char *usual_suffix(const files *f) {
    return f->dialog == DIALOG_EXPORT ? export_ending(f) : choosers[f->dialog].suffix;
}

/* Lists the folder of the document, and suggests a name for what is to be written. */
static void start_choosing(files *f) {
    char name[PATH_MAX] = "";
    if (!choosers[f->dialog].opens) {
        snprintf(name, sizeof name, "%s", files_track_name(f));
        set_suffix(name, usual_suffix(f));
    }
    browser_open(&f->chooser, document_file(f->doc), name, choosers[f->dialog].wanted);
    f->chooser.shares_room = f->dialog == DIALOG_EXPORT;
    if (f->dialog == DIALOG_OPEN)
        recent_files_load(&f->chooser.recent);
}

static void show_unsaved(files *f, const event *input) {
    ui_begin_dialog("Unsaved changes", QUESTION_WIDTH);
    ui_text(UI_TEXT, "%s has changes that are not saved.", files_track_name(f));
    ui_space();
    /* Saving over the file would leave nothing to reload. */
    bool may_save = f->waiting != INTENT_RELOAD;
    bool saving = may_save && (ui_button("Save", true) || is_key(input, GLFW_KEY_ENTER));
    if (may_save)
        ui_beside(GAP);
    bool discarding = ui_button("Discard them (D)", false) || is_key(input, GLFW_KEY_D);
    ui_beside(GAP);
    if (ui_button("Cancel", false))
        cancel_request(f);
    ui_end_dialog();
    if (saving)
        save(f);
    else if (discarding)
        carry_out_request(f);
}

static void show_loss(files *f, const event *input) {
    ui_begin_dialog("Save anyway?", QUESTION_WIDTH);
    ui_text(UI_TEXT, "Not saved yet: %s.", f->problem);
    ui_space();
    bool saving = ui_button("Save anyway (A)", false) || is_key(input, GLFW_KEY_A);
    ui_beside(GAP);
    bool renaming = ui_button("Choose another name", true) || is_key(input, GLFW_KEY_ENTER);
    ui_beside(GAP);
    if (ui_button("Cancel", false))
        cancel_request(f);
    ui_end_dialog();
    if (saving)
        save_anyway(f);
    else if (renaming)
        open_dialog(f, DIALOG_SAVE);
}

/* Gives a name that lacks one an ending for what is to be written. */
static void complete_name(const files *f, char path[PATH_MAX]) {
    const char *suffix = usual_suffix(f);
    if (f->dialog != DIALOG_SAVE && choosers[f->dialog].wanted(path))
        return;
    if (has_suffix(path, ".json"))
        set_suffix(path, suffix);
    else
        snprintf(path + strlen(path), PATH_MAX - strlen(path), "%s", suffix);
}

static bool write_choice(files *f, char path[PATH_MAX], trk_error *error) {
    bool confirmed = f->replacing;
    f->replacing = false;
    complete_name(f, path);
    if (f->hooks.holds_line(f->hooks.context, path))
        return FAIL(error, TRK_ERROR_INPUT, "%s holds the line, and is never overwritten", path);
    if (!document_may_write(f->doc, path, error))
        return false;
    const char *own = document_own_file(f->doc);
    if (!confirmed && file_exists(path) && !(own && is_same_file(own, path))) {
        complete_name(f, f->chooser.name);
        f->replacing = true;
        return true;
    }
    if (f->dialog == DIALOG_SAVE)
        return save_to(f, path, error);
    if (f->dialog == DIALOG_REPORT ? !f->hooks.write_report(f->hooks.context, path, error)
                                   : !export_to(f, path, error))
        return false;
    f->dialog = DIALOG_NONE;
    return true;
}

static void accept_choice(files *f) {
    char path[PATH_MAX];
    trk_error error;
    bool done = true;
    f->problem[0] = '\0';
    if (!browser_choice(&f->chooser, path))
        return;
    bool wants_picture = choosers[f->dialog].wanted == is_picture_name;
    if (wants_picture && !is_picture_name(path))
        done = FAIL(&error, TRK_ERROR_INPUT, "a picture's name ends in .png, .jpg or .jpeg");
    else if (f->dialog == DIALOG_OPEN || wants_picture)
        files_request_open(f, &(char *){path}, 1);
    else if (f->dialog != DIALOG_OPEN_LINE)
        done = write_choice(f, path, &error);
    else if ((done = f->hooks.open_line(f->hooks.context, path, &error)))
        f->dialog = DIALOG_NONE;
    if (!done) {
        memcpy(f->problem, error.message, sizeof f->problem);
        f->banner->on_notice(error.message);
    }
}

static void show_replace(files *f, const event *input) {
    ui_begin_dialog("Replace the file?", QUESTION_WIDTH);
    ui_text(UI_TEXT, "%s exists already.", f->chooser.name);
    ui_space();
    bool replacing = ui_button("Replace it (R)", false) || is_key(input, GLFW_KEY_R);
    ui_beside(GAP);
    if (ui_button("Choose another name", true) || is_key(input, GLFW_KEY_ENTER))
        f->replacing = false;
    ui_end_dialog();
    if (replacing)
        accept_choice(f);
}

static void show_chooser(files *f) {
    const char *verb = choosers[f->dialog].verb;
    ui_begin_dialog(choosers[f->dialog].title, FILES_WIDTH);
    if (f->dialog == DIALOG_EXPORT)
        show_export_formats(f);
    bool chosen = browser_show(&f->chooser, choosers[f->dialog].opens);
    if (f->dialog == DIALOG_EXPORT)
        show_export_options(f);
    if (f->problem[0])
        ui_text(UI_WARNING, "%s", f->problem);
    ui_space();
    chosen |= ui_button(verb, true);
    ui_beside(GAP);
    if (ui_button("Cancel", false))
        cancel_request(f);
    ui_beside(4 * GAP);
    ui_checkbox("List all files", &f->chooser.lists_all);
    ui_end_dialog();
    if (chosen)
        accept_choice(f);
}

void files_show_dialog(files *f, const event *input) {
    if (f->dialog_is_new && choosers[f->dialog].title)
        start_choosing(f);
    f->dialog_is_new = false;
    if (f->dialog != DIALOG_NONE && is_key(input, GLFW_KEY_ESCAPE))
        cancel_request(f);
    if (f->dialog == DIALOG_NONE)
        show_recovery_offer(f);
    else if (f->replacing)
        show_replace(f, input);
    else if (f->dialog == DIALOG_UNSAVED)
        show_unsaved(f, input);
    else if (f->dialog == DIALOG_LOSS)
        show_loss(f, input);
    else
        show_chooser(f);
}
