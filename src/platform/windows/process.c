/* The process on Windows. */
#include "platform/process.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/file.h"
#include "platform/windows/names.h"

/* What the C library calls before a wmain. It expands wildcards, which the shells here do not. */
// NOLINTNEXTLINE(*-reserved-identifier)
__declspec(dllimport) int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment,
                                         int expands_wildcards, int *start_up);

static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* They last as long as the process. */
static bool take_arguments(int *argc, char ***argv) {
    wchar_t **wide, **environment;
    if (__wgetmainargs(argc, &wide, &environment, true, &(int){0}) != 0 ||
        !(*argv = calloc((size_t)*argc + 1, sizeof **argv)))
        return false;
    for (int i = 0; i < *argc; i++)
        if (!((*argv)[i] = to_utf8(wide[i])))
            return false;
    return true;
}

/* The console is shared with the shell, which must get it back as it was. */
static UINT code_page_before;

static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(code_page_before);
}

static BOOL WINAPI restore_console_and_end(DWORD request) {
    (void)request;
    SetConsoleOutputCP(code_page_before);
    return FALSE;
}

bool tm_process_start(int *argc, char ***argv) {
    _setmode(_fileno(stdin), O_BINARY);
    _setmode(_fileno(stdout), O_BINARY);
    _setmode(_fileno(stderr), O_BINARY);
    code_page_before = GetConsoleOutputCP();
    if (code_page_before && atexit(restore_console) == 0) {
        SetConsoleCtrlHandler(restore_console_and_end, TRUE);
        SetConsoleOutputCP(CP_UTF8);
    }
    DWORD mode;
    if (GetConsoleMode(handle_of(stderr), &mode))
        SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return take_arguments(argc, argv);
}

static bool folder_from(const wchar_t *variable, char folder[PATH_MAX]) {
    wide_name wide;
    DWORD length = GetEnvironmentVariableW(variable, wide.text, PATH_MAX);
    return length > 0 && length < PATH_MAX && tm_narrow_name(wide.text, folder) &&
           is_absolute_name(folder);
}

bool tm_home_folder(char folder[PATH_MAX]) {
    return folder_from(L"USERPROFILE", folder);
}

bool tm_state_folder(char folder[PATH_MAX]) {
    return folder_from(L"LOCALAPPDATA", folder);
}

static atomic_bool is_holding, has_come;

/* It runs on a thread of its own, and the process ends when it returns. */
static BOOL WINAPI hold_ending(DWORD request) {
    enum { LOOK_MILLISECONDS = 10 };
    (void)request;
    has_come = true;
    while (is_holding)
        Sleep(LOOK_MILLISECONDS);
    return FALSE;
}

void tm_hold_endings(void) {
    is_holding = true;
    SetConsoleCtrlHandler(hold_ending, TRUE);
}

bool tm_ending_has_come(void) {
    return has_come;
}

void tm_release_endings(void) {
    is_holding = false;
    if (has_come)
        Sleep(INFINITE);
    SetConsoleCtrlHandler(hold_ending, FALSE);
}

any_function *tm_load_function(const char *library, const char *name, const char **reason) {
    wide_name wide;
    HMODULE loaded = tm_widen_name(library, &wide) ? LoadLibraryW(wide.text) : NULL;
    FARPROC function = loaded ? GetProcAddress(loaded, name) : NULL;
    if (!function)
        *reason = loaded ? "the library lacks a function" : "the library cannot be loaded";
    return (any_function *)function;
}
