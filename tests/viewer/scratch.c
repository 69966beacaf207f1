/* Temporary folders and files. */
#include "viewer/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 8 };

int scratch_enter(void **state) {
    char *folder = strdup(P_tmpdir "/trackmesh-viewer-XXXXXX");
    *state = folder;
    /* The viewer keeps its recovery files and its list of recent ones there. */
    return folder && mkdtemp(folder) && setenv("XDG_STATE_HOME", folder, 1) == 0 ? chdir(folder)
                                                                                 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    int result = chdir("/") || nftw(*state, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put_text(const char *file, const char *mode, const char *text) {
    FILE *stream = fopen(file, mode);
    require(stream);
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

void write_text(const char *file, const char *text) {
    put_text(file, "w", text);
}

void append_text(const char *file, const char *text) {
    put_text(file, "a", text);
}

char *read_text(const char *file) {
    char *text = NULL;
    size_t capacity = 0;
    FILE *stream = fopen(file, "r");
    if (!stream || getdelim(&text, &capacity, '\0', stream) < 0) {
        free(text);
        text = strdup("");
    }
    if (stream)
        fclose(stream);
    require(text);
    return text;
}

bool file_contains(const char *file, const char *text) {
    char *content = read_text(file);
    bool found = strstr(content, text);
    free(content);
    return found;
}

bool files_match(const char *a, const char *b) {
    char *first = read_text(a);
    char *second = read_text(b);
    bool same = first[0] && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}
