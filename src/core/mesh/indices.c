/* Writes a chunk's triangles: the profile's strips between each two sections, and then its caps. */
#include "core/mesh/mesh.h"

static uint16_t *put_cap(uint16_t *to, const struct profile *profile, uint32_t row, bool reversed) {
    for (uint32_t i = 0, count = profile->cap_index_count; i < count; i++)
        *to++ =
            (uint16_t)(row * profile->column_count + profile->cap[reversed ? count - 1 - i : i]);
    return to;
}

size_t trk_mesh_emit_indices(const trk_mesh *mesh, uint32_t id, uint32_t stride,
                             uint16_t *indices) {
    const struct chunk *chunk = storage_chunk(&mesh->chunks, id);
    if (!chunk)
        return 0;
    const struct profile *profile = &mesh->settings.profile;
    uint32_t last = chunk->content.quad_count;
    uint16_t *to = indices;
    stride = stride ? stride : 1;
    for (uint32_t row = 0, next; row < last; row = next) {
        next = stride < last - row ? row + stride : last;
        uint32_t near = row * profile->column_count, far = next * profile->column_count;
        for (uint32_t i = 0; i < profile->strip_count; i++) {
            uint32_t left = profile->strips[i][0], right = profile->strips[i][1];
            const uint32_t corners[] = {near + left,  near + right, far + left,
                                        near + right, far + right,  far + left};
            for (int k = 0; k < 6; k++)
                *to++ = (uint16_t)corners[k];
        }
    }
    bool start_cap = chunk_has_cap(mesh, chunk, false);
    if (start_cap)
        to = put_cap(to, profile, last + 1, true);
    if (chunk_has_cap(mesh, chunk, true))
        to = put_cap(to, profile, last + 1 + start_cap, false);
    return (size_t)(to - indices);
}
