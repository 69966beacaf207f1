/* What the two systems' tm_replace_file share. */
#ifndef PLATFORM_FILE_WRITING_H
#define PLATFORM_FILE_WRITING_H

#include <errno.h>

#include "base/fail.h"
#include "platform/file.h"

typedef struct file_writing {
    const char *file; /* as messages name it */
    file_filler *writer;
    void *context;
    trk_error *error;
} file_writing;

static inline bool fail_writing(const file_writing *job) {
    return FAIL(job->error, TRK_ERROR_SYSTEM, "%s: cannot write it: %s", job->file,
                strerror(errno));
}

static inline bool fill_stream(const file_writing *job, FILE *stream) {
    return job->writer(stream, job->context, job->error) &&
           ((fflush(stream) == 0 && !ferror(stream)) || fail_writing(job));
}

/* `stream` is NULL if it could not be opened. */
static inline bool fill_and_close(const file_writing *job, FILE *stream) {
    if (!stream)
        return fail_writing(job);
    bool filled = fill_stream(job, stream);
    return fclose(stream) == 0 ? filled : filled && fail_writing(job);
}

#endif
