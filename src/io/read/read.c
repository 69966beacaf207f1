/* Reading a track: telling its format, and handing it to that format's reader. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "track/text.h"

enum { OPENING_SIZE = 2 };

static bool read_json(reading *from) {
    json_t *root = tm_json_load(from->input, from->error);
    if (!root)
        return false;
    bool geojson = json_object_get(root, "type") && !json_object_get(root, "paths");
    bool done = geojson ? tm_read_geojson(from, root) : tm_read_track_json(from, root);
    json_decref(root);
    return done;
}

/* `opening` is the file's first characters, without white space or UTF-16's extra bytes. */
static bool opens_xml(const char *opening) {
    return opening[0] == '<';
}

/* Some loggers put a "[title]" above their columns. */
static bool opens_json(const char *opening) {
    return opening[0] == '{' || (opening[0] == '[' && strchr("[]{\"", opening[1]));
}

static const struct format {
    bool (*opens)(const char *opening);
    bool (*read)(reading *from);
    const char *ending; /* of a name that means this format, however the file opens */
    bool needs_utf8;
} formats[] = {
    {opens_xml, tm_read_gpx, ".gpx", false},
    {opens_json, read_json, "json", true},
    {NULL, tm_read_csv, "", true},
};

static bool is_utf16_mark(char byte) {
    return byte == '\xff' || byte == '\xfe';
}

static bool read_drafts(reading *from) {
    const source *input = from->input;
    char opening[OPENING_SIZE + 1] = "";
    size_t length = 0;
    for (size_t i = 0; i < input->size && length < OPENING_SIZE; i++)
        if (!strchr(WHITE_SPACE, input->bytes[i]) && !is_utf16_mark(input->bytes[i]))
            opening[length++] = input->bytes[i];
    if (input->size == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "the file is empty");

    const struct format *format = formats;
    while (!ends_with(input->name, format->ending) && !format->opens(opening))
        format++;
    if (format->needs_utf8 && memchr(input->bytes, '\0', input->size))
        return FAIL(
            from->error, TRK_ERROR_INPUT, "%s",
            is_utf16_mark(input->bytes[0])
                ? "the text is UTF-16; save it as UTF-8"
                : "it is not UTF-8 text; trackmesh reads .track.json, CSV, GPX and GeoJSON");
    return format->read(from);
}

/* Closes the source. */
static trk_track *read_source(source *input, bool opened, const trk_read_desc *desc,
                              trk_error *error) {
    const trk_read_desc defaults = {0};
    reading from = {.input = input, .desc = desc ? desc : &defaults, .error = error};
    locale_t locale = tm_locale_enter();
    if (opened && tm_validate_read_desc(from.desc, error)) {
        input->progress = from.desc->progress;
        from.map = tm_geo_start(from.desc->origin);
        from.track = trk_track_create(NULL, error);
    }
    if (!from.track || !read_drafts(&from) || !tm_reading_finish(&from)) {
        tm_add_place(error, "%s", input->name);
        trk_track_destroy(from.track);
        from.track = NULL;
    }
    for (size_t i = 0; i < from.draft_count; i++)
        tm_draft_free(&from.drafts[i]);
    free(from.drafts);
    tm_locale_leave(locale);
    tm_source_close(input);
    return from.track;
}

trk_track *trk_track_read(const char *file, const trk_read_desc *desc, trk_error *error) {
    source input;
    bool opened = tm_source_open(&input, file, error);
    return read_source(&input, opened, desc, error);
}

trk_track *trk_track_read_memory(const void *bytes, size_t size, const char *name,
                                 const trk_read_desc *desc, trk_error *error) {
    source input;
    bool opened = tm_source_open_memory(&input, bytes, size, name, error);
    return read_source(&input, opened, desc, error);
}
