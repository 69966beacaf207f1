/* Loading a peer's library at run time, so that the program never depends on it. */
#ifndef BENCH_PICK_LIBRARY_H
#define BENCH_PICK_LIBRARY_H

#include <trackmesh/base.h>

/* A peer lists its functions as FUNCTIONS(X), to expand into a struct and into its names. */
#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,

/* Fills the struct `pointers` with the functions of a list of names that ends with NULL. It
 * looks in `folder` first. The library stays loaded, as it may have started threads. Errors:
 * SYSTEM. */
bool bench_load_library(const char *folder, const char *file, const char *const *names,
                        void *pointers, trk_error *error);

#endif
