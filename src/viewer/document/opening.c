/* Reading a document's files into one track. */
#include "viewer/document/opening.h"

#include <string.h>

#include "base/fail.h"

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
        listed = document_add_source(&opened, files[i], error);
    return take_over(doc, &opened, listed ? read_sources(&opened, error) : NULL, meshing, error);
}

bool document_adopt(document *doc, trk_track *track, char *file, const trk_mesh_desc *meshing,
                    trk_error *error) {
    document opened = {.first_shown = file != NULL};
    if (file && !document_add_source(&opened, file, error)) {
        trk_track_destroy(track);
        track = NULL;
    }
    return take_over(doc, &opened, track, meshing, error);
}

bool document_reload(document *doc, trk_error *error) {
    for (size_t i = doc->first_shown; i < doc->source_count; i++)
        if (strcmp(doc->sources[i].file, "-") == 0)
            return FAIL(error, TRK_ERROR_INPUT, "standard input cannot be read again");
    trk_track *track = read_sources(doc, error);
    return track && editor_open(&doc->editor, track, &doc->editor.model.options, error);
}
