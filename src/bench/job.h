/* A scene's path and mesh, writing into a vertex buffer: the steps that regen and edit time, and
 * the check of what they wrote. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "bench/scene.h"

/* Methods that are compared share one, so that they write to the same pages. */
typedef struct bench_buffer {
    void *bytes;
    size_t size;
} bench_buffer;

typedef struct bench_job {
    const bench_scene *scene;
    trk_knot *lifted; /* the scene's knots, each a little higher */
    bool is_lifted;
    trk_path *path;
    trk_mesh *mesh;
    bench_buffer *buffer;
    bool incremental;  /* it has the buffer to itself, and emits only the chunks that changed */
    trk_target target; /* without its vertices, as the buffer may move */
} bench_job;

/* Makes the buffer at least `size` bytes, and forgets what it held. Free `bytes` afterwards. */
bool bench_buffer_reserve(bench_buffer *buffer, size_t size, trk_error *error);

/* `job` comes with its scene, buffer, `incremental` and layout. `path` and `mesh` are the scene's,
 * or variants of them. Free the job even on failure. */
bool bench_job_create(bench_job *job, const trk_path_desc *path, const trk_mesh_desc *mesh,
                      trk_error *error);

void bench_job_free(bench_job *job);

size_t bench_job_vertex_size(const bench_job *job);

/* Splices, updates, and emits. */
bool bench_job_edit(bench_job *job, size_t first, size_t remove_count, const trk_knot *knots,
                    size_t knot_count, trk_error *error);

/* These are bench_steps. Update changes every knot, emit writes every vertex, and regenerate does
 * both in one pass. */
bool bench_job_update(void *job, trk_error *error);
bool bench_job_regenerate(void *job, trk_error *error);
bool bench_job_emit(void *job, trk_error *error);

/* Whether the mesh passes through the path's knots as they are now. */
bool bench_job_check_mesh(void *job, trk_error *error);

/* Whether, besides, the buffer holds all of that mesh. */
bool bench_job_check_buffer(void *job, trk_error *error);

#endif
