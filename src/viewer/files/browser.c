/* The file chooser. */
#include "viewer/files/browser.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/vec3.h"
#include "viewer/ui/ui.h"

static const double LIST_HEIGHT = 240, SHORT_LIST_HEIGHT = 180;
static const double ROW_HEIGHT = 20, LIST_PADDING = 12;
enum { RECENT_ROWS = 4, MAX_FOLDER_SHOWN = 32 };

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* A link to a folder is listed as one; and some file systems give no types at all. */
static void see_through_link(const char *folder, struct dirent *entry) {
    char path[PATH_MAX];
    struct stat status;
    if ((entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) &&
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) < PATH_MAX &&
        stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        entry->d_type = DT_DIR;
}

static int folders_first(const void *first, const void *second) {
    struct dirent *const *a = first;
    struct dirent *const *b = second;
    int order = ((*b)->d_type == DT_DIR) - ((*a)->d_type == DT_DIR);
    return order ? order : strcasecmp((*a)->d_name, (*b)->d_name);
}

void browser_close(browser *b) {
    while (b->entry_count > 0)
        free(b->entries[--b->entry_count]);
    free(b->entries);
    b->entries = NULL;
}

/* Returns false, and stays where it is, if `path` is not a folder. */
static bool enter(browser *b, const char *path) {
    struct stat status;
    char absolute[PATH_MAX];
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode) || !realpath(path, absolute))
        return false;
    browser_close(b);
    memcpy(b->folder, absolute, sizeof absolute);
    b->entry_count = scandir(b->folder, &b->entries, is_visible, NULL);
    for (int i = 0; i < b->entry_count; i++)
        see_through_link(b->folder, b->entries[i]);
    if (b->entry_count > 0)
        qsort(b->entries, (size_t)b->entry_count, sizeof *b->entries, folders_first);
    b->wants_focus = true;
    return true;
}

void browser_open(browser *b, const char *beside, const char *name, name_filter *wanted) {
    b->wanted = wanted;
    b->recent.count = 0;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", beside ? beside : "");
    if (!enter(b, beside ? dirname(copy) : b->folder))
        enter(b, ".");
    snprintf(b->name, sizeof b->name, "%s", name);
}

/* Returns false if the result is too long to name a file. */
static bool join(const browser *b, const char *name, char path[PATH_MAX]) {
    const char *home = getenv("HOME");
    if (home && name[0] == '~' && (name[1] == '/' || name[1] == '\0'))
        return snprintf(path, PATH_MAX, "%s%s", home, name + 1) < PATH_MAX;
    bool absolute = name[0] == '/';
    return snprintf(path, PATH_MAX, "%s%s%s", absolute ? "" : b->folder, absolute ? "" : "/",
                    name) < PATH_MAX;
}

/* The name that was clicked, or NULL. */
static const char *show_entries(const browser *b) {
    const char *clicked = ui_item("../", UI_ACCENT, false) ? ".." : NULL;
    size_t hidden = 0;
    if (b->entry_count < 0)
        ui_text(UI_DIM, "This folder cannot be read.");
    for (int i = 0; i < b->entry_count; i++) {
        const struct dirent *entry = b->entries[i];
        bool folder = entry->d_type == DT_DIR;
        if (!folder && !b->lists_all && !b->wanted(entry->d_name)) {
            hidden++;
            continue;
        }
        char text[sizeof entry->d_name + 1];
        snprintf(text, sizeof text, "%s%s", entry->d_name, folder ? "/" : "");
        if (ui_item(text, folder ? UI_ACCENT : UI_TEXT, strcmp(entry->d_name, b->name) == 0))
            clicked = entry->d_name;
    }
    if (hidden > 0)
        ui_text(UI_DIM, "and %zu file%s of another kind", hidden, hidden == 1 ? "" : "s");
    return clicked;
}

static const char *show_recent(const recent_files *recent) {
    if (recent->count == 0)
        return NULL;
    const char *clicked = NULL;
    ui_text(UI_DIM, "Recent");
    ui_begin_list("recent", lesser((double)recent->count, RECENT_ROWS) * ROW_HEIGHT + LIST_PADDING);
    for (size_t i = 0; i < recent->count; i++) {
        const char *file = recent->names[i];
        const char *name = strrchr(file, '/') + 1;
        ui_push_id(i);
        if (ui_item(name, UI_TEXT, false))
            clicked = file;
        ui_beside(LIST_PADDING);
        ui_text(UI_DIM, "%s%.*s", name - file > MAX_FOLDER_SHOWN ? "…" : "",
                MAX_FOLDER_SHOWN < name - file ? MAX_FOLDER_SHOWN : (int)(name - file),
                name - file > MAX_FOLDER_SHOWN ? name - MAX_FOLDER_SHOWN : file);
        ui_pop_id();
    }
    ui_end_list();
    return clicked;
}

bool browser_show(browser *b, bool click_chooses) {
    const char *again = show_recent(&b->recent);
    ui_text(UI_DIM, "%s", b->folder);
    ui_begin_list(b->folder, b->recent.count > 0 ? SHORT_LIST_HEIGHT : LIST_HEIGHT);
    const char *clicked = show_entries(b);
    clicked = again ? again : clicked;
    ui_end_list();
    bool chosen = ui_text_box("Name", b->name, sizeof b->name, b->wants_focus);
    b->wants_focus = chosen;

    char path[PATH_MAX];
    if (clicked && join(b, clicked, path) && !enter(b, path)) {
        snprintf(b->name, sizeof b->name, "%s", clicked);
        b->wants_focus = true;
        chosen = click_chooses;
    }
    return chosen;
}

bool browser_choice(browser *b, char path[PATH_MAX]) {
    if (!join(b, b->name, path))
        return false;
    if (!enter(b, path))
        return true;
    b->name[0] = '\0';
    return false;
}
