/* Writing, finding and removing recovery files. */
#include "viewer/edit/recovery.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "platform/file.h"
#include "viewer/edit/state_folder.h"

#define TRACK_ENDING ".track.json"
#define LOCK_ENDING ".source"

enum { MAX_STEM = 64 };

/* Between snapshots. It leaves most of five seconds for copying and writing. */
static const double INTERVAL_SECONDS = 1;

/* ---- The files ---- */

/* `from` ends in `old_ending`. */
static void change_ending(char to[PATH_MAX], const char *from, const char *old_ending,
                          const char *new_ending) {
    snprintf(to, PATH_MAX, "%.*s%s", (int)(strlen(from) - strlen(old_ending)), from, new_ending);
}

void recovery_file_release(recovery_file *file) {
    if (file->track[0])
        close(file->lock);
    *file = (recovery_file){0};
}

void recovery_file_remove(recovery_file *file) {
    if (file->track[0]) {
        char lock[PATH_MAX];
        change_ending(lock, file->track, TRACK_ENDING, LOCK_ENDING);
        unlink(file->track);
        unlink(lock);
    }
    recovery_file_release(file);
}

/* Fails if a running window has the lock. */
static bool claim(recovery_file *file, const char *name) {
    char track[PATH_MAX];
    char lock_name[PATH_MAX];
    struct stat status;
    size_t length = strlen(name);
    if (length <= strlen(TRACK_ENDING) ||
        strcmp(name + length - strlen(TRACK_ENDING), TRACK_ENDING) != 0 ||
        !state_file(track, name, false, NULL) || stat(track, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    change_ending(lock_name, track, TRACK_ENDING, LOCK_ENDING);
    int lock = open(lock_name, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0)
        return false;
    *file = (recovery_file){.written = status.st_mtime, .lock = lock};
    time_t locked = descriptor_status(lock).st_mtime;
    file->started = locked < file->written ? locked : file->written;
    memcpy(file->track, track, sizeof track);
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 &&
        read(lock, file->source, sizeof file->source - 1) >= 0)
        return true;
    recovery_file_release(file);
    return false;
}

bool recovery_file_claim(recovery_file *found, const char *track) {
    char given[PATH_MAX];
    char in_folder[PATH_MAX];
    char resolved[PATH_MAX];
    if (!realpath(track, given))
        return false;
    const char *name = strrchr(given, '/') + 1;
    return state_file(in_folder, name, false, NULL) && realpath(in_folder, resolved) &&
           strcmp(given, resolved) == 0 && claim(found, name);
}

size_t recovery_file_find(recovery_file *found) {
    char path[PATH_MAX];
    recovery_file_release(found);
    DIR *folder = state_file(path, "", false, NULL) ? opendir(path) : NULL;
    if (!folder)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        recovery_file other;
        if (!claim(&other, entry->d_name))
            continue;
        if (count++ == 0 || other.written > found->written) {
            recovery_file_release(found);
            *found = other;
        } else {
            recovery_file_release(&other);
        }
    }
    closedir(folder);
    return count;
}

/* `file->source` is set. */
static bool create(recovery_file *file, trk_error *error) {
    const char *base = file->source[0] ? strrchr(file->source, '/') + 1 : "";
    size_t stem = strcspn(base, ".");
    char name[NAME_MAX];
    char lock_name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s-XXXXXX" LOCK_ENDING,
             stem > 0 && stem <= MAX_STEM ? (int)stem : MAX_STEM,
             stem > 0 && stem <= MAX_STEM ? base : "untitled");
    if (!state_file(lock_name, name, true, error))
        return false;
    file->lock = mkostemps(lock_name, strlen(LOCK_ENDING), O_CLOEXEC);
    if (file->lock < 0)
        return FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", lock_name, strerror(errno));
    change_ending(file->track, lock_name, LOCK_ENDING, TRACK_ENDING);
    flock(file->lock, LOCK_EX); /* where there are no locks, the work is still worth keeping */
    dprintf(file->lock, "%s", file->source);
    return true;
}

/* ---- Keeping one up to date ---- */

/* On the second thread, which has the file to itself. */
static bool write_copy(track_job *task, void *context, trk_error *error) {
    recovery_file *file = context;
    return (file->track[0] || create(file, error)) &&
           trk_track_write(task->replica.copy, file->track, NULL, error);
}

static bool collect(recovery *r, const editor *ed, bool wait, trk_error *error) {
    if (!track_job_collect(&r->writer, &ed->model, wait) || r->writer.succeeded)
        return true;
    r->writer.saw = (journal_mark){0};
    return FAIL(error, r->writer.error.status, "%s", r->writer.error.message);
}

/* A track with no length cannot be opened, so it is not written. */
static bool is_behind(const recovery *r, const editor *ed) {
    return !history_is_saved(&ed->history) && journal_has_news(&ed->model.log, r->writer.saw) &&
           model_has_length(&ed->model);
}

static bool start_writing(recovery *r, const editor *ed, const char *source, bool at_once) {
    if (!r->file.track[0] && !(source && realpath(source, r->file.source)))
        r->file.source[0] = '\0';
    return track_job_start(&r->writer, &ed->model, at_once, write_copy, &r->file);
}

bool recovery_update(recovery *r, const editor *ed, const char *source, double now,
                     trk_error *error) {
    r->copying = false;
    if (!collect(r, ed, false, error))
        return false;
    if (r->writer.job.busy)
        return true;
    if (history_is_saved(&ed->history))
        recovery_discard(r);
    if (now < r->next_time || !is_behind(r, ed))
        return true;
    r->copying = !start_writing(r, ed, source, false);
    if (!r->copying)
        r->next_time = now + INTERVAL_SECONDS;
    return true;
}

bool recovery_flush(recovery *r, const editor *ed, const char *source, trk_error *error) {
    collect(r, ed, true, NULL);
    if (history_is_saved(&ed->history))
        recovery_discard(r);
    if (is_behind(r, ed))
        start_writing(r, ed, source, true);
    return collect(r, ed, true, error);
}

void recovery_discard(recovery *r) {
    job_collect(&r->writer.job, true);
    if (r->file.track[0])
        recovery_file_remove(&r->file);
    r->writer.saw = (journal_mark){0};
}

void recovery_adopt(recovery *r, recovery_file *found) {
    recovery_discard(r);
    r->file = *found;
    *found = (recovery_file){0};
}

void recovery_close(recovery *r) {
    track_job_close(&r->writer);
    recovery_file_release(&r->file);
}
