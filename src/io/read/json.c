/* Reading JSON that is not plainly GeoJSON from its start: a .track.json, as a rule. */
#include "io/read/json.h"

static bool read_json(reading *from) {
    json_t *root = tm_json_load(from->input, from->error);
    if (!root)
        return false;
    bool geojson = json_object_get(root, "type") && !json_object_get(root, "paths");
    from->used_up_axis = !geojson;
    bool done = geojson ? tm_read_geojson(from, root) : tm_read_track_json(from, root);
    json_decref(root);
    return done;
}

const read_format tm_format_json = {.name = ".track.json",
                                    .endings = "json",
                                    .recognises = tm_json_opens,
                                    .read = read_json,
                                    .needs_utf8 = true};
