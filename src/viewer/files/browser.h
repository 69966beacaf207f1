/* Choosing a file: a folder's list, and a box for a name or a whole path. */
#ifndef VIEWER_BROWSER_H
#define VIEWER_BROWSER_H

#include <limits.h>
#include <stdbool.h>

#include "viewer/edit/state_folder.h"

typedef bool name_filter(const char *name);

typedef struct folder_entry {
    char *name;
    bool is_folder;
} folder_entry;

typedef struct browser {
    char folder[PATH_MAX]; /* absolute */
    char name[PATH_MAX];
    folder_entry *entries;
    size_t entry_count, entry_capacity;
    bool is_unreadable;
    name_filter *wanted; /* which files are listed, unless `lists_all` is set */
    bool lists_all;
    bool shares_room;    /* with other controls, so its list is short */
    recent_files recent; /* listed above the folder; browser_open empties it */
    bool wants_focus;
} browser;

/* Lists the folder of the file `beside` or, if that is NULL, the last folder or the current one. */
void browser_open(browser *b, const char *beside, const char *name, name_filter *wanted);
void browser_close(browser *b);

/* Returns true when a name is entered or, with `click_chooses`, a file is clicked. */
bool browser_show(browser *b, bool click_chooses);

/* The path of the chosen file. If that is a folder, goes into it and returns false. */
bool browser_choice(browser *b, char path[PATH_MAX]);

#endif
