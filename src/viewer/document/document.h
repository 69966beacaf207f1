/* The track being edited and the files behind it: saving, exporting, and noticing when
 * another program rewrites one. It makes no GL call. A call that fails loses nothing. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "viewer/document/watched_file.h"
#include "viewer/edit/editor.h"

#define TRACK_SUFFIX ".track.json"

typedef struct document {
    editor editor;
    /* The files that were opened and then, once it has been saved, the file that it went to. Those
     * from `first_shown` on hold what is shown. */
    watched_file *sources;
    size_t source_count, first_shown;
    const trk_read_desc *options; /* borrowed, for reloading; may be NULL */
    const char *textures_from;    /* borrowed from the options, and still used once those are not */
    bool drops_user_keys;    /* files were joined, and the track has room for those of only one */
    trk_error accepted_loss; /* of the user's keys, at the last save; it is not asked about again */
} document;

/* Notes a file as it is now. */
bool document_add_source(document *doc, const char *file, trk_error *error);
void document_close(document *doc);

/* The first file that is shown, or NULL. */
const char *document_file(const document *doc);

/* The file that saving may write without asking for a name, or NULL. */
const char *document_own_file(const document *doc);

/* Fails for a file that was imported, under any of its names. */
bool document_may_write(const document *doc, const char *file, trk_error *error);

/* Fails, with the reason, if saving would lose what another program has written to the file since
 * it was read, or keys of the user's. */
bool document_saves_all(const document *doc, const char *file, trk_error *error);

/* The first fails as document_saves_all does. The second is for when the user has agreed. */
bool document_save(document *doc, const char *file, trk_error *error);
bool document_save_anyway(document *doc, const char *file, trk_error *error);

/* `options` may be NULL. The document supplies their `mesh` and `keep`, and `textures_from` if they
 * have none. */
bool document_export(document *doc, const char *file, const trk_write_desc *options,
                     trk_error *error);

/* Makes a document that was read from a recovery file an unsaved one of `file`, which may be NULL.
 * If that has changed since the work was `started`, saving will ask before it replaces it. */
void document_recover(document *doc, const char *file, time_t started);

/* watched_file_poll on the files that are shown. */
bool document_poll(document *doc);

bool has_suffix(const char *file, const char *suffix);

#endif
