/* A job that opens files. Only its progress is shared while it runs, under the lock. */
#include "viewer/document/loader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"
#include "viewer/edit/job.h"

enum { SLOW_BYTES = 2000000 };

struct loader {
    opening_desc desc;
    trk_origin origin;
    input_file *files; /* with names of their own */
    size_t file_count;

    job job;
    struct lock lock;
    loader_progress progress;

    bool succeeded;
    opened_files opened;
    trk_error error;

    loader *next_abandoned;
};

bool is_slow_to_open(const opening_desc *desc) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < desc->file_count; i++)
        bytes += tm_file_facts(desc->files[i].name).size;
    return bytes > SLOW_BYTES;
}

static void note_step(void *context, const char *verb, const char *file) {
    loader *l = context;
    tm_lock(&l->lock);
    snprintf(l->progress.step, sizeof l->progress.step, "%s %s", verb, base_name(file));
    l->progress.share = NAN;
    tm_unlock(&l->lock);
}

static void note_share(void *context, double share) {
    loader *l = context;
    tm_lock(&l->lock);
    l->progress.share = share;
    tm_unlock(&l->lock);
}

static bool is_cancelled(void *context) {
    return loader_is_cancelled(context);
}

static void run(void *context) {
    loader *l = context;
    l->succeeded = open_files(&l->desc, &l->opened, &l->error);
}

static void destroy(loader *l) {
    while (l->file_count > 0)
        free((char *)l->files[--l->file_count].name);
    free(l->files);
    free(l);
}

static bool copy_description(loader *l, const opening_desc *desc, trk_error *error) {
    if (!(l->files = calloc(desc->file_count + 1, sizeof *l->files)))
        return fail_memory(error);
    for (; l->file_count < desc->file_count; l->file_count++) {
        input_file *file = &l->files[l->file_count];
        *file = desc->files[l->file_count];
        if (!(file->name = strdup(file->name)))
            return fail_memory(error);
    }
    l->desc = *desc;
    l->desc.files = l->files;
    if (desc->origin) {
        l->origin = *desc->origin;
        l->desc.origin = &l->origin;
    }
    l->desc.on_step = note_step;
    l->desc.progress = (trk_progress){note_share, l};
    l->desc.cancelled = is_cancelled;
    return true;
}

loader *loader_start(const opening_desc *desc, trk_error *error) {
    loader *l = malloc(sizeof *l);
    if (!l) {
        fail_memory(error);
        return NULL;
    }
    *l = (loader){.lock = UNLOCKED, .progress = {.step = "Opening", .share = NAN}};
    if (!copy_description(l, desc, error)) {
        destroy(l);
        return NULL;
    }
    job_start(&l->job, run, l);
    return l;
}

loader_progress loader_describe(loader *l) {
    tm_lock(&l->lock);
    loader_progress now = l->progress;
    tm_unlock(&l->lock);
    return now;
}

void loader_cancel(loader *l) {
    atomic_store(&l->job.cancelled, true);
}

bool loader_is_cancelled(const loader *l) {
    return atomic_load(&l->job.cancelled);
}

bool loader_has_finished(const loader *l) {
    return atomic_load(&l->job.finished);
}

bool loader_finish(loader *l, opened_files *opened, trk_error *error) {
    job_collect(&l->job, true);
    if (loader_is_cancelled(l)) { /* the last step may have ended without asking */
        opened_files_close(&l->opened);
        l->succeeded = FAIL(&l->error, TRK_ERROR_CANCELLED, "cancelled");
    }
    bool succeeded = l->succeeded || FAIL(error, l->error.status, "%s", l->error.message);
    *opened = l->opened;
    destroy(l);
    return succeeded;
}

void loader_abandon(loader *l, loader **abandoned) {
    loader_cancel(l);
    l->next_abandoned = *abandoned;
    *abandoned = l;
}

void loader_collect(loader **abandoned, bool wait) {
    while (*abandoned) {
        loader *l = *abandoned;
        if (wait || loader_has_finished(l)) {
            *abandoned = l->next_abandoned;
            loader_finish(l, &(opened_files){0}, NULL);
        } else {
            abandoned = &l->next_abandoned;
        }
    }
}
