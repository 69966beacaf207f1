/* See style.h. */
#include "io/svg/style.h"

#include "base/fail.h"
#include "base/vec3.h"
#include "platform/memory.h"
#include "track/text.h"

enum { MAX_SHEET_BYTES = 1 << 24, MAX_RULES = 1000, MAX_RULE_BYTES = 1000 };
/* The weights of a declaration, which CSS calls its specificity. */
enum {
    OF_TAG = 1,
    OF_CLASS = 1 << 8,
    OF_ID = 1 << 16,
    OF_OWN_STYLE = 1 << 28,
    IMPORTANT = 1 << 29
};

static const char *const property_names[] = {"display", "visibility", "opacity", "transform",
                                             "transform-origin"};

static css_text trimmed(const char *start, const char *end) {
    while (start < end && is_space(*start))
        start++;
    while (end > start && is_space(end[-1]))
        end--;
    return (css_text){start, (size_t)(end - start)};
}

/* Takes what is before the first of some characters from `rest`, and that character. */
static css_text take_until(css_text *rest, const char *stops) {
    const char *start = rest->start, *end = start + rest->length, *stop = start;
    while (stop < end && !strchr(stops, *stop))
        stop++;
    rest->start = stop + (stop < end);
    rest->length = (size_t)(end - rest->start);
    return trimmed(start, stop);
}

typedef struct style_weights {
    css_text *values;
    int weights[SVG_PROPERTY_COUNT];
} style_weights;

static void apply_declarations(css_text body, int weight, style_weights *found) {
    while (body.length > 0) {
        css_text declaration = take_until(&body, ";{}");
        css_text name = take_until(&declaration, ":"), value = take_until(&declaration, "!");
        int own = weight + (declaration.length > 0 ? IMPORTANT : 0);
        for (int i = 0; i < SVG_PROPERTY_COUNT; i++) {
            if (css_is(name, property_names[i]) && own >= found->weights[i]) {
                found->values[i] = value;
                found->weights[i] = own;
            }
        }
    }
}

/* ---- The sheet ------------------------------------------------------------------------------- */

bool tm_sheet_add(style_sheet *sheet, const char *piece, size_t size, trk_error *error) {
    if (size > MAX_SHEET_BYTES - sheet->size)
        return FAIL(error, TRK_ERROR_LIMIT, "the style sheets are over the limit of %d bytes",
                    MAX_SHEET_BYTES);
    if (!RESERVE(sheet->allocator, sheet->text, sheet->capacity, sheet->size + size + 1))
        return fail_memory(error);
    memcpy(sheet->text + sheet->size, piece, size);
    sheet->text[sheet->size += size] = '\0';
    return true;
}

static void blank_comments(char *text) {
    while ((text = strstr(text, "/*"))) {
        char *end = strstr(text + 2, "*/");
        size_t length = end ? (size_t)(end + 2 - text) : strlen(text);
        memset(text, ' ', length);
        text += length;
    }
}

/* The brace that closes the one at `open`, or the end of the text. */
static const char *block_end(const char *open) {
    for (size_t depth = 0; *open; open++)
        if ((depth += (size_t)((*open == '{') - (*open == '}'))) == 0)
            break;
    return open;
}

static bool add_rule(style_sheet *sheet, css_text selector, css_text body, trk_error *error) {
    char quoted[sizeof(excerpt)] = "";
    memcpy(quoted, selector.start,
           selector.length < sizeof quoted ? selector.length : sizeof quoted - 1);
    if (strcspn(selector.start, WHITE_SPACE "@>+~[:\\") < selector.length)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the style sheet hides or moves things by \"%s\", and only tags, classes and "
                    "ids are understood; save the drawing with its styles as attributes",
                    tm_excerpt(quoted).text);
    if (sheet->rule_count == MAX_RULES || selector.length + body.length > MAX_RULE_BYTES)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "the rules that hide or move things are over the limit of %d, of %d bytes each",
                    MAX_RULES, MAX_RULE_BYTES);
    if (!RESERVE(sheet->allocator, sheet->rules, sheet->rule_capacity, sheet->rule_count + 1))
        return fail_memory(error);
    sheet->rules[sheet->rule_count++] =
        (css_rule){(size_t)(selector.start - sheet->text), selector.length,
                   (size_t)(body.start - sheet->text), body.length};
    return true;
}

/* A shape that is partly see-through is still drawn, so most rules on opacity do not matter. */
static bool matters(css_text body) {
    css_text values[SVG_PROPERTY_COUNT] = {0};
    apply_declarations(body, 0, &(style_weights){.values = values});
    double opacity = 1;
    if (values[SVG_OPACITY].start)
        tm_scan_number(values[SVG_OPACITY].start, &opacity);
    return opacity == 0 || values[SVG_DISPLAY].start || values[SVG_VISIBILITY].start ||
           values[SVG_TRANSFORM].start || values[SVG_TRANSFORM_ORIGIN].start;
}

/* An animation's frames, a printer's rules and what the mouse does leave the still picture alone.
 */
static bool is_passing(css_text selector) {
    static const char *const marks[] = {"keyframes", "@media print", ":hover", ":focus", ":active"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        for (size_t at = 0; at + strlen(marks[i]) <= selector.length; at++)
            if (css_is((css_text){selector.start + at, strlen(marks[i])}, marks[i]))
                return true;
    return false;
}

bool tm_sheet_parse(style_sheet *sheet, trk_error *error) {
    if (sheet->parsed == sheet->size)
        return true;
    blank_comments(sheet->text + sheet->parsed);
    const char *at = sheet->text + sheet->parsed;
    sheet->parsed = sheet->size;
    for (const char *open; *(open = at + strcspn(at, "{;"));) {
        const char *end = *open == '{' ? block_end(open) : open;
        css_text selectors = trimmed(at, open), body = trimmed(open + (end > open), end);
        for (bool counts = matters(body); counts && selectors.length > 0;) {
            css_text selector = take_until(&selectors, ",");
            if (!is_passing(selector) && !add_rule(sheet, selector, body, error))
                return false;
        }
        at = end + (*end != '\0');
    }
    return true;
}

void tm_sheet_free(style_sheet *sheet) {
    tm_release(sheet->allocator, sheet->text);
    tm_release(sheet->allocator, sheet->rules);
}

/* ---- One element ----------------------------------------------------------------------------- */

static css_text attribute_of(const xml_element *element, const char *name) {
    const char *text = tm_xml_attribute(element, name);
    return text ? trimmed(text, strchr(text, '\0')) : (css_text){0};
}

static bool has_word(css_text words, css_text wanted) {
    while (words.length > 0) {
        css_text word = take_until(&words, WHITE_SPACE);
        if (word.length == wanted.length && memcmp(word.start, wanted.start, word.length) == 0)
            return true;
    }
    return false;
}

/* The weight of a selector, or -1 if it is not of this element. */
static int match(css_text selector, const char *tag, css_text classes, css_text id) {
    int weight = 0;
    for (char kind = '\0'; selector.length > 0; kind = selector.start[-1]) {
        css_text name = take_until(&selector, ".#");
        if (!kind && (name.length == 0 || css_is(name, "*")))
            continue;
        if (kind ? !has_word(kind == '.' ? classes : id, name) : !css_is(name, tag))
            return -1;
        weight += kind == '.' ? OF_CLASS : kind ? OF_ID : OF_TAG;
    }
    return weight;
}

void tm_svg_style(const style_sheet *sheet, const xml_element *element,
                  css_text values[SVG_PROPERTY_COUNT]) {
    style_weights found = {.values = values};
    for (int i = 0; i < SVG_PROPERTY_COUNT; i++)
        values[i] = attribute_of(element, property_names[i]);
    css_text classes = attribute_of(element, "class"), id = attribute_of(element, "id");
    for (size_t i = 0; i < sheet->rule_count; i++) {
        const css_rule *rule = &sheet->rules[i];
        int weight = match((css_text){sheet->text + rule->selector, rule->selector_length},
                           element->name, classes, id);
        if (weight >= 0)
            apply_declarations((css_text){sheet->text + rule->body, rule->body_length}, weight,
                               &found);
    }
    apply_declarations(attribute_of(element, "style"), OF_OWN_STYLE, &found);
}
