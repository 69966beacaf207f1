/* Profiles that the library owns, and their form in JSON. */
#include "io/profile.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fail.h"
#include "io/text.h"

enum { MAX_OUTLINES = TRK_MAX_PROFILE_POINTS / 2 };

const char *const trk_profile_names[] = {"ribbon", "road", "tube", "rails", NULL};
const char *const trk_anchor_names[] = {"centre", "left", "right", NULL};

/* A custom profile in one block. */
typedef struct whole_profile {
    trk_profile profile;
    trk_outline outlines[MAX_OUTLINES];
    trk_profile_point points[TRK_MAX_PROFILE_POINTS];
    size_t point_count;
} whole_profile;

static bool check_point(const trk_profile_point *point, trk_error *error) {
    if ((unsigned)point->anchor > TRK_ANCHOR_RIGHT)
        return FAIL(error, TRK_ERROR_INPUT, "a profile point has an unknown anchor");
    return (fabs(point->across) <= TRK_MAX_COORDINATE && fabs(point->up) <= TRK_MAX_COORDINATE) ||
           FAIL(error, TRK_ERROR_INPUT, "a profile point must be within %g m of its anchor",
                TRK_MAX_COORDINATE);
}

static bool fail_point_limit(trk_error *error) {
    return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d points",
                TRK_MAX_PROFILE_POINTS);
}

static bool add_outline(whole_profile *whole, const trk_outline *outline, trk_error *error) {
    if (outline->point_count < (outline->closed ? 3U : 2U))
        return FAIL(error, TRK_ERROR_INPUT, "an outline needs 2 points, or 3 if it is closed");
    if (outline->point_count > TRK_MAX_PROFILE_POINTS - whole->point_count)
        return fail_point_limit(error);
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
        if (!add_outline(whole, &profile->outlines[i], error))
            return false;
    return profile->outline_count > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "a profile needs a list of \"outlines\"");
}

trk_profile *trk_profile_copy(const trk_profile *profile, trk_error *error) {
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

/* Every key of a profile changes its shape, so a misspelt one is an error. */
static bool check_keys(json_t *object, const char *const *known, trk_error *error) {
    if (!json_is_object(object))
        return FAIL(error, TRK_ERROR_INPUT, "it must be an object, in { }");
    const char *key = trk_json_unknown_key(object, known);
    return !key || FAIL(error, TRK_ERROR_INPUT, "unknown key \"%s\"", trk_excerpt(key).text);
}

static bool read_point(json_t *object, trk_profile_point *point, trk_error *error) {
    static const char *const keys[] = {"anchor", "across", "up", "smooth", NULL};
    static const char *const anchors[] = {"centre", "left", "right", "center", NULL};
    int anchor = TRK_ANCHOR_CENTRE;
    *point = (trk_profile_point){0};
    if (!check_keys(object, keys, error) ||
        !trk_json_choice(object, "anchor", anchors, &anchor, error))
        return false;
    point->anchor = anchor > TRK_ANCHOR_RIGHT ? TRK_ANCHOR_CENTRE : (trk_anchor)anchor;
    return trk_json_number(object, "across", &point->across, error) &&
           trk_json_number(object, "up", &point->up, error) &&
           trk_json_flag(object, "smooth", &point->smooth, error);
}

static bool read_outline(json_t *object, whole_profile *whole, trk_error *error) {
    static const char *const keys[] = {"points", "closed", NULL};
    trk_profile_point points[TRK_MAX_PROFILE_POINTS];
    const json_t *list = json_object_get(object, "points");
    trk_outline outline = {.points = points, .point_count = json_array_size(list)};
    if (!check_keys(object, keys, error) ||
        !trk_json_flag(object, "closed", &outline.closed, error))
        return false;
    if (outline.point_count > TRK_MAX_PROFILE_POINTS)
        return fail_point_limit(error);
    for (size_t i = 0; i < outline.point_count; i++)
        if (!read_point(json_array_get(list, i), &points[i], error))
            return FAIL_AT(error, "points[%zu]", i);
    return add_outline(whole, &outline, error);
}

trk_profile *trk_profile_from_json(json_t *object, trk_error *error) {
    whole_profile whole = {.profile = {.kind = TRK_PROFILE_CUSTOM, .outlines = whole.outlines}};
    const json_t *list = json_object_get(object, "outlines");
    if (!trk_json_check_format(object, "trackmesh-profile", error))
        return NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_outline(json_array_get(list, i), &whole, error)) {
            trk_add_place(error, "outlines[%zu]", i);
            return NULL;
        }
    return trk_profile_copy(&whole.profile, error);
}

trk_profile *trk_profile_from_source(source *input, trk_error *error) {
    json_t *root = trk_json_load(input, error);
    if (!root)
        return NULL;
    trk_profile *profile = trk_profile_from_json(root, error);
    json_decref(root);
    return profile;
}

trk_profile *trk_profile_read(const char *name_or_file, trk_error *error) {
    int kind = trk_name_index(trk_profile_names, name_or_file);
    if (kind >= 0)
        return trk_profile_copy(&(trk_profile){.kind = (trk_profile_kind)kind}, error);
    if (strcmp(name_or_file, "-") != 0 && access(name_or_file, F_OK) != 0) {
        set_error(error, TRK_ERROR_INPUT,
                  "the profile \"%s\" is not ribbon, road, tube or rails, nor a file",
                  trk_excerpt(name_or_file).text);
        return NULL;
    }
    locale_t locale = trk_locale_enter();
    source input;
    trk_profile *profile = trk_source_open(&input, name_or_file, error)
                               ? trk_profile_from_source(&input, error)
                               : NULL;
    if (!profile)
        trk_add_place(error, "%s", input.name);
    trk_source_close(&input);
    trk_locale_leave(locale);
    return profile;
}
