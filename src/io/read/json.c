/* Reading JSON that is not plainly GeoJSON from its start: a .track.json, as a rule. */
#include "io/read/json.h"

#include "base/fail.h"

static bool read_json(reading *from) {
    json_reader reader = {.input = from->input, .error = from->error};
    const json_value *root = tm_json_next(&reader);
    bool geojson = json_member(root, "type") && !json_member(root, "paths");
    from->used_up_axis = !geojson;
    bool done = root && (geojson ? tm_read_geojson(from, root) : tm_read_track_json(from, root));
    tm_json_free(&reader);
    return done;
}

const format_reader tm_json_reader = {
    .recognises = tm_json_opens, .read = read_json, .needs_utf8 = true};
