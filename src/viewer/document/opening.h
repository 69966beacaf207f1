/* Making a document from files. A call that fails leaves the document as it was. */
#ifndef VIEWER_DOCUMENT_OPENING_H
#define VIEWER_DOCUMENT_OPENING_H

#include "viewer/document/document.h"

/* Opens several files as one track, or none as an empty one. `doc` is zeroed, or holds a document,
 * which this one replaces. */
bool document_open(document *doc, char *const *files, size_t count, const trk_read_desc *options,
                   const trk_mesh_desc *meshing, trk_error *error);

/* The same for a track from elsewhere, which it takes. `file` is where that came from, or NULL. */
bool document_adopt(document *doc, trk_track *track, char *file, const trk_mesh_desc *meshing,
                    trk_error *error);

/* Reads the files again. The history starts anew. */
bool document_reload(document *doc, trk_error *error);

#endif
