/* The checker meshes a replica of the track, so only what has changed is meshed again. */
#include "viewer/edit/problems.h"

#include "platform/clock.h"

enum { MAX_OF_A_KIND = 500 };
static const double REST_SHARE = 2; /* the checker rests this many times as long as it has worked */

static void check_snapshot(void *context) {
    problem_watch *watch = context;
    trk_error *error = &watch->found.error;
    double start = clock_seconds();
    if (!watch->found.meshed)
        watch->found.meshed =
            trk_meshed_create(watch->snapshot.copy, &(trk_meshed_desc){.mesh.threads = 1}, error);
    if (watch->found.meshed && trk_meshed_update(watch->found.meshed, error))
        watch->found.report = trk_meshed_check(
            watch->found.meshed,
            &(trk_check_desc){.max_listed = MAX_OF_A_KIND, .accepts_bridges = true}, error);
    watch->found.seconds = clock_seconds() - start;
}

static void take_result(problem_watch *watch) {
    trk_report_destroy(watch->report);
    watch->report = watch->found.report;
    watch->error = watch->found.error;
    watch->checked = watch->checking;
    watch->found.report = NULL;
}

/* Returns false if the snapshot cannot be made. */
static bool work_towards_check(problem_watch *watch, const editor *ed) {
    watch->checking = journal_end(&ed->history.log);
    if (!replica_catch_up(&watch->snapshot, &ed->history.log, ed->model.track, false,
                          &watch->found.error))
        return false;
    if (watch->snapshot.complete) {
        watch->asked = false;
        job_start(&watch->checker, check_snapshot, watch);
    }
    return true;
}

bool problems_update(problem_watch *watch, const editor *ed, double now) {
    const journal *log = &ed->history.log;
    replica_listen(&watch->snapshot, log, ed->model.track, NULL);
    bool ended = job_collect(&watch->checker, false);
    if (ended) {
        take_result(watch);
        watch->next_time = now + REST_SHARE * watch->found.seconds;
    }
    if (watch->checked.identity != log->identity) { /* it is about another track */
        trk_report_destroy(watch->report);
        watch->report = NULL;
        watch->error.status = TRK_OK;
    }
    bool due = !problems_are_current(watch, ed) &&
               (watch->asked || model_knot_count(&ed->model) <= MAX_KNOTS_CHECKED_UNASKED);
    if (due && !watch->checker.busy && now >= watch->next_time && !work_towards_check(watch, ed)) {
        take_result(watch);
        ended = true;
    }
    watch->working = due || watch->checker.busy;
    return ended;
}

void problems_close(problem_watch *watch) {
    job_collect(&watch->checker, true);
    trk_report_destroy(watch->found.report);
    trk_report_destroy(watch->report);
    trk_meshed_destroy(watch->found.meshed);
    replica_free(&watch->snapshot);
    *watch = (problem_watch){0};
}
