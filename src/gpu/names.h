/* Looking up a name that a user typed. */
#ifndef GPU_NAMES_H
#define GPU_NAMES_H

#include <trackmesh/base.h>

/* Ignores letter case. Errors: INPUT, which names the `kind` of thing and lists `names`. */
bool gpu_find_name(const char *kind, const char *name, const char *const *names, size_t count,
                   size_t *index, trk_error *error);

#endif
