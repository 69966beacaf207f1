/* The list of upload strategies: the ways to get changed vertices into a vertex buffer. */
#ifndef GPU_STRATEGIES_H
#define GPU_STRATEGIES_H

#include "gpu/driver.h"

typedef struct gpu_strategy gpu_strategy;

enum { GPU_STRATEGY_COUNT = 12 };

/* Not in the list, and wrong on purpose: `map-ring` without its fences. */
extern const gpu_strategy gpu_control;

const gpu_strategy *gpu_strategy_at(size_t index);

/* Needs no context. Errors: INPUT, with the names that exist. */
const gpu_strategy *gpu_strategy_find(const char *name, trk_error *error);

/* `persistent` where it is supported, else `sub-data`. */
const gpu_strategy *gpu_strategy_default(const gpu_driver *driver);

const char *gpu_strategy_name(const gpu_strategy *strategy);

/* The GL calls of one upload, in a few words. */
const char *gpu_strategy_calls(const gpu_strategy *strategy);

/* What it needs and the driver lacks, such as "GL_AMD_pinned_memory", or NULL if it can run. */
const char *gpu_strategy_lacks(const gpu_strategy *strategy, const gpu_driver *driver);

/* Errors: SYSTEM, saying what the driver lacks. */
bool gpu_strategy_check(const gpu_strategy *strategy, const gpu_driver *driver, trk_error *error);

#endif
