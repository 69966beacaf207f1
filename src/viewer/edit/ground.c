/* The maker meshes a replica of the track as finely as the view does, so the ground meets what is
 * drawn. */
#include "viewer/edit/ground.h"

static const double REST_SHARE = 1; /* the maker rests this many times as long as it has worked */

static bool make(track_job *task, void *context, trk_error *error) {
    ground_watch *watch = context;
    const trk_meshed *meshed = track_job_meshed(task, &watch->meshing, error);
    trk_ground_desc desc = {.progress.context = task, .cancelled = track_job_is_cancelled};
    trk_ground *ground = meshed ? trk_ground_create(meshed, &desc, error) : NULL;
    return ground && (watch->next = landscape_create(ground, error));
}

static bool is_wanted(const model *m) {
    return model_has_length(m) && trk_track_get_settings(m->track).ground != TRK_GROUND_OFF;
}

/* A result for another track, or for one that no longer wants it, is dropped. */
static ground_news take_result(ground_watch *watch, const model *m, double now, landscape **land) {
    track_job *maker = &watch->maker;
    landscape *made = watch->next;
    watch->next = NULL;
    if (maker->saw.identity != m->log.identity || !is_wanted(m) || track_job_is_cancelled(maker)) {
        landscape_destroy(made);
        return GROUND_UNCHANGED;
    }
    *land = made;
    watch->made = maker->saw;
    watch->error = maker->error;
    watch->next_time = now + REST_SHARE * maker->seconds;
    return maker->succeeded ? GROUND_NEW : GROUND_FAILED;
}

ground_news ground_update(ground_watch *watch, const model *m, bool needed, double now,
                          landscape **land) {
    track_job *maker = &watch->maker;
    *land = NULL;
    ground_news news =
        track_job_collect(maker, m, false) ? take_result(watch, m, now, land) : GROUND_UNCHANGED;
    if (watch->made.identity != 0 && (watch->made.identity != m->log.identity || !is_wanted(m))) {
        watch->made = (journal_mark){0};
        news = GROUND_NEW;
    }
    if (maker->job.busy && (maker->saw.identity != m->log.identity || !is_wanted(m)))
        atomic_store(&maker->job.cancelled, true);

    bool due = needed && is_wanted(m) && journal_has_news(&m->log, watch->made);
    if (due && !maker->job.busy && now >= watch->next_time) {
        watch->meshing = m->options;
        track_job_start(maker, m, false, make, watch);
    }
    watch->working = due || maker->job.busy;
    return news;
}

void ground_close(ground_watch *watch) {
    track_job_close(&watch->maker);
    landscape_destroy(watch->next);
    *watch = (ground_watch){0};
}
