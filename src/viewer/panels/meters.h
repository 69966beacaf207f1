/* The cost of the latest frames, as figures and graphs. */
#ifndef VIEWER_METERS_H
#define VIEWER_METERS_H

#include "render/scene.h"

enum { METER_REGENERATION, METER_UPLOAD, METER_BYTES, METER_FRAME, METER_COUNT };
enum { METER_FRAMES = 120 };

typedef struct meters {
    double values[METER_COUNT][METER_FRAMES]; /* rings, in the unit that is shown */
    size_t latest;
    double frame_seconds; /* of the frame before: one cannot show how long it will have taken */
} meters;

void meters_record(meters *m, double update_seconds, const scene_stats *stats);

/* One line with the times of the last frame. */
void meters_summarise(const meters *m, char *text, size_t size);

/* A graph of each, two by two in the current panel. */
void meters_show(const meters *m);

#endif
