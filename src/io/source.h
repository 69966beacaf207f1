/* The bytes of a file or of memory, a block at a time. Errors do not name the file. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <trackmesh/io.h>

enum { SOURCE_BLOCK = 1 << 16 };

typedef struct source {
    const char *name;
    const char *bytes; /* the current block; only the last is short, and then comes an empty one */
    size_t size;

    FILE *file; /* NULL for memory */
    char *buffer;
    uint64_t offset; /* of the current block's end */
    uint64_t total;  /* 0 for a pipe */
    trk_progress progress;
} source;

/* Both load the first block, without a UTF-8 byte-order mark. Close the source whatever the
 * result. */
bool tm_source_open(source *input, const char *file, trk_error *error);
bool tm_source_open_memory(source *input, const void *bytes, size_t size, const char *name,
                           trk_error *error);
void tm_source_close(source *input);

bool tm_source_advance(source *input, trk_error *error);

#endif
