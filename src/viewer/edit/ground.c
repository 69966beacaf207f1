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

static ground_news take_result(ground_watch *watch, double now, landscape **land) {
    track_job *maker = &watch->maker;
    landscape *made = watch->next;
    watch->next = NULL;
    if (track_job_is_cancelled(maker)) {
        landscape_destroy(made);
        return GROUND_UNCHANGED;
    }
    *land = made;
    watch->made = maker->saw;
    watch->error = maker->error;
    watch->next_time = now + REST_SHARE * maker->seconds;
    return maker->succeeded ? GROUND_NEW : GROUND_FAILED;
}

ground_news ground_update(ground_watch *watch, const model *m, ground_need need, double now,
                          landscape **land) {
    track_job *maker = &watch->maker;
    if (!model_has_length(m) || trk_track_get_settings(m->track).ground == TRK_GROUND_OFF)
        need = GROUND_UNWANTED;
    if (need == GROUND_UNWANTED || maker->saw.identity != m->log.identity)
        atomic_store(&maker->job.cancelled, true);
    *land = NULL;
    ground_news news =
        track_job_collect(maker, m, false) ? take_result(watch, now, land) : GROUND_UNCHANGED;
    if (watch->made.identity != 0 &&
        (need == GROUND_UNWANTED || watch->made.identity != m->log.identity)) {
        watch->made = (journal_mark){0};
        news = GROUND_NEW;
    }

    bool due = need == GROUND_NEEDED && journal_has_news(&m->log, watch->made);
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
