/* A marker that travels along a lap or, without one, along a path. It makes no GL call. */
#ifndef VIEWER_REPLAY_H
#define VIEWER_REPLAY_H

#include "render/laps/lap.h"
#include "viewer/edit/model.h"

typedef struct replay {
    const lap *line; /* borrowed; NULL follows the centre line */
    double *clock;   /* at each of the lap's points; it never falls */
    bool timed;      /* the clock is in seconds, from the file; otherwise in metres */
    bool playing;
    double now;
    double speed; /* 1 is real time */
} replay;

typedef struct replay_place {
    trk_vec3 position;
    size_t path;
    double s;     /* NaN if there is no track */
    size_t point; /* of the lap: the last that was passed */
} replay_place;

/* `line` may be NULL. After a failure it follows the centre line. */
bool replay_set_lap(replay *r, const lap *line, trk_error *error);

/* In these, `path` is the one to follow without a lap. */
double replay_end(const replay *r, const model *m, size_t path);
replay_place replay_locate(const replay *r, const model *m, size_t path);

/* Moves on by this much real time, and starts again after the end. */
void replay_advance(replay *r, const model *m, size_t path, double seconds);

/* Goes to where the marker passes `s`; on a log of several laps, in the nearest of them. */
void replay_seek(replay *r, const model *m, size_t path, double s);

#endif
