/* One clock that moves a marker along each chosen lap or, without a lap, along a path. All laps
 * start together, so the distance between their markers is the gap between the cars. */
#ifndef STUDY_REPLAY_H
#define STUDY_REPLAY_H

#include "study/comparison.h"

typedef struct replay {
    bool playing;
    double now;   /* in seconds if the reference has times, and otherwise in metres */
    double speed; /* 1 is real time */
} replay;

/* What is replayed. */
typedef struct course {
    const comparison *laps; /* NULL, or with none chosen, follows the centre line of `path` */
    const trk_meshed *track;
    size_t path;
} course;

bool course_has_laps(course along);
bool course_is_timed(course along);

/* When the last marker arrives. */
double course_end(course along);

/* Writes where each marker is, the reference's first, and returns how many there are. */
size_t replay_locate(const replay *r, course along, lap_place places[MAX_CHOSEN]);

/* Moves on by this much real time, and starts again after the end. */
void replay_advance(replay *r, course along, double seconds);

/* Goes to where the first marker passes `s`; on a log of several laps, in the nearest of them. */
void replay_seek(replay *r, course along, size_t path, double s);

#endif
