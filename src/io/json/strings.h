/* JSON's strings, with their escapes and their UTF-8, by way of jansson. */
#ifndef IO_JSON_STRINGS_H
#define IO_JSON_STRINGS_H

#include <stdio.h>

#include "io/write/bytes.h"

/* `quoted` has `size` bytes, with its quotes, and `text` has room for as many. Errors: INPUT, with
 * the cause alone; MEMORY. */
bool tm_json_unquote(const char *quoted, size_t size, char *text, trk_error *error);

/* Both add the quotes to a text that is UTF-8. */
void tm_json_add_text(byte_list *list, const char *text);
bool tm_json_print_text(FILE *stream, const char *text, trk_error *error);

#endif
