/* Which of many numbered things have changed since a given revision.
 *
 * The ids form one list, with the last to change first. A reader walks it until it meets a revision
 * that it has seen. So any number of readers can follow at their own pace, each pays only for what
 * changed, and noting a change never allocates. */
#ifndef TRACK_CHANGE_LOG_H
#define TRACK_CHANGE_LOG_H

#include <trackmesh/host.h>

#define NO_ID UINT32_MAX

typedef struct change {
    uint64_t revision; /* 0 until the id is first noted */
    uint32_t older, newer;
} change;

/* Starts as zeros. */
typedef struct change_log {
    change *changes; /* by id */
    size_t capacity;
    uint32_t newest;
    uint64_t revision; /* of the newest; 0 while the list is empty */
} change_log;

/* Makes room for the ids below `id_count`. */
bool tm_change_log_reserve(change_log *log, const trk_allocator *allocator, size_t id_count);
void tm_change_log_free(change_log *log, const trk_allocator *allocator);

/* `revision` is above 0, and not below the log's. */
void tm_change_log_note(change_log *log, uint32_t id, uint64_t revision);

/* These two walk the ids that changed after `since`, newest first, and end with NO_ID. */
static inline uint32_t change_log_first(const change_log *log, uint64_t since) {
    return log->revision > since ? log->newest : NO_ID;
}

static inline uint32_t change_log_next(const change_log *log, uint32_t id, uint64_t since) {
    uint32_t older = log->changes[id].older;
    return older != NO_ID && log->changes[older].revision > since ? older : NO_ID;
}

#endif
