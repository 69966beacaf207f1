/* The elements of a drawing, kept in their order. A drawing cannot be traced as it is parsed, since
 * a style sheet, or what a <use> refers to, may come last. */
#ifndef IO_SVG_ELEMENTS_H
#define IO_SVG_ELEMENTS_H

#include "io/svg/transform.h"
#include "io/xml/xml.h"

typedef struct svg_element {
    xml_element xml;
    const char *id; /* or NULL */
    size_t size;    /* of its texts */
    size_t end;     /* the index after all that it holds */
    bool is_traced;
    svg_matrix traced_with;
} svg_element;

/* Starts as zeros, with its allocator. */
typedef struct svg_elements {
    const trk_allocator *allocator;
    svg_element *items;
    svg_element **by_id;
    size_t count, capacity, id_count, size;
    size_t open[XML_MAX_DEPTH + 1];
} svg_elements;

/* Call the first two as each element starts and ends, and the third after the last. One of no known
 * kind keeps no attributes. The first and third return false if memory runs out. */
bool tm_svg_open(svg_elements *all, const xml_element *element);
void tm_svg_close(svg_elements *all, const xml_element *element);
bool tm_svg_index(svg_elements *all);

/* The first element with this id, or NULL. */
svg_element *tm_svg_find(const svg_elements *all, const char *id);

void tm_svg_free(svg_elements *all);

#endif
