/* Names of files on Windows. A full name that starts with \\?\ is passed to the file system as it
 * is, and so may be of any length; on a server, it starts with \\?\UNC\. */
#include "platform/windows/names.h"

#include <errno.h>
#include <wchar.h>

#include "base/array.h"
#include "platform/file.h"

#define LITERAL L"\\\\?\\"
#define LITERAL_ON_SERVER L"\\\\?\\UNC\\"
#define DEVICE L"\\\\.\\"

/* What is left of MAX_PATH when Windows makes a folder, as it keeps room for a short name. */
enum { LONGEST_PLAIN_NAME = MAX_PATH - 13 };

static bool starts_as(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool tm_fail_with_last_error(void) {
    static const struct {
        DWORD theirs;
        int ours;
    } causes[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_DRIVE, ENOENT},
                  {ERROR_BAD_NETPATH, ENOENT},
                  {ERROR_BAD_NET_NAME, ENOENT},
                  {ERROR_INVALID_NAME, EINVAL},
                  {ERROR_BAD_PATHNAME, EINVAL},
                  {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
                  {ERROR_DIRECTORY, ENOTDIR},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EBUSY},
                  {ERROR_LOCK_VIOLATION, EBUSY},
                  {ERROR_PIPE_BUSY, EBUSY},
                  {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_HANDLE_DISK_FULL, ENOSPC},
                  {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_OUTOFMEMORY, ENOMEM},
                  {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                  {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG}};
    DWORD cause = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].theirs == cause)
            errno = causes[i].ours;
    return false;
}

bool tm_widen_name(const char *name, wide_name *wide) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, wide->text, PATH_MAX))
        return tm_fail_with_last_error();
    wchar_t full[PATH_MAX - COUNT_OF(LITERAL_ON_SERVER)];
    DWORD length = GetFullPathNameW(wide->text, COUNT_OF(full), full, NULL);
    if (length <= LONGEST_PLAIN_NAME || length >= COUNT_OF(full) || starts_as(full, LITERAL) ||
        starts_as(full, DEVICE))
        return true;
    bool is_on_server = starts_as(full, L"\\\\");
    wcscpy(wide->text, is_on_server ? LITERAL_ON_SERVER : LITERAL);
    wcscat(wide->text, full + (is_on_server ? 2 : 0));
    return true;
}

bool tm_narrow_name(const wchar_t *wide, char name[PATH_MAX]) {
    int start = 0;
    if (starts_as(wide, LITERAL_ON_SERVER)) {
        wide += wcslen(LITERAL_ON_SERVER) - 1;
        name[start++] = '/';
    } else if (starts_as(wide, LITERAL)) {
        wide += wcslen(LITERAL);
    }
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, name + start, PATH_MAX - start, NULL, NULL))
        return tm_fail_with_last_error();
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}

size_t tm_volume_length(const char *name) {
    char letter = (char)(name[0] | ('a' - 'A'));
    if (letter >= 'a' && letter <= 'z' && name[1] == ':')
        return 2;
    if (!is_separator(name[0]) || !is_separator(name[1]))
        return 0;
    size_t server_end = 2 + strcspn(name + 2, NAME_SEPARATORS);
    return server_end +
           (name[server_end] ? 1 + strcspn(name + server_end + 1, NAME_SEPARATORS) : 0);
}
