/* The coordinate systems that can be read without knowing their projection. Any other is refused.
 */
#ifndef IO_VALUES_SYSTEMS_H
#define IO_VALUES_SYSTEMS_H

typedef enum coordinate_system {
    DEGREES,
    METRES, /* east and north, true to scale within about a part in a thousand */
    WEB_MERCATOR,
    UNKNOWN_SYSTEM
} coordinate_system;

/* By a name such as "EPSG:25832" or "urn:ogc:def:crs:EPSG::25832". A system that is compounded with
 * one for heights is what its first part is. */
coordinate_system tm_coordinate_system(const char *name);

#endif
