/* The log of a model's changes. Whatever is worked out from the track, be it the scene, the laps,
 * the ground or a copy for another thread, keeps a mark of how far it has read, and asks here
 * whether it is out of date. Only the latest entries are kept in full. */
#ifndef VIEWER_EDIT_JOURNAL_H
#define VIEWER_EDIT_JOURNAL_H

#include <trackmesh/base.h>

enum { JOURNAL_SIZE = 256 };

typedef enum change_kind {
    CHANGE_KNOTS,    /* of one path */
    CHANGE_PATHS,    /* whole paths */
    CHANGE_SETTINGS, /* what belongs to the whole track */
    CHANGE_ANYTHING, /* not by an edit: the demo has moved, or rows have arrived */
    CHANGE_MESHING,  /* the track is the same, and its trk_meshed is a new object */
    CHANGE_KIND_COUNT
} change_kind;

/* From `first` on, `removed` knots of `path`, or that many paths, gave way to `added`. */
typedef struct journal_entry {
    change_kind kind;
    size_t path, first, removed, added;
} journal_entry;

typedef struct journal {
    uint64_t identity; /* differs for every track that is opened */
    uint64_t count;    /* of all entries so far */
    uint64_t count_at_last[CHANGE_KIND_COUNT];
    journal_entry entries[JOURNAL_SIZE];
} journal;

/* How far a journal has been read. Zero has read none. */
typedef struct journal_mark {
    uint64_t identity, count;
} journal_mark;

static inline void journal_add(journal *log, journal_entry entry) {
    log->entries[log->count++ % JOURNAL_SIZE] = entry;
    log->count_at_last[entry.kind] = log->count;
}

static inline journal_mark journal_end(const journal *log) {
    return (journal_mark){log->identity, log->count};
}

/* A mark from another track's journal has everything to catch up on. */
static inline bool journal_has_news(const journal *log, journal_mark mark) {
    return mark.identity != log->identity || mark.count != log->count;
}

static inline bool journal_has_news_of(const journal *log, journal_mark mark, change_kind kind) {
    return mark.identity != log->identity || log->count_at_last[kind] > mark.count;
}

#endif
