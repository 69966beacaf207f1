/* Lists the mends of all the folds in a stretch of track. */
#ifndef CORE_REPAIR_LIST_H
#define CORE_REPAIR_LIST_H

#include "core/repair/mend.h"

/* Trims come first, edge by edge, and then ramps. No two trims of an edge overlap, nor two ramps.
 */
struct mend_list {
    const struct mend *items;
    size_t count;
    size_t first_trims[MAX_EDGES + 1]; /* of each edge, and where they all end */
};

static inline struct trimmed_edge trimmed_edge_of(const struct swept_mesh *mesh,
                                                  const struct mend_list *list, int edge) {
    size_t first = list->first_trims[edge], count = list->first_trims[edge + 1] - first;
    return (struct trimmed_edge){mesh, edge, count ? list->items + first : NULL, count};
}

/* Lists the mends of the folds that start from `from` up to the section numbered `end`, in the
 * job's own memory. Returns false if that runs out. */
bool tm_list_mends(const struct repair_job *job, struct cursor from, int32_t end,
                   struct mend_list *list);

#endif
