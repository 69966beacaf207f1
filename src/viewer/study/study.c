/* The line that is being studied. */
#include "viewer/study/study.h"

#include <stdio.h>

#include "base/vec3.h"
#include "platform/clock.h"

static const double LAYING_SHARE = 0.1; /* of all time, at most, goes to laying the line again */

static bool lay(lap_study *study, const model *m, const trk_track *track, trk_error *error) {
    double start = clock_seconds();
    lap *line = lap_create(track, m->meshed, error);
    study->stale = false;
    study->next_time = start + (clock_seconds() - start) / LAYING_SHARE;
    if (!line)
        return false;
    lap_destroy(study->line);
    study->line = line;
    study->unsent = true;
    return replay_set_lap(&study->marker, line, error);
}

bool study_lay(lap_study *study, const model *m, trk_error *error) {
    return lay(study, m, study->track, error);
}

bool study_open(lap_study *study, const model *m, const char *file, trk_error *error) {
    trk_read_desc options = {.origin = trk_track_describe(m->track).origin};
    source from;
    if (!source_open(&from, file, error))
        return false;
    trk_track *track = trk_track_read(file, &options, error);
    if (!track || !lay(study, m, track, error)) {
        trk_track_destroy(track);
        source_close(&from);
        return false;
    }
    trk_track_destroy(study->track);
    source_close(&study->from);
    study->track = track;
    study->from = from;
    study->marker.now = 0;
    study->channel = study->line->default_channel;
    return true;
}

void study_close(lap_study *study) {
    replay_set_lap(&study->marker, NULL, NULL);
    lap_destroy(study->line);
    trk_track_destroy(study->track);
    source_close(&study->from);
    *study = (lap_study){.unsent = true, .marker.speed = study->marker.speed};
}

bool study_reload(lap_study *study, const model *m, trk_error *error) {
    char channel[TRK_MESSAGE_SIZE];
    snprintf(channel, sizeof channel, "%s", study->line->channels[study->channel].name);
    double now = study->marker.now;
    if (!study_open(study, m, study->from.file, error))
        return false;
    const lap_channel *same = lap_find_channel(study->line, channel);
    if (same)
        study->channel = (size_t)(same - study->line->channels);
    study->marker.now = lesser(now, replay_end(&study->marker, m, 0));
    return true;
}
