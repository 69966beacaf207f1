/* Following a pipe or a file. */
#include "viewer/live/feed.h"

#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "platform/stream.h"

enum { BLOCK_BYTES = 16384 };

static bool is_standard_input(const feed *f) {
    return strcmp(f->file, "-") == 0;
}

bool feed_open(feed *f, const char *file, const trk_read_desc *options, trk_error *error) {
    feed opened = {.file = file, .options = *options, .stream = stdin};
    bool piped = is_standard_input(&opened);
    trk_rows_desc desc = {.name = piped ? "standard input" : file, .read = *options};
    if (!piped && kind_of_file(file) == KIND_REGULAR)
        desc.flags = TRK_ROWS_LOOK_AHEAD;
    if (!(opened.reader = trk_rows_create(&desc, error)))
        return false;
    if (!piped && !(opened.stream = tm_open_to_follow(file))) {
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
        fclose(f->stream);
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
    file_facts named = is_standard_input(f) ? (file_facts){0} : tm_file_facts(f->file);
    if (named.kind != KIND_REGULAR)
        return false;
    file_facts opened = tm_stream_facts(f->stream);
    char tail[FEED_TAIL_BYTES];
    return !is_same_inode(&named, &opened) ||
           !tm_stream_read_at(f->stream, f->offset - f->tail_size, tail, f->tail_size) ||
           memcmp(tail, f->tail, f->tail_size) != 0;
}

static void note_tail(feed *f, const char *block, size_t size) {
    size_t added = size < FEED_TAIL_BYTES ? size : FEED_TAIL_BYTES;
    size_t kept = f->tail_size < FEED_TAIL_BYTES - added ? f->tail_size : FEED_TAIL_BYTES - added;
    memmove(f->tail, f->tail + f->tail_size - kept, kept);
    memcpy(f->tail + kept, block + size - added, added);
    f->tail_size = kept + added;
    f->offset += size;
}

/* Sets `behind` if there was something to read. */
static bool read_block(feed *f, row_taker *take, void *context, trk_error *error) {
    f->behind = false;
    if (!tm_stream_is_ready(f->stream))
        return true;
    char block[BLOCK_BYTES];
    ptrdiff_t size = tm_stream_read(f->stream, block, sizeof block);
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
