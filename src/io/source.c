/* The bytes of a file or of memory, a block at a time. */
#include "io/source.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "track/text.h"

static bool fail_reading(trk_error *error) {
    if (errno == ENOMEM)
        return fail_memory(error);
    trk_status status = errno == EIO || errno == EMFILE ? TRK_ERROR_SYSTEM : TRK_ERROR_INPUT;
    return FAIL(error, status, "cannot read it: %s", strerror(errno));
}

bool tm_source_advance(source *input, trk_error *error) {
    if (input->total > TRK_MAX_FILE_BYTES || input->offset > TRK_MAX_FILE_BYTES)
        return FAIL(error, TRK_ERROR_LIMIT, "the file is over the limit of %g GB",
                    TRK_MAX_FILE_BYTES / 1e9);
    if (input->file) {
        input->bytes = input->buffer;
        input->size = feof(input->file) ? 0 : fread(input->buffer, 1, SOURCE_BLOCK, input->file);
        if (ferror(input->file))
            return fail_reading(error);
    } else {
        uint64_t rest = input->total - input->offset;
        input->bytes += input->size;
        input->size = rest < SOURCE_BLOCK ? (size_t)rest : SOURCE_BLOCK;
    }
    input->offset += input->size;
    if (input->progress.report)
        input->progress.report(input->progress.context,
                               input->total ? (double)input->offset / (double)input->total : NAN);
    return true;
}

static bool load_first_block(source *input, trk_error *error) {
    if (!tm_source_advance(input, error))
        return false;
    size_t mark = strlen(UTF8_MARK);
    if (input->size >= mark && memcmp(input->bytes, UTF8_MARK, mark) == 0) {
        input->bytes += mark;
        input->size -= mark;
    }
    return true;
}

bool tm_source_open(source *input, const char *file, trk_error *error) {
    bool standard = strcmp(file, "-") == 0;
    *input = (source){.name = standard ? "standard input" : file};
    input->file = standard ? stdin : fopen(file, "rbe");
    if (!input->file)
        return fail_reading(error);
    struct stat status;
    if (fstat(fileno(input->file), &status) == 0 && S_ISREG(status.st_mode))
        input->total = (uint64_t)status.st_size;
    input->buffer = malloc(SOURCE_BLOCK);
    return input->buffer ? load_first_block(input, error) : fail_memory(error);
}

bool tm_source_open_memory(source *input, const void *bytes, size_t size, const char *name,
                           trk_error *error) {
    *input = (source){.name = name ? name : "input", .bytes = size ? bytes : "", .total = size};
    return load_first_block(input, error);
}

void tm_source_close(source *input) {
    if (input->file && input->file != stdin)
        fclose(input->file);
    free(input->buffer);
}
