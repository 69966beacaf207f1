/* The latest changes to a track, for those that keep a copy of it. A reader that falls too far
 * behind has to copy everything again. */
#ifndef VIEWER_EDIT_JOURNAL_H
#define VIEWER_EDIT_JOURNAL_H

#include <trackmesh/base.h>

enum { JOURNAL_SIZE = 256 };

typedef enum change_kind {
    CHANGE_KNOTS,   /* of one path */
    CHANGE_PATHS,   /* whole paths */
    CHANGE_SETTINGS /* what belongs to the whole track */
} change_kind;

/* From `first` on, `removed` knots of `path`, or that many paths, gave way to `added`. */
typedef struct journal_entry {
    change_kind kind;
    size_t path, first, removed, added;
} journal_entry;

typedef struct journal {
    uint64_t identity; /* differs for every track that is opened */
    uint64_t count;    /* of all entries so far */
    journal_entry entries[JOURNAL_SIZE];
} journal;

/* Starts anew: for another track, or one that has changed with no entry. */
void journal_restart(journal *log);

static inline void journal_add(journal *log, journal_entry entry) {
    log->entries[log->count++ % JOURNAL_SIZE] = entry;
}

/* How far a journal has been read. Zero has read none. */
typedef struct journal_mark {
    uint64_t identity, count;
} journal_mark;

static inline journal_mark journal_end(const journal *log) {
    return (journal_mark){log->identity, log->count};
}

static inline bool journal_has_news(const journal *log, journal_mark mark) {
    return mark.identity != log->identity || mark.count != log->count;
}

#endif
