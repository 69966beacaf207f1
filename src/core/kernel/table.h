/* Gathers the kernels. Define LANES, KERNEL_ISA and KERNEL_NAME first. */
#ifndef CORE_KERNEL_TABLE_H
#define CORE_KERNEL_TABLE_H

#include "core/kernel/emit.h"
#include "core/kernel/inspect.h"
#include "core/kernel/nearest.h"
#include "core/kernel/pick_many.h"
#include "core/kernel/plan.h"
#include "core/kernel/probe.h"
#include "core/kernel/runs.h"

const struct kernel *KERNEL_NAME(void);

const struct kernel *KERNEL_NAME(void) {
    static const struct kernel kernel = {.isa = KERNEL_ISA,
                                         .plan = plan_spans,
                                         .probe = probe_run,
                                         .sweep_spans = sweep_plain_spans,
                                         .sweep_run = sweep_careful_run,
                                         .mark_folds = mark_folds,
                                         .bound = bound_chunk,
                                         .feed = feed_outlet_until,
                                         .emit = emit_chunk,
                                         .fence = stream_fence,
                                         .pick = pick_point,
                                         .pick_points = pick_points,
                                         .search_tree = search_tree,
                                         .search_chunk = search_chunk,
                                         .nearest = find_nearest};
    return &kernel;
}

#endif
