/* Watching a file by its status, which works on any file system. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "viewer/document/watched_file.h"

/* Zero for what cannot be read twice, such as standard input or a pipe. */
static file_facts facts_of(const char *file) {
    return strcmp(file, "-") != 0 ? tm_file_facts(file) : (file_facts){0};
}

bool watched_file_open(watched_file *watched, const char *file, trk_error *error) {
    if (!(watched->file = strdup(file)))
        return fail_memory(error);
    watched_file_stamp(watched);
    watched->held = watched->read;
    return true;
}

void watched_file_close(watched_file *watched) {
    free(watched->file);
    watched->file = NULL;
}

void watched_file_stamp(watched_file *watched) {
    watched->read = watched->seen = facts_of(watched->file);
}

bool watched_file_poll(watched_file *watched) {
    file_facts now = facts_of(watched->file);
    bool rewritten =
        is_same_version(&now, &watched->seen) && !is_same_version(&now, &watched->read);
    watched->seen = now;
    if (rewritten)
        watched->read = now;
    return rewritten;
}

bool watched_file_has_changed(const watched_file *watched) {
    file_facts now = facts_of(watched->file);
    return now.kind == KIND_REGULAR && !is_same_version(&now, &watched->held);
}

bool watched_file_is_growing(const watched_file *file) {
    return file->seen.inode == file->read.inode && file->seen.size > file->read.size;
}

bool is_same_file(const char *a, const char *b) {
    file_facts first = facts_of(a);
    file_facts second = facts_of(b);
    return is_same_inode(&first, &second);
}
