/* Encodings by Windows's code pages, which it knows by number only. */
#include "platform/encoding.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "base/array.h"

/* A name is one of these stems, and then a number that is added to the first page. */
static const struct {
    const char *stem;
    UINT first_page;
} families[] = {{"windows-", 0},  {"cp", 0},         {"ibm", 0},        {"iso-8859-", 28590},
                {"latin", 28590}, {"koi8-r", 20866}, {"koi8-u", 21866}, {"macintosh", 10000}};

/* Returns 0 for none. */
static UINT find_page(const char *name) {
    enum { LAST_LATIN_IN_ORDER = 4 }; /* latin5 is ISO 8859-9 */
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        size_t length = strlen(families[i].stem);
        if (_strnicmp(name, families[i].stem, length) != 0)
            continue;
        char *end;
        UINT number = strtoul(name + length, &end, 10);
        bool is_other_latin =
            strcmp(families[i].stem, "latin") == 0 && number > LAST_LATIN_IN_ORDER;
        return *end || is_other_latin ? 0 : families[i].first_page + number;
    }
    return 0;
}

bool tm_encoding_table(const char *name, int characters[UCHAR_MAX + 1]) {
    UINT page = find_page(name);
    if (!page || !IsValidCodePage(page))
        return false;
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        wchar_t letter;
        int count =
            MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, &(char){(char)byte}, 1, &letter, 1);
        characters[byte] = count == 1 ? letter : -1;
    }
    return true;
}

/* No letter takes fewer bytes than it does units of UTF-16, so text cut to `room` bytes fits. */
size_t tm_decode_utf8(const char *text, wchar_t *letters, size_t room) {
    int size = (int)strlen(text);
    if ((size_t)MultiByteToWideChar(CP_UTF8, 0, text, size, NULL, 0) > room)
        size = (int)room;
    return (size_t)MultiByteToWideChar(CP_UTF8, 0, text, size, letters, (int)room);
}
