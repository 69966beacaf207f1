/* The panel that shows what frames cost, and chooses the upload strategy. */
#ifndef VIEWER_PANELS_PERFORMANCE_H
#define VIEWER_PANELS_PERFORMANCE_H

#include "viewer/panels/meters.h"
#include "viewer/ui/action.h"

typedef struct performance {
    const gpu_driver *driver;
    bool unfolded;
    meters graphs;
    const gpu_strategy *next_strategy; /* chosen, and not yet given to the scene; or NULL */
} performance;

extern const action STRATEGY_ACTION;

/* Chooses the next strategy that the driver has. */
void performance_next_strategy(performance *p, const scene *world);

double performance_height(const performance *p);
void performance_show(performance *p, const scene *world, ui_rect place);

#endif
