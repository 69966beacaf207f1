/* What the program says on standard error. */
#include "cli/report.h"

#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <unistd.h>

enum { QUIET_MILLISECONDS = 1000, REDRAW_MILLISECONDS = 100 };
#define CLEAR_LINE "\r\033[K"

int report_error(const trk_error *error) {
    report_notice("%s", error->message);
    bool input = error->status == TRK_ERROR_INPUT || error->status == TRK_ERROR_LIMIT;
    return input ? STATUS_BAD_INPUT : STATUS_SYSTEM;
}

void report_notice(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("trackmesh: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

static void *draw_meter(void *context) {
    progress_meter *meter = context;
    for (int wait = QUIET_MILLISECONDS;
         poll(&(struct pollfd){meter->stop[0], POLLIN, 0}, 1, wait) == 0;
         wait = REDRAW_MILLISECONDS) {
        int percent = meter->percent;
        if (percent < 0)
            fprintf(stderr, CLEAR_LINE "%s...", meter->label);
        else
            fprintf(stderr, CLEAR_LINE "%s %d%%", meter->label, percent);
        meter->drawn = true;
    }
    return NULL;
}

static void on_progress(void *meter, double share) {
    progress_update(meter, share);
}

trk_progress progress_start(progress_meter *meter, const char *label) {
    *meter = (progress_meter){.label = label, .percent = -1};
    if (isatty(STDERR_FILENO) && pipe(meter->stop) == 0) {
        meter->running = pthread_create(&meter->thread, NULL, draw_meter, meter) == 0;
        if (!meter->running) {
            close(meter->stop[0]);
            close(meter->stop[1]);
        }
    }
    return (trk_progress){on_progress, meter};
}

void progress_update(progress_meter *meter, double share) {
    meter->percent = isnan(share) ? -1 : (int)(100 * share);
}

void progress_finish(progress_meter *meter) {
    if (!meter->running)
        return;
    meter->running = false;
    close(meter->stop[1]);
    pthread_join(meter->thread, NULL);
    close(meter->stop[0]);
    if (meter->drawn)
        fputs(CLEAR_LINE, stderr);
}
