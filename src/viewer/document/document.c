/* A track's files. */
#include "viewer/document/document.h"

#include <strings.h>

#include "base/array.h"
#include "base/fail.h"

bool has_suffix(const char *file, const char *suffix) {
    size_t length = strlen(file);
    return length >= strlen(suffix) && strcasecmp(file + length - strlen(suffix), suffix) == 0;
}

bool document_add_source(document *doc, const char *file, trk_error *error) {
    source *sources = reallocarray(doc->sources, doc->source_count + 1, sizeof *sources);
    if (!sources)
        return fail_memory(error);
    doc->sources = sources;
    if (!source_open(&sources[doc->source_count], file, error))
        return false;
    doc->source_count++;
    return true;
}

void document_close(document *doc) {
    editor_close(&doc->editor);
    while (doc->source_count > 0)
        source_close(&doc->sources[--doc->source_count]);
    free(doc->sources);
    *doc = (document){0};
}

const char *document_file(const document *doc) {
    if (doc->source_count == 0)
        return NULL;
    return doc->sources[doc->first_shown < doc->source_count ? doc->first_shown : 0].file;
}

const char *document_own_file(const document *doc) {
    bool alone = doc->first_shown + 1 == doc->source_count;
    return alone && has_suffix(document_file(doc), TRACK_SUFFIX) ? document_file(doc) : NULL;
}

bool document_may_write(const document *doc, const char *file, trk_error *error) {
    for (size_t i = 0; i < doc->source_count; i++) {
        const char *opened = doc->sources[i].file;
        if (!has_suffix(opened, TRACK_SUFFIX) && is_same_file(opened, file))
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s was imported, and is never overwritten; choose another name", file);
    }
    return true;
}

bool document_save(document *doc, const char *file, trk_error *error) {
    if (!model_has_length(&doc->editor.model))
        return FAIL(error, TRK_ERROR_INPUT, "no path has two distinct points");
    const char *own = document_own_file(doc);
    bool elsewhere = !own || strcmp(own, file) != 0;
    if (!document_may_write(doc, file, error) ||
        !trk_track_write(doc->editor.model.track, file, &(trk_write_desc){.format = "track.json"},
                         error) ||
        (elsewhere && !document_add_source(doc, file, error)))
        return false;
    doc->first_shown = doc->source_count - 1;
    doc->options = NULL; /* what they overrode is in the file now */
    source_stamp(&doc->sources[doc->first_shown]);
    history_mark_saved(&doc->editor.history);
    return true;
}

bool document_export(document *doc, const char *file, trk_error *error) {
    const model *m = &doc->editor.model;
    return document_may_write(doc, file, error) &&
           trk_track_write(m->track, file, &(trk_write_desc){.mesh = m->options}, error);
}

void document_recover(document *doc, const char *file, time_t written) {
    while (doc->source_count > 0)
        source_close(&doc->sources[--doc->source_count]);
    doc->options = NULL;
    doc->first_shown =
        file && document_add_source(doc, file, NULL) && doc->sources->read.st_mtime > written;
    history_mark_unsaved(&doc->editor.history);
}

bool document_poll(document *doc) {
    bool rewritten = false;
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        rewritten |= source_poll(&doc->sources[i]);
    return rewritten;
}
