/* A track's files. */
#include "viewer/document/document.h"

#include <limits.h>
#include <strings.h>

#include "base/array.h"
#include "base/fail.h"
#include "platform/file.h"

bool has_suffix(const char *file, const char *suffix) {
    size_t length = strlen(file);
    return length >= strlen(suffix) && strcasecmp(file + length - strlen(suffix), suffix) == 0;
}

bool document_add_source(document *doc, const char *file, trk_error *error) {
    watched_file *sources = reallocarray(doc->sources, doc->source_count + 1, sizeof *sources);
    if (!sources)
        return fail_memory(error);
    doc->sources = sources;
    if (!watched_file_open(&sources[doc->source_count], file, error))
        return false;
    doc->source_count++;
    return true;
}

void document_close(document *doc) {
    editor_close(&doc->editor);
    while (doc->source_count > 0)
        watched_file_close(&doc->sources[--doc->source_count]);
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

static bool keeps_user_keys(const document *doc, trk_error *error) {
    return trk_track_keeps_user_keys(doc->editor.model.track, error) &&
           (!doc->drops_user_keys ||
            FAIL(error, TRK_ERROR_INPUT,
                 "unknown keys at the top level are kept only from the first of the files"));
}

bool document_saves_all(const document *doc, const char *file, trk_error *error) {
    trk_error loss = {0};
    bool loses_keys =
        !keeps_user_keys(doc, &loss) && strcmp(loss.message, doc->accepted_loss.message) != 0;
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        if (is_same_file(doc->sources[i].file, file) && watched_file_has_changed(&doc->sources[i]))
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s has changed on disk, and saving would replace those changes%s%s",
                        base_name(file), loses_keys ? "; also, " : "",
                        loses_keys ? loss.message : "");
    return !loses_keys || FAIL(error, loss.status, "%s", loss.message);
}

bool document_save(document *doc, const char *file, trk_error *error) {
    return document_saves_all(doc, file, error) && document_save_anyway(doc, file, error);
}

bool document_save_anyway(document *doc, const char *file, trk_error *error) {
    if (!model_has_length(&doc->editor.model))
        return FAIL(error, TRK_ERROR_INPUT, "no path has two distinct points");
    const char *own = document_own_file(doc);
    bool elsewhere = !own || strcmp(own, file) != 0;
    if (!document_may_write(doc, file, error) ||
        !trk_track_write(doc->editor.model.track, file,
                         &(trk_write_desc){.format = "track.json", .force = true}, error) ||
        (elsewhere && !document_add_source(doc, file, error)))
        return false;
    doc->first_shown = doc->source_count - 1;
    doc->options = NULL; /* what they overrode is in the file now */
    watched_file *saved = &doc->sources[doc->first_shown];
    watched_file_stamp(saved);
    saved->held = saved->read;
    doc->drops_user_keys = false;
    doc->accepted_loss = (trk_error){0};
    keeps_user_keys(doc, &doc->accepted_loss);
    history_mark_saved(&doc->editor.history);
    return true;
}

/* Recovered work was read from another folder than its file's, so that one is allowed here. */
bool document_export(document *doc, const char *file, const trk_write_desc *options,
                     trk_error *error) {
    if (!document_may_write(doc, file, error))
        return false;
    const char **inputs = calloc(doc->source_count + 1, sizeof *inputs);
    if (!inputs)
        return fail_memory(error);
    for (size_t i = 0; i < doc->source_count; i++)
        inputs[i] = doc->sources[i].file;
    const model *m = &doc->editor.model;
    trk_write_desc desc = options ? *options : (trk_write_desc){0};
    desc.mesh = m->options;
    desc.keep = inputs;
    char folder[PATH_MAX];
    const char *own = document_file(doc);
    desc.textures_from = desc.textures_from ? desc.textures_from : doc->textures_from;
    if (!desc.textures_from && own && base_name(own) != own && kind_of_file(own) == KIND_REGULAR) {
        snprintf(folder, sizeof folder, "%.*s", (int)(base_name(own) - own), own);
        desc.textures_from = folder;
    }
    bool done = trk_track_write(m->track, file, &desc, error);
    free(inputs);
    return done;
}

void document_recover(document *doc, const char *file, time_t started) {
    while (doc->source_count > 0)
        watched_file_close(&doc->sources[--doc->source_count]);
    doc->options = NULL;
    doc->first_shown =
        file && document_add_source(doc, file, NULL) && doc->sources->read.written.tv_sec > started;
    history_mark_unsaved(&doc->editor.history);
}

bool document_poll(document *doc) {
    bool rewritten = false;
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        rewritten |= watched_file_poll(&doc->sources[i]);
    return rewritten;
}
