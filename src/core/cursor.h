/* Walking from section to section of the swept edges, across chunks and a loop's seam. */
#ifndef CORE_CURSOR_H
#define CORE_CURSOR_H

#include "core/mesh.h"

/* A section, as seen from the chunk where the walk started. */
struct cursor {
    const struct chunk *chunk;
    uint32_t section;
    int32_t offset; /* the sections from that chunk's start to this chunk's */
    double s;       /* and the distance */
};

/* Leaves the cursor where it has a step to take within its chunk. Returns false at an open end. */
static inline bool make_way(const trk_mesh *mesh, struct cursor *cursor, bool forwards) {
    const struct chunk *chunk = cursor->chunk;
    if (cursor->section != (forwards ? chunk->quad_count : 0))
        return true;
    const struct chunk *next = chunk_beside(mesh, chunk, forwards);
    if (next && forwards)
        *cursor = (struct cursor){next, 0, cursor->offset + (int32_t)chunk->quad_count,
                                  cursor->s + chunk->length};
    else if (next)
        *cursor =
            (struct cursor){next, next->quad_count, cursor->offset - (int32_t)next->quad_count,
                            cursor->s - next->length};
    return next != NULL;
}

static inline struct cursor moved(const trk_mesh *mesh, struct cursor cursor, uint32_t steps,
                                  bool forwards) {
    while (steps && make_way(mesh, &cursor, forwards)) {
        uint32_t room = forwards ? cursor.chunk->quad_count - cursor.section : cursor.section;
        uint32_t taken = steps < room ? steps : room;
        cursor.section += forwards ? taken : -taken;
        steps -= taken;
    }
    return cursor;
}

static inline int32_t number_at(struct cursor cursor) {
    return cursor.offset + (int32_t)cursor.section;
}

static inline double distance_at(struct cursor cursor) {
    return cursor.s + cursor.chunk->planes[PLANE_V + cursor.section];
}

static inline trk_vec3 point_at(struct cursor cursor, int edge) {
    const float *planes = cursor.chunk->planes + PLANE_EDGES + edge * VECTOR_FLOATS;
    return v3_add(cursor.chunk->origin, planes_get(planes, cursor.section));
}

#endif
