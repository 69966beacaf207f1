/* Formats that people try and that are not read. */
#ifndef IO_READ_FOREIGN_H
#define IO_READ_FOREIGN_H

#include "io/source.h"

/* If a source's name or its first block is of such a format, sets an error that names it, and a way
 * to convert it. */
void tm_name_foreign_format(const source *input, trk_error *error);

#endif
