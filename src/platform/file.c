/* Replacing a file in one step: the new content goes to another file in the same folder, is made to
 * reach the disk, and is then renamed over the old. */
#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"

enum { NAME_ATTEMPTS = 1000, NEW_FILE_MODE = 0666, MODE_BITS = 0777 };
#define OPEN_FILES "/proc/self/fd"

typedef struct job {
    const char *file;
    file_filler *writer;
    void *context;
    trk_error *error;
    const char *folder;
    char temporary[PATH_MAX]; /* empty while the new file has no name */
} job;

static bool fail_writing(const job *task) {
    return FAIL(task->error, TRK_ERROR_SYSTEM, "%s: cannot write it: %s", task->file,
                strerror(errno));
}

static bool fill(const job *task, FILE *stream) {
    return task->writer(stream, task->context, task->error) &&
           ((fflush(stream) == 0 && !ferror(stream)) || fail_writing(task));
}

static bool write_directly(const job *task) {
    FILE *stream = fopen(task->file, "wbe");
    if (!stream)
        return fail_writing(task);
    bool filled = fill(task, stream);
    return fclose(stream) == 0 ? filled : filled && fail_writing(task);
}

/* A file with no name leaves nothing behind if the program is killed. Returns -1 where the system
 * has no such files. */
static int open_unnamed(const job *task) {
#ifdef O_TMPFILE
    if (access(OPEN_FILES, F_OK) == 0)
        return open(task->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
#endif
    (void)task;
    return -1;
}

/* Gives an unused temporary name to the file `unnamed`, or to a new one if that is -1. Returns the
 * file, or -1. */
static int take_name(job *task, int unnamed) {
    char handle[sizeof OPEN_FILES + 16];
    snprintf(handle, sizeof handle, OPEN_FILES "/%d", unnamed);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(task->temporary, sizeof task->temporary, "%s/.trackmesh-%ld-%d.tmp", task->folder,
                 (long)getpid(), attempt);
        int result =
            unnamed < 0
                ? open(task->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE)
                : linkat(AT_FDCWD, handle, AT_FDCWD, task->temporary, AT_SYMLINK_FOLLOW);
        if (result >= 0)
            return unnamed < 0 ? result : unnamed;
        if (errno != EEXIST)
            break;
    }
    task->temporary[0] = '\0';
    return -1;
}

/* `old` is NULL if there is no file yet. */
static bool replace(job *task, const char *target, const struct stat *old) {
    int descriptor = open_unnamed(task);
    if (descriptor < 0)
        descriptor = take_name(task, -1);
    if (descriptor < 0)
        return fail_writing(task);
    if (old) /* where modes cannot be set, there are none to keep */
        fchmod(descriptor, old->st_mode & MODE_BITS);
    FILE *stream = fdopen(descriptor, "wb");
    bool done = stream ? fill(task, stream) : fail_memory(task->error);
    if (done &&
        (fsync(descriptor) != 0 || (!task->temporary[0] && take_name(task, descriptor) < 0) ||
         rename(task->temporary, target) != 0))
        done = fail_writing(task);
    if (stream)
        fclose(stream);
    else
        close(descriptor);
    if (!done && task->temporary[0])
        unlink(task->temporary);
    return done;
}

bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error) {
    job task = {.file = file, .writer = writer, .context = context, .error = error};
    if (strcmp(file, "-") == 0) {
        task.file = "standard output";
        return fill(&task, stdout);
    }
    struct stat old;
    bool exists = stat(file, &old) == 0;
    /* Behind a link to nowhere there is no old file to lose. */
    if (exists ? !S_ISREG(old.st_mode) : lstat(file, &old) == 0)
        return write_directly(&task);

    /* A link keeps pointing at its file, and a file that is read-only stays as it is. */
    char target[PATH_MAX];
    if (exists && (access(file, W_OK) != 0 || !realpath(file, target)))
        return fail_writing(&task);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", exists ? target : file);
    task.folder = dirname(folder);
    return replace(&task, exists ? target : file, exists ? &old : NULL);
}
