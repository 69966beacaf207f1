/* Reading the tracks and routes of GPX 1.0 and 1.1. */
#include <expat.h>
#include <iconv.h>
#include <limits.h>

#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "track/text.h"

enum { MAX_DEPTH = 256, MAX_TEXT = 1024 };

typedef enum element {
    OTHER,
    DOCUMENT,
    GPX,
    WAYPOINT,
    TRACK,
    SEGMENT,
    ROUTE,
    NAME,
    POINT,
    ELEVATION,
    TIME,
    EXTENSIONS,
    VALUE /* a number in it is a channel's */
} element;

/* The first row that fits counts. A NULL name fits any. */
static const struct rule {
    element parent;
    element child;
    const char *name;
} grammar[] = {
    {DOCUMENT, GPX, "gpx"},    {GPX, WAYPOINT, "wpt"},
    {GPX, TRACK, "trk"},       {GPX, ROUTE, "rte"},
    {TRACK, NAME, "name"},     {TRACK, SEGMENT, "trkseg"},
    {SEGMENT, POINT, "trkpt"}, {ROUTE, NAME, "name"},
    {ROUTE, POINT, "rtept"},   {POINT, ELEVATION, "ele"},
    {POINT, TIME, "time"},     {POINT, VALUE, "speed"},
    {POINT, VALUE, "course"},  {POINT, EXTENSIONS, "extensions"},
    {EXTENSIONS, VALUE, NULL}, {VALUE, VALUE, NULL},
};

typedef struct gpx_reader {
    reading *from;
    XML_Parser parser;
    bool failed;
    element open[MAX_DEPTH + 1];
    size_t depth;
    char text[MAX_TEXT]; /* since the last tag */
    size_t text_length;
    char name[MAX_TEXT]; /* of the open track or route */
    size_t first_draft;  /* of the same */
    size_t waypoints;
    uint64_t last_tag; /* its offset in the file */
} gpx_reader;

static const char *without_prefix(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static element classify(element parent, const char *name) {
    for (const struct rule *rule = grammar; rule < grammar + COUNT_OF(grammar); rule++)
        if (rule->parent == parent && (!rule->name || strcasecmp(rule->name, name) == 0))
            return rule->child;
    return OTHER;
}

/* The gathered text, without the white space around it. */
static char *take_text(gpx_reader *reader) {
    size_t length = reader->text_length;
    while (length > 0 && strchr(WHITE_SPACE, reader->text[length - 1]))
        length--;
    reader->text[length] = '\0';
    reader->text_length = 0;
    return reader->text;
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    gpx_reader *reader = context;
    for (int i = 0; i < length && reader->text_length + 1 < MAX_TEXT; i++)
        if (reader->text_length > 0 || !strchr(WHITE_SPACE, text[i]))
            reader->text[reader->text_length++] = text[i];
}

/* Devices in some languages write decimal commas. */
static bool take_number(gpx_reader *reader, const char *what, double *value) {
    char *text = take_text(reader);
    excerpt shown = tm_excerpt(text);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return tm_parse_number(text, value) ||
           FAIL(reader->from->error, TRK_ERROR_INPUT, "%s is \"%s\", which is not a number", what,
                shown.text);
}

static bool read_attribute(gpx_reader *reader, const char **attributes, const char *name,
                           double *value) {
    while (*attributes && strcasecmp(*attributes, name) != 0)
        attributes += 2;
    if (!*attributes)
        return FAIL(reader->from->error, TRK_ERROR_INPUT, "a point has no %s", name);
    on_text(reader, attributes[1], (int)strnlen(attributes[1], MAX_TEXT));
    return take_number(reader, name, value);
}

static bool start_element(gpx_reader *reader, const char *name, const char **attributes) {
    reading *from = reader->from;
    if (reader->depth == MAX_DEPTH)
        return FAIL(from->error, TRK_ERROR_LIMIT, "elements are nested over the limit of %d",
                    MAX_DEPTH);
    element kind = classify(reader->open[reader->depth], name);
    reader->open[++reader->depth] = kind;
    reader->text_length = 0;
    if (reader->depth == 1 && kind != GPX)
        return FAIL(from->error, TRK_ERROR_INPUT, "it is XML but not GPX: it starts with <%s>",
                    tm_excerpt(name).text);
    reader->waypoints += kind == WAYPOINT;
    if (kind == TRACK || kind == ROUTE) {
        reader->name[0] = '\0';
        reader->first_draft = from->draft_count;
    }
    if (kind == SEGMENT || kind == ROUTE) {
        draft *path = tm_draft_start(from, NULL);
        if (path)
            path->route = kind == ROUTE;
        return path != NULL;
    }
    trk_origin place;
    return kind != POINT || (read_attribute(reader, attributes, "lat", &place.latitude_deg) &&
                             read_attribute(reader, attributes, "lon", &place.longitude_deg) &&
                             tm_draft_add_place(from, place, NAN));
}

static bool name_drafts(const gpx_reader *reader) {
    reading *from = reader->from;
    for (size_t i = reader->first_draft; i < from->draft_count; i++) {
        from->drafts[i].name = tm_text_copy(reader->name);
        if (!from->drafts[i].name)
            return fail_memory(from->error);
    }
    return true;
}

static bool end_part_of_point(gpx_reader *reader, element kind, const char *name) {
    reading *from = reader->from;
    size_t index = last_draft(from)->knot_count - 1;
    trk_knot *knot = &last_draft(from)->knots[index];
    if (kind == ELEVATION)
        return take_number(reader, "<ele>", &knot->position.z) &&
               tm_validate_knot(knot, from->error);
    if (kind == TIME)
        return tm_draft_set_time(from, index, take_text(reader));
    double value;
    return !tm_parse_number(take_text(reader), &value) || tm_draft_set(from, name, index, value);
}

static bool end_element(gpx_reader *reader, const char *name) {
    element kind = reader->open[reader->depth--];
    if (kind == TRACK || kind == ROUTE)
        return name_drafts(reader);
    if ((kind == ELEVATION || kind == TIME || kind == VALUE) && reader->text_length > 0)
        return end_part_of_point(reader, kind, name);
    if (kind == NAME)
        snprintf(reader->name, sizeof reader->name, "%s", take_text(reader));
    return true;
}

static void after_event(gpx_reader *reader, bool handled) {
    reader->last_tag = (uint64_t)XML_GetCurrentByteIndex(reader->parser);
    if (handled)
        return;
    tm_add_place(reader->from->error, "line %lu", XML_GetCurrentLineNumber(reader->parser));
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    after_event(context, start_element(context, without_prefix(name), attributes));
}

static void XMLCALL on_end(void *context, const char *name) {
    gpx_reader *reader = context;
    if (!reader->failed) /* expat still ends an empty element after it is stopped */
        after_event(reader, end_element(reader, without_prefix(name)));
}

/* GPX has no use for entities or default attributes, and both can expand without bound. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    gpx_reader *reader = context;
    (void)name, (void)system_id, (void)public_id;
    after_event(reader, !has_declarations ||
                            FAIL(reader->from->error, TRK_ERROR_INPUT,
                                 "declarations of entities are refused; remove the <!DOCTYPE>"));
}

/* Gives expat the table of a declared one-byte encoding, such as windows-1252. */
static int XMLCALL on_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context;
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        char narrow = (char)byte;
        wchar_t wide = -1; /* tells expat that the byte is invalid */
        iconv(converter, &(char *){&narrow}, &(size_t){1}, &(char *){(char *)&wide},
              &(size_t){sizeof wide});
        encoding->map[byte] = (int)wide;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static bool fail_syntax(const gpx_reader *reader) {
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return fail_memory(reader->from->error);
    return FAIL(reader->from->error, TRK_ERROR_INPUT, "line %lu, column %lu: not valid XML: %s",
                XML_GetCurrentLineNumber(reader->parser),
                XML_GetCurrentColumnNumber(reader->parser) + 1,
                code == XML_ERROR_NO_ELEMENTS ? "it ends too soon" : XML_ErrorString(code));
}

static bool parse(gpx_reader *reader) {
    source *input = reader->from->input;
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    XML_SetUnknownEncodingHandler(reader->parser, on_encoding, NULL);
    for (;;) {
        if (XML_Parse(reader->parser, input->bytes, (int)input->size, input->size == 0) !=
            XML_STATUS_OK)
            return reader->failed ? false : fail_syntax(reader);
        if (input->size == 0)
            return true;
        if (input->offset - reader->last_tag > TRK_MAX_LINE_BYTES)
            return FAIL(reader->from->error, TRK_ERROR_LIMIT,
                        "line %lu: a tag or a text is over the limit of %d bytes",
                        XML_GetCurrentLineNumber(reader->parser), TRK_MAX_LINE_BYTES);
        if (!tm_source_advance(input, reader->from->error))
            return false;
    }
}

/* A route is the plan of a trip and a track its record, so both together would draw it twice. */
static bool prefer_tracks(reading *from) {
    bool has_track = false;
    for (size_t i = 0; i < from->draft_count; i++)
        has_track |= !from->drafts[i].route && from->drafts[i].knot_count > 1;
    size_t kept = 0;
    for (size_t i = 0; i < from->draft_count; i++) {
        if (has_track && from->drafts[i].route)
            tm_draft_free(&from->drafts[i]);
        else
            from->drafts[kept++] = from->drafts[i];
    }
    size_t routes = from->draft_count - kept;
    from->draft_count = kept;
    return tm_tell_count(from, routes, "route", "skipped, as the file has a track too");
}

bool tm_read_gpx(reading *from) {
    gpx_reader reader = {.from = from, .parser = XML_ParserCreate(NULL), .open = {DOCUMENT}};
    if (!reader.parser)
        return fail_memory(from->error);
    bool parsed = parse(&reader);
    XML_ParserFree(reader.parser);
    if (!parsed)
        return false;
    if (from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no points of a track or a route%s",
                    reader.waypoints ? ", only waypoints" : "");
    return prefer_tracks(from) && tm_tell_count(from, reader.waypoints, "waypoint", "skipped");
}
