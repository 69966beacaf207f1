/* Formatting numbers. */
#include "render/numbers.h"

#include <stdio.h>
#include <string.h>

#include "base/vec3.h"

static const double MOST_DECIMALS = 9;
static const double LARGEST_FIXED = 1e15;

static number_text format(double value, int decimals, const char *plus) {
    number_text digits;
    number_text result;
    if (isnan(value))
        return (number_text){"-"};
    snprintf(digits.text, sizeof digits.text, fabs(value) < LARGEST_FIXED ? "%.*f" : "%.*e",
             decimals, fabs(value));
    bool is_zero = strspn(digits.text, "0.") == strlen(digits.text);
    snprintf(result.text, sizeof result.text, "%s%.38s",
             is_zero     ? ""
             : value < 0 ? "-"
                         : plus,
             digits.text);
    return result;
}

number_text fixed_text(double value, int decimals) {
    return format(value, decimals, "");
}

number_text signed_text(double value, int decimals) {
    return format(value, decimals, "+");
}

number_text fitting_text(double value, double span) {
    if (span > 0)
        return fixed_text(value, (int)clamp(2 - floor(log10(span)), 0, MOST_DECIMALS));
    number_text result;
    snprintf(result.text, sizeof result.text, "%g", fabs(value) < 1e-9 ? 0 : value);
    return result;
}

number_text lap_time_text(double seconds) {
    const double minute = 60;
    double rounded = round(seconds * 1000) / 1000;
    if (!(rounded >= minute && rounded < LARGEST_FIXED))
        return fixed_text(seconds, 3);
    number_text result;
    snprintf(result.text, sizeof result.text, "%.0f:%06.3f", floor(rounded / minute),
             fmod(rounded, minute));
    return result;
}

double round_step(double size) {
    double power = pow(10, floor(log10(size)));
    double digit = size / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

int step_decimals(double step) {
    return (int)clamp(-floor(log10(step) + 1e-9), 0, MOST_DECIMALS);
}
