/* A racing line or a logged lap, kept laid on the track as either changes. It makes no GL call. */
#ifndef VIEWER_STUDY_STUDY_H
#define VIEWER_STUDY_STUDY_H

#include "viewer/document/source.h"
#include "viewer/study/replay.h"

typedef struct lap_study {
    source from;
    trk_track *track; /* as read */
    lap *line;        /* as laid on the track that is shown */
    size_t channel;
    replay marker;
    bool stale;       /* the track has changed since */
    bool unsent;      /* the scene has another line or channel */
    double next_time; /* when it may be laid again */
} lap_study;

bool study_open(lap_study *study, const model *m, const char *file, trk_error *error);
void study_close(lap_study *study);

/* It keeps the marker's time, and the channel if there still is one of that name. */
bool study_reload(lap_study *study, const model *m, trk_error *error);

/* Lays the line again, on a track that has changed. */
bool study_lay(lap_study *study, const model *m, trk_error *error);

#endif
