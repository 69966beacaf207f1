/* Gathers the kernels. Define LANES, KERNEL_ISA and KERNEL_NAME first. */
#ifndef CORE_KERNEL_TABLE_H
#define CORE_KERNEL_TABLE_H

#include "core/kernel/emit.h"
#include "core/kernel/inspect.h"
#include "core/kernel/measure.h"
#include "core/kernel/probe.h"
#include "core/kernel/search.h"
#include "core/kernel/sweep.h"

const struct kernel *KERNEL_NAME(void);

const struct kernel *KERNEL_NAME(void) {
    static const struct kernel kernel = {.isa = KERNEL_ISA,
                                         .measure = measure_spans,
                                         .sweep = sweep_runs,
                                         .probe = probe_span,
                                         .flag_folds = flag_folds,
                                         .find_turned = find_turned,
                                         .bound = bound_chunk,
                                         .emit = emit_chunk,
                                         .stream = stream_bytes,
                                         .fence = stream_fence,
                                         .search = search_mesh};
    return &kernel;
}

#endif
