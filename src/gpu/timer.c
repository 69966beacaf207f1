/* Taking timestamps, and checking them against the processor's clock. */
#include "gpu/timer.h"

#include <assert.h>

#include "base/array.h"

#define CLOCK_TOLERANCE 1.05

void gpu_timer_start(gpu_timer *timer, const gpu_driver *driver) {
    GLint bits = 0;
    glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    if (driver->software)
        timer->refusal = "those of a software renderer mislead";
    else if (bits == 0)
        timer->refusal = "the driver has no counter";
    else
        glGenQueries(COUNT_OF(timer->queries), timer->queries);
}

void gpu_timer_stamp(gpu_timer *timer) {
    assert(timer->count < COUNT_OF(timer->queries));
    if (!timer->refusal)
        glQueryCounter(timer->queries[timer->count++], GL_TIMESTAMP);
}

/* A counter that has wrapped was just short of a power of two. */
static double seconds_between(GLuint64 earlier, GLuint64 later) {
    GLuint64 mask = later < earlier ? UINT64_MAX >> __builtin_clzll(earlier) : UINT64_MAX;
    return 1e-9 * (double)((later - earlier) & mask);
}

void gpu_timer_collect(gpu_timer *timer, double seconds) {
    double parts[STAMPS_A_FRAME] = {0}, span = 0; /* from each stamp to the next */
    GLuint64 earlier = 0, later = 0;
    for (size_t i = 0; i < timer->count; i++, earlier = later) {
        glGetQueryObjectui64v(timer->queries[i], GL_QUERY_RESULT, &later);
        double step = i > 0 ? seconds_between(earlier, later) : 0;
        parts[(i + STAMPS_A_FRAME - 1) % STAMPS_A_FRAME] += step;
        span += step;
    }
    bool is_good = span > 0 && span <= CLOCK_TOLERANCE * seconds;
    *(is_good ? &timer->good_frames : &timer->bad_frames) += timer->count / STAMPS_A_FRAME;
    timer->draw_seconds += is_good ? parts[BEFORE_DRAW] : 0;
    timer->upload_seconds += is_good ? parts[BEFORE_UPLOAD] : 0;
    timer->count = 0;
}

const char *gpu_timer_doubt(const gpu_timer *timer) {
    return timer->refusal || timer->good_frames > timer->bad_frames
               ? timer->refusal
               : "the driver's clock disagrees with the processor's";
}

void gpu_timer_free(gpu_timer *timer) {
    if (timer->queries[0])
        glDeleteQueries(COUNT_OF(timer->queries), timer->queries);
}
