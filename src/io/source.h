/* The bytes of a file, of memory or of an archive's member, a block at a time. Every reader pulls
 * its bytes through here, so here is where the size limit is kept, progress is told and a read is
 * cancelled. Errors do not name the file. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <string.h>
#include <trackmesh/io.h>

enum { SOURCE_BLOCK = 1 << 16 };

typedef struct source source;

/* Fills the source's buffer, as far as there are bytes, and sets its size. */
typedef bool source_filler(source *input, trk_error *error);

struct source {
    const char *name;
    const char *bytes; /* the current block; only the last is short, and then comes an empty one */
    size_t size;
    uint64_t offset; /* of the current block's end */
    uint64_t total;  /* 0 for a pipe */

    const trk_allocator *allocator;
    trk_progress progress;
    trk_cancel_check *cancelled;

    source_filler *fill; /* NULL for memory */
    char *buffer;
    FILE *file;
    void *member; /* for a filler that is not a file's */
};

static inline source source_of_file(const char *file) {
    return (source){.name = strcmp(file, "-") == 0 ? "standard input" : file};
}

static inline source source_of_memory(const void *bytes, size_t size, const char *name) {
    return (source){.name = name ? name : "input", .bytes = size ? bytes : "", .total = size};
}

/* Opens `file`, unless it is NULL, and loads the first block without a UTF-8 byte-order mark. Close
 * the source whatever the result. */
bool tm_source_start(source *input, const char *file, trk_error *error);

bool tm_source_advance(source *input, trk_error *error);
void tm_source_close(source *input);

/* For telling formats apart. Whether the current block holds a text, in any letter case; and the
 * character at `index` among those that are not white space or UTF-16's extra bytes, or 0. */
bool tm_source_holds(const source *input, const char *text);
char tm_source_peek(const source *input, size_t index);

static inline bool is_utf16_mark(char byte) {
    return byte == '\xff' || byte == '\xfe';
}

#endif
