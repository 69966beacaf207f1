/* Gathering problems into a report of bounded size. */
#include "track/check/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"

enum { LISTED_OF_TOO_MANY = 100 };

findings *tm_findings_create(const trk_allocator *allocator, trk_error *error) {
    findings *found = tm_allocate(allocator, 1, sizeof *found);
    if (!found) {
        fail_memory(error);
        return NULL;
    }
    *found = (findings){.report.min_location.s = NAN, .allocator = *allocator, .error = error};
    return found;
}

bool tm_findings_list(findings *found, const trk_problem *problem) {
    if (!RESERVE(&found->allocator, found->problems, found->capacity, found->count + 1))
        return fail_memory(found->error);
    found->problems[found->count++] = *problem;
    found->listed[problem->kind]++;
    if (found->max_listed == 0 && found->count > TRK_MAX_PROBLEMS)
        found->max_listed = LISTED_OF_TOO_MANY;
    return true;
}

bool tm_findings_add(findings *found, const trk_problem *problem) {
    if (findings_have_room(found, problem->kind))
        return tm_findings_list(found, problem);
    found->unlisted[problem->kind]++;
    return true;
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

void tm_findings_keep_first(findings *found) {
    if (found->count > 0)
        qsort(found->problems, found->count, sizeof *found->problems, by_distance);
    memset(found->listed, 0, sizeof found->listed);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        trk_problem_kind kind = found->problems[i].kind;
        if (findings_have_room(found, kind)) {
            found->problems[kept++] = found->problems[i];
            found->listed[kind]++;
        } else {
            found->unlisted[kind]++;
        }
    }
    found->count = kept;
}

trk_report *tm_findings_close(findings *found, bool complete) {
    if (!complete) {
        trk_report_destroy(&found->report);
        return NULL;
    }
    found->report.problems = found->problems;
    found->report.problem_count = found->count;
    found->report.margins = found->margins;
    found->report.unlisted_counts = found->unlisted;
    return &found->report;
}

void trk_report_destroy(trk_report *report) {
    findings *found = (findings *)report;
    if (!found)
        return;
    trk_allocator allocator = found->allocator;
    tm_release(&allocator, found->problems);
    tm_release(&allocator, found->margins);
    tm_release(&allocator, found);
}
