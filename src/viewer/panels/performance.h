/* The panel that shows what frames cost, and chooses the upload strategy. */
#ifndef VIEWER_PANELS_PERFORMANCE_H
#define VIEWER_PANELS_PERFORMANCE_H

#include "render/scene.h"
#include "viewer/ui/action.h"

enum { METER_REGENERATION, METER_UPLOAD, METER_BYTES, METER_FRAME, METER_COUNT };
enum { METER_FRAMES = 120 };

typedef struct meters {
    double values[METER_COUNT][METER_FRAMES]; /* rings, in the unit that is shown */
    size_t latest;
    double frame_seconds; /* of the frame before: one cannot show how long it will have taken */
} meters;

typedef struct performance {
    const gpu_driver *driver;
    bool shown;
    meters graphs;
    const gpu_strategy *next_strategy; /* chosen, and not yet given to the scene; or NULL */
} performance;

extern const action STRATEGY_ACTION;

/* Chooses the next strategy that the driver has. */
void performance_next_strategy(performance *p, const scene *world);

double performance_height(const performance *p);
void performance_show(performance *p, const scene *world, ui_rect place);

void meters_record(meters *m, double update_seconds, const scene_stats *stats);

/* One line with the times of the last frame. */
void meters_summarise(const meters *m, char *text, size_t size);

#endif
