/* Encodings by iconv. */
#include "platform/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

static size_t convert(iconv_t converter, const char *text, size_t size, wchar_t *letters,
                      size_t room) {
    size_t bytes_left = room * sizeof *letters;
    iconv(converter, &(char *){(char *)text}, &size, &(char *){(char *)letters}, &bytes_left);
    return room - bytes_left / sizeof *letters;
}

bool tm_encoding_table(const char *name, int characters[UCHAR_MAX + 1]) {
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1)
        return false;
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        wchar_t letter = 0;
        bool is_valid = convert(converter, &(char){(char)byte}, 1, &letter, 1) == 1;
        characters[byte] = is_valid ? (int)letter : -1;
    }
    iconv_close(converter);
    return true;
}

size_t tm_decode_utf8(const char *text, wchar_t *letters, size_t room) {
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return 0;
    size_t count = convert(converter, text, strlen(text), letters, room);
    iconv_close(converter);
    return count;
}
