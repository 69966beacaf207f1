/* Reading JSON that is not plainly GeoJSON from its start: a .track.json, as a rule. */
#include "io/read/json.h"

#include "base/fail.h"

static bool read_json(reading *from) {
    byte_list text = {.allocator = from->allocator};
    json_t *root =
        tm_json_next(&(json_reader){.input = from->input, .error = from->error, .copy = &text});
    tm_bytes_add(&text, "", 1);
    bool geojson = json_object_get(root, "type") && !json_object_get(root, "paths");
    from->used_up_axis = !geojson;
    bool done =
        (!text.failed || fail_memory(from->error)) && root &&
        (geojson ? tm_read_geojson(from, root) : tm_read_track_json(from, root, text.items));
    tm_bytes_free(&text);
    json_decref(root);
    return done;
}

const format_reader tm_json_reader = {
    .recognises = tm_json_opens, .read = read_json, .needs_utf8 = true};
