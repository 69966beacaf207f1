/* The GPU's own times for draws and uploads, from timestamp queries, where they can be trusted.
 *
 * They are not on a software renderer, or with a counter so short that it could wrap. And they are
 * given up for good if a burst's stamps run backwards, stand still, or span more time than the
 * processor saw pass. No stamp is read before the burst has drained, so none makes a frame wait. */
#ifndef BENCH_UPLOAD_TIMER_H
#define BENCH_UPLOAD_TIMER_H

#include "gpu/driver.h"

enum { UPLOAD_MAX_BURST = 32 }; /* frames */

/* The stamps of one frame, in their order. */
typedef enum timer_stamp {
    BEFORE_DRAW,
    AFTER_DRAW,
    BEFORE_UPLOAD,
    AFTER_UPLOAD,
    STAMPS_A_FRAME
} timer_stamp;

typedef struct upload_timer {
    const char *doubt; /* why it is not in use, or NULL */
    GLuint queries[UPLOAD_MAX_BURST * STAMPS_A_FRAME];
    size_t count;                        /* of stamps in this burst */
    double draw_seconds, upload_seconds; /* in all bursts */
} upload_timer;

void upload_timer_start(upload_timer *timer, const gpu_driver *driver);

void upload_timer_stamp(upload_timer *timer, timer_stamp stamp);

/* Adds a burst that has drained, and took `seconds` by the processor's clock. */
void upload_timer_collect(upload_timer *timer, double seconds);

/* Accepts one that is all zeros. */
void upload_timer_free(upload_timer *timer);

#endif
