#include "io/json/strings.h"

#include <errno.h>
#include <jansson.h>

#include "track/text.h"

/* jansson reports a failed allocation as a fault of syntax, or not at all. */
bool tm_json_unquote(const char *quoted, size_t size, char *text, trk_error *error) {
    json_error_t fault;
    errno = 0;
    json_t *value = json_loadb(quoted, size, JSON_DECODE_ANY, &fault);
    bool is_whole = errno != ENOMEM;
    if (value && is_whole)
        memcpy(text, json_string_value(value), json_string_length(value) + 1);
    json_decref(value);
    if (!is_whole || (!value && fault.text[0] == '\0'))
        return fail_memory(error);
    return value || FAIL(error, TRK_ERROR_INPUT, "%s", tm_excerpt(fault.text).text);
}

static int add_piece(const char *piece, size_t size, void *list) {
    tm_bytes_add(list, piece, size);
    return 0;
}

void tm_json_add_text(byte_list *list, const char *text) {
    json_t *value = json_string(text);
    if (json_dump_callback(value, add_piece, list, JSON_ENCODE_ANY) != 0)
        list->failed = true;
    json_decref(value);
}

bool tm_json_print_text(FILE *stream, const char *text, trk_error *error) {
    json_t *value = json_string(text);
    bool printed = value && (json_dumpf(value, stream, JSON_ENCODE_ANY) == 0 || ferror(stream));
    json_decref(value);
    return printed || fail_memory(error);
}
