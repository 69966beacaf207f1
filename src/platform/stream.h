/* Following a pipe or a growing file, whose bytes are wanted as soon as they arrive. These reads
 * pass the stream's buffer by, so do not mix them with fread. */
#ifndef PLATFORM_STREAM_H
#define PLATFORM_STREAM_H

#include "platform/file.h"

/* As tm_open_to_read, but a named pipe need not have its writer yet. */
FILE *tm_open_to_follow(const char *name);

/* Whether tm_stream_read would return at once. */
bool tm_stream_is_ready(FILE *stream);

/* Waits for the first byte only. Returns the count, 0 at the end, or -1 with errno set. */
ptrdiff_t tm_stream_read(FILE *stream, void *bytes, size_t size);

/* Reads all of `size` from a place in a regular file, and leaves the stream where it was. */
bool tm_stream_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size);

bool tm_stream_is_terminal(FILE *stream);

#endif
