/* What the program says on standard error. */
#include "cli/report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/array.h"
#include "platform/clock.h"
#include "platform/stream.h"

static const double QUIET_SECONDS = 1, REDRAW_SECONDS = 0.1;
#define CLEAR_LINE "\r\033[K"

int report_error(const trk_error *error) {
    report_notice("%s", in_command_words(error->message).text);
    bool input = error->status == TRK_ERROR_INPUT || error->status == TRK_ERROR_LIMIT;
    return input ? STATUS_BAD_INPUT : STATUS_SYSTEM;
}

/* Writes `name` or `name=value`, of `length` bytes, as a flag. Returns the end. */
static char *put_flag(char *to, const char *option, size_t length) {
    static const char *const negated[][2] = {{"closed=false`", "--open"},
                                             {"align=false`", "--no-align"}};
    for (size_t i = 0; i < COUNT_OF(negated); i++)
        if (strncmp(option, negated[i][0], length + 1) == 0)
            return to + sprintf(to, "%s", negated[i][1]);
    *to++ = '-';
    *to++ = '-';
    for (const char *c = option; c < option + length; c++)
        *to++ = (char)(*c == '_' ? '-' : *c == '=' ? ' ' : *c);
    return to;
}

command_words in_command_words(const char *message) {
    static const char lead[] = "the option `";
    command_words words;
    char *to = words.text;
    for (const char *end; *message && to < words.text + TRK_MESSAGE_SIZE;)
        if (strncmp(message, lead, strlen(lead)) == 0 &&
            (end = strchr(message + strlen(lead), '`')) && end - message < TRK_MESSAGE_SIZE) {
            to = put_flag(to, message + strlen(lead), (size_t)(end - message) - strlen(lead));
            message = end + 1;
        } else {
            *to++ = *message++;
        }
    *to = '\0';
    return words;
}

void report_notice(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("trackmesh: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

/* Returns false as soon as the work is over. */
static bool lasts_for(progress_meter *meter, double seconds) {
    double end = clock_seconds() + seconds;
    tm_lock(&meter->lock);
    while (!meter->is_over && clock_seconds() < end)
        tm_wait_at_most(&meter->ended, &meter->lock, seconds);
    bool lasts = !meter->is_over;
    tm_unlock(&meter->lock);
    return lasts;
}

static void draw_meter(void *context) {
    progress_meter *meter = context;
    while (lasts_for(meter, meter->drawn ? REDRAW_SECONDS : QUIET_SECONDS)) {
        int percent = meter->percent;
        if (percent < 0)
            fprintf(stderr, CLEAR_LINE "%s...", meter->label);
        else
            fprintf(stderr, CLEAR_LINE "%s %d%%", meter->label, percent);
        meter->drawn = true;
    }
}

static void on_progress(void *meter, double share) {
    progress_update(meter, share);
}

trk_progress progress_start(progress_meter *meter, const char *label) {
    *meter = (progress_meter){.label = label, .percent = -1, .lock = UNLOCKED, .ended = NO_WAITERS};
    meter->running =
        tm_stream_is_terminal(stderr) && tm_thread_start(&meter->thread, draw_meter, meter);
    return (trk_progress){on_progress, meter};
}

void progress_update(progress_meter *meter, double share) {
    meter->percent = isnan(share) ? -1 : (int)(100 * share);
}

void progress_finish(progress_meter *meter) {
    if (!meter->running)
        return;
    meter->running = false;
    tm_lock(&meter->lock);
    meter->is_over = true;
    tm_wake_all(&meter->ended);
    tm_unlock(&meter->lock);
    tm_thread_join(&meter->thread);
    if (meter->drawn)
        fputs(CLEAR_LINE, stderr);
}
