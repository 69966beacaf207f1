/* Reading KML. Each LineString, LinearRing and gx:Track is a path, named after its placemark.
 *
 *     <coordinates>lon,lat,height lon,lat,height ...</coordinates>
 *     <gx:Track> <when/>... <gx:coord>lon lat height</gx:coord>... <ExtendedData/> </gx:Track>
 *
 * A whole line is one text, so it is read in pieces. A track lists its times, places and values
 * apart from each other, and the nth of each belong together. */
#include "io/read/kml.h"
#include "base/array.h"
#include "base/fail.h"
#include "geom/plan.h"
#include "io/xml/xml.h"

enum { MAX_TUPLE = 128, MAX_LINKS = 1000 };

#define TUPLES_TEXT "coordinates must be longitude,latitude,height, with spaces between places"
#define LOW_GROUND 50.0  /* metres: a line that stays below this may really touch 0 */
#define LONGEST_STEP 1.0 /* degrees, between places that only commas part */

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
    VALUE,
    MODE,
    NETWORK_LINK,
    HREF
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
    {LINE, MODE, "altitudeMode"},
    {RING, MODE, "altitudeMode"},
    {TRACK, MODE, "altitudeMode"},
    {NETWORK_LINK, HREF, "href"},
    {NETWORK_LINK, NETWORK_LINK, NULL},
    {XML_ANY, NETWORK_LINK, "NetworkLink"},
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
    kml_extras *extras;
    bool in_path;
    enum { UNSTATED, CLAMPED, RAISED } mode; /* of the open path's heights */

    char tuple[MAX_TUPLE]; /* the one that the pieces of text have reached */
    size_t tuple_length, commas;
    bool after_space, after_comma; /* the second: only that parts it from the one before */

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
    reader->tuple_length = reader->commas = 0;
    reader->after_space = false;
    if (length == 0)
        return true;
    if (!add_place(reader->from, reader->tuple, ','))
        return false;
    const draft *path = last_draft(reader->from);
    const trk_knot *added = &path->knots[path->knot_count - 1];
    bool is_plausible = !reader->after_comma || path->knot_count < 2 ||
                        plan_distance(added->position, added[-1].position) < LONGEST_STEP;
    reader->after_comma = false;
    return is_plausible || FAIL(reader->from->error, TRK_ERROR_INPUT, TUPLES_TEXT);
}

/* White space ends a tuple, except beside one of its first two commas, where people type it. */
static bool continues_tuple(const kml_reader *reader, char next) {
    return next == ',' || reader->tuple[reader->tuple_length - 1] == ',';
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
        if (*piece == ',' && reader->commas == 2) { /* some programs write no spaces */
            if (!end_tuple(reader))
                return false;
            reader->after_comma = ++piece < end && !is_space(*piece);
            continue;
        }
        const char *word = piece;
        while (piece < end && (unsigned char)*piece > ' ' && (*piece != ',' || reader->commas < 2))
            reader->commas += *piece++ == ',';
        size_t length = (size_t)(piece - word);
        if (length == 0 || length >= MAX_TUPLE - reader->tuple_length)
            return FAIL(reader->from->error, TRK_ERROR_INPUT, TUPLES_TEXT);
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
    reader->mode = UNSTATED;
    return true;
}

static bool start_element(void *context, const xml_element *element) {
    kml_reader *reader = context;
    int kind = element->kind;
    reader->extras->points += kind == POINT;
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

/* KML ignores the heights of a line that is clamped to the ground. That is also its default, yet
 * many programs write true heights and no mode. Those are kept, unless some are zeros that stand
 * for none. */
static void settle_heights(const kml_reader *reader) {
    draft *path = last_draft(reader->from);
    size_t zeros = 0, others = 0;
    for (size_t i = 0; i < path->knot_count; i++) {
        double height = path->knots[i].position.z;
        zeros += height == 0;
        others += fabs(height) > (reader->mode == CLAMPED ? 0 : LOW_GROUND);
    }
    if (reader->mode == RAISED || (reader->mode == UNSTATED && !(zeros > 0 && others > 0)))
        return;
    reader->extras->clamped += others > 0;
    for (size_t i = 0; i < path->knot_count; i++)
        path->knots[i].position.z = NAN;
}

static bool add_link(const kml_reader *reader, const char *link) {
    const reading *from = reader->from;
    kml_extras *extras = reader->extras;
    link += starts_with(link, "./") ? 2 : 0;
    for (size_t i = 0; i < extras->link_count; i++)
        if (strcasecmp(extras->links[i], link) == 0)
            return true;
    if (extras->link_count == MAX_LINKS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d links", MAX_LINKS);
    return (RESERVE(from->allocator, extras->links, extras->link_capacity,
                    extras->link_count + 1) &&
            (extras->links[extras->link_count++] = tm_text_copy_with(from->allocator, link))) ||
           fail_memory(from->error);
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
    case MODE:
        reader->mode = starts_with(element->text, "clamp") ? CLAMPED : RAISED;
        return true;
    case HREF:
        return add_link(reader, element->text);
    case NAME:
        snprintf(reader->name, sizeof reader->name, "%s", element->text);
        return true;
    case PLACEMARK:
        return tm_drafts_name(from, reader->first_draft, reader->name);
    case LINE:
    case RING:
    case TRACK:
        reader->in_path = false;
        settle_heights(reader);
        return end_track(reader);
    default:
        return true;
    }
}

bool tm_read_kml_document(reading *from, kml_extras *extras) {
    static const xml_format format = {.rules = rules,
                                      .rule_count = COUNT_OF(rules),
                                      .start = start_element,
                                      .end = end_element,
                                      .long_text_kind = COORDINATES,
                                      .long_text = read_coordinates};
    kml_reader reader = {.from = from, .extras = extras};
    bool parsed = tm_xml_parse(from->input, &format, &reader, from->error);
    tm_release(from->allocator, reader.times);
    return parsed;
}

bool tm_finish_kml(reading *from, kml_extras *extras, bool were_read) {
    size_t unfollowed = extras->link_count - extras->followed;
    for (size_t i = 0; i < extras->link_count; i++)
        tm_release(from->allocator, extras->links[i]);
    tm_release(from->allocator, extras->links);
    if (were_read && from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no line, ring or track%s",
                    unfollowed       ? ", only links to other files"
                    : extras->points ? ", only points"
                                     : "");
    return were_read &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, extras->points, "point", "skipped") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, unfollowed, "link",
                         "to other files not followed") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, extras->clamped, "line",
                         "clamped to the ground, and so without heights; an altitudeMode of "
                         "absolute keeps them");
}

static bool read_kml(reading *from) {
    kml_extras extras = {0};
    return tm_finish_kml(from, &extras, tm_read_kml_document(from, &extras));
}

static bool recognises(const source *input) {
    return tm_xml_starts_with(input, "kml") || tm_xml_starts_with(input, "Document") ||
           tm_xml_starts_with(input, "Placemark");
}

const format_reader tm_kml_reader = {.recognises = recognises, .read = read_kml};
