/* See colours.h. */
#include "study/colours.h"

value_range range_tidied(value_range range) {
    const double relative_noise = 1e-11; /* times in seconds since 1970 must keep their range */
    const double absolute_noise = 1e-6;
    if (!(range.low <= range.high))
        return (value_range){0, 0};
    if (range.high - range.low <= absolute_noise + relative_noise * fabs(range.high))
        range.low = range.high;
    return range;
}

double range_share(value_range range, double value) {
    return range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
}

colour colour_mix(colour from, colour to, double share) {
    float t = (float)share;
    return (colour){from.r + t * (to.r - from.r), from.g + t * (to.g - from.g),
                    from.b + t * (to.b - from.b)};
}
