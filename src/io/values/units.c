/* The one table of units, in all the ways that files spell them. */
#include "io/values/units.h"

#include "base/array.h"
#include "track/text.h"

enum { MAX_SPELLING = 32 };

/* Spellings are in lower case, without spaces, dots, underscores or brackets. */
static const known_unit units[] = {
    {"m", QUANTITY_LENGTH, 1, "m meter meters metre metres"},
    {"mm", QUANTITY_LENGTH, 0.001, "mm millimeters millimetres"},
    {"cm", QUANTITY_LENGTH, 0.01, "cm centimeters centimetres"},
    {"dm", QUANTITY_LENGTH, 0.1, "dm"},
    {"km", QUANTITY_LENGTH, 1000, "km kilometers kilometres"},
    {"in", QUANTITY_LENGTH, 0.0254, "in inch inches"},
    {"ft", QUANTITY_LENGTH, 0.3048, "ft foot feet"},
    {"yd", QUANTITY_LENGTH, 0.9144, "yd yard yards"},
    {"mi", QUANTITY_LENGTH, 1609.344, "mi mile miles"},
    {"deg", QUANTITY_ANGLE, RADIANS_PER_DEGREE, "deg degree degrees dd ° º"},
    {"rad", QUANTITY_ANGLE, 1, "rad radian radians"},
    {"arcmin", QUANTITY_ANGLE, RADIANS_PER_DEGREE / 60, "arcmin"},
    {"1e-7 deg", QUANTITY_ANGLE, RADIANS_PER_DEGREE / 1e7, "e7 dege7"},
    {"semicircles", QUANTITY_ANGLE, PI / 2147483648.0, "semicircles"},
    {"s", QUANTITY_TIME, 1, "s sec secs second seconds unixtime"},
    {"ms", QUANTITY_TIME, 1e-3, "ms msec millis milliseconds"},
    {"µs", QUANTITY_TIME, 1e-6, "us µs μs usec micros microseconds"},
    {"ns", QUANTITY_TIME, 1e-9, "ns nsec nanos nanoseconds"},
    {"min", QUANTITY_TIME, 60, "min minutes"},
    {"h", QUANTITY_TIME, 3600, "h hr hours"},
    {"m/s", QUANTITY_SPEED, 1,
     "m/s ms mps m/sec msec meters/second meterssecond metres/second metressecond meterspersecond "
     "metrespersecond"},
    {"km/h", QUANTITY_SPEED, 1 / 3.6, "km/h kmh kph kmph km/hr kmhr"},
    {"mph", QUANTITY_SPEED, 0.44704, "mph mi/h mih mile/h mileh miles/hour mileshour"},
    {"kn", QUANTITY_SPEED, 1852.0 / 3600, "kn kt kts knot knots"},
    {"ft/s", QUANTITY_SPEED, 0.3048, "ft/s fts fps"},
    {"cm/s", QUANTITY_SPEED, 0.01, "cm/s cms"},
    {"mm/s", QUANTITY_SPEED, 0.001, "mm/s mms"},
    {"m/s²", QUANTITY_OTHER, 1, "m/s² m/s2 m/s^2 m/s/s mps2"},
    {"deg/s", QUANTITY_OTHER, 1, "deg/s °/s dps"},
    {"rad/s", QUANTITY_OTHER, 1, "rad/s radps"},
    {"rad/m", QUANTITY_OTHER, 1, "rad/m radpm"},
    {"g", QUANTITY_OTHER, 1, "g"},
    {"%", QUANTITY_OTHER, 1, "% pct percent"},
    {"rpm", QUANTITY_OTHER, 1, "rpm"},
    {"Hz", QUANTITY_OTHER, 1, "hz"},
    {"°C", QUANTITY_OTHER, 1, "c °c degc"},
    {"°F", QUANTITY_OTHER, 1, "f °f degf"},
    {"bar", QUANTITY_OTHER, 1, "bar"},
    {"kPa", QUANTITY_OTHER, 1, "kpa"},
    {"psi", QUANTITY_OTHER, 1, "psi"},
    {"V", QUANTITY_OTHER, 1, "v volts"},
    {"A", QUANTITY_OTHER, 1, "a amps"},
    {"W", QUANTITY_OTHER, 1, "w watts"},
    {"kW", QUANTITY_OTHER, 1, "kw"},
    {"Nm", QUANTITY_OTHER, 1, "nm"},
    {"kg", QUANTITY_OTHER, 1, "kg"},
    {"bpm", QUANTITY_OTHER, 1, "bpm"},
};

const known_unit *tm_unit_find(const char *text, unit_quantity wanted) {
    char spelling[MAX_SPELLING];
    size_t length = 0;
    for (; *text && length + 1 < sizeof spelling; text++)
        if (!strchr(" ._()[]", *text))
            spelling[length++] = to_lower(*text);
    spelling[length] = '\0';
    for (const known_unit *unit = units; !*text && unit < units + COUNT_OF(units); unit++)
        if ((!wanted || unit->measures == wanted) && tm_is_listed(unit->spellings, spelling))
            return unit;
    return NULL;
}

double tm_packed_degrees(double packed) {
    double whole = trunc(packed / 100);
    double minutes = packed - 100 * whole;
    return minutes >= 0 && minutes <= 60 ? whole + minutes / 60 : NAN;
}
