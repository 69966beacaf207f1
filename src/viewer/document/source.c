/* Watching a file by its status, which works on any file system. */
#include "viewer/document/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

/* Zero for what cannot be read twice, such as standard input or a pipe. */
static file_facts facts_of(const char *file) {
    return strcmp(file, "-") != 0 ? tm_file_facts(file) : (file_facts){0};
}

bool source_open(source *s, const char *file, trk_error *error) {
    if (!(s->file = strdup(file)))
        return fail_memory(error);
    source_stamp(s);
    s->held = s->read;
    return true;
}

void source_close(source *s) {
    free(s->file);
    s->file = NULL;
}

void source_stamp(source *s) {
    s->read = s->seen = facts_of(s->file);
}

bool source_poll(source *s) {
    file_facts now = facts_of(s->file);
    bool rewritten = is_same_version(&now, &s->seen) && !is_same_version(&now, &s->read);
    s->seen = now;
    if (rewritten)
        s->read = now;
    return rewritten;
}

bool source_has_changed(const source *s) {
    file_facts now = facts_of(s->file);
    return now.kind == KIND_REGULAR && !is_same_version(&now, &s->held);
}

bool is_same_file(const char *a, const char *b) {
    file_facts first = facts_of(a);
    file_facts second = facts_of(b);
    return is_same_inode(&first, &second);
}
