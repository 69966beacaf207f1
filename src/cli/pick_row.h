/* The CSV that `pick` and `view --print-picks` print on standard output. */
#ifndef CLI_PICK_ROW_H
#define CLI_PICK_ROW_H

#include <trackmesh/query.h>

void pick_print_header(void);
void pick_print_row(size_t path, const trk_location *location);

#endif
