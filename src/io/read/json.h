/* The two formats that are JSON, each read from a parsed document. */
#ifndef IO_READ_JSON_H
#define IO_READ_JSON_H

#include "io/json/json.h"
#include "io/read/reading.h"

bool tm_read_track_json(reading *from, const json_value *root);
bool tm_read_geojson(reading *from, const json_value *root);

#endif
