/* Following a pipe or a file. */
#include "viewer/live/live.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/fail.h"
#include "platform/clock.h"

enum { BLOCK_BYTES = 16384 };

static const double DEFAULT_WIDTH = 4; /* the track's size is not known in time to suit it */

static bool is_standard_input(const live *feed) {
    return strcmp(feed->file, "-") == 0;
}

bool live_open(live *feed, const char *file, const trk_read_desc *options, trk_error *error) {
    live opened = {.file = file, .options = *options, .descriptor = STDIN_FILENO};
    bool piped = is_standard_input(&opened);
    trk_rows_desc desc = {.name = piped ? "standard input" : file, .read = *options};
    if (!(opened.rows = trk_rows_create(&desc, error)))
        return false;
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer. */
    if (!piped && (opened.descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        set_error(error, TRK_ERROR_INPUT, "%s: %s", file, strerror(errno));
        trk_rows_destroy(opened.rows);
        return false;
    }
    live_stop(feed);
    *feed = opened;
    return true;
}

void live_stop(live *feed) {
    if (feed->rows && !is_standard_input(feed))
        close(feed->descriptor);
    trk_rows_destroy(feed->rows);
    feed->rows = NULL;
    feed->behind = false;
}

static bool start_track(const live *feed, editor *ed, trk_error *error) {
    trk_rows_info info = trk_rows_describe(feed->rows);
    const trk_read_desc *options = &feed->options;
    trk_frame usual_frame = info.origin ? TRK_FRAME_FIXED : TRK_FRAME_AUTO;
    trk_path_desc desc = {.closed = options->closure == TRK_CLOSURE_CLOSED,
                          .curve = options->curve ? *options->curve : TRK_CURVE_SPLINE,
                          .frame = options->frame ? *options->frame : usual_frame};
    trk_channel channels[TRK_MAX_COLUMNS];
    for (size_t i = 0; i < info.channel_count; i++)
        channels[i] = (trk_channel){.name = info.channel_names[i]};
    trk_path_details details = {.channels = channels, .channel_count = info.channel_count};
    if (options->profile)
        details.profile = *options->profile;

    trk_track *track = trk_track_create(info.origin, error);
    if (track && trk_track_insert_path(track, 0, &desc, &details, error))
        return editor_open(ed, track, &ed->model.options, error);
    trk_track_destroy(track);
    return false;
}

static bool append(live *feed, editor *ed, trk_row *row, trk_error *error) {
    if (feed->row_count == 0 && !start_track(feed, ed, error))
        return false;
    if (!row->has_width)
        row->knot.width_left = row->knot.width_right = DEFAULT_WIDTH / 2;
    if (!trk_track_splice(ed->model.track, 0, feed->row_count, 0, &row->knot, 1, row->values,
                          error))
        return false;
    feed->row_count++;
    return true;
}

static bool take_rows(live *feed, editor *ed, trk_error *error) {
    size_t before = feed->row_count;
    trk_row row;
    trk_error fault;
    bool good = true;
    for (trk_row_result result;
         good && (result = trk_rows_next(feed->rows, &row, &fault)) != TRK_ROW_NONE;) {
        if (result == TRK_ROW_FAILED) {
            good = FAIL(error, fault.status, "%s", fault.message);
        } else if (result == TRK_ROW_BAD) {
            feed->bad_row_count++;
            feed->last_bad_row = fault;
        } else {
            good = append(feed, ed, &row, error);
        }
    }
    /* The rows before a failure are shown too. */
    return (feed->row_count == before || model_refresh(&ed->model, good ? error : NULL)) && good;
}

/* Its size would not do: a file that is started again may be longer by the time that we look. */
static bool was_rewritten(const live *feed) {
    struct stat named;
    struct stat opened;
    if (is_standard_input(feed) || stat(feed->file, &named) != 0 || !S_ISREG(named.st_mode) ||
        fstat(feed->descriptor, &opened) != 0)
        return false;
    char tail[LIVE_TAIL_BYTES];
    ssize_t size = (ssize_t)feed->tail_size;
    return named.st_ino != opened.st_ino ||
           pread(feed->descriptor, tail, feed->tail_size, feed->offset - size) != size ||
           memcmp(tail, feed->tail, feed->tail_size) != 0;
}

static void note_tail(live *feed, const char *block, size_t size) {
    size_t added = size < LIVE_TAIL_BYTES ? size : LIVE_TAIL_BYTES;
    size_t kept =
        feed->tail_size < LIVE_TAIL_BYTES - added ? feed->tail_size : LIVE_TAIL_BYTES - added;
    memmove(feed->tail, feed->tail + feed->tail_size - kept, kept);
    memcpy(feed->tail + kept, block + size - added, added);
    feed->tail_size = kept + added;
    feed->offset += (off_t)size;
}

/* Sets `behind` if there was something to read. */
static bool read_block(live *feed, editor *ed, trk_error *error) {
    feed->behind = false;
    if (poll(&(struct pollfd){.fd = feed->descriptor, .events = POLLIN}, 1, 0) <= 0)
        return true;
    char block[BLOCK_BYTES];
    ssize_t size = read(feed->descriptor, block, sizeof block);
    if (size < 0)
        return errno == EAGAIN || errno == EINTR ||
               FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", feed->file, strerror(errno));
    if (size == 0 && !is_standard_input(feed))
        return true; /* a file may grow, and a named pipe may get another writer */
    note_tail(feed, block, (size_t)size);
    feed->behind = true;
    if (!trk_rows_feed(feed->rows, block, (size_t)size, error) || !take_rows(feed, ed, error))
        return false;
    if (size == 0)
        live_stop(feed);
    return true;
}

bool live_poll(live *feed, editor *ed, double seconds, trk_error *error) {
    double deadline = clock_seconds() + seconds;
    bool ok = !was_rewritten(feed) || live_open(feed, feed->file, &feed->options, error);
    do {
        ok = ok && read_block(feed, ed, error);
    } while (ok && feed->behind && clock_seconds() < deadline);
    if (!ok)
        live_stop(feed);
    return ok;
}
