/* The lines and logs that are open, and the laps of them that are chosen. They stay laid on the
 * track as it changes, and the choice survives when their files are read again. */
#ifndef VIEWER_DOCUMENT_STUDY_H
#define VIEWER_DOCUMENT_STUDY_H

#include "study/replay.h"
#include "viewer/document/opening.h"

typedef struct lap_study {
    comparison *laps;      /* NULL if no line is open */
    watched_line *sources; /* one for each of its logs */
    bool chosen_by_user;   /* if not, the choice follows the best laps */
    replay marker;

    bool changed;      /* for whoever shows the laps to read and reset */
    journal_mark laid; /* the laps lie on the track as it was then */
    double next_laying, last_reading;
} lap_study;

/* Takes the lines of `opened` in place of the old ones, which they start with, in the same order.
 * Each line that is new adds its best lap to the choice. After a failure the old lines stay. */
bool study_take(lap_study *study, opened_files *opened, const model *m, const double *gate,
                trk_error *error);
void study_close(lap_study *study);

static inline size_t study_line_count(const lap_study *study) {
    return study->laps ? study->laps->log_count : 0;
}

bool study_holds(const lap_study *study, const char *file);

typedef enum choice { CHOOSE_TOO, CHOOSE_ALONE, CHOOSE_AS_REFERENCE } choice;

/* With CHOOSE_TOO, an entry that is chosen already is dropped. */
bool study_choose(lap_study *study, size_t entry, choice how, const model *m, trk_error *error);

/* Whether the track has changed since the laps were laid. */
bool study_is_stale(const lap_study *study, const model *m);

/* Lays the laps again if they are stale, but so seldom that a drag stays smooth. */
bool study_follow_track(lap_study *study, const model *m, double now, trk_error *error);

typedef enum line_news { LINES_UNCHANGED, LINES_REWRITTEN, LINES_GROWING } line_news;

/* Call it a few times a second. A file that is rewritten is left alone until it holds still, but
 * one that a logger appends to never does, and is reported about once a second. */
line_news study_poll(lap_study *study, double now);

#endif
