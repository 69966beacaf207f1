/* The one table of formats, with their readers and writers. */
#ifndef IO_FORMATS_H
#define IO_FORMATS_H

#include <trackmesh/formats.h>

struct writing;

typedef struct format_row {
    trk_format format;
    const char *read_endings; /* between spaces; they count if no content is recognised */
    const struct format_reader *reader;
    bool (*write)(const struct writing *to);
} format_row;

static inline const format_row *row_of(const trk_format *format) {
    return (const format_row *)format;
}

#endif
