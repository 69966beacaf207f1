/* The system's knowledge of text encodings. */
#ifndef PLATFORM_ENCODING_H
#define PLATFORM_ENCODING_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The character for each byte of an encoding such as "windows-1252", or -1 where it has none.
 * Returns false for an encoding that is not known. */
bool tm_encoding_table(const char *name, int characters[UCHAR_MAX + 1]);

/* Decodes as much as fits, and returns how many letters that is. */
size_t tm_decode_utf8(const char *text, wchar_t *letters, size_t room);

#endif
