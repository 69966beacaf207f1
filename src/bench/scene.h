/* The tracks that benchmarks run on: a built-in circuit of any size, or the user's own. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "bench/benchmark.h"
#include "bench/circuits.h"

enum { BENCH_SUBDIVISIONS = 32 }; /* of the drawn circuit, unless the user sets them */

typedef struct bench_scene {
    trk_knot *knots;
    trk_path_desc path; /* its knots are those above */
    trk_mesh_desc mesh;
    size_t size; /* the vertices asked for or, if it is not within 1% of that, what it has */
} bench_scene;

/* The user's track if the options have one, else the drawn circuit, with fixed subdivisions that
 * give about `vertices` vertices. The user's track takes its size from the subdivisions option if
 * that is set, and has BENCH_SUBDIVISIONS if `vertices` is 0. */
bool bench_scene_create(bench_scene *scene, const bench_options *options, size_t vertices,
                        trk_error *error);

/* The user's track if the options have one, else the real circuit, divided as the options say: by
 * default, by the error bound. Its size then counts one section a span, so that it names the same
 * result in any version, however many sections that makes. The size option lengthens the circuit.
 */
bool bench_real_scene_create(bench_scene *scene, const bench_options *options, trk_error *error);

void bench_scene_free(bench_scene *scene);

#endif
