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
typedef struct replay_route {
    const comparison *laps; /* NULL, or with none chosen, follows the centre line of `path` */
    const trk_meshed *track;
    size_t path;
} replay_route;

bool route_has_laps(replay_route along);
bool route_is_timed(replay_route along);

/* When the last marker arrives. */
double route_end(replay_route along);

/* Writes where each marker is, the reference's first, and returns how many there are. */
size_t replay_locate(const replay *r, replay_route along, lap_place places[MAX_CHOSEN]);

/* Moves on by this much real time, and starts again after the end. */
void replay_advance(replay *r, replay_route along, double seconds);

/* Goes to where the first marker passes `s`; on a log of several laps, in the nearest of them. */
void replay_seek(replay *r, replay_route along, size_t path, double s);

#endif
