/* The GPU's own times for draws and uploads, from timestamp queries, where they can be trusted.
 *
 * They are not on a software renderer. A burst is left out if its stamps stand still or span more
 * time than the processor saw pass, and the timer is doubted if most are. The counter may wrap:
 * Intel's has 36 bits, whatever the driver says. No stamp is read before its burst has drained. */
#ifndef GPU_TIMER_H
#define GPU_TIMER_H

#include "gpu/driver.h"

enum { GPU_MAX_BURST = 32 }; /* frames */

/* The stamps of one frame, in their order. */
enum { BEFORE_DRAW, AFTER_DRAW, BEFORE_UPLOAD, AFTER_UPLOAD, STAMPS_A_FRAME };

/* Starts as zeros. */
typedef struct gpu_timer {
    const char *refusal; /* why it takes no stamps, or NULL */
    GLuint queries[GPU_MAX_BURST * STAMPS_A_FRAME];
    size_t count; /* of stamps in this burst */
    size_t good_frames, bad_frames;
    double draw_seconds, upload_seconds; /* in the good ones */
} gpu_timer;

void gpu_timer_start(gpu_timer *timer, const gpu_driver *driver);
void gpu_timer_stamp(gpu_timer *timer);

/* Adds a burst that has drained, and took `seconds` by the processor's clock. */
void gpu_timer_collect(gpu_timer *timer, double seconds);

/* Why its times are not to be used, or NULL. */
const char *gpu_timer_doubt(const gpu_timer *timer);

void gpu_timer_free(gpu_timer *timer);

#endif
