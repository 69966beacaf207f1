/* The offer is a card, not a dialog: the user may have come for something else, and the work then
 * waits for the next start. Restoring opens the recovery file like any other, and then gives the
 * document the name of the file that the work came from. */
#include <stdio.h>
#include <string.h>

#include "platform/file.h"
#include "viewer/edit/state_folder.h"
#include "viewer/files/endings.h"
#include "viewer/files/internal.h"

static const ui_point OFFER_CORNER = {12, 79};
static const double OFFER_WIDTH = 400, GAP = 6;

static const char *offered_name(const files *f) {
    return f->offered.source[0] ? base_name(f->offered.source) : "an untitled track";
}

static void find_offer(files *f) {
    f->offer_count = recovery_file_find(&f->offered);
    if (f->offer_count == 0)
        return;
    char notice[2 * PATH_MAX];
    snprintf(notice, sizeof notice, "unsaved work on %s can be recovered from %s", offered_name(f),
             f->offered.track);
    f->banner->on_notice(notice);
}

static void rescue(void *context) {
    files *f = context;
    trk_error error;
    if (!recovery_flush(&f->kept, &f->doc->editor, document_file(f->doc), &error))
        f->banner->on_notice(error.message);
}

bool unsaved_work_update(files *f, double now) {
    const editor *ed = &f->doc->editor;
    endings_poll();
    bool changed = !f->has_looked;
    if (!f->has_looked)
        find_offer(f);
    f->has_looked = true;
    if (f->quitting)
        return changed;

    trk_error error;
    if (!recovery_update(&f->kept, ed, document_file(f->doc), now, &error) && !f->has_warned) {
        banner_warn(f->banner, "No recovery file is kept, so save often: %s", error.message);
        f->has_warned = changed = true;
    }
    f->has_work = f->kept.copying;
    endings_guard(history_is_saved(&ed->history) ? NULL : rescue, f);
    return changed;
}

/* Whether `file` is work that was left behind: what is on offer, or any that was opened by name. */
static bool take_left_work(files *f, const char *file, recovery_file *left) {
    if (!is_same_file(file, f->offered.track))
        return recovery_file_claim(left, file);
    *left = f->offered;
    f->offered = (recovery_file){0};
    f->offer_count = 0;
    return true;
}

void unsaved_work_reset(files *f) {
    const char *file = document_own_file(f->doc);
    recovery_file left;
    recovery_discard(&f->kept);
    if (file && take_left_work(f, file, &left)) {
        document_recover(f->doc, left.source[0] ? left.source : NULL, left.started);
        recovery_adopt(&f->kept, &left);
        banner_say(f->banner, "Recovered. The work is not saved yet.");
        return;
    }
    for (size_t i = f->doc->source_count; i-- > f->doc->first_shown;)
        recent_files_add(f->doc->sources[i].file);
}

void unsaved_work_close(files *f) {
    if (f->discarded)
        recovery_discard(&f->kept);
    else if (f->doc->editor.model.track)
        rescue(f);
    recovery_close(&f->kept);
    recovery_file_release(&f->offered);
    endings_guard(NULL, NULL);
}

void restore_offered_work(files *f) {
    files_request_open(f, &(char *){f->offered.track}, 1);
}

void show_recovery_offer(files *f) {
    if (f->offer_count == 0)
        return;
    char when[64] = "";
    struct tm local;
    if (localtime_r(&f->offered.written, &local))
        strftime(when, sizeof when, "%Y-%m-%d %H:%M", &local);
    ui_begin_card("recovery", OFFER_CORNER, OFFER_WIDTH, true);
    ui_text(UI_WARNING, "There is unsaved work on %s.", offered_name(f));
    if (f->offer_count > 1)
        ui_text(UI_DIM, "It is from %s, and the latest of %zu.", when, f->offer_count);
    else
        ui_text(UI_DIM, "It is from %s.", when);
    bool restoring = ui_button("Recover it (Ctrl+R)", true);
    ui_beside(GAP);
    bool discarding = ui_button("Delete it", false);
    ui_beside(GAP);
    bool waiting = ui_button("Next time", false);
    ui_end_panel();
    if (restoring) {
        restore_offered_work(f);
    } else if (discarding) {
        recovery_file_remove(&f->offered);
        find_offer(f);
    } else if (waiting) {
        recovery_file_release(&f->offered);
        f->offer_count = 0;
    }
}
