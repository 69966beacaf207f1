#include "io/json/document.h"

#include <stdlib.h>

#include "io/json/strings.h"
#include "track/text.h"

enum {
    MAX_DEPTH = 2048,
    FIRST_BLOCK = 1 << 12,
    LARGE_BLOCK = 1 << 22,
    FEW_KEYS = 16 /* more are sorted to find a repeated one */
};

/* ---- Memory ---------------------------------------------------------------------------------- */

struct json_block {
    struct json_block *older;
    size_t size;
};

static bool run_out(json_reader *reader) {
    reader->has_failed = true;
    return fail_memory(reader->error);
}

static bool add_block(json_reader *reader, size_t needed) {
    size_t size = !reader->blocks                      ? FIRST_BLOCK
                  : reader->blocks->size < LARGE_BLOCK ? 2 * reader->blocks->size
                                                       : LARGE_BLOCK;
    needed += sizeof(struct json_block);
    size = size > needed ? size : needed;
    struct json_block *block = tm_allocate_aligned(reader->input->allocator, size, 1);
    if (!block)
        return run_out(reader);
    *block = (struct json_block){reader->blocks, size};
    reader->blocks = block;
    reader->room = (char *)(block + 1);
    reader->room_end = (char *)block + size;
    return true;
}

static inline void *take_room(json_reader *reader, size_t size) {
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (size > (size_t)(reader->room_end - reader->room) && !add_block(reader, size))
        return NULL;
    reader->room += size;
    return reader->room - size;
}

static void free_blocks(json_reader *reader) {
    for (struct json_block *block; (block = reader->blocks);) {
        reader->blocks = block->older;
        tm_release_aligned(reader->input->allocator, block);
    }
    reader->room = reader->room_end = NULL;
}

void tm_json_free(json_reader *reader) {
    free_blocks(reader);
    tm_bytes_free(&reader->window);
    tm_bytes_free(&reader->open_items);
}

/* ---- The text -------------------------------------------------------------------------------- */

static size_t bytes_left(const json_reader *reader) {
    return (size_t)(reader->window.items + reader->window.size - reader->at);
}

static uint64_t offset_of(const json_reader *reader) {
    return reader->window_offset + (uint64_t)(reader->at - reader->window.items);
}

static bool fail_syntax(json_reader *reader, const char *cause) {
    if (reader->has_failed)
        return false;
    reader->has_failed = true;
    return FAIL(reader->error, TRK_ERROR_INPUT, "line %.0f, column %.0f: not valid JSON: %s",
                (double)reader->lines + 1, (double)(offset_of(reader) - reader->line_offset) + 1,
                cause);
}

static bool fail_expecting(json_reader *reader, const char *what) {
    char cause[TRK_MESSAGE_SIZE / 2], found[24] = "";
    memcpy(found, reader->at,
           (size_t)lesser((double)strcspn(reader->at, "\r\n"), sizeof found - 1));
    snprintf(cause, sizeof cause, *found ? "expected %s, not '%s'" : "expected %s before the end",
             what, tm_excerpt(found).text);
    return fail_syntax(reader, cause);
}

/* Adds the source's next block to what is left of the window. Returns false if there is none. */
static bool read_more(json_reader *reader) {
    byte_list *window = &reader->window;
    source *input = reader->input;
    if (reader->has_ended || reader->has_failed)
        return false;
    if (reader->at) {
        reader->window_offset = offset_of(reader);
        window->size = bytes_left(reader);
        memmove(window->items, reader->at, window->size);
        reader->has_failed =
            window->size > TRK_MAX_LINE_BYTES
                ? !FAIL(reader->error, TRK_ERROR_LIMIT, "a value is over the limit of %d bytes",
                        TRK_MAX_LINE_BYTES)
                : !tm_source_advance(input, reader->error);
    }
    tm_bytes_add(window, input->bytes, reader->has_failed ? 0 : input->size);
    if (window->items)
        window->items[window->size] = '\0';
    reader->at = window->items;
    reader->has_ended = input->size == 0;
    return window->failed ? run_out(reader) : !reader->has_failed && !reader->has_ended;
}

/* Returns the character that it stops at. */
static inline char skip_space(json_reader *reader) {
    for (;;) {
        char c = *reader->at; // NOLINT(clang-analyzer-core.NullDereference): start() has set it
        if (c > ' ' || (!is_space(c) && (bytes_left(reader) > 0 || !read_more(reader))))
            return c;
        reader->at += c != '\0';
        if (c == '\n') {
            reader->lines++;
            reader->line_offset = offset_of(reader);
        }
    }
}

/* ---- Values ---------------------------------------------------------------------------------- */

static const char *keep_text(json_reader *reader, const char *text, size_t size) {
    char *kept = take_room(reader, size + 1);
    if (kept) {
        memcpy(kept, text, size);
        kept[size] = '\0';
    }
    return kept;
}

static const char *parse_other_text(json_reader *reader) {
    size_t size = 1;
    for (;;) {
        while (size < bytes_left(reader) && reader->at[size] != '"')
            size += reader->at[size] == '\\' ? 2 : 1;
        if (size < bytes_left(reader))
            break;
        if (!read_more(reader)) {
            fail_syntax(reader, "a text has no closing quote");
            return NULL;
        }
    }
    trk_error cause;
    char *text = take_room(reader, ++size);
    if (!text || tm_json_unquote(reader->at, size, text, &cause)) {
        reader->at += size;
        return text;
    }
    if (cause.status == TRK_ERROR_MEMORY)
        run_out(reader);
    fail_syntax(reader, cause.message);
    return NULL;
}

static inline const char *parse_text(json_reader *reader) {
    const char *start = reader->at + 1, *end = start;
    while ((signed char)*end >= ' ' && *end != '"' && *end != '\\')
        end++;
    if (*end != '"')
        return parse_other_text(reader);
    reader->at = end + 1;
    return keep_text(reader, start, (size_t)(end - start));
}

/* JSON allows fewer spellings than tm_scan_number: no "+1", "01", ".5" or "5.". */
static bool is_json_number(const char *start, const char *end) {
    start += *start == '-';
    const char *point = memchr(start, '.', (size_t)(end - start));
    return is_digit(start[0]) && !(start[0] == '0' && is_digit(start[1])) &&
           (!point || is_digit(point[1]));
}

/* A number, or true, false or null. The window's end may have cut it short. */
static bool parse_word(json_reader *reader, json_value *value) {
    static const char *const words[] = {
        [KIND_NULL] = "null", [KIND_FALSE] = "false", [KIND_TRUE] = "true"};
    enum { LONGEST = sizeof "false" };
    const char *end;
    for (;; read_more(reader)) {
        end = tm_scan_number(reader->at, &value->number);
        size_t size = end ? (size_t)(end - reader->at) : strspn(reader->at, "0123456789+-.eE");
        if (size + LONGEST <= bytes_left(reader) || reader->has_ended || reader->has_failed)
            break;
    }
    if (!end && is_digit(reader->at[*reader->at == '-']))
        return fail_syntax(reader, "the number overflows");
    if (end && is_json_number(reader->at, end)) {
        value->kind = KIND_NUMBER;
        value->text =
            reader->lenient ? NULL : keep_text(reader, reader->at, (size_t)(end - reader->at));
        reader->at = end;
        return !reader->has_failed;
    }
    for (value->kind = KIND_NULL; value->kind <= KIND_TRUE; value->kind++)
        if (starts_with(reader->at, words[value->kind])) {
            reader->at += strlen(value->text = words[value->kind]);
            return !reader->has_failed;
        }
    return fail_expecting(reader, "a value");
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const json_value *)a)->key, ((const json_value *)b)->key);
}

/* It may change their order. */
static bool check_keys(json_reader *reader, json_value *members, size_t count) {
    bool are_sorted = count > FEW_KEYS;
    if (are_sorted)
        qsort(members, count, sizeof *members, by_key);
    for (size_t i = 1; i < count; i++)
        for (size_t k = are_sorted ? i - 1 : 0; k < i; k++)
            if (*members[i].key == *members[k].key && by_key(&members[i], &members[k]) == 0) {
                char cause[TRK_MESSAGE_SIZE / 2];
                snprintf(cause, sizeof cause, "duplicate key \"%s\"",
                         tm_excerpt(members[i].key).text);
                return fail_syntax(reader, cause);
            }
    return true;
}

/* Moves the open items from the byte `first` on into the value. */
static bool close_items(json_reader *reader, json_value *value, size_t first) {
    size_t size = reader->open_items.size - first;
    json_value *open = (json_value *)(reader->open_items.items + first),
               *kept = take_room(reader, size);
    if (!kept)
        return false;
    value->items = memcpy(kept, open, size);
    value->count = (uint32_t)(size / sizeof *kept);
    reader->open_items.size = first;
    return value->kind == KIND_LIST || reader->lenient || check_keys(reader, open, value->count);
}

static bool parse_key(json_reader *reader, json_value *member) {
    if (skip_space(reader) != '"')
        return fail_expecting(reader, "a key in quotes");
    if (!(member->key = parse_text(reader)) ||
        (skip_space(reader) != ':' && !fail_expecting(reader, "':'")))
        return false;
    reader->at++;
    return true;
}

static bool parse_value(json_reader *reader, json_value *value, int depth);

static bool parse_items(json_reader *reader, json_value *value, int depth) {
    if (depth > MAX_DEPTH)
        return FAIL(reader->error, TRK_ERROR_LIMIT,
                    "line %.0f: brackets are nested over the limit of %d",
                    (double)reader->lines + 1, MAX_DEPTH);
    value->kind = *reader->at++ == '[' ? KIND_LIST : KIND_OBJECT;
    char closing = value->kind == KIND_LIST ? ']' : '}';
    size_t first = reader->open_items.size;
    for (char next = skip_space(reader); next != closing; reader->at += next == ',') {
        json_value item = {0};
        if ((value->kind == KIND_OBJECT && !parse_key(reader, &item)) ||
            !parse_value(reader, &item, depth))
            return false;
        json_value *open = extend_bytes(&reader->open_items, sizeof item);
        if (!open)
            return run_out(reader);
        *open = item;
        next = skip_space(reader);
        if (next != ',' && next != closing)
            return fail_expecting(reader, closing == ']' ? "',' or ']'" : "',' or '}'");
    }
    bool closed = reader->open_items.size == first || close_items(reader, value, first);
    reader->at++;
    return closed;
}

static bool parse_value(json_reader *reader, json_value *value, int depth) {
    char first = skip_space(reader);
    if (first == '[' || first == '{')
        return parse_items(reader, value, depth + 1);
    if (first != '"')
        return parse_word(reader, value);
    value->kind = KIND_TEXT;
    return (value->text = parse_text(reader)) != NULL;
}

/* ---- Documents ------------------------------------------------------------------------------- */

static bool start(json_reader *reader) {
    reader->window.allocator = reader->open_items.allocator = reader->input->allocator;
    if (!reader->at)
        read_more(reader);
    return !reader->has_failed;
}

bool tm_json_has_more(json_reader *reader) {
    if (!start(reader))
        return true;
    while (skip_space(reader) == JSON_RECORD_MARK || *reader->at == ',')
        reader->at++;
    return reader->has_failed || bytes_left(reader) > 0;
}

const json_value *tm_json_next(json_reader *reader) {
    free_blocks(reader);
    json_value *root = start(reader) ? take_room(reader, sizeof *root) : NULL;
    if (!root)
        return NULL;
    *root = (json_value){0};
    char first = skip_space(reader);
    if (!(first == '[' || first == '{' ? parse_items(reader, root, 1)
                                       : fail_expecting(reader, "'{' or '['")))
        return NULL;
    if (!reader->lenient && (skip_space(reader) != '\0' || bytes_left(reader) > 0))
        fail_expecting(reader, "the end of the file");
    return reader->has_failed ? NULL : root;
}
