/* Checking knots as files give them, and the options that override them. */
#include "io/values/knot.h"

#include "base/array.h"
#include "base/fail.h"
#include "track/geo.h"
#include "track/text.h"

static double largest_part(trk_vec3 v) {
    return greater(fabs(v.x), greater(fabs(v.y), greater(fabs(v.z), 0)));
}

/* The core speaks of a knot by its number, which means little to someone who has a file open. */
static bool reword(const trk_knot *knot, trk_error *error) {
    double largest = largest_part((trk_vec3){knot->width_left, knot->width_right, knot->bank});
    const trk_vec3 vectors[] = {knot->position, knot->in, knot->out, knot->up};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        largest = greater(largest_part(vectors[i]), largest);
    if (largest > TRK_MAX_COORDINATE)
        return FAIL(error, TRK_ERROR_LIMIT, "%g is too large: the limit is %g", largest,
                    TRK_MAX_COORDINATE);
    if (knot->width_left < 0 || knot->width_right < 0)
        return FAIL(error, TRK_ERROR_INPUT, "a width cannot be negative");
    if ((knot->flags & TRK_KNOT_UP) && v3_length(knot->up) == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the up vector cannot be zero");
    return false;
}

bool tm_validate_any_knot(const trk_knot *knot, trk_error *error) {
    trk_knot whole = *knot;
    whole.position.z = or_else(knot->position.z, 0);
    whole.width_left = or_else(knot->width_left, 0);
    whole.width_right = or_else(knot->width_right, 0);
    whole.bank = or_else(knot->bank, 0);
    return trk_knots_check(&whole, 1, 0, error) || reword(&whole, error);
}

bool tm_validate_read_desc(const trk_read_desc *desc, trk_error *error) {
    if (!(desc->width >= 0 && desc->width <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the width must be from 0 to %g m", TRK_MAX_COORDINATE);
    if (!(desc->rate == 0 ||
          (desc->rate >= 1 / TRK_MAX_COORDINATE && desc->rate <= TRK_MAX_COORDINATE)))
        return FAIL(error, TRK_ERROR_INPUT, "the option `rate` must be from %g to %g",
                    1 / TRK_MAX_COORDINATE, TRK_MAX_COORDINATE);
    if ((unsigned)desc->closure > TRK_CLOSURE_CLOSED || (unsigned)desc->up > TRK_UP_Y)
        return FAIL(error, TRK_ERROR_INPUT, "unknown closure or up axis");
    if (desc->origin && !tm_geo_valid(*desc->origin))
        return FAIL(error, TRK_ERROR_INPUT, "the origin is off the globe: " GEO_RANGE_TEXT);
    return tm_host_copy(&(trk_host){0}, desc->host, error);
}
