/* Telling files apart, and writing one so that a failure or a crash loses nothing. */
#ifndef PLATFORM_FILE_H
#define PLATFORM_FILE_H

#include <stdio.h>
#include <sys/stat.h>
#include <trackmesh/base.h>

typedef bool file_filler(FILE *stream, void *context, trk_error *error);

/* As trk_write_file. */
bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error);

/* Both are zero for all but a regular file, as nothing else has content to lose or to read twice.
 */
static inline struct stat file_status(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 && S_ISREG(status.st_mode) ? status : (struct stat){0};
}

static inline struct stat descriptor_status(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status : (struct stat){0};
}

/* Whether both are of one existing file. */
static inline bool is_same_inode(const struct stat *a, const struct stat *b) {
    return a->st_nlink > 0 && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#ifndef _WIN32
static inline bool is_same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}
#endif

/* A pipe, a device, a socket or a folder. Opening one may wait for ever, so ask this first about a
 * file that another file names. */
static inline bool is_special_file(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 && !S_ISREG(status.st_mode);
}

#define SPECIAL_FILE_TEXT "it is not a regular file"

#endif
