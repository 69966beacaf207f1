/* Choosing and sizing the track that a benchmark runs on. */
#include "bench/scene.h"

#include <unistd.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

enum { MIN_KNOTS = 8 };
#define BYTES_PER_VERTEX 128     /* about the most that a benchmark holds at once */
#define REAL_SECTIONS_A_SPAN 1.7 /* roughly, at the default error bound */

/* The vertices in a section, or 0 on failure. */
static size_t count_columns(const trk_mesh_desc *desc, trk_error *error) {
    trk_path *path = trk_path_create(&(trk_path_desc){0}, error);
    trk_mesh *mesh = path ? trk_mesh_create(path, desc, error) : NULL;
    size_t columns = mesh ? trk_mesh_describe(mesh).column_count : 0;
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return columns;
}

/* Memory is overcommitted, so a scene that does not fit would be killed rather than refused. */
static bool check_size(double vertices, trk_error *error) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double limit = lesser(TRK_MAX_VERTICES, memory / BYTES_PER_VERTEX);
    return vertices <= limit ||
           FAIL(error, TRK_ERROR_LIMIT,
                "a scene of %.0f vertices is past this machine's limit of %.0f; "
                "use a smaller --size or fewer --subdivisions",
                vertices, limit);
}

/* Gives the scene `count` knots, which are copies of the user's if there are any. */
static bool make_knots(bench_scene *scene, const trk_path_desc *track, size_t count,
                       trk_error *error) {
    scene->path.knots = scene->knots = malloc(count * sizeof *scene->knots);
    scene->path.knot_count = count;
    if (!scene->knots)
        return fail_memory(error);
    if (track)
        memcpy(scene->knots, track->knots, count * sizeof *scene->knots);
    return true;
}

/* Fills in all but the knots and the size. Returns the vertices in a section, or 0 on failure. */
static double start_scene(bench_scene *scene, const bench_options *options, trk_error *error) {
    const trk_path_desc *track = options->track;
    *scene = (bench_scene){.path = track ? *track : (trk_path_desc){.closed = true},
                           .mesh = options->mesh};
    if (track && track->knot_count < 2) {
        set_error(error, TRK_ERROR_INPUT, "%s: a track needs two knots or more", options->scene);
        return 0;
    }
    return (double)count_columns(&scene->mesh, error);
}

bool bench_scene_create(bench_scene *scene, const bench_options *options, size_t vertices,
                        trk_error *error) {
    const trk_path_desc *track = options->track;
    double columns = start_scene(scene, options, error);
    if (columns == 0)
        return false;

    double sections = (double)vertices / columns;
    double subdivisions = scene->mesh.subdivisions ? scene->mesh.subdivisions : BENCH_SUBDIVISIONS;
    double spans = track ? (double)(track->knot_count - !track->closed)
                         : greater(round(sections / subdivisions), MIN_KNOTS);
    if (track && vertices && !scene->mesh.subdivisions)
        subdivisions = greater(round(sections / spans), 1);
    double actual = spans * subdivisions * columns;
    if (!check_size(actual, error))
        return false;
    scene->size = fabs(actual - (double)vertices) <= actual / 100 ? vertices : (size_t)actual;
    scene->mesh.subdivisions = (uint32_t)subdivisions;
    scene->mesh.max_error = 0;

    if (!make_knots(scene, track, track ? track->knot_count : (size_t)spans, error))
        return false;
    if (!track)
        bench_circuit(scene->knots, scene->path.knot_count);
    return true;
}

bool bench_real_scene_create(bench_scene *scene, const bench_options *options, trk_error *error) {
    const trk_path_desc *track = options->track;
    double columns = start_scene(scene, options, error);
    if (columns == 0)
        return false;
    double sector_vertices = BENCH_SECTOR_KNOTS * REAL_SECTIONS_A_SPAN * columns;
    size_t sectors =
        (size_t)greater(round((double)options->size / sector_vertices), BENCH_USUAL_SECTORS);
    size_t count = track ? track->knot_count : sectors * BENCH_SECTOR_KNOTS;
    double steps = scene->mesh.subdivisions ? scene->mesh.subdivisions : REAL_SECTIONS_A_SPAN;
    if (!check_size((double)count * steps * columns, error) ||
        !make_knots(scene, track, count, error))
        return false;
    if (!track)
        bench_real_circuit(scene->knots, sectors);
    scene->size = (size_t)columns * (count - !scene->path.closed) *
                  (scene->mesh.subdivisions ? scene->mesh.subdivisions : 1);
    return true;
}

void bench_scene_free(bench_scene *scene) {
    free(scene->knots);
    *scene = (bench_scene){0};
}
