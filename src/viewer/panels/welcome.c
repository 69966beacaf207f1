/* The first screen, and the wait for a file. */
#include "viewer/panels/welcome.h"

#include <GLFW/glfw3.h>
#include <string.h>

#include "platform/file.h"

static const double WELCOME_WIDTH = 270, PROGRESS_WIDTH = 420, MARGIN = 12, GAP = 6;

static void show_recent(files *f, recent_files *recent) {
    if (recent->count > 0)
        ui_text(UI_DIM, "Recent");
    for (size_t i = 0; i < recent->count; i++) {
        char *name = recent->names[i];
        ui_push_id(i);
        if (ui_item(base_name(name), UI_ACCENT, false))
            files_request_open(f, &name, 1);
        ui_tooltip(name);
        ui_pop_id();
    }
}

bool show_welcome(files *f, recent_files *recent, ui_rect area) {
    ui_begin_card("welcome", (ui_point){area.x + MARGIN, area.y + MARGIN}, WELCOME_WIDTH, true);
    ui_text(UI_TEXT, "Open a track or a logged lap, drop one here, or draw your own.");
    ui_space();
    if (ui_button("Open a file", true))
        files_run(f, FILE_OPEN);
    ui_beside(GAP);
    if (ui_button("Draw a track", true))
        files_run(f, FILE_NEW);
    if (ui_button("Trace a picture", false)) {
        files_run(f, FILE_NEW);
        files_run(f, FILE_OPEN_PICTURE);
    }
    ui_beside(GAP);
    bool stays = !ui_button("Just look", false);
    show_recent(f, recent);
    ui_end_panel();
    return stays;
}

void show_progress(loader *reading, const event *input) {
    loader_progress now = loader_describe(reading);
    ui_begin_dialog("Opening", PROGRESS_WIDTH);
    ui_text(UI_TEXT, "%s", now.step);
    ui_progress(now.share);
    ui_space();
    if (ui_button("Cancel (Esc)", false) ||
        (input->kind == EVENT_KEY && input->code == GLFW_KEY_ESCAPE))
        loader_cancel(reading);
    ui_end_dialog();
}
