/* Checked copies of a path's rows of props. */
#ifndef TRACK_PROPS_H
#define TRACK_PROPS_H

#include <trackmesh/props.h>

/* Checks the rows, and copies them with their names into one block, for tm_release. With no rows,
 * `*copy` is NULL. Errors: INPUT, LIMIT, MEMORY. */
bool tm_props_clone(trk_prop_row **copy, const trk_prop_row *rows, size_t count,
                    const trk_allocator *allocator, trk_error *error);

#endif
