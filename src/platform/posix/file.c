/* Files and folders on POSIX. */
#include "platform/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file_writing.h"
#include "platform/memory.h"

enum { NAME_ATTEMPTS = 1000, NEW_FILE_MODE = 0666, MODE_BITS = 0777 };
/* Linux caches large writes that start at round offsets in large pages, in half the time. */
enum { WRITTEN_AT_ONCE = 1 << 18 };
#define OPEN_FILES "/proc/self/fd"

bool tm_real_name(const char *name, char real[PATH_MAX]) {
    return realpath(name, real) != NULL;
}

static file_facts facts_of(const struct stat *status) {
    mode_t mode = status->st_mode;
    if (S_ISREG(mode))
        return (file_facts){KIND_REGULAR, status->st_dev, status->st_ino, (uint64_t)status->st_size,
                            status->st_mtim};
    return (file_facts){.kind = S_ISDIR(mode)    ? KIND_FOLDER
                                : S_ISFIFO(mode) ? KIND_PIPE
                                                 : KIND_DEVICE};
}

file_facts tm_file_facts(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 ? facts_of(&status) : (file_facts){0};
}

file_facts tm_stream_facts(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? facts_of(&status) : (file_facts){0};
}

FILE *tm_open_to_read(const char *name) {
    return fopen(name, "rbe");
}

FILE *tm_standard_input(void) {
    return stdin;
}

FILE *tm_open_memory(const void *bytes, size_t size) {
    return fmemopen((void *)bytes, size, "rb");
}

FILE *tm_open_temporary(void) {
    return tmpfile();
}

void tm_expect_size(FILE *stream, uint64_t size) {
#ifdef FALLOC_FL_KEEP_SIZE
    if (stream != stdout && size > WRITTEN_AT_ONCE)
        fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
#endif
    (void)stream, (void)size;
}

void tm_start_writeback(FILE *stream) {
#ifdef POSIX_FADV_DONTNEED
    if (stream != stdout)
        posix_fadvise(fileno(stream), 0, 0, POSIX_FADV_DONTNEED);
#endif
    (void)stream;
}

bool tm_remove_file(const char *name) {
    return unlink(name) == 0;
}

FILE *tm_open_locked(const char *name, bool is_new) {
    int flags = O_RDWR | O_CREAT | O_CLOEXEC | (is_new ? O_EXCL : 0);
    int descriptor = open(name, flags, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return NULL;
    /* Where the file system has no locks, a new file is still worth having. */
    bool is_ours = flock(descriptor, LOCK_EX | LOCK_NB) == 0 || is_new;
    FILE *stream = is_ours ? fdopen(descriptor, "r+b") : NULL;
    if (!stream)
        close(descriptor);
    return stream;
}

bool tm_make_folder(const char *name) {
    return mkdir(name, S_IRWXU) == 0 || errno == EEXIST;
}

bool tm_make_temporary_folder(char name[PATH_MAX]) {
    const char *parent = getenv("TMPDIR");
    snprintf(name, PATH_MAX, "%s/trackmesh-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(name) != NULL;
}

bool tm_remove_folder(const char *name) {
    return rmdir(name) == 0;
}

/* Some file systems give no types at all. */
static bool leads_to_folder(DIR *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

bool tm_list_folder(const char *folder, entry_visitor *visit, void *context) {
    DIR *list = opendir(folder);
    if (!list)
        return false;
    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(list));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            going = visit(context, entry->d_name, leads_to_folder(list, entry));
    closedir(list);
    return true;
}

/* ---- Replacing a file in one step ----
 *
 * The new content goes to another file in the same folder, is made to reach the disk, and is then
 * renamed over the old. */

typedef struct replacement {
    const char *folder;
    char temporary[PATH_MAX]; /* empty while the new file has no name */
} replacement;

/* A file with no name leaves nothing behind if the program is killed. Returns -1 where the system
 * has no such files. */
static int open_unnamed(const replacement *task) {
#ifdef O_TMPFILE
    if (access(OPEN_FILES, F_OK) == 0)
        return open(task->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
#endif
    (void)task;
    return -1;
}

/* Gives an unused temporary name to the file `unnamed`, or to a new one if that is -1. Returns the
 * file, or -1. */
static int take_name(replacement *task, int unnamed) {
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
static bool replace(const file_writing *job, const char *target, const struct stat *old) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", target);
    replacement *task = &(replacement){.folder = dirname(folder)};
    int descriptor = open_unnamed(task);
    if (descriptor < 0)
        descriptor = take_name(task, -1);
    if (descriptor < 0)
        return fail_writing(job);
    if (old) /* where modes cannot be set, there are none to keep */
        fchmod(descriptor, old->st_mode & MODE_BITS);
    char *buffer = tm_allocate(NULL, WRITTEN_AT_ONCE, 1);
    FILE *stream = buffer ? fdopen(descriptor, "wb") : NULL;
    if (stream)
        setvbuf(stream, buffer, _IOFBF, WRITTEN_AT_ONCE);
    bool done = stream ? fill_stream(job, stream) : fail_memory(job->error);
    if (done &&
        (fsync(descriptor) != 0 || (!task->temporary[0] && take_name(task, descriptor) < 0) ||
         rename(task->temporary, target) != 0))
        done = fail_writing(job);
    if (stream)
        fclose(stream);
    else
        close(descriptor);
    tm_release(NULL, buffer);
    if (!done && task->temporary[0])
        unlink(task->temporary);
    return done;
}

bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error) {
    file_writing job = {file, writer, context, error};
    if (strcmp(file, "-") == 0) {
        job.file = "standard output";
        return fill_stream(&job, stdout);
    }
    struct stat old;
    bool exists = stat(file, &old) == 0;
    /* Behind a link to nowhere there is no old file to lose. */
    if (exists ? !S_ISREG(old.st_mode) : lstat(file, &old) == 0)
        return fill_and_close(&job, fopen(file, "wbe"));

    /* A link keeps pointing at its file, and a file that is read-only stays as it is. */
    char target[PATH_MAX];
    if (exists && (access(file, W_OK) != 0 || !realpath(file, target)))
        return fail_writing(&job);
    return replace(&job, exists ? target : file, exists ? &old : NULL);
}
