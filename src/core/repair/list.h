/* Lists the mends of all the folds in a stretch of track. */
#ifndef CORE_REPAIR_LIST_H
#define CORE_REPAIR_LIST_H

#include "core/repair/mend.h"

/* A spline's curvature jumps at its knots, so one bend often has a long fold with short ones close
 * beside it. They are a group, and the long one's trim usually takes them all. */
enum { GROUP_GAP = 8, MOST_IN_GROUP = 5 };

enum mend_kind { TRIMS, RAMPS };

/* Trims come first, edge by edge, and then ramps. */
struct mend_list {
    struct mend *items;
    size_t count;
    size_t firsts[2][MAX_EDGES], counts[2][MAX_EDGES]; /* of each kind and edge */
};

static inline struct mends mends_of(const struct mend_list *list, enum mend_kind kind, int edge) {
    size_t count = list->counts[kind][edge];
    return (struct mends){count ? list->items + list->firsts[kind][edge] : NULL, count};
}

static inline struct trimmed_edge trimmed_edge_of(const struct swept_mesh *mesh,
                                                  const struct mend_list *list, int edge) {
    return (struct trimmed_edge){mesh, edge, mends_of(list, TRIMS, edge)};
}

/* These two list mends in the job's own memory, and return false if that runs out. */

/* Of the folds that start from `from` up to the section numbered `end`. */
bool tm_list_mends(const struct repair_job *job, struct cursor from, int32_t end,
                   struct mend_list *list);

/* Of all the folds of a loop, for the lap from section 0 and the one on either side. `from` is far
 * enough back to see the start of any group of folds. */
bool tm_list_loop_mends(const struct repair_job *job, struct cursor from, struct mend_list *list);

#endif
