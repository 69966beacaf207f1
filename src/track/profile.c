/* Checked copies of profiles, which the library owns. */
#include "track/profile.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"

static bool check_point(const trk_profile_point *point, trk_error *error) {
    if ((unsigned)point->anchor > TRK_ANCHOR_RIGHT)
        return FAIL(error, TRK_ERROR_INPUT, "a profile point has an unknown anchor");
    return (fabs(point->across) <= TRK_MAX_COORDINATE && fabs(point->up) <= TRK_MAX_COORDINATE) ||
           FAIL(error, TRK_ERROR_INPUT, "a profile point must be within %g m of its anchor",
                TRK_MAX_COORDINATE);
}

bool tm_profile_fail_point_limit(trk_error *error) {
    return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d points",
                TRK_MAX_PROFILE_POINTS);
}

bool tm_profile_add_outline(whole_profile *whole, const trk_outline *outline, trk_error *error) {
    if (outline->point_count < (outline->closed ? 3U : 2U))
        return FAIL(error, TRK_ERROR_INPUT, "an outline needs 2 points, or 3 if it is closed");
    if (outline->point_count > TRK_MAX_PROFILE_POINTS - whole->point_count)
        return tm_profile_fail_point_limit(error);
    trk_outline *own = &whole->outlines[whole->profile.outline_count++];
    *own = *outline;
    own->points = &whole->points[whole->point_count];
    for (size_t i = 0; i < outline->point_count; i++) {
        if (!check_point(&outline->points[i], error))
            return false;
        whole->points[whole->point_count++] = outline->points[i];
    }
    return true;
}

static bool add_outlines(whole_profile *whole, const trk_profile *profile, trk_error *error) {
    whole->profile.outlines = whole->outlines;
    for (size_t i = 0; i < profile->outline_count; i++)
        if (!tm_profile_add_outline(whole, &profile->outlines[i], error))
            return false;
    return profile->outline_count > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "a profile needs a list of \"outlines\"");
}

trk_profile *tm_profile_copy(const trk_profile *profile, trk_error *error) {
    if ((unsigned)profile->kind > TRK_PROFILE_CUSTOM) {
        set_error(error, TRK_ERROR_INPUT, "unknown kind of profile");
        return NULL;
    }
    bool custom = profile->kind == TRK_PROFILE_CUSTOM;
    trk_profile *copy = calloc(1, custom ? sizeof(whole_profile) : sizeof *copy);
    if (!copy) {
        fail_memory(error);
        return NULL;
    }
    copy->kind = profile->kind;
    if (custom && !add_outlines((whole_profile *)copy, profile, error)) {
        free(copy);
        return NULL;
    }
    return copy;
}

void trk_profile_destroy(trk_profile *profile) {
    free(profile);
}
