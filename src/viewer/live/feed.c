/* Following a pipe or a file. */
#include "viewer/live/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "platform/clock.h"

enum { BLOCK_BYTES = 16384 };

static bool is_standard_input(const feed *f) {
    return strcmp(f->file, "-") == 0;
}

bool feed_open(feed *f, const char *file, const trk_read_desc *options, trk_error *error) {
    feed opened = {.file = file, .options = *options, .descriptor = STDIN_FILENO};
    bool piped = is_standard_input(&opened);
    trk_rows_desc desc = {.name = piped ? "standard input" : file, .read = *options};
    struct stat status;
    if (!piped && stat(file, &status) == 0 && S_ISREG(status.st_mode))
        desc.flags = TRK_ROWS_LOOK_AHEAD;
    if (!(opened.reader = trk_rows_create(&desc, error)))
        return false;
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer. */
    if (!piped && (opened.descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        set_error(error, TRK_ERROR_INPUT, "%s: %s", file, strerror(errno));
        trk_rows_destroy(opened.reader);
        return false;
    }
    feed_stop(f);
    *f = opened;
    return true;
}

void feed_stop(feed *f) {
    if (f->reader && !is_standard_input(f))
        close(f->descriptor);
    trk_rows_destroy(f->reader);
    f->reader = NULL;
    f->behind = false;
}

static bool take_rows(feed *f, row_taker *take, void *context, trk_error *error) {
    for (;;) {
        trk_row row;
        trk_error fault;
        trk_row_result result = trk_rows_next(f->reader, &row, &fault);
        if (result == TRK_ROW_NONE)
            return true;
        if (result == TRK_ROW_READY)
            result = take(context, f, &row, &fault);
        if (result == TRK_ROW_FAILED)
            return FAIL(error, fault.status, "%s", fault.message);
        if (result == TRK_ROW_BAD)
            f->last_bad_row = fault;
        f->bad_row_count += result == TRK_ROW_BAD;
        f->row_count += result == TRK_ROW_READY;
    }
}

/* Its size would not do: a file that is started again may be longer by the time that we look. */
static bool was_rewritten(const feed *f) {
    struct stat named;
    struct stat opened;
    if (is_standard_input(f) || stat(f->file, &named) != 0 || !S_ISREG(named.st_mode) ||
        fstat(f->descriptor, &opened) != 0)
        return false;
    char tail[FEED_TAIL_BYTES];
    ssize_t size = (ssize_t)f->tail_size;
    return named.st_ino != opened.st_ino ||
           pread(f->descriptor, tail, f->tail_size, f->offset - size) != size ||
           memcmp(tail, f->tail, f->tail_size) != 0;
}

static void note_tail(feed *f, const char *block, size_t size) {
    size_t added = size < FEED_TAIL_BYTES ? size : FEED_TAIL_BYTES;
    size_t kept = f->tail_size < FEED_TAIL_BYTES - added ? f->tail_size : FEED_TAIL_BYTES - added;
    memmove(f->tail, f->tail + f->tail_size - kept, kept);
    memcpy(f->tail + kept, block + size - added, added);
    f->tail_size = kept + added;
    f->offset += (off_t)size;
}

/* Sets `behind` if there was something to read. */
static bool read_block(feed *f, row_taker *take, void *context, trk_error *error) {
    f->behind = false;
    if (poll(&(struct pollfd){.fd = f->descriptor, .events = POLLIN}, 1, 0) <= 0)
        return true;
    char block[BLOCK_BYTES];
    ssize_t size = read(f->descriptor, block, sizeof block);
    if (size < 0)
        return errno == EAGAIN || errno == EINTR ||
               FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", f->file, strerror(errno));
    if (size == 0 && !is_standard_input(f))
        return true; /* a file may grow, and a named pipe may get another writer */
    note_tail(f, block, (size_t)size);
    f->behind = true;
    if (!trk_rows_feed(f->reader, block, (size_t)size, error) ||
        !take_rows(f, take, context, error))
        return false;
    if (size == 0)
        feed_stop(f);
    return true;
}

bool feed_poll(feed *f, row_taker *take, void *context, double seconds, trk_error *error) {
    double deadline = clock_seconds() + seconds;
    bool ok = !was_rewritten(f) || feed_open(f, f->file, &f->options, error);
    do {
        ok = ok && read_block(f, take, context, error);
    } while (ok && f->behind && clock_seconds() < deadline);
    if (!ok)
        feed_stop(f);
    return ok;
}
