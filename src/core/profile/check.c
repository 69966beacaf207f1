/* The one check of a profile. What passes it can be drawn without a further test. */
#include <math.h>
#include <string.h>
#include <trackmesh/path.h>

#include "base/fail.h"
#include "core/profile/materials.h"

#define MAX_U 2 /* what a packed vertex can hold */

static bool check_material(const trk_profile *profile, size_t index, trk_error *error) {
    const trk_material *material = &profile->materials[index];
    if (!material->name || !*material->name)
        return FAIL(error, TRK_ERROR_INPUT, "material %zu of the profile has no name", index);
    for (size_t i = 0; i < index; i++)
        if (strcmp(profile->materials[i].name, material->name) == 0)
            return FAIL(error, TRK_ERROR_INPUT,
                        "materials %zu and %zu of the profile have the same name", i, index);
    for (int i = 0; i < 3; i++)
        if (!(material->colour[i] >= 0 && material->colour[i] <= 1))
            return FAIL(error, TRK_ERROR_INPUT,
                        "the colour of material %zu of the profile must be from 0 to 1", index);
    return (unsigned)material->pattern <= TRK_PATTERN_EDGES ||
           FAIL(error, TRK_ERROR_INPUT, "material %zu of the profile has an unknown pattern",
                index);
}

static bool check_materials(const trk_profile *profile, trk_error *error) {
    if (profile->material_count && !profile->materials)
        return FAIL(error, TRK_ERROR_INPUT, "the profile counts materials, but has none");
    bool too_many = profile->material_count > TRK_MAX_MATERIALS;
    for (size_t i = 0; i < profile->material_count && !too_many; i++)
        if (!check_material(profile, i, error))
            return false;
    if (too_many || trk_profile_material(profile, TRK_MAX_MATERIALS))
        return FAIL(error, TRK_ERROR_LIMIT, "a profile may add at most %d materials",
                    TRK_MAX_MATERIALS - TRK_BUILT_IN_MATERIALS -
                        (profile->kind == TRK_PROFILE_CIRCUIT));
    return true;
}

/* Each of these returns what is wrong, or NULL. */

static const char *fault_of_point(const trk_profile_point *point) {
    if ((unsigned)point->anchor > TRK_ANCHOR_RIGHT)
        return "has an unknown anchor";
    if (!(fabs(point->across) <= TRK_MAX_COORDINATE && fabs(point->up) <= TRK_MAX_COORDINATE))
        return "must be within 1e+09 m of its anchor";
    return NULL;
}

static const char *fault_of_edge(const trk_profile *profile, const trk_edge *edge) {
    if (edge->material && tm_material_number(profile, edge->material) == TRK_MAX_MATERIALS)
        return "names a material that is neither built in nor among the profile's";
    if (edge->part && !*edge->part)
        return "names a part with no letters";
    if (!(fabs(edge->u[0]) <= MAX_U && fabs(edge->u[1]) <= MAX_U))
        return "must have a u from -2 to 2";
    return NULL;
}

static bool check_outline(const trk_profile *profile, size_t index, trk_error *error) {
    const trk_outline *outline = &profile->outlines[index];
    if (!outline->points || outline->point_count < (outline->closed ? 3U : 2U))
        return FAIL(error, TRK_ERROR_INPUT,
                    "outlines[%zu]: an outline needs 2 points to make a profile, or 3 if it is "
                    "closed",
                    index);
    for (size_t i = 0; i < outline->point_count; i++) {
        const char *fault = fault_of_point(&outline->points[i]);
        if (!fault && outline->edges && (outline->closed || i + 1 < outline->point_count))
            fault = fault_of_edge(profile, &outline->edges[i]);
        if (fault)
            return FAIL(error, TRK_ERROR_INPUT, "outlines[%zu].points[%zu]: a profile point %s",
                        index, i, fault);
    }
    return true;
}

static bool check_outlines(const trk_profile *profile, trk_error *error) {
    if (!profile->outlines || !profile->outline_count)
        return FAIL(error, TRK_ERROR_INPUT, "a profile needs a list of \"outlines\"");
    size_t room = TRK_MAX_PROFILE_POINTS;
    for (size_t i = 0; i < profile->outline_count; i++) {
        if (profile->outlines[i].point_count > room)
            return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d points",
                        TRK_MAX_PROFILE_POINTS);
        if (!check_outline(profile, i, error))
            return false;
        room -= profile->outlines[i].point_count;
    }
    return !trk_profile_part(profile, TRK_MAX_PROFILE_PARTS) ||
           FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d parts",
                TRK_MAX_PROFILE_PARTS);
}

bool trk_profile_check(const trk_profile *profile, trk_error *error) {
    if (!trk_profile_name(profile->kind))
        return FAIL(error, TRK_ERROR_INPUT, "unknown kind of profile");
    return check_materials(profile, error) &&
           (profile->kind != TRK_PROFILE_CUSTOM || check_outlines(profile, error));
}
