#include "io/json/file_names.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"

static bool join(file_name *joined, const char *folder, size_t folder_length, const char *name) {
    return folder_length < sizeof joined->text &&
           (size_t)snprintf(joined->text, sizeof joined->text, "%.*s%s", (int)folder_length, folder,
                            name) < sizeof joined->text;
}

/* With its last slash. */
static size_t folder_length(const char *file) {
    return (size_t)(base_name(file) - file);
}

/* Makes the folder of a name absolute and free of links, if it exists. */
static bool settle(const char *file, file_name *settled) {
    file_name folder, real;
    if (!join(&folder, file, folder_length(file), ".") || !tm_real_name(folder.text, real.text))
        return join(settled, "", 0, file);
    size_t length = strlen(real.text);
    if (real.text[length - 1] != '/')
        real.text[length++] = '/';
    return join(settled, real.text, length, file + folder_length(file));
}

bool tm_file_name_resolve(const char *holder, const char *name, file_name *resolved,
                          trk_error *error) {
    file_name place, joined;
    bool fits = !holder || is_absolute_name(name)
                    ? join(resolved, "", 0, name)
                    : settle(holder, &place) &&
                          join(&joined, place.text, folder_length(place.text), name) &&
                          settle(joined.text, resolved);
    return fits || FAIL(error, TRK_ERROR_LIMIT, "the name of a file is over the limit of %d bytes",
                        PATH_MAX - 1);
}

const char *tm_file_name_relative(const char *holder, const char *name, file_name *room) {
    file_name from, to;
    if (!holder || strcmp(holder, "-") == 0 || !settle(holder, &from) || !settle(name, &to))
        return name;
    size_t shared = 0, length = 0;
    for (size_t i = 0; from.text[i] && from.text[i] == to.text[i]; i++)
        shared = from.text[i] == '/' ? i + 1 : shared;
    if (shared <= tm_volume_length(from.text) + 1)
        return name;
    for (const char *c = from.text + shared; *c; c++)
        if (*c == '/' && length + sizeof "../" < sizeof room->text)
            length += (size_t)snprintf(room->text + length, sizeof "../", "../");
    size_t left = sizeof room->text - length;
    return (size_t)snprintf(room->text + length, left, "%s", to.text + shared) < left ? room->text
                                                                                      : name;
}

/* Cuts off the end of a name until what is left exists. */
static bool find_real(const char *file, file_name *real) {
    file_name rest;
    if (!join(&rest, "./", is_absolute_name(file) ? 0 : 2, file))
        return false;
    while (!tm_real_name(rest.text, real->text)) {
        size_t length = folder_length(rest.text);
        if (length == 0 || !is_separator(rest.text[length - 1]) ||
            (errno != ENOENT && errno != ENOTDIR))
            return false;
        rest.text[length - 1] = '\0';
    }
    return true;
}

/* Windows logs in to a server as soon as it is asked about a file there, so this goes by name. */
static bool is_on_other_server(const char *file, const char *folder) {
    size_t length = is_separator(*file) ? tm_volume_length(file) : 0;
    for (size_t i = 0; i < length; i++)
        if (is_separator(file[i]) ? folder[i] != '/' : file[i] != folder[i])
            return true;
    return false;
}

bool tm_file_is_under(const char *file, const char *folder) {
    file_name real, top;
    if (!folder || !tm_real_name(folder, top.text) || is_on_other_server(file, top.text) ||
        !find_real(file, &real))
        return false;
    size_t length = strlen(top.text);
    length -= top.text[length - 1] == '/'; /* as only a root ends */
    return strncmp(real.text, top.text, length) == 0 &&
           (real.text[length] == '/' || !real.text[length]);
}

bool tm_file_is_outside(const char *file, const char *holder) {
    file_name folder;
    bool has_folder = holder && join(&folder, holder, folder_length(holder), ".");
    return !tm_file_is_under(file, ".") && !(has_folder && tm_file_is_under(file, folder.text));
}
