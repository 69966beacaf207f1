/* Reading KML. Each LineString, LinearRing and gx:Track is a path, named after its placemark.
 *
 *     <coordinates>lon,lat,height lon,lat,height ...</coordinates>
 *     <gx:Track> <when/>... <gx:coord>lon lat height</gx:coord>... <ExtendedData/> </gx:Track>
 *
 * A whole line is one text, so it is read in pieces. A track lists its times, places and values
 * apart from each other, and the nth of each belong together. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "io/xml/xml.h"

enum { MAX_TUPLE = 128 };

enum {
    PLACEMARK = XML_FIRST_KIND,
    NAME,
    POINT,
    LINE,
    RING,
    COORDINATES,
    TRACK,
    WHEN,
    COORD,
    TRACK_DATA,
    ARRAY,
    VALUE
};

static const xml_rule rules[] = {
    {TRACK, WHEN, "when"},
    {TRACK, COORD, "coord"},
    {ARRAY, VALUE, "value"},
    {TRACK, TRACK_DATA, "ExtendedData"},
    {TRACK_DATA, TRACK_DATA, "SchemaData"},
    {TRACK_DATA, ARRAY, "SimpleArrayData"},
    {PLACEMARK, NAME, "name"},
    {LINE, COORDINATES, "coordinates"},
    {RING, COORDINATES, "coordinates"},
    {XML_ANY, PLACEMARK, "Placemark"},
    {XML_ANY, POINT, "Point"},
    {XML_ANY, LINE, "LineString"},
    {XML_ANY, RING, "LinearRing"},
    {XML_ANY, TRACK, "Track"},
};

typedef struct kml_reader {
    reading *from;
    char name[XML_MAX_TEXT]; /* of the open placemark */
    size_t first_draft;      /* of the same */
    size_t points;
    bool in_path;

    char tuple[MAX_TUPLE]; /* the one that the pieces of text have reached */
    size_t tuple_length;
    bool after_space;

    double *times; /* of the open track */
    size_t time_count, time_capacity;
    size_t channel, value_count; /* of the open array */
} kml_reader;

/* An empty text is a row without a fix. */
static bool add_place(reading *from, const char *text, char separator) {
    double numbers[3] = {NAN, NAN, NAN};
    const char *rest = text;
    size_t count = 0;
    while (rest && *rest && count < COUNT_OF(numbers)) {
        rest = tm_scan_number(rest, &numbers[count++]);
        if (rest && *rest && *rest != separator && *rest != ',' && !is_space(*rest))
            rest = NULL;
        while (rest && (*rest == ',' || is_space(*rest)))
            rest++;
    }
    if (!rest || *rest || count == 1)
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "\"%s\" is not longitude%clatitude or longitude%clatitude%cheight",
                    tm_excerpt(text).text, separator, separator, separator);
    return tm_draft_add_place(from, (trk_origin){numbers[1], numbers[0]}, numbers[2]);
}

static bool end_tuple(kml_reader *reader) {
    size_t length = reader->tuple_length;
    reader->tuple[length] = '\0';
    reader->tuple_length = 0;
    reader->after_space = false;
    return length == 0 || add_place(reader->from, reader->tuple, ',');
}

/* White space ends a tuple, except beside one of its first two commas, where people type it. */
static bool continues_tuple(const kml_reader *reader, char next) {
    size_t commas = 0;
    if (next != ',' && reader->tuple[reader->tuple_length - 1] != ',')
        return false;
    for (size_t i = 0; i < reader->tuple_length; i++)
        commas += reader->tuple[i] == ',';
    return next == ',' || commas <= 2;
}

static bool read_coordinates(void *context, const char *piece, size_t size) {
    kml_reader *reader = context;
    for (const char *end = piece + size; piece < end;) {
        if (is_space(*piece)) {
            reader->after_space = reader->tuple_length > 0;
            piece++;
            continue;
        }
        if (reader->after_space && !continues_tuple(reader, *piece) && !end_tuple(reader))
            return false;
        const char *word = piece;
        while (piece < end && (unsigned char)*piece > ' ')
            piece++;
        size_t length = (size_t)(piece - word);
        if (length == 0 || length >= MAX_TUPLE - reader->tuple_length)
            return FAIL(
                reader->from->error, TRK_ERROR_INPUT,
                "coordinates must be longitude,latitude,height, with spaces between places");
        memcpy(reader->tuple + reader->tuple_length, word, length);
        reader->tuple_length += length;
        reader->after_space = false;
    }
    return true;
}

static bool start_path(kml_reader *reader, const xml_element *element) {
    if (reader->in_path)
        return FAIL(reader->from->error, TRK_ERROR_INPUT, "<%s> lies inside another line",
                    tm_excerpt(element->name).text);
    draft *path = tm_draft_start(reader->from, NULL);
    if (!path)
        return false;
    path->closure = element->kind == RING ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_AUTO;
    reader->in_path = true;
    reader->time_count = 0;
    return true;
}

static bool start_element(void *context, const xml_element *element) {
    kml_reader *reader = context;
    int kind = element->kind;
    reader->points += kind == POINT;
    if (kind == PLACEMARK) {
        reader->name[0] = '\0';
        reader->first_draft = reader->from->draft_count;
    }
    if (kind == ARRAY) {
        const char *name = tm_xml_attribute(element, "name");
        reader->value_count = 0;
        return tm_draft_channel(reader->from, name ? name : "value", &reader->channel);
    }
    return (kind != LINE && kind != RING && kind != TRACK) || start_path(reader, element);
}

static bool add_time(kml_reader *reader, const char *text) {
    reading *from = reader->from;
    if (reader->time_count == TRK_MAX_KNOTS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d knots", TRK_MAX_KNOTS);
    if (!RESERVE(from->allocator, reader->times, reader->time_capacity, reader->time_count + 1))
        return fail_memory(from->error);
    reader->times[reader->time_count++] = tm_read_time(from, text);
    return true;
}

static bool end_track(const kml_reader *reader) {
    reading *from = reader->from;
    const draft *path = last_draft(from);
    size_t channel;
    if (reader->time_count == 0)
        return true;
    if (reader->time_count != path->knot_count)
        return TELL(from, TRK_NOTICE_SKIPPED,
                    "the times of a track are left out, as there is not one for each place");
    if (!tm_draft_channel(from, TRK_CHANNEL_TIME, &channel))
        return false;
    memcpy(channel_values(&path->channels, channel), reader->times,
           reader->time_count * sizeof *reader->times);
    return true;
}

static bool end_element(void *context, const xml_element *element) {
    kml_reader *reader = context;
    reading *from = reader->from;
    switch (element->kind) {
    case WHEN:
        return add_time(reader, element->text);
    case COORD:
        return add_place(from, element->text, ' ');
    case VALUE:
        if (reader->value_count < last_draft(from)->knot_count)
            tm_parse_number(element->text, &channel_values(&last_draft(from)->channels,
                                                           reader->channel)[reader->value_count++]);
        return true;
    case COORDINATES:
        return end_tuple(reader);
    case NAME:
        snprintf(reader->name, sizeof reader->name, "%s", element->text);
        return true;
    case PLACEMARK:
        return tm_drafts_name(from, reader->first_draft, reader->name);
    case LINE:
    case RING:
    case TRACK:
        reader->in_path = false;
        return end_track(reader);
    default:
        return true;
    }
}

static bool read_kml(reading *from) {
    static const xml_format format = {.rules = rules,
                                      .rule_count = COUNT_OF(rules),
                                      .start = start_element,
                                      .end = end_element,
                                      .long_text_kind = COORDINATES,
                                      .long_text = read_coordinates};
    kml_reader reader = {.from = from};
    bool parsed = tm_xml_parse(from->input, &format, &reader, from->error);
    tm_release(from->allocator, reader.times);
    if (parsed && from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no line, ring or track%s",
                    reader.points ? ", only points" : "");
    return parsed && tm_tell_count(from, TRK_NOTICE_SKIPPED, reader.points, "point", "skipped");
}

static bool recognises(const source *input) {
    return tm_xml_starts_with(input, "kml") || tm_xml_starts_with(input, "Document") ||
           tm_xml_starts_with(input, "Placemark");
}

const read_format tm_format_kml = {
    .name = "KML", .endings = ".kml", .recognises = recognises, .read = read_kml};
