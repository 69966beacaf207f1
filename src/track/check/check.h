/* The searches that make up the check of a track, in the order that they run. */
#ifndef TRACK_CHECK_CHECK_H
#define TRACK_CHECK_CHECK_H

#include "track/check/findings.h"
#include "track/check/trace.h"

/* Finds a path's folds and kinks, and adds its centre line to `lines`. */
bool tm_check_bends(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index,
                    trace *lines);
bool tm_check_jumps(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index);

/* What lets two paths, or two passes of one, share a place in plan. */
typedef struct meeting_rules {
    const trk_meshed *meshed; /* which knows the junctions */
    double clearance;         /* 0 if no bridge is high enough */
    bool accepts_bridges;
} meeting_rules;

bool tm_check_crossings(findings *found, const trace *lines, const meeting_rules *rules);
bool tm_check_overlaps(findings *found, const trace *lines, const meeting_rules *rules);
bool tm_check_junctions(findings *found, const trk_meshed *meshed);

/* Whether the centre lines of two segments cross against the rules. `a` comes before `b`. If they
 * do, `crossing` is filled in, but for its message. */
bool tm_segments_cross(const trace_point *a, const trace_point *b, const meeting_rules *rules,
                       trk_problem *crossing);

/* Whether a junction joins two places that overlap. */
bool tm_is_joined(const meeting_rules *rules, size_t path, double s, size_t other_path,
                  double other_s);

/* "itself" or "path 2", for a message. */
typedef struct path_words {
    char text[32];
} path_words;

path_words tm_words_for_other_path(const trk_problem *problem);

#endif
