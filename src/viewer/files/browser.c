/* The file chooser. */
#include "viewer/files/browser.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "viewer/ui/ui.h"

static const double LIST_HEIGHT = 240;

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int folders_first(const struct dirent **a, const struct dirent **b) {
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
    b->entry_count = scandir(b->folder, &b->entries, is_visible, folders_first);
    b->wants_focus = true;
    return true;
}

void browser_open(browser *b, const char *beside, const char *name) {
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
    if (b->entry_count < 0)
        ui_text(UI_DIM, "This folder cannot be read.");
    for (int i = 0; i < b->entry_count; i++) {
        const struct dirent *entry = b->entries[i];
        bool folder = entry->d_type == DT_DIR;
        char text[sizeof entry->d_name + 1];
        snprintf(text, sizeof text, "%s%s", entry->d_name, folder ? "/" : "");
        if (ui_item(text, folder ? UI_ACCENT : UI_TEXT, strcmp(entry->d_name, b->name) == 0))
            clicked = entry->d_name;
    }
    return clicked;
}

bool browser_show(browser *b, bool click_chooses) {
    ui_text(UI_DIM, "%s", b->folder);
    ui_begin_list(b->folder, LIST_HEIGHT);
    const char *clicked = show_entries(b);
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
