/* Streaming a source through expat, within the limits. */
#include "io/xml/xml.h"

#include <expat.h>
#include <limits.h>

#include "base/fail.h"
#include "platform/encoding.h"
#include "platform/memory.h"
#include "track/text.h"

/* Only the latest expat has the 64-bit line numbers that it prefers. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum { MAX_ENTITIES = 1000, MAX_ENTITY_BYTES = 256 };

typedef struct xml_parser {
    XML_Parser expat;
    const xml_format *format;
    void *context;
    trk_error *error;
    bool failed;
    int open[XML_MAX_DEPTH + 1]; /* the kinds of the open elements */
    size_t depth;
    char text[XML_MAX_TEXT]; /* since the last tag */
    size_t text_length;
    unsigned long lines_skipped; /* before expat's first */
    bool heard;                  /* of anything, since the last block */
    size_t entity_count;
    char *held; /* blocks that wait for more */
    size_t held_size, held_capacity;
} xml_parser;

static const char *without_prefix(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static int classify(const xml_format *format, int parent, const char *name) {
    char initial = to_lower(*name);
    for (const xml_rule *rule = format->rules; rule < format->rules + format->rule_count; rule++)
        if ((rule->parent == parent || rule->parent == XML_ANY) &&
            (!rule->name ||
             (to_lower(*rule->name) == initial && strcasecmp(rule->name, name) == 0)))
            return rule->kind;
    return XML_UNKNOWN;
}

static unsigned long line_of(const xml_parser *parser) {
    return XML_GetCurrentLineNumber(parser->expat) + parser->lines_skipped;
}

static void after_event(xml_parser *parser, bool handled) {
    parser->heard = true;
    if (handled)
        return;
    tm_add_place(parser->error, "line %lu", line_of(parser));
    parser->failed = true;
    XML_StopParser(parser->expat, XML_FALSE);
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    xml_parser *parser = context;
    const xml_format *format = parser->format;
    size_t size = (size_t)length;
    if (parser->failed)
        return;
    if (format->long_text && parser->open[parser->depth] == format->long_text_kind) {
        after_event(parser, format->long_text(parser->context, text, size));
        return;
    }
    for (; parser->text_length == 0 && size > 0 && is_space(*text); size--)
        text++;
    if (size > XML_MAX_TEXT - 1 - parser->text_length)
        size = XML_MAX_TEXT - 1 - parser->text_length;
    memcpy(parser->text + parser->text_length, text, size);
    parser->text_length += size;
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    xml_parser *parser = context;
    if (parser->depth == XML_MAX_DEPTH) {
        after_event(parser, FAIL(parser->error, TRK_ERROR_LIMIT,
                                 "elements are nested over the limit of %d", XML_MAX_DEPTH));
        return;
    }
    xml_element element = {.name = without_prefix(name), .attributes = attributes};
    element.kind = classify(parser->format, parser->open[parser->depth], element.name);
    element.depth = ++parser->depth;
    element.line = parser->format->counts_lines ? line_of(parser) : 0;
    parser->open[parser->depth] = element.kind;
    parser->text_length = 0;
    after_event(parser, parser->format->start(parser->context, &element));
}

static void XMLCALL on_end(void *context, const char *name) {
    xml_parser *parser = context;
    if (parser->failed) /* expat still ends an empty element after it is stopped */
        return;
    while (parser->text_length > 0 && is_space(parser->text[parser->text_length - 1]))
        parser->text_length--;
    parser->text[parser->text_length] = '\0';
    parser->text_length = 0;
    xml_element element = {.kind = parser->open[parser->depth],
                           .name = without_prefix(name),
                           .depth = parser->depth,
                           .text = parser->text};
    parser->depth--;
    after_event(parser, parser->format->end(parser->context, &element));
}

/* Drawing programs name a few short texts. Any other entity could expand without bound, or read
 * another file. */
static void XMLCALL on_entity(void *context, const char *name, int is_parameter, const char *value,
                              int length, const char *base, const char *system_id,
                              const char *public_id, const char *notation) {
    xml_parser *parser = context;
    (void)name, (void)base, (void)system_id, (void)public_id, (void)notation;
    bool is_plain = !is_parameter && value && length <= MAX_ENTITY_BYTES &&
                    ++parser->entity_count <= MAX_ENTITIES && !memchr(value, '&', (size_t)length) &&
                    !memchr(value, '<', (size_t)length);
    after_event(parser, is_plain || FAIL(parser->error, TRK_ERROR_INPUT,
                                         "declarations of entities are refused, but for %d short "
                                         "texts; remove the <!DOCTYPE>",
                                         MAX_ENTITIES));
}

/* A default is repeated in every element. */
static void XMLCALL on_default(void *context, const char *element, const char *name,
                               const char *type, const char *value, int is_required) {
    xml_parser *parser = context;
    (void)element, (void)name, (void)type, (void)value, (void)is_required;
    after_event(parser, FAIL(parser->error, TRK_ERROR_INPUT,
                             "declarations of attributes are refused; remove the <!DOCTYPE>"));
}

/* Gives expat the table of a declared one-byte encoding, such as windows-1252. */
static int XMLCALL on_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context;
    return tm_encoding_table(name, encoding->map) ? XML_STATUS_OK : XML_STATUS_ERROR;
}

static bool fail_syntax(const xml_parser *parser) {
    enum XML_Error code = XML_GetErrorCode(parser->expat);
    if (code == XML_ERROR_NO_MEMORY)
        return fail_memory(parser->error);
    return FAIL(parser->error, TRK_ERROR_INPUT, "line %lu, column %lu: not valid XML: %s",
                line_of(parser), XML_GetCurrentColumnNumber(parser->expat) + 1,
                code == XML_ERROR_NO_ELEMENTS ? "it ends too soon" : XML_ErrorString(code));
}

static bool parse_blocks(xml_parser *parser, source *input) {
    /* XML allows nothing before its declaration, but programs that print it often add a line. */
    size_t skipped = 0;
    bool wide = memchr(input->bytes, '\0', input->size) != NULL;
    while (!wide && skipped + 1 < input->size && is_space(input->bytes[skipped]))
        parser->lines_skipped += input->bytes[skipped++] == '\n';
    size_t most =
        parser->format->most_tag_bytes ? parser->format->most_tag_bytes : TRK_MAX_LINE_BYTES;
    for (size_t unheard = 0;; skipped = 0) {
        const char *bytes = input->bytes + skipped;
        size_t size = input->size - skipped;
        /* Expat reads an unfinished tag again with each piece, so the pieces grow with the tag. */
        if (unheard > 0) {
            if (!RESERVE(input->allocator, parser->held, parser->held_capacity,
                         parser->held_size + size + 1))
                return fail_memory(parser->error);
            memcpy(parser->held + parser->held_size, bytes, size);
            bytes = parser->held;
            size = parser->held_size += size;
        }
        if (size >= unheard || size + unheard > most || input->size == 0) {
            parser->heard = false;
            parser->held_size = 0;
            if (XML_Parse(parser->expat, bytes, (int)size, input->size == 0) != XML_STATUS_OK)
                return parser->failed ? false : fail_syntax(parser);
            unheard = parser->heard ? 0 : unheard + size;
        }
        if (input->size == 0)
            return true;
        if (unheard > most)
            return FAIL(parser->error, TRK_ERROR_LIMIT,
                        "line %lu: a tag or a text is over the limit of %zu bytes", line_of(parser),
                        most);
        if (!tm_source_advance(input, parser->error))
            return false;
    }
}

bool tm_xml_parse(source *input, const xml_format *format, void *context, trk_error *error) {
    xml_parser parser = {.expat = XML_ParserCreate(NULL),
                         .format = format,
                         .context = context,
                         .error = error,
                         .open = {XML_DOCUMENT}};
    if (!parser.expat)
        return fail_memory(error);
    XML_SetUserData(parser.expat, &parser);
    XML_SetElementHandler(parser.expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser.expat, on_text);
    XML_SetEntityDeclHandler(parser.expat, on_entity);
    XML_SetAttlistDeclHandler(parser.expat, on_default);
    XML_SetUnknownEncodingHandler(parser.expat, on_encoding, NULL);
    bool parsed = parse_blocks(&parser, input);
    XML_ParserFree(parser.expat);
    tm_release(input->allocator, parser.held);
    return parsed;
}

bool tm_xml_starts_with(const source *input, const char *name) {
    enum { OPENING_SIZE = 8192 };
    if (tm_source_peek(input, 0) != '<')
        return false;
    char opening[OPENING_SIZE]; /* without UTF-16's zeros */
    size_t length = 0;
    for (size_t i = 0; i < input->size && length + 1 < sizeof opening; i++)
        if (input->bytes[i])
            opening[length++] = input->bytes[i];
    opening[length] = '\0';
    char *tag = strchr(opening, '<');
    while (tag && (tag[1] == '?' || tag[1] == '!')) {
        tag = starts_with(tag, "<!--") ? strstr(tag, "-->") : tag + 1;
        tag = tag ? strchr(tag, '<') : NULL;
    }
    if (!tag)
        return false;
    tag[strcspn(tag, WHITE_SPACE "/>")] = '\0';
    return strcasecmp(without_prefix(tag + 1), name) == 0;
}

const char *tm_xml_attribute(const xml_element *element, const char *name) {
    for (const char **attribute = element->attributes; *attribute; attribute += 2)
        if (strcasecmp(*attribute, name) == 0)
            return attribute[1];
    return NULL;
}
