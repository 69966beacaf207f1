/* A best-first descent of the tree and the leaves, for searches that want the nearest thing. */
#ifndef CORE_QUERY_DESCEND_H
#define CORE_QUERY_DESCEND_H

#include "core/mesh/mesh.h"

struct descent {
    const trk_mesh *mesh;
    /* The least that anything in a box can score. */
    double (*score)(const struct descent *descent, trk_vec3 min, trk_vec3 max);
    /* Tries a triangle, and lowers `limit` if it can. */
    void (*visit)(struct descent *descent, const struct chunk *chunk, uint32_t triangle);
    double limit; /* boxes that score more, or infinity, are skipped */
};

/* Takes the least of up to FANOUT scores out. Returns FANOUT if it is infinite or above `limit`. */
uint32_t tm_take_least(double *scores, uint32_t count, double limit);

/* The mesh must not be empty. */
void tm_descend(struct descent *descent);

#endif
