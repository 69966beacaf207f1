/* The table of strategies. */
#include "gpu/strategies.h"

#include "base/array.h"
#include "base/fail.h"
#include "gpu/names.h"
#include "gpu/upload/upload.h"

static const gpu_strategy *const strategies[] = {
    &gpu_buffer_data, &gpu_orphan,   &gpu_sub_data,   &gpu_map_invalidate,
    &gpu_map_append,  &gpu_map_ring, &gpu_persistent, &gpu_persistent_flush,
    &gpu_staging,     &gpu_pinned,   &gpu_compute,    &gpu_worker,
};

_Static_assert(COUNT_OF(strategies) == GPU_STRATEGY_COUNT, "the count follows the table");

const gpu_strategy *gpu_strategy_at(size_t index) {
    return strategies[index];
}

const gpu_strategy *gpu_strategy_find(const char *name, trk_error *error) {
    const char *names[GPU_STRATEGY_COUNT];
    size_t index;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++)
        names[i] = strategies[i]->name;
    return gpu_find_name("strategy", name, names, GPU_STRATEGY_COUNT, &index, error)
               ? strategies[index]
               : NULL;
}

const gpu_strategy *gpu_strategy_default(const gpu_driver *driver) {
    return gpu_strategy_lacks(&gpu_persistent, driver) ? &gpu_sub_data : &gpu_persistent;
}

const char *gpu_strategy_name(const gpu_strategy *strategy) {
    return strategy->name;
}

const char *gpu_strategy_calls(const gpu_strategy *strategy) {
    return strategy->calls;
}

const char *gpu_strategy_lacks(const gpu_strategy *strategy, const gpu_driver *driver) {
    switch (strategy->need) {
    case GPU_NEEDS_BUFFER_STORAGE:
        return driver->buffer_storage ? NULL : "OpenGL 4.4 or GL_ARB_buffer_storage";
    case GPU_NEEDS_PINNED_MEMORY:
        return driver->pinned_memory ? NULL : "GL_AMD_pinned_memory";
    case GPU_NEEDS_COMPUTE:
        return driver->compute ? NULL : "the compute shaders of OpenGL 4.3";
    case GPU_NEEDS_SHARED_CONTEXT:
        return driver->sharing.create ? NULL : "a context that can be shared";
    default:
        return NULL;
    }
}

bool gpu_strategy_check(const gpu_strategy *strategy, const gpu_driver *driver, trk_error *error) {
    const char *lacking = gpu_strategy_lacks(strategy, driver);
    return !lacking || FAIL(error, TRK_ERROR_SYSTEM, "the strategy %s needs %s, which %s lacks",
                            strategy->name, lacking, driver->renderer);
}
