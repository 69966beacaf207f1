/* Finding a draft by its name, in a time that does not grow with their number. */
#ifndef IO_READ_NAME_INDEX_H
#define IO_READ_NAME_INDEX_H

#include "io/read/reading.h"

/* Starts as zeros. Release its slots with the reading's allocator. */
typedef struct name_index {
    uint32_t *slots; /* a draft's index + 1, or 0 */
    size_t slot_count;
} name_index;

/* The draft of this name, which is started if there is none. */
draft *tm_draft_named(reading *from, name_index *index, const char *name);

#endif
