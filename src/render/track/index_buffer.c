/* Placing each path's indices. */
#include "render/track/index_buffer.h"

#include <assert.h>

static const uint32_t RESTART = UINT32_MAX;

enum { INDEX_BYTES = sizeof(uint32_t), TOLERATED_GAPS = 1 << 16 };

void index_buffer_restart(index_buffer *buffer) {
    buffer->end = buffer->count = 0;
}

static void blank(index_buffer *buffer, size_t first, size_t end) {
    if (first < end)
        mirror_fill(&buffer->indices, first * INDEX_BYTES, RESTART, end - first);
}

void index_buffer_put(index_buffer *buffer, index_range *range, const index_list *list) {
    assert(range->first + range->room <= buffer->end && range->count <= buffer->count);
    size_t old_end = range->first + range->count;
    if (range->room > 0 && range->first + range->room == buffer->end) {
        range->room = list->count;
        old_end = buffer->end = range->first + range->room;
    } else if (list->count > range->room) {
        blank(buffer, range->first, old_end);
        range->first = buffer->end;
        range->room = range->room > 0 ? 2 * list->count : list->count;
        old_end = buffer->end = range->first + range->room;
    }
    mirror_write(&buffer->indices, range->first * INDEX_BYTES, list->indices,
                 list->count * INDEX_BYTES);
    blank(buffer, range->first + list->count, old_end);
    buffer->count = buffer->count - range->count + list->count;
    range->count = list->count;
    if (range->room == 0)
        range->first = 0;
}

bool index_buffer_is_sparse(const index_buffer *buffer) {
    return buffer->end > 2 * buffer->count + TOLERATED_GAPS;
}

void index_buffer_draw(const index_buffer *buffer, GLenum primitive) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->indices.buffer);
    glPrimitiveRestartIndex(RESTART);
    if (buffer->end > buffer->count)
        glEnable(GL_PRIMITIVE_RESTART);
    glDrawElements(primitive, (GLsizei)buffer->end, GL_UNSIGNED_INT, NULL);
    glDisable(GL_PRIMITIVE_RESTART);
}
