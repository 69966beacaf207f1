/* Files and folders: telling them apart, opening them, and writing one so that a failure or a crash
 * loses nothing.
 *
 * Names are UTF-8 on Windows, where either slash parts them and those made here have "/". Elsewhere
 * they are any bytes. Streams are binary, and other programs may change or delete their files
 * meanwhile. A call that fails and takes no trk_error sets errno. */
#ifndef PLATFORM_FILE_H
#define PLATFORM_FILE_H

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <trackmesh/base.h>

/* ---- Names ---- */

#ifdef _WIN32
#define NAME_SEPARATORS "/\\"

/* The length of a leading "C:", or of "//server/share". */
size_t tm_volume_length(const char *name);
#else
#define NAME_SEPARATORS "/"

static inline size_t tm_volume_length(const char *name) {
    (void)name;
    return 0;
}
#endif

static inline bool is_separator(char c) {
    return c && strchr(NAME_SEPARATORS, c);
}

/* Whether it would be wrong to put a folder in front of it. */
static inline bool is_absolute_name(const char *name) {
    return is_separator(*name) || tm_volume_length(name) > 0;
}

/* The end of the name, after its last folder. */
static inline const char *base_name(const char *name) {
    const char *start = name + tm_volume_length(name), *base = start + strlen(start);
    while (base > start && !is_separator(base[-1]))
        base--;
    return base;
}

/* The absolute name, free of links, of something that exists. */
bool tm_real_name(const char *name, char real[PATH_MAX]);

/* ---- What a name leads to ---- */

typedef enum file_kind {
    KIND_MISSING,
    KIND_REGULAR,
    KIND_FOLDER,
    KIND_PIPE,
    KIND_DEVICE /* or a socket */
} file_kind;

/* All but the kind is zero unless the file is regular, as no other has content to lose or to read
 * twice. */
typedef struct file_facts {
    file_kind kind;
    uint64_t device, inode;
    uint64_t size;
    struct timespec written;
} file_facts;

file_facts tm_file_facts(const char *name);
file_facts tm_stream_facts(FILE *stream);

static inline file_kind kind_of_file(const char *name) {
    return tm_file_facts(name).kind;
}

static inline bool file_exists(const char *name) {
    return kind_of_file(name) != KIND_MISSING;
}

/* Whether both are of one regular file. */
static inline bool is_same_inode(const file_facts *a, const file_facts *b) {
    return a->kind == KIND_REGULAR && b->kind == KIND_REGULAR && a->device == b->device &&
           a->inode == b->inode;
}

static inline bool is_same_version(const file_facts *a, const file_facts *b) {
    return a->inode == b->inode && a->size == b->size && a->written.tv_sec == b->written.tv_sec &&
           a->written.tv_nsec == b->written.tv_nsec;
}

/* A pipe, a device, a socket or a folder. Opening one may wait for ever, so ask this first about a
 * file that another file names. */
static inline bool is_special_file(const char *name) {
    file_kind kind = kind_of_file(name);
    return kind != KIND_MISSING && kind != KIND_REGULAR;
}

#define SPECIAL_FILE_TEXT "it is not a regular file"

/* ---- Reading and writing. Streams are closed with fclose. ---- */

FILE *tm_open_to_read(const char *name);
FILE *tm_standard_input(void);

/* A stream that reads these bytes, which must outlive it. */
FILE *tm_open_memory(const void *bytes, size_t size);

/* An empty file to write and then read, which goes when it is closed. */
FILE *tm_open_temporary(void);

typedef bool file_filler(FILE *stream, void *context, trk_error *error);

/* As trk_write_file. */
bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error);

/* Two hints for a large file that tm_replace_file is filling. The first gives its size, so that its
 * place on the disk is found at once. The second sets what has been written on its way there, and
 * lets go of what has arrived. So there is less to wait for at the end, and the same few pages of
 * memory serve again and again. */
void tm_expect_size(FILE *stream, uint64_t size);
void tm_start_writeback(FILE *stream);

bool tm_remove_file(const char *name);

/* Opens a file to read and write, making it if it is missing, with a lock that lasts until it is
 * closed or the process ends. It fails if another has the lock, or with EEXIST if `is_new` and the
 * file is there. */
FILE *tm_open_locked(const char *name, bool is_new);

/* ---- Folders ---- */

/* For its owner alone. One that exists is no failure. */
bool tm_make_folder(const char *name);

/* Makes a new folder among the system's temporary files, and gives its name. */
bool tm_make_temporary_folder(char name[PATH_MAX]);

/* It must be empty. */
bool tm_remove_folder(const char *name);

/* Returns false to stop. A link to a folder is a folder. */
typedef bool entry_visitor(void *context, const char *name, bool is_folder);

/* Visits what is in a folder, in no order, except "." and "..". */
bool tm_list_folder(const char *folder, entry_visitor *visit, void *context);

#endif
