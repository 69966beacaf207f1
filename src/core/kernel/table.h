/* Gathers the kernels. Define LANES, KERNEL_ISA and KERNEL_NAME first. */
#ifndef CORE_KERNEL_TABLE_H
#define CORE_KERNEL_TABLE_H

#include "core/kernel/bound.h"
#include "core/kernel/cut.h"
#include "core/kernel/emit.h"
#include "core/kernel/nearest.h"
#include "core/kernel/pick_many.h"
#include "core/kernel/plan.h"
#include "core/kernel/runs.h"

const struct kernel *KERNEL_NAME(void);

const struct kernel *KERNEL_NAME(void) {
    static const struct kernel kernel = {.isa = KERNEL_ISA,
                                         .shape = shape_window,
                                         .plan = plan_spans,
                                         .space = space_span,
                                         .sweep_block = sweep_block,
                                         .sweep_part = sweep_part,
                                         .mark_folds = mark_folds,
                                         .cut = cut_folds,
                                         .bound = bound_chunk,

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
