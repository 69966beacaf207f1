/* Other libraries as peers, each with its fastest settings. One is built in if its header was
 * there, and loaded only when it is to be timed, so the program never depends on it. Each `create`
 * returns NULL, with a note that says why, if its library cannot be had. */
#ifndef BENCH_PEERS_LIBRARIES_H
#define BENCH_PEERS_LIBRARIES_H

#include "bench/scenes/scenes.h"

/* A surface, relative to its middle so that floats hold it well. */
typedef struct bench_triangles {
    const trk_meshed *source;
    trk_vec3 centre;
    trk_vertex *vertices;
    uint32_t (*corners)[3];
    size_t vertex_count, count;
    /* Of driving surfaces, each path's vertices are left and right by turns, and end here. */
    size_t *path_ends, path_count;
} bench_triangles;

/* The driving surfaces alone, without the triangles that have no area in plan. */
bench_triangles *bench_driving_surfaces(bench_run *run, bench_scene scene);

/* The welded track. bench_weld writes it again, counts and all. */
bench_triangles *bench_welded(bench_run *run, const trk_meshed *meshed);
void bench_weld(bench_run *run, const trk_meshed *meshed, const bench_triangles *welded);

typedef struct bench_ray {
    float origin[3], direction[3], length;
} bench_ray;

typedef struct embree embree;

embree *embree_create(bench_run *run, const bench_triangles *surface);

/* Casts in packets of 1, 4, 8 or 16, of which `count` is a multiple. A miss is at INFINITY. */
void embree_cast(const embree *own, const bench_ray *rays, size_t count, int packet,
                 float *distances);

/* Builds its scene anew, in the fastest way that Embree has. */
bench_step embree_rebuild;

typedef struct geos geos;

/* A prepared polygon for each path's outline, and an STRtree if there are several. The points are
 * x, y pairs from the surface's centre. */
geos *geos_create(bench_run *run, const bench_triangles *surface, const double *xy, size_t count);
bool geos_meets(const geos *own, size_t point);

/* Enters meshoptimizer's welding of the same vertices, and returns its result or NULL. */
bench_result *meshopt_enter_weld(bench_run *run, const bench_triangles *welded);

/* ---- For those three ------------------------------------------------------------------------- */

/* A peer lists its functions as FUNCTIONS(X), to expand into a struct and into their names. */
#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,

/* Fills the struct `pointers` from a list of names that ends with NULL, and looks in `folder`
 * first. It notes the library's `title`, or that it is left out. */
bool bench_load(bench_run *run, const char *title, const char *folder, const char *file,
                const char *const *names, void *pointers);

void bench_note_absent(bench_run *run, const char *name, const char *package);

#endif
