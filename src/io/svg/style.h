/* The few properties of CSS that decide what an SVG drawing shows, and where.
 *
 * Drawing programs write style sheets whose selectors name a tag, classes and an id. Those are
 * read. A rule that sets one of these properties by any other selector is refused, as guessing
 * would draw another track than a browser does. */
#ifndef IO_SVG_STYLE_H
#define IO_SVG_STYLE_H

#include <strings.h>

#include "io/xml/xml.h"

typedef enum svg_property {
    SVG_DISPLAY,
    SVG_VISIBILITY,
    SVG_OPACITY,
    SVG_TRANSFORM,
    SVG_TRANSFORM_ORIGIN,
    SVG_PROPERTY_COUNT
} svg_property;

/* Part of a longer text. */
typedef struct css_text {
    const char *start; /* NULL if there is none */
    size_t length;
} css_text;

typedef struct css_rule {
    size_t selector, selector_length, body, body_length; /* within the sheet's text */
} css_rule;

/* Starts as zeros, with its allocator. */
typedef struct style_sheet {
    const trk_allocator *allocator;
    char *text;
    size_t size, capacity, parsed;
    css_rule *rules; /* only those that set one of the properties */
    size_t rule_count, rule_capacity;
} style_sheet;

/* Takes the text of a <style> in pieces, and then finds its rules. Errors: INPUT, LIMIT, MEMORY. */
bool tm_sheet_add(style_sheet *sheet, const char *piece, size_t size, trk_error *error);
bool tm_sheet_parse(style_sheet *sheet, trk_error *error);
void tm_sheet_free(style_sheet *sheet);

/* What an element's attributes, the sheet and its own style come to. Nothing is inherited. */
void tm_svg_style(const style_sheet *sheet, const xml_element *element,
                  css_text values[SVG_PROPERTY_COUNT]);

static inline bool css_is(css_text text, const char *word) {
    return text.length == strlen(word) && strncasecmp(text.start, word, text.length) == 0;
}

#endif
