/* Watching a file by its status, which works on any file system. */
#include "viewer/document/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

/* Zero for what cannot be read twice, such as standard input or a pipe. */
static struct stat status_of(const char *file) {
    struct stat status;
    bool regular = strcmp(file, "-") != 0 && stat(file, &status) == 0 && S_ISREG(status.st_mode);
    return regular ? status : (struct stat){0};
}

static bool is_same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool source_open(source *s, const char *file, trk_error *error) {
    if (!(s->file = strdup(file)))
        return fail_memory(error);
    source_stamp(s);
    return true;
}

void source_close(source *s) {
    free(s->file);
    s->file = NULL;
}

void source_stamp(source *s) {
    s->read = s->seen = status_of(s->file);
}

bool source_poll(source *s) {
    struct stat now = status_of(s->file);
    bool rewritten = is_same_version(&now, &s->seen) && !is_same_version(&now, &s->read);
    s->seen = now;
    if (rewritten)
        s->read = now;
    return rewritten;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first = status_of(a);
    struct stat second = status_of(b);
    return first.st_nlink > 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
