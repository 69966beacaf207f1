/* Reading GPX 1.0 and 1.1. Each segment of a track is a path. A route is the plan of a trip and a
 * track its record, so routes are read only where there is no track, or it would be drawn twice. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "io/xml/xml.h"

enum {
    GPX = XML_FIRST_KIND,
    WAYPOINT,
    TRACK,
    SEGMENT,
    ROUTE,
    NAME,
    POINT,
    SHAPE_POINT, /* Garmin's: the way from one point of a route to the next */
    ELEVATION,
    TIME,
    EXTENSIONS,
    VALUE /* a number in it is a channel's */
};

static const xml_rule rules[] = {
    {SEGMENT, POINT, "trkpt"},   {POINT, ELEVATION, "ele"}, {POINT, TIME, "time"},
    {POINT, VALUE, "speed"},     {POINT, VALUE, "course"},  {POINT, EXTENSIONS, "extensions"},
    {VALUE, SHAPE_POINT, "rpt"}, {EXTENSIONS, VALUE, NULL}, {VALUE, VALUE, NULL},
    {XML_DOCUMENT, GPX, "gpx"},  {GPX, WAYPOINT, "wpt"},    {GPX, TRACK, "trk"},
    {GPX, ROUTE, "rte"},         {TRACK, NAME, "name"},     {TRACK, SEGMENT, "trkseg"},
    {ROUTE, NAME, "name"},       {ROUTE, POINT, "rtept"},
};

typedef struct gpx_reader {
    reading *from;
    char name[XML_MAX_TEXT]; /* of the open track or route */
    size_t first_draft;      /* of the same */
    size_t point;            /* the knot of the open point */
    size_t waypoints;
} gpx_reader;

/* Nothing is NaN. Devices in some languages write decimal commas. */
static bool read_number(const char *text, const char *what, double *value, trk_error *error) {
    if (text && tm_parse_number(text, value))
        return true;
    excerpt plain = tm_excerpt(text ? text + strspn(text, WHITE_SPACE) : "");
    char *comma = strchr(plain.text, ',');
    if (comma)
        *comma = '.';
    const char *rest = tm_scan_number(plain.text, value);
    if (rest && rest[strspn(rest, " ")] == '\0')
        return true;
    *value = NAN;
    return *plain.text == '\0' || strcasecmp(plain.text, "nan") == 0 ||
           FAIL(error, TRK_ERROR_INPUT, "%s is \"%s\", which is not a number", what,
                tm_excerpt(text).text);
}

static bool add_point(reading *from, const xml_element *element) {
    trk_origin place;
    return read_number(tm_xml_attribute(element, "lat"), "lat", &place.latitude_deg, from->error) &&
           read_number(tm_xml_attribute(element, "lon"), "lon", &place.longitude_deg,
                       from->error) &&
           tm_draft_add_place(from, place, NAN);
}

static bool start_element(void *context, const xml_element *element) {
    gpx_reader *reader = context;
    reading *from = reader->from;
    int kind = element->kind;
    if (element->depth == 1 && kind != GPX)
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "it is XML but not GPX, KML or SVG: it starts with <%s>",
                    tm_excerpt(element->name).text);
    reader->waypoints += kind == WAYPOINT;
    if (kind == TRACK || kind == ROUTE) {
        reader->name[0] = '\0';
        reader->first_draft = from->draft_count;
    }
    if (kind == SEGMENT || kind == ROUTE) {
        draft *path = tm_draft_start(from, NULL);
        if (path)
            path->second_choice = kind == ROUTE;
        return path != NULL;
    }
    if (kind == POINT)
        reader->point = last_draft(from)->knot_count;
    return (kind != POINT && kind != SHAPE_POINT) || add_point(from, element);
}

static bool end_part_of_point(const gpx_reader *reader, const xml_element *element) {
    reading *from = reader->from;
    trk_knot *knot = &last_draft(from)->knots[reader->point];
    if (element->kind == ELEVATION)
        return read_number(element->text, "<ele>", &knot->position.z, from->error) &&
               (isnan(knot->position.x) || validate_knot(knot, from->error));
    if (element->kind == TIME)
        return tm_draft_set(from, TRK_CHANNEL_TIME, reader->point,
                            tm_read_time(from, element->text));
    double value;
    return strcasecmp(element->name, "Subclass") == 0 /* Garmin's, in hexadecimal */ ||
           !tm_parse_number(element->text, &value) ||
           tm_draft_set(from, element->name, reader->point, value);
}

static bool end_element(void *context, const xml_element *element) {
    gpx_reader *reader = context;
    int kind = element->kind;
    if (kind == TRACK || kind == ROUTE)
        return tm_drafts_name(reader->from, reader->first_draft, reader->name);
    if ((kind == ELEVATION || kind == TIME || kind == VALUE) && *element->text)
        return end_part_of_point(reader, element);
    if (kind == NAME)
        snprintf(reader->name, sizeof reader->name, "%s", element->text);
    return true;
}

static bool read_gpx(reading *from) {
    static const xml_format format = {
        .rules = rules, .rule_count = COUNT_OF(rules), .start = start_element, .end = end_element};
    gpx_reader reader = {.from = from};
    if (!tm_xml_parse(from->input, &format, &reader, from->error))
        return false;
    if (from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no points of a track or a route%s",
                    reader.waypoints ? ", only waypoints" : "");
    return tm_tell_count(from, TRK_NOTICE_SKIPPED, tm_drafts_drop_second_choices(from), "route",
                         "skipped, as the file has a track too") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, reader.waypoints, "waypoint", "skipped");
}

static bool recognises(const source *input) {
    return tm_source_peek(input, 0) == '<';
}

const format_reader tm_gpx_reader = {.recognises = recognises, .read = read_gpx};
