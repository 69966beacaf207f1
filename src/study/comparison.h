/* Laps side by side, as the viewer and `render` both show them. It makes no GL call.
 *
 *     logs -> entries (each whole lap, and each file as a whole) -> the few that are chosen
 *
 * Only the chosen are laid on the track, so a log of a thousand laps costs little. The first of
 * them is the reference, which the others' deltas are measured from. */
#ifndef STUDY_COMPARISON_H
#define STUDY_COMPARISON_H

#include <trackmesh/laps.h>

#include "study/lap.h"

enum { MAX_CHOSEN = 8, BAND_COLOURS = 1024, LABEL_SIZE = 96, MAX_SPLITS = 9 };

/* The first stands for each log's own, and shows as km/h where there is none. */
enum { SPEED_UNIT_COUNT = 4 };
extern const speed_unit speed_units[SPEED_UNIT_COUNT];

typedef struct comparison_desc {
    trk_track *const *logs; /* in one frame; they are taken, also on failure */
    const char *const *files;
    size_t log_count;
    const trk_meshed *track; /* optional: its start is the gate, if the logs pass it */
    const double *gate;      /* optional, as in trk_laps_desc; it must last */
} comparison_desc;

typedef struct lap_entry {
    char label[LABEL_SIZE]; /* such as "Lap 3", with its driver or file if there are several */
    size_t log;
    const trk_lap *timing; /* NULL for a whole file */
    size_t drive; /* as trk_laps_compare_shared counts; SIZE_MAX for a file without times */
} lap_entry;

typedef struct chosen_lap {
    size_t entry;
    colour ink; /* it stays for as long as the lap is chosen */
    lap *line;
    /* For each point, the seconds by which it is behind the reference there. NULL for the reference
     * itself, and for a lap that cannot be timed against it. */
    double *delta;
} chosen_lap;

/* How the chosen laps are drawn. These may be set at any time. */
typedef struct comparison_look {
    /* What colours the lines. "" is the default channel for a lone lap, and its own colour for each
     * of several. */
    char channel[LABEL_SIZE];
    bool hides_gains; /* the track keeps its own colours */
    int unit;         /* of speed_units; lay the laps again after a change */
} comparison_look;

/* Where time is gained and lost between the reference and one rival. Each colour is that of the
 * lap which is the faster there, and the stronger the more it gains. */
typedef struct gain_band {
    size_t rival; /* among the chosen: the first that has a delta; 0 if there is no band */
    double full;  /* the seconds in 100 m that give the full colour */
    colour colours[BAND_COLOURS];
} gain_band;

/* Where the user has put the start line and the ends of the sectors. */
typedef struct timing_lines {
    bool has_gate;
    trk_vec3 gate;
    trk_vec3 splits[MAX_SPLITS];
    size_t split_count;
} timing_lines;

/* A corner of the reference lap, with its places as s on the track. */
typedef struct shown_corner {
    trk_vec3 position;
    double s, from, to;
    trk_corner_pass passes[2]; /* of the reference, and of the rival or else the reference again */
} shown_corner;

/* Read it freely, but change only `look` and `made_track`. */
typedef struct comparison {
    trk_track **logs;
    char **files;
    size_t log_count;
    size_t *timed_logs;       /* for each log of `laps`, its index here */
    trk_laps *laps;           /* NULL if no log has times */
    trk_laps_info timing;     /* zero then */
    const double *given_gate; /* that of its comparison_desc */
    timing_lines lines;
    trk_vec3 track_start; /* as the laps were timed; NaN without a track */
    lap_entry *entries;   /* entry i is the whole lap i; then come the files, in order */
    size_t entry_count;
    bool made_track; /* from a lap, so its edges mean nothing */

    chosen_lap chosen[MAX_CHOSEN];
    size_t chosen_count;
    size_t path; /* of the track: the one that the reference is mostly on */
    gain_band gains;
    shown_corner *corners;
    size_t corner_count;
    comparison_look look;
    shown_line shown[MAX_CHOSEN];
} comparison;

/* Finds the whole laps. None is chosen yet. Errors: those of trk_laps_find. */
comparison *comparison_create(const comparison_desc *desc, trk_error *error);

/* Accepts NULL. */
void comparison_destroy(comparison *laps);

/* Gives a log back to the caller. The comparison can then only be destroyed. */
trk_track *comparison_release_log(comparison *laps, size_t log);

/* Whether a file may be a log, to be shown as laps and not meshed as it is: it has times, and was
 * not drawn or fitted. It is one if, in a comparison, comparison_has_subject then holds. */
bool may_be_log(const trk_track *track);

/* Whether there is a whole lap, or else a speed along a line that has no widths. */
bool comparison_has_subject(const comparison *laps);

/* A flat, smooth track along the best lap or, without one, along the first log. */
trk_track *comparison_make_track(comparison *laps, trk_error *error);

/* Lists what to choose at first, and returns how many: of one driver the two best laps, and of
 * several the best of each. A log without a whole lap stands for itself. */
size_t comparison_suggest(const comparison *laps, size_t entries[MAX_CHOSEN]);

/* Lays these entries on `track`, in place of those chosen before. Errors: LIMIT past MAX_CHOSEN,
 * MEMORY; the old choice then stays. */
bool comparison_choose(comparison *laps, const size_t *entries, size_t count,
                       const trk_meshed *track, trk_error *error);

/* Chooses an entry as well, or no longer. */
bool comparison_toggle(comparison *laps, size_t entry, const trk_meshed *track, trk_error *error);

/* Times the laps anew, and chooses those that have most in common with the ones before. After a
 * failure the old laps stay, though none may be chosen. */
bool comparison_set_lines(comparison *laps, const timing_lines *lines, const trk_meshed *track,
                          trk_error *error);

/* Lays the chosen laps again, after the track has changed. If its start has moved, and is the gate,
 * they are timed anew. */
bool comparison_lay(comparison *laps, const trk_meshed *track, trk_error *error);

/* The rival among the chosen if it and the reference are whole laps; otherwise 0. */
static inline size_t comparison_rival_lap(const comparison *laps) {
    return laps->gains.rival && laps->entries[laps->chosen->entry].timing &&
                   laps->entries[laps->chosen[laps->gains.rival].entry].timing
               ? laps->gains.rival
               : 0;
}

/* A page on the reference and that lap, which there must be. */
bool comparison_write_report(const comparison *laps, const char *file, trk_error *error);

/* NULL if the entry is not chosen. */
const chosen_lap *comparison_find(const comparison *laps, size_t entry);

/* A channel of one chosen lap, or NULL. Its values times `factor` are in the unit of the first lap
 * that has the channel. One log's speed matches another's, whatever they are called. */
const lap_channel *comparison_channel(const comparison *laps, size_t chosen, const char *name,
                                      double *factor);

/* The channel that colours the lines, or NULL, and its range over all of them. */
const lap_channel *comparison_colouring(const comparison *laps, value_range *range);

/* For scene_set_laps. It refers to `laps`, until that next changes. */
shown_laps comparison_show(comparison *laps);

/* The colour of the band where the rival loses this share of `full`, from -1 to 1. */
colour comparison_gain_colour(const comparison *laps, double share);

/* Where each chosen lap is at this time from its start. */
void comparison_replay(const comparison *laps, double now, lap_place *places);

#endif
