/* Following a stream on Windows, which has no one way to ask whether a read would wait. */
#include "platform/stream.h"

#include <io.h>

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
    return _read(_fileno(stream), bytes, size < INT_MAX ? (unsigned)size : INT_MAX);
}

bool tm_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size) {
    int descriptor = _fileno(stream);
    int64_t before = _telli64(descriptor);
    bool is_whole = _lseeki64(descriptor, (int64_t)offset, SEEK_SET) >= 0 &&
                    tm_stream_read(stream, bytes, size) == (ptrdiff_t)size;
    return _lseeki64(descriptor, before, SEEK_SET) >= 0 && is_whole;
}

/* _isatty would take NUL for one. */
bool tm_stream_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}
