/* The built-in circuit, and sizing a scene. The circuit is a flower with S-bends laid over it. It
 * gains petals as it grows, so that it stays compact and its bends stay as tight. */
#include "bench/scene.h"

#include <unistd.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

enum { MIN_KNOTS = 8, ARC_STEPS = 4096 };
#define KNOT_SPACING 20.0
#define PETAL_DEPTH 0.5      /* as a share of the mean radius */
#define PETAL_LENGTH 240.0   /* p petals take p^3 times this, which keeps their tips round */
#define BYTES_PER_VERTEX 128 /* about the most that a benchmark holds at once */

typedef struct wave {
    double amplitude;
    double knots; /* to a period, roughly */
} wave;

static const wave BENDS = {10, 11}, HILLS = {6, 29}, BANK = {0.15, 13};
static const wave LEFT_WIDTH = {1, 7}, RIGHT_WIDTH = {1, 17};
#define MEAN_HALF_WIDTH 5.0

/* A whole number of periods fits the loop. */
static double wave_at(wave shape, size_t knot, size_t count) {
    double periods = ceil((double)count / shape.knots);
    return shape.amplitude * sin(2 * PI * periods * (double)knot / (double)count);
}

static trk_vec3 flower_at(double petals, double step) {
    double angle = 2 * PI * step / ARC_STEPS;
    double radius = 1 + PETAL_DEPTH * sin(petals * angle);
    return (trk_vec3){radius * cos(angle), radius * sin(angle), 0};
}

static void place_knots(trk_knot *knots, size_t count) {
    double length = KNOT_SPACING * (double)count;
    double petals = floor(cbrt(length / PETAL_LENGTH));
    double arc[ARC_STEPS + 1] = {0};
    for (int i = 0; i < ARC_STEPS; i++)
        arc[i + 1] = arc[i] + v3_distance(flower_at(petals, i), flower_at(petals, i + 1));

    int step = 0;
    for (size_t i = 0; i < count; i++) {
        double along = arc[ARC_STEPS] * (double)i / (double)count;
        while (arc[step + 1] <= along)
            step++;
        double exact_step = step + (along - arc[step]) / (arc[step + 1] - arc[step]);
        trk_vec3 point = flower_at(petals, exact_step);
        trk_vec3 ahead = v3_unit(v3_sub(flower_at(petals, exact_step + 1), point));
        double bend = wave_at(BENDS, i, count);
        trk_vec3 offset = {-ahead.y * bend, ahead.x * bend, wave_at(HILLS, i, count)};
        knots[i] = (trk_knot){.position = v3_add_scaled(offset, point, length / arc[ARC_STEPS]),
                              .width_left = MEAN_HALF_WIDTH + wave_at(LEFT_WIDTH, i, count),
                              .width_right = MEAN_HALF_WIDTH + wave_at(RIGHT_WIDTH, i, count),
                              .bank = wave_at(BANK, i, count)};
    }
}

void bench_circuit(trk_knot *knots, size_t count) {
    place_knots(knots, count);
    for (size_t i = 0; i < count; i++) {
        trk_vec3 before = knots[(i + count - 1) % count].position;
        trk_vec3 after = knots[(i + 1) % count].position;
        knots[i].out = v3_scale(v3_sub(after, before), 1.0 / 6);
        knots[i].in = v3_scale(knots[i].out, -1);
        knots[i].flags = TRK_KNOT_IN | TRK_KNOT_OUT;
    }
}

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

bool bench_scene_create(bench_scene *scene, const bench_options *options, size_t vertices,
                        trk_error *error) {
    const trk_path_desc *track = options->track;
    *scene = (bench_scene){.path = track ? *track : (trk_path_desc){.closed = true},
                           .mesh = options->mesh};
    if (track && track->knot_count < 2)
        return FAIL(error, TRK_ERROR_INPUT, "%s: a track needs two knots or more", options->scene);
    double columns = (double)count_columns(&scene->mesh, error);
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

    size_t count = track ? track->knot_count : (size_t)spans;
    scene->path.knots = scene->knots = malloc(count * sizeof *scene->knots);
    scene->path.knot_count = count;
    if (!scene->knots)
        return fail_memory(error);
    if (track)
        memcpy(scene->knots, track->knots, count * sizeof *scene->knots);
    else
        bench_circuit(scene->knots, count);
    return true;
}

void bench_scene_free(bench_scene *scene) {
    free(scene->knots);
    *scene = (bench_scene){0};
}
