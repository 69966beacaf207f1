/* News and warnings. */
#include "viewer/ui/banner.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/vec3.h"
#include "platform/clock.h"

static const double NEWS_SECONDS = 4;
static const double MAX_WIDTH = 560, MARGIN = 12;

void banner_say(banner *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(b->text, sizeof b->text, format, arguments);
    va_end(arguments);
    b->until = clock_seconds() + NEWS_SECONDS;
}

void banner_warn(banner *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(b->text, sizeof b->text, format, arguments);
    va_end(arguments);
    b->until = INFINITY;
    b->on_notice(b->text);
}

void banner_keep(banner *b, const char *text) {
    snprintf(b->text, sizeof b->text, "%s", text);
    b->until = INFINITY;
}

void banner_dismiss(banner *b) {
    b->text[0] = '\0';
}

bool banner_is_warning(const banner *b) {
    return b->text[0] && isinf(b->until);
}

bool banner_update(banner *b, double now) {
    bool over = b->text[0] && now > b->until;
    if (over)
        banner_dismiss(b);
    return over;
}

bool banner_show(banner *b, ui_rect area, const char *offer) {
    if (!b->text[0])
        return false;
    bool warning = banner_is_warning(b);
    bool taken = false;
    double width =
        lesser(lesser(ui_text_size(b->text).x + 2 * MARGIN, MAX_WIDTH), area.width - 2 * MARGIN);
    ui_begin_card("banner", (ui_point){area.x + area.width - MARGIN - width, area.y + MARGIN},
                  width, warning);
    ui_text(warning ? UI_WARNING : UI_TEXT, "%s", b->text);
    if (warning && ui_button("Dismiss", false))
        banner_dismiss(b);
    if (warning && offer) {
        ui_beside(MARGIN);
        taken = ui_button(offer, false);
    }
    ui_end_panel();
    return taken;
}
