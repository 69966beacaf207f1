/* Writing, finding and removing recovery files. */
#include "viewer/edit/recovery.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "viewer/edit/state_folder.h"

#define TRACK_ENDING ".track.json"
#define LOCK_ENDING ".source"

enum { MAX_STEM = 64, NAME_ATTEMPTS = 100 };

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
        fclose(file->lock);
    *file = (recovery_file){0};
}

void recovery_file_remove(recovery_file *file) {
    if (file->track[0]) {
        char lock[PATH_MAX];
        change_ending(lock, file->track, TRACK_ENDING, LOCK_ENDING);
        tm_remove_file(file->track);
        tm_remove_file(lock);
    }
    recovery_file_release(file);
}

/* Fails if a running window has the lock. */
static bool claim(recovery_file *file, const char *name) {
    char track[PATH_MAX];
    char lock_name[PATH_MAX];
    size_t length = strlen(name);
    if (length <= strlen(TRACK_ENDING) ||
        strcmp(name + length - strlen(TRACK_ENDING), TRACK_ENDING) != 0 ||
        !state_file(track, name, false, NULL) || kind_of_file(track) != KIND_REGULAR)
        return false;
    change_ending(lock_name, track, TRACK_ENDING, LOCK_ENDING);
    FILE *lock = tm_open_locked(lock_name, false);
    if (!lock)
        return false;
    *file = (recovery_file){.written = tm_file_facts(track).written.tv_sec, .lock = lock};
    time_t locked = tm_stream_facts(lock).written.tv_sec;
    file->started = locked < file->written ? locked : file->written;
    memcpy(file->track, track, sizeof track);
    file->source[fread(file->source, 1, sizeof file->source - 1, lock)] = '\0';
    return true;
}

bool recovery_file_claim(recovery_file *found, const char *track) {
    char given[PATH_MAX];
    char in_folder[PATH_MAX];
    char resolved[PATH_MAX];
    if (!tm_real_name(track, given))
        return false;
    const char *name = base_name(given);
    return state_file(in_folder, name, false, NULL) && tm_real_name(in_folder, resolved) &&
           strcmp(given, resolved) == 0 && claim(found, name);
}

typedef struct recovery_search {
    recovery_file *latest;
    size_t count;
} recovery_search;

static bool keep_if_latest(void *context, const char *name, bool is_folder) {
    recovery_search *so_far = context;
    recovery_file other;
    if (is_folder || !claim(&other, name))
        return true;
    if (so_far->count++ == 0 || other.written > so_far->latest->written) {
        recovery_file_release(so_far->latest);
        *so_far->latest = other;
    } else {
        recovery_file_release(&other);
    }
    return true;
}

size_t recovery_file_find(recovery_file *found) {
    char folder[PATH_MAX];
    recovery_search all = {.latest = found};
    recovery_file_release(found);
    if (state_file(folder, "", false, NULL))
        tm_list_folder(folder, keep_if_latest, &all);
    return all.count;
}

/* `file->source` is set. The clock gives six digits that tell its name from others'. */
static bool create(recovery_file *file, trk_error *error) {
    const char *base = base_name(file->source);
    size_t length = strcspn(base, ".");
    bool has_stem = length > 0 && length <= MAX_STEM;
    char name[2 * MAX_STEM], lock_name[PATH_MAX];
    unsigned number = (unsigned)(uint64_t)(clock_seconds() * 1e6);
    for (unsigned attempt = 1; !file->lock; attempt++) {
        snprintf(name, sizeof name, "%.*s-%06x" LOCK_ENDING, has_stem ? (int)length : MAX_STEM,
                 has_stem ? base : "untitled", (number + attempt) & 0xffffff);
        if (!state_file(lock_name, name, true, error))
            return false;
        file->lock = tm_open_locked(lock_name, true);
        if (!file->lock && (errno != EEXIST || attempt == NAME_ATTEMPTS))
            return FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", lock_name, strerror(errno));
    }
    change_ending(file->track, lock_name, LOCK_ENDING, TRACK_ENDING);
    fputs(file->source, file->lock);
    fflush(file->lock);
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
    if (!r->file.track[0] && !(source && tm_real_name(source, r->file.source)))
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
