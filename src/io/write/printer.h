/* Printing many lines. Runs of items are put into blocks of text on all the threads, while the
 * caller's writes the blocks before them. The text does not depend on the number of threads. */
#ifndef IO_WRITE_PRINTER_H
#define IO_WRITE_PRINTER_H

#include "base/digits.h"
#include "io/write/bytes.h"
#include "io/write/writing.h"

enum { TEXT_LINE_BYTES = 16 * NUMBER_BYTES };

typedef struct text_block {
    byte_list bytes; /* whose size is not kept */
    char *end;       /* there is room here for TEXT_LINE_BYTES */
    char *limit;     /* of `end` */
} text_block;

/* Starts as zeros. */
typedef struct printer {
    text_block blocks[MAX_POOL_SLOTS];
    size_t fresh_bytes; /* written, but not yet sent on to the disk */
} printer;

void tm_printer_free(printer *own);

/* If memory runs out, the block fails and starts again. */
void tm_block_grow(text_block *block);

/* Keeps what was put, up to `end`. */
static inline void keep_text(text_block *block, char *end) {
    block->end = end;
    if (end > block->limit)
        tm_block_grow(block);
}

/* The same, with `last` in place of its last separator. */
static inline void keep_put(text_block *block, char *end, char last) {
    end[-1] = last;
    keep_text(block, end);
}

/* Prints the items in [first, end), on any thread. */
typedef void item_printer(const void *context, size_t first, size_t end, text_block *block);

typedef struct print_job {
    item_printer *print;
    const void *context;
    size_t count;
    size_t item_bytes; /* roughly */
    /* Progress, in paths, before and after. None is reported if they are equal. */
    double from, to;
} print_job;

/* It stops early, which is no failure, once the writing has. Errors: MEMORY. */
bool tm_print_items(const writing *to, print_job job);

#endif
