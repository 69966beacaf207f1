/* The bytes of a file, of memory or of an archive's member, a block at a time. */
#include "io/source.h"

#include <assert.h>
#include <errno.h>

#include "base/fail.h"
#include "platform/file.h"
#include "track/progress.h"
#include "track/text.h"

static bool fail_reading(trk_error *error) {
    if (errno == ENOMEM)
        return fail_memory(error);
    trk_status status = errno == EIO || errno == EMFILE ? TRK_ERROR_SYSTEM : TRK_ERROR_INPUT;
    return FAIL(error, status, "cannot read it: %s", strerror(errno));
}

static bool fill_from_file(source *input, trk_error *error) {
    input->size = feof(input->file) ? 0 : fread(input->buffer, 1, SOURCE_BLOCK, input->file);
    return !ferror(input->file) || fail_reading(error);
}

bool tm_source_advance(source *input, trk_error *error) {
    if (input->total > TRK_MAX_FILE_BYTES || input->offset > TRK_MAX_FILE_BYTES)
        return FAIL(error, TRK_ERROR_LIMIT, "the file is over the limit of %g GB",
                    TRK_MAX_FILE_BYTES / 1e9);
    if (input->fill) {
        input->bytes = input->buffer;
        if (!input->fill(input, error))
            return false;
    } else {
        uint64_t rest = input->total - input->offset;
        input->bytes += input->size;
        input->size = rest < SOURCE_BLOCK ? (size_t)rest : SOURCE_BLOCK;
    }
    input->offset += input->size;
    double share = input->total ? lesser((double)input->offset / (double)input->total, 1) : NAN;
    return tm_progress_continues(&input->progress, input->cancelled, share, error);
}

static bool open_file(source *input, const char *file, trk_error *error) {
    input->file = strcmp(file, "-") == 0 ? tm_standard_input() : tm_open_to_read(file);
    if (!input->file)
        return fail_reading(error);
    input->total = tm_stream_facts(input->file).size;
    input->fill = fill_from_file;
    return true;
}

bool tm_source_start(source *input, const char *file, trk_error *error) {
    if (file && !open_file(input, file, error))
        return false;
    if (input->fill) {
        input->buffer = tm_allocate(input->allocator, SOURCE_BLOCK, 1);
        if (!input->buffer)
            return fail_memory(error);
    }
    if (!tm_source_advance(input, error))
        return false;
    size_t mark = strlen(UTF8_MARK);
    if (input->size >= mark && memcmp(input->bytes, UTF8_MARK, mark) == 0) {
        input->bytes += mark;
        input->size -= mark;
    }
    return true;
}

void tm_source_close(source *input) {
    if (input->file && input->file != stdin)
        fclose(input->file);
    tm_release(input->allocator, input->buffer);
}

bool tm_source_holds(const source *input, const char *text) {
    const char *end = input->bytes + input->size;
    size_t length = strlen(text);
    assert(!is_lower(to_lower(*text))); /* so that memchr can look for it */
    for (const char *at = input->bytes; (at = memchr(at, *text, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= length && strncasecmp(at, text, length) == 0)
            return true;
    return false;
}

char tm_source_peek(const source *input, size_t index) {
    for (const char *at = input->bytes; at < input->bytes + input->size; at++)
        if (*at && !is_space(*at) && !is_utf16_mark(*at) && index-- == 0)
            return *at;
    return '\0';
}
