/* The file chooser. */
#include "viewer/files/browser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/vec3.h"
#include "platform/file.h"
#include "platform/memory.h"
#include "platform/process.h"
#include "viewer/ui/ui.h"

static const double LIST_HEIGHT = 240, SHORT_LIST_HEIGHT = 150;
static const double ROW_HEIGHT = 20, LIST_PADDING = 12;
enum { RECENT_ROWS = 4, MAX_FOLDER_SHOWN = 32 };

static bool add_if_visible(void *context, const char *name, bool is_folder) {
    browser *b = context;
    if (name[0] == '.')
        return true;
    char *copy =
        RESERVE(NULL, b->entries, b->entry_capacity, b->entry_count + 1) ? strdup(name) : NULL;
    if (copy)
        b->entries[b->entry_count++] = (folder_entry){copy, is_folder};
    return copy != NULL;
}

static int folders_first(const void *first, const void *second) {
    const folder_entry *a = first, *b = second;
    int order = b->is_folder - a->is_folder;
    return order ? order : strcasecmp(a->name, b->name);
}

void browser_close(browser *b) {
    while (b->entry_count > 0)
        free(b->entries[--b->entry_count].name);
    tm_release(NULL, b->entries);
    b->entries = NULL;
    b->entry_capacity = 0;
}

/* Returns false, and stays where it is, if `path` is not a folder. */
static bool enter(browser *b, const char *path) {
    char absolute[PATH_MAX];
    if (kind_of_file(path) != KIND_FOLDER || !tm_real_name(path, absolute))
        return false;
    browser_close(b);
    memcpy(b->folder, absolute, sizeof absolute);
    b->is_unreadable = !tm_list_folder(b->folder, add_if_visible, b);
    if (b->entry_count > 0)
        qsort(b->entries, b->entry_count, sizeof *b->entries, folders_first);
    b->wants_focus = true;
    return true;
}

void browser_open(browser *b, const char *beside, const char *name, name_filter *wanted) {
    b->wanted = wanted;
    b->recent.count = 0;
    char folder[PATH_MAX];
    if (beside)
        snprintf(folder, sizeof folder, "%.*s.", (int)(base_name(beside) - beside), beside);
    if (!enter(b, beside ? folder : b->folder))
        enter(b, ".");
    snprintf(b->name, sizeof b->name, "%s", name);
}

/* Returns false if the result is too long to name a file. */
static bool join(const browser *b, const char *name, char path[PATH_MAX]) {
    char home[PATH_MAX];
    if (name[0] == '~' && (is_separator(name[1]) || name[1] == '\0') && tm_home_folder(home))
        return snprintf(path, PATH_MAX, "%s%s", home, name + 1) < PATH_MAX;
    bool absolute = is_absolute_name(name);
    return snprintf(path, PATH_MAX, "%s%s%s", absolute ? "" : b->folder, absolute ? "" : "/",
                    name) < PATH_MAX;
}

/* The name that was clicked, or NULL. */
static const char *show_entries(const browser *b) {
    const char *clicked = ui_item("../", UI_ACCENT, false) ? ".." : NULL;
    size_t hidden = 0;
    if (b->is_unreadable)
        ui_text(UI_DIM, "This folder cannot be read.");
    for (size_t i = 0; i < b->entry_count; i++) {
        const folder_entry *entry = &b->entries[i];
        bool folder = entry->is_folder;
        if (!folder && !b->lists_all && !b->wanted(entry->name)) {
            hidden++;
            continue;
        }
        char text[PATH_MAX];
        snprintf(text, sizeof text, "%s%s", entry->name, folder ? "/" : "");
        if (ui_item(text, folder ? UI_ACCENT : UI_TEXT, strcmp(entry->name, b->name) == 0))
            clicked = entry->name;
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
        const char *name = base_name(file);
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
    ui_begin_list(b->folder,
                  b->recent.count > 0 || b->shares_room ? SHORT_LIST_HEIGHT : LIST_HEIGHT);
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
