/* The folder is made only when there is something to keep. */
#include "viewer/edit/state_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <trackmesh/write.h>

#include "base/fail.h"
#include "platform/file.h"
#include "platform/process.h"

static bool make_parents(char *path, trk_error *error) {
    for (char *slash = strchr(path + tm_volume_length(path) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists =
            tm_make_folder(path) || FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

bool state_file(char path[PATH_MAX], const char *name, bool create, trk_error *error) {
    char base[PATH_MAX];
    if (!tm_state_folder(base))
        return FAIL(error, TRK_ERROR_SYSTEM, "the environment names no home folder");
    if (snprintf(path, PATH_MAX, "%s/trackmesh/%s", base, name) >= PATH_MAX)
        return FAIL(error, TRK_ERROR_LIMIT, "the name of the state folder is too long");
    return !create || make_parents(path, error);
}

/* ---- Recent files: a text file with a name on each line ---- */

#define LIST_NAME "recent.txt"

static bool is_ordinary_file(const char *file) {
    return kind_of_file(file) == KIND_REGULAR;
}

/* Adds the stored names to those in the list, except a repeat of its first. */
static void append_stored(recent_files *list) {
    char path[PATH_MAX];
    FILE *stream = state_file(path, LIST_NAME, false, NULL) ? tm_open_to_read(path) : NULL;
    if (!stream)
        return;
    while (list->count < MAX_RECENT_FILES && fgets(list->names[list->count], PATH_MAX, stream)) {
        char *name = list->names[list->count];
        name[strcspn(name, "\n")] = '\0';
        list->count += is_absolute_name(name) && is_ordinary_file(name) &&
                       (list->count == 0 || strcmp(name, list->names[0]) != 0);
    }
    fclose(stream);
}

size_t recent_files_load(recent_files *list) {
    list->count = 0;
    append_stored(list);
    return list->count;
}

static bool write_list(FILE *stream, void *context, trk_error *error) {
    (void)error;
    const recent_files *list = context;
    for (size_t i = 0; i < list->count; i++)
        fprintf(stream, "%s\n", list->names[i]);
    return true;
}

void recent_files_add(const char *file) {
    recent_files list = {.count = 1};
    char path[PATH_MAX];
    if (strcmp(file, "-") == 0 || !is_ordinary_file(file) || !tm_real_name(file, list.names[0]) ||
        strchr(list.names[0], '\n') || !state_file(path, LIST_NAME, true, NULL))
        return;
    append_stored(&list);
    trk_write_file(path, write_list, &list, NULL);
}
