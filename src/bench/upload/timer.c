/* Taking timestamps, and checking them against the processor's clock. */
#include "bench/upload/timer.h"

#include <assert.h>

#include "base/array.h"

enum { MIN_COUNTER_BITS = 36 }; /* which wraps in a minute */
#define CLOCK_TOLERANCE 1.05

void upload_timer_start(upload_timer *timer, const gpu_driver *driver) {
    *timer = (upload_timer){0};
    GLint bits = 0;
    glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    if (driver->software)
        timer->doubt = "those of a software renderer mislead";
    else if (bits < MIN_COUNTER_BITS)
        timer->doubt = "the driver's counter is missing or too short";
    else
        glGenQueries(COUNT_OF(timer->queries), timer->queries);
}

void upload_timer_stamp(upload_timer *timer, timer_stamp stamp) {
    if (timer->doubt)
        return;
    assert(timer->count % STAMPS_A_FRAME == stamp && timer->count < COUNT_OF(timer->queries));
    (void)stamp;
    glQueryCounter(timer->queries[timer->count++], GL_TIMESTAMP);
}

static double seconds_between(GLuint64 earlier, GLuint64 later) {
    return 1e-9 * (double)(later - earlier);
}

void upload_timer_collect(upload_timer *timer, double seconds) {
    size_t count = timer->count;
    timer->count = 0;
    if (count == 0)
        return;
    GLuint64 stamps[UPLOAD_MAX_BURST * STAMPS_A_FRAME] = {0};
    for (size_t i = 0; i < count; i++) {
        glGetQueryObjectui64v(timer->queries[i], GL_QUERY_RESULT, &stamps[i]);
        if (i > 0 && stamps[i] < stamps[i - 1])
            timer->doubt = "the driver's clock ran backwards";
    }
    double span = seconds_between(stamps[0], stamps[count - 1]);
    if (!timer->doubt && (span == 0 || span > CLOCK_TOLERANCE * seconds))
        timer->doubt = "the driver's clock disagrees with the processor's";
    for (const GLuint64 *frame = stamps; frame < stamps + count; frame += STAMPS_A_FRAME) {
        timer->draw_seconds += seconds_between(frame[BEFORE_DRAW], frame[AFTER_DRAW]);
        timer->upload_seconds += seconds_between(frame[BEFORE_UPLOAD], frame[AFTER_UPLOAD]);
    }
}

void upload_timer_free(upload_timer *timer) {
    if (timer->queries[0])
        glDeleteQueries(COUNT_OF(timer->queries), timer->queries);
}
