/* Following a stream on POSIX. */
#include "platform/stream.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

FILE *tm_open_to_follow(const char *name) {
    int descriptor = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "rb") : NULL;
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

bool tm_stream_is_ready(FILE *stream) {
    return poll(&(struct pollfd){.fd = fileno(stream), .events = POLLIN}, 1, 0) > 0;
}

ptrdiff_t tm_stream_read(FILE *stream, void *bytes, size_t size) {
    return read(fileno(stream), bytes, size);
}

bool tm_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size) {
    return pread(fileno(stream), bytes, size, (off_t)offset) == (ssize_t)size;
}

bool tm_stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}
