/* The checker meshes a replica of the track, so only what has changed is meshed again. */
#include "viewer/edit/problems.h"

enum { MAX_OF_A_KIND = 500 };
static const double REST_SHARE = 2; /* the checker rests this many times as long as it has worked */

static bool check(track_job *task, void *context, trk_error *error) {
    problem_watch *watch = context;
    const trk_meshed *meshed = track_job_meshed(task, &(trk_mesh_desc){0}, error);
    trk_check_desc desc = {.max_listed = MAX_OF_A_KIND, .accepts_bridges = true};
    return meshed && (watch->found = trk_meshed_check(meshed, &desc, error));
}

static void take_result(problem_watch *watch, double now) {
    trk_report_destroy(watch->report);
    watch->report = watch->found;
    watch->found = NULL;
    watch->error = watch->checker.error;
    watch->checked = watch->checker.saw;
    watch->next_time = now + REST_SHARE * watch->checker.seconds;
}

bool problems_update(problem_watch *watch, const model *m, double now) {
    track_job *checker = &watch->checker;
    bool ended = track_job_collect(checker, m, false);
    if (ended)
        take_result(watch, now);
    if (journal_has_news_of(&m->log, watch->checked,
                            CHANGE_ANYTHING)) { /* it is of another track */
        trk_report_destroy(watch->report);
        watch->report = NULL;
        watch->error.status = TRK_OK;
    }
    bool due = !problems_are_current(watch, m) &&
               (watch->asked || model_knot_count(m) <= MAX_KNOTS_CHECKED_UNASKED);
    if (due && !checker->job.busy && now >= watch->next_time &&
        track_job_start(checker, m, false, check, watch))
        watch->asked = false;
    watch->working = due || checker->job.busy;
    return ended;
}

void problems_close(problem_watch *watch) {
    track_job_close(&watch->checker);
    trk_report_destroy(watch->found);
    trk_report_destroy(watch->report);
    *watch = (problem_watch){0};
}
