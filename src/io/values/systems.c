/* See systems.h. The codes are those of the EPSG dataset. */
#include "io/values/systems.h"

#include <stdlib.h>

#include "track/text.h"

/* WGS 84, and the datums of continents and countries that are within a few metres of it. */
static const char in_degrees[] = "CRS84 CRS84h CRS83 4326 4979 4258 4937 4269 4283 4167 4612 4490 "
                                 "4674 4171 4617 6318 6668 7844 9057 9067";

static const char national_grids[] = "2056 2154 2157 2180 2193 3006 3067 3763 3812 4647 4839 5514 "
                                     "21781 27700 28992 31287 31370";

/* UTM on several datums, Gauss-Krüger in Germany, and Japan's plane systems. */
static const long zones[][2] = {{32601, 32660}, {32701, 32760}, {25828, 25838},
                                {26901, 26923}, {28348, 28358}, {7846, 7859},
                                {31971, 31985}, {31466, 31469}, {6669, 6687}};

coordinate_system tm_coordinate_system(const char *name) {
    const char *compound = strstr(name, "crs,crs");
    const char *first = compound ? compound + strlen("crs,") : name;
    const char *end = first + strcspn(first, ",+"), *start = end;
    while (start > first && start[-1] != ':' && start[-1] != '/')
        start--;
    excerpt code = tm_excerpt(start);
    code.text[strcspn(code.text, ",+")] = '\0';
    if (tm_is_listed(in_degrees, code.text) || strcmp(name, "CRS:84") == 0)
        return DEGREES;
    if (tm_is_listed("3857 900913", code.text))
        return WEB_MERCATOR;
    long number = strtol(code.text, NULL, 10);
    bool is_grid = tm_is_listed(national_grids, code.text);
    for (size_t i = 0; i < sizeof zones / sizeof *zones; i++)
        is_grid |= number >= zones[i][0] && number <= zones[i][1];
    return is_grid ? METRES : UNKNOWN_SYSTEM;
}
