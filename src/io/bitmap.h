/* The files of pictures, for the writers that embed them. */
#ifndef IO_BITMAP_H
#define IO_BITMAP_H

#include <trackmesh/bitmap.h>

#include "io/write/bytes.h"

/* Reads a whole PNG or JPEG file into an empty list. Errors: INPUT, LIMIT, MEMORY; none names the
 * file. */
bool tm_picture_load(const char *file, byte_list *bytes, bool *is_jpeg, trk_error *error);

/* glTF says to ignore a JPEG's orientation, and programs differ. So one that is not upright is
 * replaced by one that is, with no EXIF data. Errors: as above. */
bool tm_jpeg_make_upright(byte_list *bytes, trk_error *error);

#endif
