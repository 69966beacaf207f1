/* Files and folders on Windows. The C library's calls take names in a local code page, tell no file
 * from another, and keep others from deleting an open file, so these go to the system itself. */
#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "platform/file_writing.h"
#include "platform/windows/names.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NAME_ATTEMPTS = 1000 };

/* A virus scanner or an indexer opens each new file for a moment, and no rename works meanwhile. */
enum { RENAME_ATTEMPTS = 20, RENAME_PAUSE_MILLISECONDS = 25 };

/* Returns NULL for a failure. */
static HANDLE open_handle(const char *name, DWORD access, DWORD share, DWORD creation,
                          DWORD flags) {
    wide_name wide;
    if (!tm_widen_name(name, &wide))
        return NULL;
    HANDLE handle = CreateFileW(wide.text, access, share, NULL, creation, flags, NULL);
    return handle != INVALID_HANDLE_VALUE || tm_fail_with_last_error() ? handle : NULL;
}

/* Of a file or a folder, and good for questions only. */
static HANDLE open_to_ask(const char *name) {
    return open_handle(name, 0, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/* Takes the handle over, and accepts NULL. */
static FILE *stream_of(HANDLE handle, const char *mode) {
    if (!handle)
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, O_BINARY | O_NOINHERIT);
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!stream)
        _close(descriptor);
    return stream;
}

/* To open a named pipe, even for a question, is to use up its server's connection. */
static bool names_a_pipe(const char *name) {
    const size_t length = strlen("//./pipe");
    return tm_volume_length(name) == length && is_separator(name[length]) &&
           (name[2] == '.' || name[2] == '?') && _strnicmp(name + strlen("//./"), "pipe", 4) == 0;
}

bool tm_real_name(const char *name, char real[PATH_MAX]) {
    if (names_a_pipe(name))
        return snprintf(real, PATH_MAX, "%s", name) < PATH_MAX;
    HANDLE handle = open_to_ask(name);
    if (!handle)
        return false;
    wide_name found, given;
    DWORD length = GetFinalPathNameByHandleW(handle, found.text, PATH_MAX, FILE_NAME_NORMALIZED);
    CloseHandle(handle);
    if (length == 0 && tm_widen_name(name, &given)) /* as on a RAM disk, which has no links */
        length = GetFullPathNameW(given.text, PATH_MAX, found.text, NULL);
    errno = ENAMETOOLONG;
    return length > 0 && length < PATH_MAX && tm_narrow_name(found.text, real);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* Windows counts tenths of a microsecond from the year 1601. */
static struct timespec time_of(FILETIME time) {
    const uint64_t each_second = 10000000,
                   ticks = join_halves(time.dwHighDateTime, time.dwLowDateTime);
    const time_t seconds_to_1970 = 11644473600;
    return (struct timespec){(time_t)(ticks / each_second) - seconds_to_1970,
                             (long)(ticks % each_second) * 100};
}

static file_facts facts_of(HANDLE handle) {
    DWORD type = GetFileType(handle);
    BY_HANDLE_FILE_INFORMATION about;
    if (type == FILE_TYPE_PIPE)
        return (file_facts){.kind = KIND_PIPE};
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &about))
        return (file_facts){.kind = KIND_DEVICE};
    if (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return (file_facts){.kind = KIND_FOLDER};
    return (file_facts){KIND_REGULAR, about.dwVolumeSerialNumber,
                        join_halves(about.nFileIndexHigh, about.nFileIndexLow),
                        join_halves(about.nFileSizeHigh, about.nFileSizeLow),
                        time_of(about.ftLastWriteTime)};
}

/* Such as CON, which cannot be opened without saying whether to read or to write it. */
static bool names_a_device(const char *name) {
    wide_name given, full;
    return tm_widen_name(name, &given) && GetFullPathNameW(given.text, PATH_MAX, full.text, NULL) &&
           wcsncmp(full.text, L"\\\\.\\", 4) == 0 && !wcschr(full.text + 4, L'\\');
}

file_facts tm_file_facts(const char *name) {
    if (names_a_pipe(name))
        return (file_facts){.kind = KIND_PIPE};
    if (names_a_device(name))
        return (file_facts){.kind = KIND_DEVICE};
    HANDLE handle = open_to_ask(name);
    if (!handle)
        return (file_facts){0};
    file_facts facts = facts_of(handle);
    CloseHandle(handle);
    return facts;
}

file_facts tm_stream_facts(FILE *stream) {
    return facts_of(handle_of(stream));
}

FILE *tm_open_to_read(const char *name) {
    FILE *stream = stream_of(open_handle(name, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0), "rb");
    if (!stream && errno == EACCES)
        errno = kind_of_file(name) == KIND_FOLDER ? EISDIR : EACCES;
    return stream;
}

FILE *tm_standard_input(void) {
    _setmode(_fileno(stdin), O_BINARY);
    return stdin;
}

/* Gives a name in `folder` that this process has not tried before, and that no other will. */
static bool name_temporary(const char *folder, size_t length, int attempt, char name[PATH_MAX]) {
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%.*s.trackmesh-%lu-%d.tmp", (int)length, folder,
                    GetCurrentProcessId(), attempt) < PATH_MAX;
}

/* The first `length` bytes of `folder` are nothing, or end as a name's folder does. */
static FILE *create_temporary(const char *folder, size_t length, DWORD flags, char name[PATH_MAX]) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS && name_temporary(folder, length, attempt, name);
         attempt++) {
        HANDLE handle =
            open_handle(name, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, CREATE_NEW, flags);
        if (handle || errno != EEXIST)
            return stream_of(handle, "w+b");
    }
    return NULL;
}

static bool find_temporaries(char folder[PATH_MAX]) {
    wide_name wide;
    return GetTempPathW(PATH_MAX, wide.text) ? tm_narrow_name(wide.text, folder)
                                             : tm_fail_with_last_error();
}

/* The C library's tmpfile writes in the root of the drive, which few users may. */
FILE *tm_open_temporary(void) {
    char folder[PATH_MAX], name[PATH_MAX];
    const DWORD flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE;
    return find_temporaries(folder) ? create_temporary(folder, strlen(folder), flags, name) : NULL;
}

/* Windows has no streams in memory, but keeps a temporary file there while it has room. */
FILE *tm_open_memory(const void *bytes, size_t size) {
    FILE *stream = tm_open_temporary();
    if (!stream || (fwrite(bytes, 1, size, stream) == size && fseek(stream, 0, SEEK_SET) == 0))
        return stream;
    fclose(stream);
    return NULL;
}

void tm_expect_size(FILE *stream, uint64_t size) {
    (void)stream, (void)size;
}

void tm_start_writeback(FILE *stream) {
    (void)stream;
}

bool tm_remove_file(const char *name) {
    wide_name wide;
    return tm_widen_name(name, &wide) && (DeleteFileW(wide.text) || tm_fail_with_last_error());
}

/* The lock is that nobody else may open it to write. */
FILE *tm_open_locked(const char *name, bool is_new) {
    return stream_of(open_handle(name, GENERIC_READ | GENERIC_WRITE, SHARE_ALL & ~FILE_SHARE_WRITE,
                                 is_new ? CREATE_NEW : OPEN_ALWAYS, 0),
                     "r+b");
}

static bool create_folder(const char *name) {
    wide_name wide;
    return tm_widen_name(name, &wide) &&
           (CreateDirectoryW(wide.text, NULL) || tm_fail_with_last_error());
}

/* It inherits its parent's rights, which under the user's profile are the owner's alone. */
bool tm_make_folder(const char *name) {
    return kind_of_file(name) == KIND_FOLDER || create_folder(name) || errno == EEXIST;
}

bool tm_make_temporary_folder(char name[PATH_MAX]) {
    char parent[PATH_MAX];
    bool may_try = find_temporaries(parent);
    for (int attempt = 0; may_try && attempt < NAME_ATTEMPTS; attempt++) {
        if (name_temporary(parent, strlen(parent), attempt, name) && create_folder(name))
            return true;
        may_try = errno == EEXIST;
    }
    return false;
}

bool tm_remove_folder(const char *name) {
    wide_name wide;
    return tm_widen_name(name, &wide) && (RemoveDirectoryW(wide.text) || tm_fail_with_last_error());
}

bool tm_list_folder(const char *folder, entry_visitor *visit, void *context) {
    char name[PATH_MAX];
    wide_name pattern;
    WIN32_FIND_DATAW entry;
    snprintf(name, sizeof name, "%s/*", folder);
    if (!tm_widen_name(name, &pattern))
        return false;
    HANDLE list = FindFirstFileW(pattern.text, &entry);
    if (list == INVALID_HANDLE_VALUE) /* an empty drive lacks even "." */
        return GetLastError() == ERROR_FILE_NOT_FOUND || tm_fail_with_last_error();
    bool going = true;
    do {
        if (tm_narrow_name(entry.cFileName, name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            going = visit(context, name, entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    } while (going && FindNextFileW(list, &entry));
    FindClose(list);
    return true;
}

/* ---- Replacing a file in one step ---- */

static bool rename_over(const char *from, const char *to) {
    wide_name old_name, new_name;
    if (!tm_widen_name(from, &old_name) || !tm_widen_name(to, &new_name))
        return false;
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(old_name.text, new_name.text,
                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        tm_fail_with_last_error();
        if (attempt == RENAME_ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(RENAME_PAUSE_MILLISECONDS);
    }
}

static bool replace(const file_writing *job, const char *target) {
    char temporary[PATH_MAX];
    FILE *stream = create_temporary(target, (size_t)(base_name(target) - target), 0, temporary);
    if (!stream)
        return fail_writing(job);
    bool done = fill_stream(job, stream) && (FlushFileBuffers(handle_of(stream)) ||
                                             tm_fail_with_last_error() || fail_writing(job));
    fclose(stream);
    done = done && (rename_over(temporary, target) || fail_writing(job));
    if (!done)
        tm_remove_file(temporary);
    return done;
}

static bool is_writable(const char *name) {
    HANDLE handle = open_handle(name, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0);
    return handle && CloseHandle(handle);
}

bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error) {
    file_writing job = {file, writer, context, error};
    if (strcmp(file, "-") == 0) {
        job.file = "standard output";
        fflush(stdout);
        _setmode(_fileno(stdout), O_BINARY);
        return fill_stream(&job, stdout);
    }
    file_kind kind = kind_of_file(file);
    if (kind == KIND_MISSING)
        return replace(&job, file);
    if (kind != KIND_REGULAR)
        return fill_and_close(
            &job, stream_of(open_handle(file, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0), "wb"));
    /* A link keeps pointing at its file, and a file that is read-only stays as it is. */
    char target[PATH_MAX];
    return is_writable(file) && tm_real_name(file, target) ? replace(&job, target)
                                                           : fail_writing(&job);
}
