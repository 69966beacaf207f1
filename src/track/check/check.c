/* Reports, and the check of a whole track. */
#include "track/check/check.h"

#include "base/array.h"
#include "base/fail.h"
#include "track/text.h"

findings *tm_findings_create(trk_error *error) {
    findings *found = calloc(1, sizeof *found);
    if (found)
        found->error = error;
    else
        fail_memory(error);
    return found;
}

bool tm_findings_add(findings *found, const trk_problem *problem) {
    if (found->count == TRK_MAX_PROBLEMS && problem->kind != TRK_PROBLEM_OUTSIDE)
        return FAIL(found->error, TRK_ERROR_LIMIT, "the track has over the limit of %d problems",
                    TRK_MAX_PROBLEMS);
    if (!ARRAY_RESERVE(found->problems, found->capacity, found->count + 1))
        return fail_memory(found->error);
    found->problems[found->count++] = *problem;
    return true;
}

trk_report *tm_findings_close(findings *found, bool complete) {
    if (!complete) {
        trk_report_destroy(&found->report);
        return NULL;
    }
    found->report.problems = found->problems;
    found->report.problem_count = found->count;
    found->report.margins = found->margins;
    return &found->report;
}

void trk_report_destroy(trk_report *report) {
    findings *found = (findings *)report;
    if (!found)
        return;
    free(found->problems);
    free(found->margins);
    free(found);
}

static int by_distance(const void *first, const void *second) {
    const trk_problem *a = first;
    const trk_problem *b = second;
    if (a->path != b->path)
        return a->path < b->path ? -1 : 1;
    if (a->s != b->s)
        return a->s < b->s ? -1 : 1;
    return strcmp(a->message, b->message);
}

static bool check_paths(findings *found, const trk_track *track, trk_mesh *const *meshes,
                        station_list *stations) {
    for (size_t i = 0; i < trk_track_describe(track).path_count; i++) {
        const trk_path *path = trk_track_path(track, i);
        if (trk_mesh_describe(meshes[i]).chunk_count > 0 &&
            (!tm_check_bends(found, path, meshes[i], i, stations) ||
             !tm_check_jumps(found, path, meshes[i], i)))
            return false;
    }
    return tm_check_crossings(found, stations);
}

trk_report *trk_check_track(const trk_track *track, trk_mesh *const *meshes, trk_error *error) {
    findings *found = tm_findings_create(error);
    if (!found)
        return NULL;
    station_list stations = {0};
    locale_t locale = tm_locale_enter();
    bool complete = check_paths(found, track, meshes, &stations);
    tm_locale_leave(locale);
    free(stations.items);
    if (found->count > 0)
        qsort(found->problems, found->count, sizeof *found->problems, by_distance);
    return tm_findings_close(found, complete);
}
