/* Keeping a comparison of laps up to date. */
#include "viewer/document/study.h"

#include <stdlib.h>

#include "platform/clock.h"

static const double LAYING_SHARE = 0.1; /* of all time, at most, goes to laying the laps again */
static const double GROWTH_SECONDS = 1;

typedef struct chosen_entries {
    size_t entries[MAX_CHOSEN + 1];
    size_t count;
} chosen_entries;

static void add_entry(chosen_entries *list, size_t entry) {
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i] == entry)
            return;
    if (list->count <= MAX_CHOSEN) /* one too many is the comparison's to refuse */
        list->entries[list->count++] = entry;
}

static size_t first_lap_of(const comparison *laps, size_t log) {
    size_t entry = 0;
    while (entry < laps->timing.lap_count && laps->entries[entry].log < log)
        entry++;
    return entry;
}

/* Laps are numbered through all the logs, so when one log grows, those of the next move up. */
static void add_same_entry(chosen_entries *list, const comparison *old, size_t entry,
                           const comparison *laps) {
    size_t log = old->entries[entry].log;
    size_t same = old->entries[entry].timing
                      ? first_lap_of(laps, log) + entry - first_lap_of(old, log)
                      : laps->timing.lap_count + log;
    if (same < laps->entry_count && laps->entries[same].log == log)
        add_entry(list, same);
}

static bool has_suggested_choice(const comparison *laps) {
    size_t entries[MAX_CHOSEN];
    bool same = comparison_suggest(laps, entries) == laps->chosen_count;
    for (size_t i = 0; same && i < laps->chosen_count; i++)
        same = entries[i] == laps->chosen[i].entry;
    return same;
}

static chosen_entries carry_choice_over(const lap_study *study, const comparison *laps) {
    chosen_entries suggested = {0};
    chosen_entries kept = {0};
    suggested.count = comparison_suggest(laps, suggested.entries);
    if (!study->laps || (!study->chosen_by_user && has_suggested_choice(study->laps)))
        return suggested;
    for (size_t i = 0; i < study->laps->chosen_count; i++)
        add_same_entry(&kept, study->laps, study->laps->chosen[i].entry, laps);
    for (size_t i = 0; i < suggested.count && kept.count < MAX_CHOSEN; i++)
        if (laps->entries[suggested.entries[i]].log >= study->laps->log_count)
            add_entry(&kept, suggested.entries[i]);
    return kept;
}

static void free_lines(lap_study *study) {
    for (size_t i = 0; i < study_line_count(study); i++)
        watched_file_close(&study->sources[i].from);
    free(study->sources);
    comparison_destroy(study->laps);
}

bool study_take(lap_study *study, opened_files *opened, const model *m, const double *gate,
                trk_error *error) {
    bool made_track = study->laps && study->laps->made_track;
    /* The track's start is the gate, unless that is only where a log without a lap began. */
    bool is_stub = made_track && study->laps->timing.lap_count == 0;
    if (!compare_lines(opened, is_stub ? NULL : m->meshed, gate, error))
        return false;
    comparison *laps = opened->laps;
    laps->made_track |= made_track;
    if (study->laps) {
        const timing_lines *lines = &study->laps->lines;
        laps->look = study->laps->look;
        if ((lines->has_gate || lines->split_count > 0) &&
            !comparison_set_lines(laps, lines, m->meshed, error))
            return false;
    }
    chosen_entries list = carry_choice_over(study, laps);
    if (!comparison_choose(laps, list.entries, list.count, m->meshed, error))
        return false;
    free_lines(study);
    study->laps = laps;
    study->sources = opened->lines;
    opened->laps = NULL;
    opened->lines = NULL;
    opened->line_count = 0;
    study->marker.now = lesser(study->marker.now, route_end((replay_route){laps, m->meshed, 0}));
    study->last_reading = clock_seconds();
    study->changed = true;
    study->laid = journal_end(&m->log);
    return true;
}

void study_close(lap_study *study) {
    free_lines(study);
    *study = (lap_study){.changed = true, .marker.speed = study->marker.speed};
}

bool study_holds(const lap_study *study, const char *file) {
    for (size_t i = 0; i < study_line_count(study); i++)
        if (is_same_file(file, study->sources[i].from.file))
            return true;
    return false;
}

bool study_choose(lap_study *study, size_t entry, choice how, const model *m, trk_error *error) {
    comparison *laps = study->laps;
    chosen_entries list = {{entry}, 1};
    for (size_t i = 0; how == CHOOSE_AS_REFERENCE && i < laps->chosen_count; i++)
        add_entry(&list, laps->chosen[i].entry);
    if (!(how == CHOOSE_TOO ? comparison_toggle(laps, entry, m->meshed, error)
                            : comparison_choose(laps, list.entries, list.count, m->meshed, error)))
        return false;
    study->marker.now = lesser(study->marker.now, route_end((replay_route){laps, m->meshed, 0}));
    study->changed = study->chosen_by_user = true;
    return true;
}

bool study_is_stale(const lap_study *study, const model *m) {
    return study->laps && journal_has_news(&m->log, study->laid);
}

bool study_follow_track(lap_study *study, const model *m, double now, trk_error *error) {
    if (!study_is_stale(study, m) || now < study->next_laying)
        return true;
    bool laid = comparison_lay(study->laps, m->meshed, error);
    study->next_laying = now + (clock_seconds() - now) / LAYING_SHARE;
    study->laid = journal_end(&m->log);
    study->changed = true;
    return laid;
}

line_news study_poll(lap_study *study, double now) {
    bool rewritten = false;
    bool growing = false;
    for (size_t i = 0; i < study_line_count(study); i++) {
        watched_file *file = &study->sources[i].from;
        rewritten |= watched_file_poll(file);
        growing |= watched_file_is_growing(file);
    }
    if (!rewritten && !(growing && now - study->last_reading >= GROWTH_SECONDS))
        return LINES_UNCHANGED;
    study->last_reading = now;
    return growing ? LINES_GROWING : LINES_REWRITTEN;
}
