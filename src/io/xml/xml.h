/* What the XML formats share: streaming a source through expat, within the limits.
 *
 * A format lists which elements it knows inside which, and hears of each element by that kind and
 * by its name without a prefix. Errors name the line, but not the file. */
#ifndef IO_XML_XML_H
#define IO_XML_XML_H

#include "io/source.h"

enum { XML_MAX_DEPTH = 256, XML_MAX_TEXT = 1024 };

/* A format's own kinds follow these. */
enum { XML_UNKNOWN, XML_DOCUMENT, XML_ANY, XML_FIRST_KIND };

/* The first rule that fits counts. A parent of XML_ANY, and a NULL name, fit any. */
typedef struct xml_rule {
    int parent;
    int kind;
    const char *name;
} xml_rule;

typedef struct xml_element {
    int kind;
    const char *name;
    size_t depth;            /* 1 for the outermost */
    unsigned long line;      /* at its start, if the format `counts_lines` */
    const char **attributes; /* at its start: names and values in turn, and then NULL */
    char *text;              /* at its end: what follows its last tag, trimmed and cut short */
} xml_element;

typedef struct xml_format {
    const xml_rule *rules;
    size_t rule_count;
    bool (*start)(void *context, const xml_element *element);
    bool (*end)(void *context, const xml_element *element);
    /* The text of this kind of element may have any length, and is handed over in pieces. */
    int long_text_kind;
    bool (*long_text)(void *context, const char *piece, size_t size);
    size_t most_tag_bytes; /* 0 is TRK_MAX_LINE_BYTES */
    bool counts_lines;
} xml_format;

bool tm_xml_parse(source *input, const xml_format *format, void *context, trk_error *error);

/* Whether the first element in the source's first block has this name. */
bool tm_xml_starts_with(const source *input, const char *name);

/* The value of an attribute, whatever the letter case of its name, or NULL. */
const char *tm_xml_attribute(const xml_element *element, const char *name);

#endif
