/* The one table of units, in all the ways that files spell them. */
#ifndef IO_VALUES_UNITS_H
#define IO_VALUES_UNITS_H

typedef enum unit_quantity {
    QUANTITY_ANY,
    QUANTITY_LENGTH,
    QUANTITY_ANGLE,
    QUANTITY_TIME,
    QUANTITY_SPEED,
    QUANTITY_OTHER /* known as a unit, but never converted */
} unit_quantity;

typedef struct known_unit {
    const char *symbol; /* as we show it */
    unit_quantity measures;
    double to_si; /* to metres, radians, seconds or metres a second; 1 for other quantities */
    const char *spellings;
} known_unit;

/* NULL if the text is no unit of that quantity. The quantity decides what "ms" is. */
const known_unit *tm_unit_find(const char *text, unit_quantity wanted);

/* Degrees from NMEA's dddmm.mmmm, or NaN if it is not that. */
double tm_packed_degrees(double packed);

#endif
