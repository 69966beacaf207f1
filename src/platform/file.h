/* Writing a file so that a failure or a crash loses nothing. */
#ifndef PLATFORM_FILE_H
#define PLATFORM_FILE_H

#include <stdio.h>
#include <trackmesh/base.h>

typedef bool file_filler(FILE *stream, void *context, trk_error *error);

/* As trk_write_file. */
bool tm_replace_file(const char *file, file_filler *writer, void *context, trk_error *error);

#endif
