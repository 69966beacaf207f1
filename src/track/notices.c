/* A track's notices: what was skipped or guessed while it was made. */
#include "base/fail.h"
#include "platform/memory.h"
#include "track/text.h"
#include "track/track.h"

enum { MAX_NOTICES = 100 };

bool tm_track_add_notice(trk_track *track, trk_notice_kind kind, trk_error *error,
                         const char *format, ...) {
    char text[TRK_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const trk_allocator *allocator = &track->host.allocator;
    notice_list *list = &track->notices;
    for (size_t i = 0; i < list->count; i++)
        if (i + 1 == MAX_NOTICES || strcmp(list->texts[i], text) == 0)
            return true;
    if (!RESERVE(allocator, list->texts, list->text_capacity, list->count + 1) ||
        !RESERVE(allocator, list->kinds, list->kind_capacity, list->count + 1))
        return fail_memory(error);
    char *copy = tm_text_copy_with(allocator, text);
    if (!copy)
        return fail_memory(error);
    list->kinds[list->count] = kind;
    list->texts[list->count++] = copy;
    return true;
}

void tm_track_drop_notices(trk_track *track, trk_notice_kind kind) {
    notice_list *list = &track->notices;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->kinds[i] == kind) {
            tm_release(&track->host.allocator, list->texts[i]);
        } else {
            list->kinds[kept] = list->kinds[i];
            list->texts[kept++] = list->texts[i];
        }
    }
    list->count = kept;
}

void tm_track_free_notices(trk_track *track) {
    for (size_t i = 0; i < track->notices.count; i++)
        tm_release(&track->host.allocator, track->notices.texts[i]);
    tm_release(&track->host.allocator, track->notices.texts);
    tm_release(&track->host.allocator, track->notices.kinds);
}
