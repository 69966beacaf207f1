/* A track's files. */
#include "viewer/document.h"

#include <strings.h>

#include "base/array.h"
#include "base/fail.h"

bool has_suffix(const char *file, const char *suffix) {
    size_t length = strlen(file);
    return length >= strlen(suffix) && strcasecmp(file + length - strlen(suffix), suffix) == 0;
}

static bool add_source(document *doc, const char *file, trk_error *error) {
    source *sources = reallocarray(doc->sources, doc->source_count + 1, sizeof *sources);
    if (!sources)
        return fail_memory(error);
    doc->sources = sources;
    if (!source_open(&sources[doc->source_count], file, error))
        return false;
    doc->source_count++;
    return true;
}

/* Takes both tracks. The result has the origin of `second` if `first` has none. */
static trk_track *join_tracks(trk_track *first, trk_track *second, trk_error *error) {
    const trk_origin *origin = trk_track_describe(second).origin;
    if (origin && !trk_track_describe(first).origin) {
        trk_track *placed = trk_track_create(origin, error);
        if (placed)
            placed = join_tracks(placed, first, error);
        else
            trk_track_destroy(first);
        first = placed;
    }
    for (size_t path = 0; first && path < trk_track_describe(second).path_count; path++) {
        if (!copy_path(first, second, path, error)) {
            trk_track_destroy(first);
            first = NULL;
        }
    }
    trk_track_destroy(second);
    return first;
}

static trk_track *read_sources(document *doc, trk_error *error) {
    trk_read_desc options = doc->options ? *doc->options : (trk_read_desc){0};
    trk_track *all = NULL;
    for (size_t i = doc->first_shown; i < doc->source_count; i++) {
        source_stamp(&doc->sources[i]);
        options.origin = all ? trk_track_describe(all).origin : NULL;
        trk_track *track = trk_track_read(doc->sources[i].file, &options, error);
        if (!track) {
            trk_track_destroy(all);
            return NULL;
        }
        if (!(all = all ? join_tracks(all, track, error) : track))
            return NULL;
    }
    return all ? all : trk_track_create(NULL, error);
}

/* Takes `opened` and `track`, which is NULL if something has failed already. */
static bool take_over(document *doc, document *opened, trk_track *track,
                      const trk_mesh_desc *meshing, trk_error *error) {
    if (!track || !editor_open(&opened->editor, track, meshing, error)) {
        document_close(opened);
        return false;
    }
    document_close(doc);
    *doc = *opened;
    return true;
}

bool document_open(document *doc, char *const *files, size_t count, const trk_read_desc *options,
                   const trk_mesh_desc *meshing, trk_error *error) {
    document opened = {.options = options};
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++)
        listed = add_source(&opened, files[i], error);
    return take_over(doc, &opened, listed ? read_sources(&opened, error) : NULL, meshing, error);
}

bool document_adopt(document *doc, trk_track *track, char *file, const trk_mesh_desc *meshing,
                    trk_error *error) {
    document opened = {.first_shown = file != NULL};
    if (file && !add_source(&opened, file, error)) {
        trk_track_destroy(track);
        track = NULL;
    }
    return take_over(doc, &opened, track, meshing, error);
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
        (elsewhere && !add_source(doc, file, error)))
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

bool document_poll(document *doc) {
    bool rewritten = false;
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        rewritten |= source_poll(&doc->sources[i]);
    return rewritten;
}

bool document_reload(document *doc, trk_error *error) {
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        if (strcmp(doc->sources[i].file, "-") == 0)
            return FAIL(error, TRK_ERROR_INPUT, "standard input cannot be read again");
    trk_track *track = read_sources(doc, error);
    return track && editor_open(&doc->editor, track, &doc->editor.model.options, error);
}
