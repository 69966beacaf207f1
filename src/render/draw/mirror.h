/* An OpenGL buffer with a copy in our own memory, so that only what really changes is sent.
 *
 * Writing compares the new bytes with the old, a page at a time. Callers can therefore write a
 * whole table whenever some of it may have changed, and a still scene sends nothing. All that the
 * renderer sends, apart from the meshes' vertices and pictures, goes through one of these. */
#ifndef RENDER_DRAW_MIRROR_H
#define RENDER_DRAW_MIRROR_H

#include <glad/gl.h>
#include <trackmesh/base.h>

/* Starts as zeros. */
typedef struct mirror {
    char *bytes;
    size_t size, capacity; /* `size` is the end of all that was ever written */
    bool *changed;         /* for each page */
    size_t changed_capacity, changed_count;
    bool out_of_memory; /* in a write since the last send */
    GLuint buffer, texture;
    size_t buffer_size;
} mirror;

void mirror_write(mirror *copy, size_t offset, const void *bytes, size_t size);

/* Writes `count` copies of a word. */
void mirror_fill(mirror *copy, size_t offset, uint32_t word, size_t count);

/* Brings the buffer up to date, and adds to `bytes_sent`. Errors: MEMORY, for a failed write. */
bool mirror_send(mirror *copy, size_t *bytes_sent, trk_error *error);

/* Binds the buffer, which has been sent, as a texture of this format. */
void mirror_bind_texture(mirror *copy, GLenum format, int unit);

/* The bytes that it holds, on both sides of OpenGL. */
size_t mirror_memory(const mirror *copy);

void mirror_free(mirror *copy);

#endif
