/* A list of ids in the order of their last change. */
#include "track/change_log.h"

#include <assert.h>

#include "platform/memory.h"

bool tm_change_log_reserve(change_log *log, const trk_allocator *allocator, size_t id_count) {
    size_t old_capacity = log->capacity;
    if (!RESERVE(allocator, log->changes, log->capacity, id_count))
        return false;
    for (size_t id = old_capacity; id < log->capacity; id++)
        log->changes[id] = (change){0, NO_ID, NO_ID};
    return true;
}

void tm_change_log_free(change_log *log, const trk_allocator *allocator) {
    tm_release(allocator, log->changes);
}

void tm_change_log_note(change_log *log, uint32_t id, uint64_t revision) {
    assert(id < log->capacity && revision > 0 && revision >= log->revision);
    change *own = &log->changes[id];
    if (log->revision > 0 && log->newest != id) {
        if (own->older != NO_ID)
            log->changes[own->older].newer = own->newer;
        if (own->newer != NO_ID)
            log->changes[own->newer].older = own->older;
        own->older = log->newest;
        own->newer = NO_ID;
        log->changes[log->newest].newer = id;
    }
    log->newest = id;
    log->revision = own->revision = revision;
}
