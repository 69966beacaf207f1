/* The dialogs. One is open at a time; Enter takes its lit button and Esc closes it. */
#include <GLFW/glfw3.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/fail.h"
#include "viewer/state.h"

static const double QUESTION_WIDTH = 420, FILES_WIDTH = 560, KEYS_WIDTH = 680, GAP = 6;

static const struct {
    const char *suffix, *label;
} exports[] = {{".glb", "GLB, for engines"}, {".obj", "OBJ"}, {".csv", "CSV centre line"}};

static bool is_key(const event *input, int key) {
    return input->kind == EVENT_KEY && input->code == key;
}

/* Replaces what follows the last dot of a name, where .track.json counts as one ending. */
static void set_suffix(char name[PATH_MAX], const char *suffix) {
    char *end = has_suffix(name, TRACK_SUFFIX) ? name + strlen(name) - strlen(TRACK_SUFFIX)
                                               : strrchr(basename(name), '.');
    size_t stem = end ? (size_t)(end - name) : strlen(name);
    snprintf(name + stem, PATH_MAX - stem, "%s", suffix);
}

void open_dialog(viewer *v, dialog_kind kind) {
    dialog_state *d = &v->dialog;
    d->kind = kind;
    d->replacing = false;
    d->problem[0] = '\0';
    if (kind == DIALOG_KEYS || kind == DIALOG_UNSAVED)
        return;
    char name[PATH_MAX] = "";
    if (kind == DIALOG_SAVE || kind == DIALOG_EXPORT) {
        snprintf(name, sizeof name, "%s", track_name(v));
        set_suffix(name, kind == DIALOG_SAVE ? TRACK_SUFFIX : exports[0].suffix);
    }
    browser_open(&d->files, document_file(&v->doc), name);
}

static void show_unsaved(viewer *v, const event *input) {
    ui_begin_dialog("Unsaved changes", QUESTION_WIDTH);
    ui_text(UI_TEXT, "%s has changes that are not saved.", track_name(v));
    ui_space();
    /* Saving over the file would leave nothing to reload. */
    bool may_save = v->dialog.waiting != INTENT_RELOAD;
    bool saving = may_save && (ui_button("Save", true) || is_key(input, GLFW_KEY_ENTER));
    if (may_save)
        ui_beside(GAP);
    bool discarding = ui_button("Discard them (D)", false) || is_key(input, GLFW_KEY_D);
    ui_beside(GAP);
    if (ui_button("Cancel", false))
        cancel_request(v);
    ui_end_dialog();
    if (saving)
        save(v);
    else if (discarding)
        carry_out_request(v);
}

static void show_keys(viewer *v, const event *input) {
    ui_begin_dialog("Mouse and keys", KEYS_WIDTH);
    show_key_list();
    ui_space();
    if (ui_button("Close", true) || is_key(input, GLFW_KEY_ENTER) || is_key(input, GLFW_KEY_F1))
        cancel_request(v);
    ui_end_dialog();
}

/* Gives a name that lacks one an ending for what is to be written. */
static void complete_name(const viewer *v, char path[PATH_MAX]) {
    const char *suffix = v->dialog.kind == DIALOG_SAVE ? TRACK_SUFFIX : exports[0].suffix;
    for (size_t i = 0; i < COUNT_OF(exports) && v->dialog.kind == DIALOG_EXPORT; i++)
        if (has_suffix(path, exports[i].suffix))
            return;
    if (has_suffix(path, ".json"))
        set_suffix(path, suffix);
    else
        snprintf(path + strlen(path), PATH_MAX - strlen(path), "%s", suffix);
}

static bool write_choice(viewer *v, char path[PATH_MAX], trk_error *error) {
    dialog_state *d = &v->dialog;
    bool confirmed = d->replacing;
    d->replacing = false;
    complete_name(v, path);
    if (v->study.line && is_same_file(path, v->study.from.file))
        return FAIL(error, TRK_ERROR_INPUT, "%s holds the line, and is never overwritten", path);
    if (!document_may_write(&v->doc, path, error))
        return false;
    const char *own = document_own_file(&v->doc);
    if (!confirmed && access(path, F_OK) == 0 && !(own && is_same_file(own, path))) {
        complete_name(v, d->files.name);
        d->replacing = true;
        return true;
    }
    if (!(d->kind == DIALOG_SAVE ? save_to : export_to)(v, path, error))
        return false;
    d->kind = DIALOG_NONE;
    return true;
}

static void accept_choice(viewer *v) {
    dialog_state *d = &v->dialog;
    char path[PATH_MAX];
    trk_error error;
    bool done = true;
    d->problem[0] = '\0';
    if (!browser_choice(&d->files, path))
        return;
    if (d->kind == DIALOG_OPEN)
        request_open(v, &(char *){path}, 1);
    else if (d->kind != DIALOG_OPEN_LINE)
        done = write_choice(v, path, &error);
    else if ((done = load_line(v, path, &error)))
        d->kind = DIALOG_NONE;
    if (!done) {
        memcpy(d->problem, error.message, sizeof d->problem);
        v->desc.on_notice(error.message);
    }
}

static void show_replace(viewer *v, const event *input) {
    ui_begin_dialog("Replace the file?", QUESTION_WIDTH);
    ui_text(UI_TEXT, "%s exists already.", v->dialog.files.name);
    ui_space();
    bool replacing = ui_button("Replace it (R)", false) || is_key(input, GLFW_KEY_R);
    ui_beside(GAP);
    if (ui_button("Choose another name", true) || is_key(input, GLFW_KEY_ENTER))
        v->dialog.replacing = false;
    ui_end_dialog();
    if (replacing)
        accept_choice(v);
}

static void show_formats(browser *files) {
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        if (i > 0)
            ui_beside(GAP);
        if (ui_button(exports[i].label, has_suffix(files->name, exports[i].suffix))) {
            set_suffix(files->name, exports[i].suffix);
            files->wants_focus = true;
        }
    }
}

static void show_chooser(viewer *v, const char *title, const char *verb) {
    dialog_state *d = &v->dialog;
    ui_begin_dialog(title, FILES_WIDTH);
    if (d->kind == DIALOG_EXPORT)
        show_formats(&d->files);
    bool chosen = browser_show(&d->files, d->kind == DIALOG_OPEN || d->kind == DIALOG_OPEN_LINE);
    if (d->problem[0])
        ui_text(UI_WARNING, "%s", d->problem);
    ui_space();
    chosen |= ui_button(verb, true);
    ui_beside(GAP);
    if (ui_button("Cancel", false))
        cancel_request(v);
    ui_end_dialog();
    if (chosen)
        accept_choice(v);
}

void show_dialog(viewer *v, const event *input) {
    if (v->dialog.kind != DIALOG_NONE && is_key(input, GLFW_KEY_ESCAPE))
        cancel_request(v);
    if (v->dialog.kind != DIALOG_NONE && v->dialog.replacing) {
        show_replace(v, input);
        return;
    }
    switch (v->dialog.kind) {
    case DIALOG_NONE:
        break;
    case DIALOG_KEYS:
        show_keys(v, input);
        break;
    case DIALOG_UNSAVED:
        show_unsaved(v, input);
        break;
    case DIALOG_OPEN:
        show_chooser(v, "Open a track: .track.json, CSV, GPX or GeoJSON", "Open");
        break;
    case DIALOG_OPEN_LINE:
        show_chooser(v, "Open a racing line or a logged lap", "Open");
        break;
    case DIALOG_SAVE:
        show_chooser(v, "Save as", "Save");
        break;
    case DIALOG_EXPORT:
        show_chooser(v, "Export", "Export");
        break;
    }
}
