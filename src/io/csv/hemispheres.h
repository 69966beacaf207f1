/* Latitudes and longitudes whose sign is a letter: 33.5S, S 33.5, or 33.5,S in two columns. */
#ifndef IO_CSV_HEMISPHERES_H
#define IO_CSV_HEMISPHERES_H

#include "io/csv/columns.h"
#include "io/csv/number.h"

/* Reads a number with a degree sign or a hemisphere's letter, if the role is a latitude or a
 * longitude. */
bool tm_read_marked_degrees(const char *text, name_role role, number_style *style, double *value);

/* If the latitude's field is followed by N or S, and the longitude's by E or W, gives those signs
 * to the two `parts`. Such a latitude with four digits before its decimal mark is NMEA's ddmm. */
void tm_apply_hemisphere_columns(const csv_columns *table, const csv_fields *fields, double *parts);

#endif
