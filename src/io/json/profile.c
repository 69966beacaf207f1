/* Reading profiles from JSON. */
#include "io/json/profile.h"

#include <unistd.h>

#include "base/fail.h"
#include "track/text.h"

const char *const tm_profile_names[] = {"ribbon", "road", "tube", "rails", NULL};
const char *const tm_anchor_names[] = {"centre", "left", "right", NULL};

/* Every key of a profile changes its shape, so a misspelt one is an error. */
static bool check_keys(json_t *object, const char *const *known, trk_error *error) {
    if (!json_is_object(object))
        return FAIL(error, TRK_ERROR_INPUT, "it must be an object, in { }");
    const char *key = tm_json_unknown_key(object, known);
    return !key || FAIL(error, TRK_ERROR_INPUT, "unknown key \"%s\"", tm_excerpt(key).text);
}

static bool read_point(json_t *object, trk_profile_point *point, trk_error *error) {
    static const char *const keys[] = {"anchor", "across", "up", "smooth", NULL};
    static const char *const anchors[] = {"centre", "left", "right", "center", NULL};
    int anchor = TRK_ANCHOR_CENTRE;
    *point = (trk_profile_point){0};
    if (!check_keys(object, keys, error) ||
        !tm_json_choice(object, "anchor", anchors, &anchor, error))
        return false;
    point->anchor = anchor > TRK_ANCHOR_RIGHT ? TRK_ANCHOR_CENTRE : (trk_anchor)anchor;
    return tm_json_number(object, "across", &point->across, error) &&
           tm_json_number(object, "up", &point->up, error) &&
           tm_json_flag(object, "smooth", &point->smooth, error);
}

static bool read_outline(json_t *object, profile_draft *draft, trk_error *error) {
    static const char *const keys[] = {"points", "closed", NULL};
    const json_t *list = json_object_get(object, "points");
    trk_profile_point *points = draft->points + draft->point_count;
    trk_outline outline = {.points = points, .point_count = json_array_size(list)};
    if (!check_keys(object, keys, error) || !tm_json_flag(object, "closed", &outline.closed, error))
        return false;
    if (outline.point_count > TRK_MAX_PROFILE_POINTS - draft->point_count ||
        draft->profile.outline_count == TRK_MAX_PROFILE_POINTS)
        return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d points",
                    TRK_MAX_PROFILE_POINTS);
    for (size_t i = 0; i < outline.point_count; i++)
        if (!read_point(json_array_get(list, i), &points[i], error))
            return FAIL_AT(error, "points[%zu]", i);
    draft->point_count += outline.point_count;
    draft->outlines[draft->profile.outline_count++] = outline;
    return true;
}

trk_profile *tm_profile_from_json(json_t *object, trk_error *error) {
    profile_draft draft = {.profile = {.kind = TRK_PROFILE_CUSTOM, .outlines = draft.outlines}};
    const json_t *list = json_object_get(object, "outlines");
    if (!tm_json_check_format(object, "trackmesh-profile", error))
        return NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_outline(json_array_get(list, i), &draft, error)) {
            tm_add_place(error, "outlines[%zu]", i);
            return NULL;
        }
    return tm_profile_copy(&draft.profile, error);
}

trk_profile *tm_profile_from_source(source *input, trk_error *error) {
    json_t *root = tm_json_load(input, error);
    if (!root)
        return NULL;
    trk_profile *profile = tm_profile_from_json(root, error);
    json_decref(root);
    return profile;
}

trk_profile *trk_profile_read(const char *name_or_file, trk_error *error) {
    int kind = tm_name_index(tm_profile_names, name_or_file);
    if (kind >= 0)
        return tm_profile_copy(&(trk_profile){.kind = (trk_profile_kind)kind}, error);
    if (strcmp(name_or_file, "-") != 0 && access(name_or_file, F_OK) != 0) {
        set_error(error, TRK_ERROR_INPUT,
                  "the profile \"%s\" is not ribbon, road, tube or rails, nor a file",
                  tm_excerpt(name_or_file).text);
        return NULL;
    }
    locale_t locale = tm_locale_enter();
    source input;
    trk_profile *profile =
        tm_source_open(&input, name_or_file, error) ? tm_profile_from_source(&input, error) : NULL;
    if (!profile)
        tm_add_place(error, "%s", input.name);
    tm_source_close(&input);
    tm_locale_leave(locale);
    return profile;
}
