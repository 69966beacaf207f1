/* Following a stream on Windows, which has no one way to ask whether a read would wait. */
#include "platform/stream.h"

#include "base/array.h"
#include "platform/windows/names.h"

/* Here a named pipe does not exist until its writer has made it. */
FILE *tm_open_to_follow(const char *name) {
    return tm_open_to_read(name);
}

/* A console gives nothing until a whole line has been typed. */
static bool has_whole_line(HANDLE console) {
    INPUT_RECORD events[1024];
    DWORD count = 0;
    if (!PeekConsoleInputW(console, events, COUNT_OF(events), &count))
        return true;
    for (DWORD i = 0; i < count; i++) {
        const KEY_EVENT_RECORD *key = &events[i].Event.KeyEvent;
        if (events[i].EventType == KEY_EVENT && key->bKeyDown && key->uChar.UnicodeChar == L'\r')
            return true;
    }
    return false;
}

bool tm_stream_is_ready(FILE *stream) {
    HANDLE handle = handle_of(stream);
    DWORD waiting = 0;
    if (GetFileType(handle) ==
        FILE_TYPE_PIPE) /* one whose writer has gone fails, and is at its end */
        return !PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL) || waiting > 0;
    return !tm_stream_is_terminal(stream) || has_whole_line(handle);
}

ptrdiff_t tm_stream_read(FILE *stream, void *bytes, size_t size) {
    DWORD count = 0;
    if (ReadFile(handle_of(stream), bytes, size < INT_MAX ? (DWORD)size : INT_MAX, &count, NULL) ||
        GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_MORE_DATA)
        return count;
    tm_fail_with_last_error();
    return -1;
}

bool tm_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size) {
    HANDLE handle = handle_of(stream);
    LARGE_INTEGER before, place = {.QuadPart = (LONGLONG)offset};
    if (!SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, &before, FILE_CURRENT))
        return false;
    bool is_whole = SetFilePointerEx(handle, place, NULL, FILE_BEGIN) &&
                    tm_stream_read(stream, bytes, size) == (ptrdiff_t)size;
    return SetFilePointerEx(handle, before, NULL, FILE_BEGIN) && is_whole;
}

/* _isatty would take NUL for one. */
bool tm_stream_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}
