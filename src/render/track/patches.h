/* The triangles that replace a chunk where a part is absent or paths meet: the same as are
 * exported.
 *
 * They follow no pattern of sections and columns, so they have a vertex buffer of their own, and
 * each vertex says outright what the tables would say of a mesh's. The sketches of far
 * paths are kept here too. */
#ifndef RENDER_TRACK_PATCHES_H
#define RENDER_TRACK_PATCHES_H

#include "render/detail/draw_list.h"
#include "render/draw/mirror.h"

/* Starts as zeros. */
typedef struct patch_buffer {
    mirror vertices;
    size_t end;  /* the vertices that have been given out */
    size_t held; /* those that chunks still have */
    GLuint vertex_array;
} patch_buffer;

/* Catches up with the patches of a path whose summary is up to date, and marks the chunks whose
 * patches are new with the number mesh->upload. */
void patches_update(patch_buffer *buffer, const listed_mesh *mesh, chunk_reader *reader);

/* Holds the sketch of a path of one chunk, in place of any patch. */
void patches_sketch(patch_buffer *buffer, const listed_mesh *mesh, chunk_reader *reader);

/* Gives up the room of a path's patches. */
void patches_release(patch_buffer *buffer, mesh_summary *summary);

/* Whether so much room has been given up that releasing all and starting again would pay. */
bool patches_are_sparse(const patch_buffer *buffer);

/* Binds the vertex array of a buffer that has been sent. */
void patches_bind(patch_buffer *buffer);

void patches_free(patch_buffer *buffer);

#endif
