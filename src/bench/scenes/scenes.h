/* The tracks that benchmarks run on. The run owns each, and the same call makes the same track. */
#ifndef BENCH_SCENES_SCENES_H
#define BENCH_SCENES_SCENES_H

#include <trackmesh/io.h>

#include "bench/bench.h"

/* Of the drawn circuit as it comes, which is then 6.5 km long. */
enum { BENCH_SUBDIVISIONS = 32, BENCH_CIRCUIT_KNOTS = 310 };

typedef struct bench_scene {
    trk_track *track;
    trk_mesh_desc mesh;
    /* Names its results. It counts vertices, and one section a span where the error bound divides
     * them, so that it stays the same from one version to the next. */
    size_t size;
    char title[BENCH_NAME_SIZE];
} bench_scene;

/* The user's file as it is, or else the surveyed circuit. */
bench_scene bench_real_scene(bench_run *run);

/* The user's file or else the drawn circuit, cut evenly into about this many vertices. The user's
 * subdivisions go first; with neither, a span has BENCH_SUBDIVISIONS. */
bench_scene bench_sized_scene(bench_run *run, size_t vertices);

/* The drawn circuit, with this many knots and at the default error bound. */
bench_scene bench_drawn_scene(bench_run *run, size_t knot_count);

/* Winding roads of five knots, each in a square of its own. */
bench_scene bench_town_scene(bench_run *run, size_t roads);

/* `size` streets each way, with a knot and a junction at every crossing. */
bench_scene bench_grid_scene(bench_run *run, size_t size, double hill_height);

/* An open road that wanders over hills, with a knot every 20 m. */
bench_scene bench_ride_scene(bench_run *run, double kilometres);

bench_scene bench_pit_lane_scene(bench_run *run);

/* A kind of file that people open. It is written and then read, so that it gets the curve, frame
 * and widths that such a file gets by default. */
typedef struct bench_kind {
    const char *workload, *title;
    double target; /* in times as fast as the textbook */
    /* Some kinds are traced from `circuit`, which is the cornered circuit. */
    void (*write)(FILE *out, const trk_mesh *circuit);
    double hairpin; /* the radius of the circuit's first corner */
    double fit;     /* the distance to fit within, or 0 */
    uint32_t steps; /* in a span; 0 divides by the error bound */
} bench_kind;

/* The first is the surveyed circuit, and one with no workload ends them. */
extern const bench_kind bench_kinds[];

bench_scene bench_kind_scene(bench_run *run, const bench_kind *kind);

/* ---- Parts of scenes ------------------------------------------------------------------------- */

/* Zero changes nothing. */
typedef struct bench_variation {
    const trk_profile *profile;
    trk_frame frame;
    bool open, no_junctions;
} bench_variation;

/* A copy of the scene's paths that have a length, of which there must be one. */
bench_scene bench_vary(bench_run *run, bench_scene scene, bench_variation change);

/* The same with a road's profile, unless the scene is the user's or the user chose a profile. */
bench_scene bench_as_road(bench_run *run, bench_scene scene);

/* Memory is overcommitted, so a scene that does not fit would be killed unless it is refused. */
void bench_check_size(bench_run *run, double vertices);

bench_scene bench_scene_of(bench_run *run, trk_track *track, const char *title);
trk_track *bench_own_track(bench_run *run, trk_track *track);
trk_mesh *bench_mesh(bench_run *run, const trk_path_desc *path, const trk_mesh_desc *desc);
trk_meshed *bench_meshed(bench_run *run, const bench_scene *scene);
size_t bench_knot_count(const trk_track *track);

/* The text of a file that a scene is read from. It ends with a zero byte besides. */
typedef struct bench_text {
    char *bytes;
    size_t size;
} bench_text;

FILE *bench_begin_text(bench_run *run);
bench_text bench_end_text(bench_run *run, FILE *stream); /* reads any stream, from its start */

/* A folder that goes with all its files, and the name of a file in it. */
const char *bench_temporary_folder(bench_run *run);
const char *bench_file_in(bench_run *run, const char *folder, const char *name, const char *ending);

/* NULL is a failure to open `name`, whose cause is in errno. */
FILE *bench_own_stream(bench_run *run, FILE *stream, const char *name);

typedef struct bench_fix {
    trk_vec3 position;
    double speed;
} bench_fix;

/* Writes fixes at 10 Hz in the format of this name, as far as it can hold them. Returns false if
 * that is not a format of logs or drawings. */
bool bench_write_log(FILE *out, const char *format, const bench_fix *fixes, size_t count);

#endif
