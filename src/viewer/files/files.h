/* New, open, save, export and quit, with their dialogs. Whatever would discard unsaved changes asks
 * first. The rest of the viewer calls only what is declared here. */
#ifndef VIEWER_FILES_FILES_H
#define VIEWER_FILES_FILES_H

#include <trackmesh/formats.h>

#include "viewer/document/document.h"
#include "viewer/edit/recovery.h"
#include "viewer/files/browser.h"
#include "viewer/ui/action.h"
#include "viewer/ui/banner.h"

/* What the viewer does for us, since it concerns more than the document. */
typedef struct file_hooks {
    void *context;
    /* These two may finish later, and report their own errors. No files make an empty track. */
    void (*open)(void *context, char *const *names, size_t count);
    void (*reload)(void *context);
    bool (*open_line)(void *context, const char *file, trk_error *error);
    bool (*holds_line)(void *context, const char *file);
    size_t (*lines)(void *context, const trk_track *const **lines); /* returns how many are open */
    bool (*write_report)(void *context, const char *file, trk_error *error);
    void (*saved)(void *context);
    void (*cancel_drag)(void *context);
} file_hooks;

typedef enum dialog_kind {
    DIALOG_NONE,
    DIALOG_UNSAVED,
    DIALOG_LOSS, /* saving would lose something */
    DIALOG_OPEN,
    DIALOG_OPEN_LINE,
    DIALOG_OPEN_PICTURE,
    DIALOG_OPEN_TEXTURE,
    DIALOG_SAVE,
    DIALOG_EXPORT,
    DIALOG_REPORT
} dialog_kind;

/* What would discard unsaved changes, and so may have to wait for an answer. */
typedef enum intent { INTENT_NONE, INTENT_NEW, INTENT_OPEN, INTENT_RELOAD, INTENT_QUIT } intent;

/* What the export dialog remembers. Zero is the command's defaults. */
typedef struct export_choices {
    const trk_format *format; /* the last that was chosen, or NULL */
    trk_write_desc options;
    bool adds_lines;
    char textures_from[PATH_MAX];
} export_choices;

typedef struct files {
    /* The viewer sets these, and zeroes the rest. */
    document *doc;
    banner *banner;
    file_hooks hooks;
    const char *name_without_file;

    /* The viewer reads these. */
    dialog_kind dialog;
    bool outdated; /* a file has changed under unsaved changes */
    bool quitting;
    bool has_work; /* files_update has work in hand */

    char chosen_picture[PATH_MAX]; /* for the tools to take and clear */
    bool picture_is_texture;       /* and not one to trace */

    double last_poll;
    bool dialog_is_new;
    browser chooser;
    export_choices export_choices;
    bool replacing; /* the dialog is asking whether to replace the chosen file */
    char problem[TRK_MESSAGE_SIZE];
    char to_save[PATH_MAX]; /* the file that DIALOG_LOSS asks about, for the reason in `problem` */
    intent waiting;
    char **to_open;
    size_t to_open_count;

    recovery kept;
    bool discarded;        /* the user is quitting, and has saved or thrown away the work */
    recovery_file offered; /* the latest of `offer_count` that were left behind */
    size_t offer_count;
    bool has_looked, has_warned;
} files;

typedef enum file_action {
    FILE_NEW,
    FILE_OPEN,
    FILE_SAVE,
    FILE_SAVE_AS,
    FILE_EXPORT,
    FILE_QUIT,
    FILE_RECOVER,
    FILE_OPEN_LINE,
    FILE_OPEN_PICTURE,
    FILE_OPEN_TEXTURE,
    FILE_REPORT,
    FILE_RELOAD
} file_action;

extern const action_table FILE_ACTIONS;

/* For a document that has just been opened or reloaded. */
void files_reset(files *f);
void files_close(files *f);

const char *files_track_name(const files *f);

/* Does nothing if the action is not possible now. */
void files_run(files *f, file_action id);
void files_request_open(files *f, char *const *names, size_t count);

void files_show_buttons(files *f); /* in the tool bar */
void files_show_dialog(files *f, const event *input);

/* Called several times a second. `busy` is whether something is being dragged or typed. Returns
 * whether there is something new to draw. */
bool files_update(files *f, double now, bool busy);

#endif
