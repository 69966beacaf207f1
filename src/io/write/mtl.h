/* The files that go beside NAME.obj: NAME.mtl, and a picture for each look that has one. */
#ifndef IO_WRITE_MTL_H
#define IO_WRITE_MTL_H

#include "io/write/looks.h"

/* Prints the line that names the MTL file, if there will be one. There is none for a stream, or for
 * a name that does not end in .obj. */
bool tm_mtl_print_library(const writing *to);

void tm_mtl_print_name(FILE *stream, const look *named);

/* Starts the line that names an object, and leaves it open. */
void tm_obj_start_object(FILE *stream, const char *name);

bool tm_mtl_write(const writing *to, const look_list *looks);

#endif
