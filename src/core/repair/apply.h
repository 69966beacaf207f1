/* Gives chunks their repaired edges: the mends of a list, and cuts for the folds that are left. */
#ifndef CORE_REPAIR_APPLY_H
#define CORE_REPAIR_APPLY_H

#include "core/repair/list.h"

/* For `count` chunks from `first`, whose first section is number 0 of the list. */
void tm_apply_repairs(const struct repair_job *job, const struct mend_list *list,
                      const struct chunk *first, size_t count);

#endif
