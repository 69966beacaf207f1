/* The two formats that are JSON, each read from a parsed document. */
#ifndef IO_READ_JSON_H
#define IO_READ_JSON_H

#include "io/json/json.h"
#include "io/read/reading.h"

/* `document` is the text that `root` was parsed from. */
bool tm_read_track_json(reading *from, json_t *root, const char *document);
bool tm_read_geojson(reading *from, json_t *root);

#endif
