/* Reading SVG. Each subpath of a path, and each polyline, polygon and line, is a path of the track,
 * with its curves kept as handles. A user unit is taken as a metre, and y, which runs down in SVG,
 * is turned to run north, so the track looks from above as the drawing does.
 *
 * Rectangles, circles and ellipses are most often a background or a marker, so they are read only
 * where there is nothing else. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "io/svg/elements.h"
#include "io/svg/outline.h"
#include "io/svg/style.h"

enum {
    VIEWPORT = XML_FIRST_KIND,
    GROUP,
    PATH,
    POLYLINE,
    POLYGON,
    LINE,
    RECT,
    ELLIPSE,
    USE,
    SYMBOL,
    SWITCH,
    OTHER_DRAWING,
    STYLE
};

enum {
    MAX_TAG_BYTES = 64000000,   /* a picture may be inside one */
    MAX_CLONED_BYTES = 16000000 /* that clones may add to the drawing */
};

/* What is not listed, such as <defs> or <clipPath>, is not drawn, and nor is anything inside it. */
static const xml_rule rules[] = {
    {XML_ANY, PATH, "path"},         {XML_ANY, GROUP, "g"},
    {XML_ANY, VIEWPORT, "svg"},      {XML_ANY, GROUP, "a"},
    {XML_ANY, SWITCH, "switch"},     {XML_ANY, LINE, "line"},
    {XML_ANY, POLYGON, "polygon"},   {XML_ANY, POLYLINE, "polyline"},
    {XML_ANY, RECT, "rect"},         {XML_ANY, ELLIPSE, "circle"},
    {XML_ANY, ELLIPSE, "ellipse"},   {XML_ANY, USE, "use"},
    {XML_ANY, STYLE, "style"},       {SWITCH, OTHER_DRAWING, "foreignObject"},
    {SWITCH, OTHER_DRAWING, "text"}, {SWITCH, OTHER_DRAWING, "image"},
    {XML_ANY, SYMBOL, "symbol"},
};

/* What an element hands down. */
typedef struct svg_level {
    svg_matrix matrix;
    trk_vec3 viewport; /* its size, which percentages are of; NaN if it is the window's */
    bool is_invisible; /* unless what is in it says otherwise */
    bool is_switch, has_chosen;
    size_t depth;
    const xml_element *clone; /* the element itself, if it is a <use> */
} svg_level;

typedef struct svg_reader {
    reading *from;
    outline shape;
    style_sheet sheet;
    svg_elements all;
    size_t bytes_left;
    const xml_element *element; /* that is being traced */
} svg_reader;

static bool add_subpath(void *context, const trk_knot *knots, size_t count, trk_closure closure) {
    const svg_reader *reader = context;
    reading *from = reader->from;
    const char *label = tm_xml_attribute(reader->element, "inkscape:label");
    draft *path = tm_draft_start(from, label ? label : tm_xml_attribute(reader->element, "id"));
    if (!path)
        return false;
    path->closure = closure;
    path->second_choice = reader->element->kind == RECT || reader->element->kind == ELLIPSE;
    for (const trk_knot *knot = knots; knot < knots + count; knot++) {
        if (!isfinite(v3_length(knot->position) + v3_length(knot->in) + v3_length(knot->out)))
            return FAIL(from->error, TRK_ERROR_LIMIT, "a coordinate is too large");
        if (!validate_knot(knot, from->error) || !tm_draft_add(from, knot))
            return false;
    }
    return true;
}

/* In user units. One that depends on a font or on the window is NaN. */
static double length_of(const xml_element *element, const char *name, double fallback) {
    static const char *const units[] = {"", "px", "in", "cm", "mm", "pt", "pc", NULL};
    static const double sizes[] = {1, 1, 96, 96 / 2.54, 96 / 25.4, 96.0 / 72, 96.0 / 6};
    const char *text = tm_xml_attribute(element, name);
    double value;
    if (!text)
        return fallback;
    int unit =
        tm_svg_numbers(&text, &value, 1) ? tm_name_index(units, tm_svg_skip_separators(text)) : -1;
    return unit < 0 ? NAN : value * sizes[unit];
}

static trk_vec3 point_of(const xml_element *element, const char *x, const char *y) {
    return (trk_vec3){length_of(element, x, 0), length_of(element, y, 0), 0};
}

static bool trace_points(outline *shape, const char *text, bool closed) {
    double xy[2];
    for (bool first = true; tm_svg_numbers(&text, xy, 2) == 2; first = false)
        if (!(first ? tm_outline_move : tm_outline_line)(shape, (trk_vec3){xy[0], xy[1], 0}))
            return false;
    text = tm_svg_skip_separators(text);
    return *text ? FAIL(shape->error, TRK_ERROR_INPUT, "the points cannot be read from \"%s\" on",
                        tm_excerpt(text).text)
                 : tm_outline_end(shape, closed);
}

/* A box with elliptical corners, clockwise. With the largest corners it is an ellipse. */
static bool trace_box(outline *shape, trk_vec3 centre, trk_vec3 half, trk_vec3 corner) {
    static const double signs[4][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    if (!(half.x > 0 && half.y > 0) || isnan(centre.x + centre.y))
        return true;
    corner = corner.x > 0 && corner.y > 0 ? v3_min(corner, half) : (trk_vec3){0};
    bool going = true;
    for (size_t i = 0; going && i < COUNT_OF(signs); i++) {
        trk_vec3 on_side = {signs[i][0] * half.x, signs[i][1] * (half.y - corner.y), 0};
        trk_vec3 on_top = {signs[i][0] * (half.x - corner.x), signs[i][1] * half.y, 0};
        going = (i ? tm_outline_line : tm_outline_move)(shape,
                                                        v3_add(centre, i % 2 ? on_top : on_side)) &&
                tm_outline_arc(shape, (svg_arc){corner.x, corner.y, .sweeps_up = true},
                               v3_add(centre, i % 2 ? on_side : on_top));
    }
    return going && tm_outline_end(shape, true);
}

static bool trace_basic_shape(outline *shape, const xml_element *element) {
    double rx = length_of(element, "rx", length_of(element, "ry", length_of(element, "r", 0)));
    trk_vec3 radii = {rx, length_of(element, "ry", rx), 0};
    if (element->kind == ELLIPSE)
        return trace_box(shape, point_of(element, "cx", "cy"), radii, radii);
    if (element->kind == RECT) {
        trk_vec3 half = v3_scale(point_of(element, "width", "height"), 0.5);
        return trace_box(shape, v3_add(point_of(element, "x", "y"), half), half, radii);
    }
    trk_vec3 start = point_of(element, "x1", "y1");
    trk_vec3 end = point_of(element, "x2", "y2");
    return isnan(v3_distance(start, end)) ||
           (tm_outline_move(shape, start) && tm_outline_line(shape, end) &&
            tm_outline_end(shape, false));
}

/* The same for a length that may be a percentage of `whole`. */
static double share_of(const xml_element *element, const char *name, double whole,
                       double fallback) {
    const char *text = tm_xml_attribute(element, name);
    double value;
    return text && tm_svg_numbers(&text, &value, 1) && *text == '%'
               ? value / 100 * whole
               : length_of(element, name, fallback);
}

/* An <svg> inside another has a place of its own, into which its viewBox is fitted. `viewport`
 * becomes its own. A `clone` of it, which may be NULL, may give it another size. */
static svg_matrix viewport_matrix(const xml_element *element, const xml_element *clone,
                                  trk_vec3 *viewport) {
    svg_matrix place = {1,
                        0,
                        0,
                        1,
                        or_else(share_of(element, "x", viewport->x, 0), 0),
                        or_else(share_of(element, "y", viewport->y, 0), 0)};
    const char *text = tm_xml_attribute(element, "viewBox");
    const char *fit = tm_xml_attribute(element, "preserveAspectRatio");
    double width = share_of(element, "width", viewport->x, viewport->x);
    double height = share_of(element, "height", viewport->y, viewport->y);
    width = clone ? share_of(clone, "width", viewport->x, width) : width;
    height = clone ? share_of(clone, "height", viewport->y, height) : height;
    double box[4];
    bool has_box = text && tm_svg_numbers(&text, box, 4) == 4 && box[2] > 0 && box[3] > 0;
    *viewport = has_box ? (trk_vec3){box[2], box[3], 0} : (trk_vec3){width, height, 0};
    if (!has_box || !(width > 0 && height > 0))
        return place;
    fit = fit ? fit : "";
    place.a = width / box[2];
    place.d = height / box[3];
    if (!strstr(fit, "none"))
        place.a = place.d = (strstr(fit, "slice") ? greater : lesser)(place.a, place.d);
    double x_share = strstr(fit, "xMin") ? 0 : strstr(fit, "xMax") ? 1 : 0.5;
    double y_share = strstr(fit, "YMin") ? 0 : strstr(fit, "YMax") ? 1 : 0.5;
    place.e += x_share * (width - place.a * box[2]) - place.a * box[0];
    place.f += y_share * (height - place.d * box[3]) - place.d * box[1];
    return place;
}

/* No extension is known, and the language is English. A <switch> draws only the first that passes.
 */
static bool passes_conditions(const xml_element *element, svg_level *parent) {
    const char *languages = tm_xml_attribute(element, "systemLanguage");
    bool passes = element->kind != XML_UNKNOWN && element->kind != STYLE &&
                  (element->kind != SYMBOL || parent->clone) && !parent->has_chosen &&
                  !tm_xml_attribute(element, "requiredExtensions") &&
                  (!languages || strstr(languages, "en"));
    parent->has_chosen |= passes && parent->is_switch;
    return passes && element->kind != OTHER_DRAWING;
}

static bool is_drawn(const css_text *style) {
    double opacity = 1;
    if (style[SVG_OPACITY].start)
        tm_scan_number(style[SVG_OPACITY].start, &opacity);
    return opacity > 0 && !css_is(style[SVG_DISPLAY], "none");
}

static bool apply_transform(const css_text *style, svg_matrix *matrix, trk_error *error) {
    css_text transform = style[SVG_TRANSFORM], origin = style[SVG_TRANSFORM_ORIGIN];
    if (!transform.start)
        return true;
    double about[2] = {0};
    const char *rest = origin.start;
    for (int i = 0; i < 2 && rest; i++) {
        if (!tm_svg_numbers(&rest, &about[i], 1) || (*rest == '%' && about[i] != 0))
            return FAIL(error, TRK_ERROR_INPUT,
                        "a transform-origin must be two numbers; save the drawing as plain SVG");
        rest += strspn(rest, "px%");
    }
    *matrix = tm_svg_multiply(*matrix, (svg_matrix){1, 0, 0, 1, about[0], about[1]});
    bool read = tm_svg_transform(transform.start, transform.length, matrix, error);
    *matrix = tm_svg_multiply(*matrix, (svg_matrix){1, 0, 0, 1, -about[0], -about[1]});
    return read;
}

/* A drawing often strokes one line twice, in two widths. That is one path. */
static bool trace_shape(svg_reader *reader, svg_element *kept, svg_matrix matrix) {
    const xml_element *element = &kept->xml;
    const svg_matrix *last = &kept->traced_with;
    if (kept->is_traced && last->a == matrix.a && last->b == matrix.b && last->c == matrix.c &&
        last->d == matrix.d && last->e == matrix.e && last->f == matrix.f)
        return true;
    kept->is_traced = true;
    kept->traced_with = reader->shape.matrix = matrix;
    reader->element = element;
    int kind = element->kind;
    if (kind == LINE || kind == RECT || kind == ELLIPSE)
        return trace_basic_shape(&reader->shape, element);
    const char *data = tm_xml_attribute(element, kind == PATH ? "d" : "points");
    if (data && kind == PATH)
        return tm_outline_path_data(&reader->shape, data);
    return !data || (kind != POLYLINE && kind != POLYGON) ||
           trace_points(&reader->shape, data, kind == POLYGON);
}

static bool draw(svg_reader *reader, svg_element *kept, svg_level *parent);

/* As in a browser, a clone of what is not there draws nothing. */
static bool draw_clone(svg_reader *reader, const xml_element *element, svg_level *level) {
    const char *link = tm_xml_attribute(element, "href");
    link = link ? link : tm_xml_attribute(element, "xlink:href");
    if (link && *link && *link != '#')
        return FAIL(reader->from->error, TRK_ERROR_INPUT,
                    "line %lu: a <use> refers to another file; unlink that clone", element->line);
    svg_element *original = link && *link ? tm_svg_find(&reader->all, link + 1) : NULL;
    level->matrix = tm_svg_multiply(
        level->matrix,
        (svg_matrix){1, 0, 0, 1, or_else(share_of(element, "x", level->viewport.x, 0), 0),
                     or_else(share_of(element, "y", level->viewport.y, 0), 0)});
    level->clone = element;
    return !original || draw(reader, original, level);
}

static bool draw(svg_reader *reader, svg_element *kept, svg_level *parent) {
    const xml_element *element = &kept->xml;
    trk_error *error = reader->from->error;
    if (parent->depth == XML_MAX_DEPTH || kept->size > reader->bytes_left)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "line %lu: its clones hold themselves, or are over the limit of %d bytes",
                    element->line, MAX_CLONED_BYTES);
    reader->bytes_left -= kept->size;
    css_text style[SVG_PROPERTY_COUNT];
    tm_svg_style(&reader->sheet, element, style);
    if (!passes_conditions(element, parent) || !is_drawn(style))
        return true;
    svg_level level = {parent->matrix, parent->viewport, parent->is_invisible,
                       .is_switch = element->kind == SWITCH, .depth = parent->depth + 1};
    if (style[SVG_VISIBILITY].start && !css_is(style[SVG_VISIBILITY], "inherit"))
        level.is_invisible = !css_is(style[SVG_VISIBILITY], "visible");
    if (!apply_transform(style, &level.matrix, error) ||
        (!level.is_invisible && !trace_shape(reader, kept, level.matrix)))
        return FAIL_AT(error, "line %lu", element->line);
    if (element->kind == USE)
        return draw_clone(reader, element, &level);
    if (element->kind == VIEWPORT || element->kind == SYMBOL) {
        svg_matrix place = viewport_matrix(element, parent->clone, &level.viewport);
        level.matrix = level.depth > 1 ? tm_svg_multiply(level.matrix, place) : level.matrix;
    }
    for (svg_element *child = kept + 1; child < reader->all.items + kept->end;
         child = reader->all.items + child->end)
        if (!draw(reader, child, &level))
            return false;
    return true;
}

static bool draw_all(svg_reader *reader) {
    svg_level window = {.matrix = {1, 0, 0, -1, 0, 0}, .viewport = {NAN, NAN, 0}};
    reader->bytes_left = reader->all.size + MAX_CLONED_BYTES;
    return tm_svg_index(&reader->all) ? draw(reader, reader->all.items, &window)
                                      : fail_memory(reader->from->error);
}

static bool start_element(void *context, const xml_element *element) {
    svg_reader *reader = context;
    return tm_svg_open(&reader->all, element) || fail_memory(reader->from->error);
}

static bool end_element(void *context, const xml_element *element) {
    svg_reader *reader = context;
    tm_svg_close(&reader->all, element);
    return element->kind != STYLE || tm_sheet_parse(&reader->sheet, reader->from->error);
}

static bool read_style(void *context, const char *piece, size_t size) {
    svg_reader *reader = context;
    return tm_sheet_add(&reader->sheet, piece, size, reader->from->error);
}

static bool read_svg(reading *from) {
    static const xml_format format = {.rules = rules,
                                      .rule_count = COUNT_OF(rules),
                                      .start = start_element,
                                      .end = end_element,
                                      .long_text_kind = STYLE,
                                      .long_text = read_style,
                                      .most_tag_bytes = MAX_TAG_BYTES,
                                      .counts_lines = true};
    svg_reader reader = {.from = from,
                         .shape = {add_subpath, &reader, from->allocator, .error = from->error},
                         .sheet.allocator = from->allocator,
                         .all.allocator = from->allocator};
    bool parsed = tm_xml_parse(from->input, &format, &reader, from->error) && draw_all(&reader);
    tm_svg_free(&reader.all);
    tm_release(from->allocator, reader.shape.knots);
    tm_sheet_free(&reader.sheet);
    if (parsed && from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "it draws no path, polyline, polygon or other shape");
    return parsed &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, tm_drafts_drop_second_choices(from), "shape",
                         "skipped: rectangles, circles and ellipses count only without paths");
}

static bool recognises(const source *input) {
    return tm_xml_starts_with(input, "svg");
}

const format_reader tm_svg_reader = {.recognises = recognises, .read = read_svg};
