/* Making, sizing and varying scenes. */
#include "bench/scenes/scenes.h"

#include <errno.h>

#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/scenes/circuits.h"
#include "platform/file.h"
#include "platform/machine.h"

enum { MIN_KNOTS = 8 };
#define BYTES_PER_VERTEX 128 /* about the most that a benchmark holds at once */

/* ---- Parts ----------------------------------------------------------------------------------- */

static void release_track(void *track) {
    trk_track_destroy(track);
}

static void release_path(void *path) {
    trk_path_destroy(path);
}

static void release_mesh(void *mesh) {
    trk_mesh_destroy(mesh);
}

static void release_meshed(void *meshed) {
    trk_meshed_destroy(meshed);
}

static void release_stream(void *stream) {
    fclose(stream);
}

trk_track *bench_own_track(bench_run *run, trk_track *track) {
    return bench_own(run, track, release_track);
}

trk_mesh *bench_mesh(bench_run *run, const trk_path_desc *path, const trk_mesh_desc *desc) {
    trk_path *own = bench_own(run, trk_path_create(path, &run->error), release_path);
    return bench_own(run, trk_mesh_create(own, desc, &run->error), release_mesh);
}

trk_meshed *bench_meshed(bench_run *run, const bench_scene *scene) {
    trk_meshed_desc desc = {.mesh = scene->mesh};
    return bench_own(run, trk_meshed_create(scene->track, &desc, &run->error), release_meshed);
}

size_t bench_knot_count(const trk_track *track) {
    size_t count = 0;
    for (size_t i = 0; i < trk_track_describe(track).path_count; i++)
        count += trk_path_describe(trk_track_path(track, i)).knot_count;
    return count;
}

FILE *bench_own_stream(bench_run *run, FILE *stream, const char *name) {
    if (!stream)
        BENCH_FAIL(run, TRK_ERROR_SYSTEM, "%s: %s", name, strerror(errno));
    return bench_own(run, stream, release_stream);
}

static bool remove_entry(void *folder, const char *name, bool is_folder) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s/%s", (const char *)folder, name);
    return is_folder || tm_remove_file(file);
}

static void release_folder(void *folder) {
    tm_list_folder(folder, remove_entry, folder);
    tm_remove_folder(folder);
}

const char *bench_temporary_folder(bench_run *run) {
    char *folder = bench_allocate(run, PATH_MAX, 1);
    if (!tm_make_temporary_folder(folder))
        BENCH_FAIL(run, TRK_ERROR_SYSTEM, "a temporary folder: %s", strerror(errno));
    return bench_own(run, folder, release_folder);
}

const char *bench_file_in(bench_run *run, const char *folder, const char *name,
                          const char *ending) {
    char *file = bench_allocate(run, PATH_MAX, 1);
    snprintf(file, PATH_MAX, "%s/%s%s", folder, name, ending);
    return file;
}

FILE *bench_begin_text(bench_run *run) {
    return bench_own_stream(run, tm_open_temporary(), "a temporary file");
}

bench_text bench_end_text(bench_run *run, FILE *stream) {
    bool is_whole = fflush(stream) == 0 && !ferror(stream);
    size_t size = (size_t)tm_stream_facts(stream).size;
    bench_text text = {bench_allocate(run, size + 1, 1), size};
    if (!is_whole || fseek(stream, 0, SEEK_SET) != 0 || fread(text.bytes, 1, size, stream) != size)
        BENCH_FAIL(run, TRK_ERROR_SYSTEM, "a temporary file: %s", strerror(errno));
    return text;
}

/* ---- Sizes ----------------------------------------------------------------------------------- */

static size_t count_columns(bench_run *run, trk_profile profile) {
    const struct bench_possession *mark = run->possessions;
    const trk_mesh *empty =
        bench_mesh(run, &(trk_path_desc){0}, &(trk_mesh_desc){.profile = profile, .threads = 1});
    size_t columns = trk_mesh_describe(empty).column_count;
    bench_release(run, mark);
    return columns;
}

void bench_check_size(bench_run *run, double vertices) {
    double limit = lesser(TRK_MAX_VERTICES, tm_physical_memory() / BYTES_PER_VERTEX);
    if (vertices > limit)
        BENCH_FAIL(run, TRK_ERROR_LIMIT,
                   "a scene of %.0f vertices is past this machine's limit of %.0f; "
                   "use a smaller --size or fewer --subdivisions",
                   vertices, limit);
}

static size_t vertices_a_step(bench_run *run, const trk_track *track) {
    size_t vertices = 0;
    for (size_t i = 0; i < trk_track_describe(track).path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(track, i));
        if (path.knot_count > 1)
            vertices += (path.knot_count - !path.closed) *
                        count_columns(run, trk_track_details(track, i).profile);
    }
    return vertices;
}

bench_scene bench_scene_of(bench_run *run, trk_track *track, const char *title) {
    bench_scene scene = {track, run->options.mesh, vertices_a_step(run, track), ""};
    if (scene.size == 0)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "%s: a track needs two knots or more", title);
    scene.size *= scene.mesh.subdivisions ? scene.mesh.subdivisions : 1;
    bench_check_size(run, (double)scene.size);
    snprintf(scene.title, sizeof scene.title, "%s", title);
    return scene;
}

/* ---- Scenes ---------------------------------------------------------------------------------- */

static trk_track *new_track(bench_run *run, trk_track_settings settings) {
    return bench_own_track(run, trk_track_create_with(&settings, NULL, &run->error));
}

static void add_path(bench_run *run, trk_track *track, trk_path_desc path,
                     const trk_path_details *details) {
    trk_path_details usual = {.profile = run->options.mesh.profile};
    bench_require(run, trk_track_insert_path(track, trk_track_describe(track).path_count, &path,
                                             details ? details : &usual, &run->error));
}

bench_scene bench_real_scene(bench_run *run) {
    return run->options.file ? bench_scene_of(run, run->options.file, run->options.scene)
                             : bench_kind_scene(run, bench_kinds);
}

bench_scene bench_drawn_scene(bench_run *run, size_t knot_count) {
    trk_knot *knots = bench_allocate(run, knot_count, sizeof *knots);
    bench_circuit(knots, knot_count);
    trk_track *track = new_track(run, (trk_track_settings){0});
    add_path(run, track, (trk_path_desc){.knots = knots, .knot_count = knot_count, .closed = true},
             NULL);
    return bench_scene_of(run, track, "a hilly circuit");
}

bench_scene bench_sized_scene(bench_run *run, size_t vertices) {
    const bench_options *options = &run->options;
    double steps = options->mesh.subdivisions ? options->mesh.subdivisions : BENCH_SUBDIVISIONS;
    double columns = (double)count_columns(run, options->mesh.profile);
    bench_check_size(run, (double)vertices);
    size_t knot_count = (size_t)greater(round((double)vertices / columns / steps), MIN_KNOTS);
    bench_scene scene = options->file ? bench_real_scene(run) : bench_drawn_scene(run, knot_count);
    double a_step = (double)vertices_a_step(run, scene.track);
    if (options->file && vertices && !options->mesh.subdivisions)
        steps = greater(round((double)vertices / a_step), 1);
    double actual = a_step * steps;
    bench_check_size(run, actual);
    scene.size = fabs(actual - (double)vertices) <= actual / 100 ? vertices : (size_t)actual;
    scene.mesh.subdivisions = (uint32_t)steps;
    scene.mesh.max_error = 0;
    return scene;
}

bench_scene bench_town_scene(bench_run *run, size_t roads) {
    static const double SQUARE = 100, KNOT_STEP = 18, WOBBLE = 4, HALF_WIDTH = 3; /* metres */
    trk_track *track = new_track(run, (trk_track_settings){0});
    size_t columns = (size_t)ceil(sqrt((double)roads));
    uint64_t random = 2;
    for (size_t road = 0; road < roads; road++) {
        size_t row = road / columns;
        trk_vec3 centre = {SQUARE * (double)(road % columns), SQUARE * (double)row, 0};
        double heading = 2.4 * (double)road;
        trk_vec3 along = {cos(heading), sin(heading), 0}, across = {-along.y, along.x, 0};
        trk_knot knots[5];
        for (int i = 0; i < 5; i++) {
            trk_vec3 at = v3_add_scaled(centre, along, KNOT_STEP * (i - 2));
            at = v3_add_scaled(at, across, random_between(&random, -WOBBLE, WOBBLE));
            knots[i] =
                (trk_knot){.position = at, .width_left = HALF_WIDTH, .width_right = HALF_WIDTH};
        }
        add_path(run, track, (trk_path_desc){.knots = knots, .knot_count = 5}, NULL);
    }
    return bench_scene_of(run, track, "a town");
}

bench_scene bench_grid_scene(bench_run *run, size_t size, double hill_height) {
    static const double BLOCK = 100, HALF_WIDTH = 5; /* metres */
    trk_track *track = new_track(run, (trk_track_settings){.junctions = true});
    trk_knot *knots = bench_allocate(run, size + 2, sizeof *knots);
    for (size_t street = 0; street < 2 * size; street++) {
        for (size_t i = 0; i < size + 2; i++) {
            double along = BLOCK * (double)i, across = BLOCK * (double)(street % size + 1);
            trk_vec3 at =
                street < size ? (trk_vec3){along, across, 0} : (trk_vec3){across, along, 0};
            at.z = hill_height * sin(at.x / BLOCK) * cos(at.y / BLOCK);
            knots[i] =
                (trk_knot){.position = at, .width_left = HALF_WIDTH, .width_right = HALF_WIDTH};
        }
        add_path(run, track, (trk_path_desc){.knots = knots, .knot_count = size + 2},
                 &(trk_path_details){.profile.kind = TRK_PROFILE_ROAD});
    }
    return bench_scene_of(run, track, "a grid of streets");
}

bench_scene bench_ride_scene(bench_run *run, double kilometres) {
    static const double STEP = 20, HALF_WIDTH = 3; /* metres */
    size_t count = (size_t)(1000 * kilometres / STEP) + 1;
    trk_knot *knots = bench_allocate(run, count, sizeof *knots);
    trk_vec3 at = {0};
    for (size_t i = 0; i < count; i++) {
        double s = STEP * (double)i, heading = 0.7 * sin(s / 190) + 0.6 * sin(s / 2300) + s / 3e5;
        at = (trk_vec3){at.x + STEP * cos(heading), at.y + STEP * sin(heading),
                        8 * sin(s / 310) + 150 * sin(s / 7000)};
        knots[i] = (trk_knot){.position = at, .width_left = HALF_WIDTH, .width_right = HALF_WIDTH};
    }
    trk_track *track = new_track(run, (trk_track_settings){0});
    add_path(run, track, (trk_path_desc){.knots = knots, .knot_count = count}, NULL);
    return bench_scene_of(run, track, "a long ride");
}

bench_scene bench_pit_lane_scene(bench_run *run) {
    static const unsigned char example[] = {
#include PIT_LANE_EXAMPLE
    };
    trk_track *track =
        trk_track_read_memory(example, sizeof example, "pit lane", NULL, &run->error);
    return bench_scene_of(run, bench_own_track(run, track), "a pit lane with junctions");
}

static bool has_length(const trk_path_desc *path) {
    for (size_t i = 1; i < path->knot_count; i++)
        if (v3_distance(path->knots[0].position, path->knots[i].position) > 0)
            return true;
    return false;
}

bench_scene bench_vary(bench_run *run, bench_scene scene, bench_variation change) {
    trk_track_settings settings = trk_track_get_settings(scene.track);
    if (change.no_junctions) {
        settings.junctions = false;
        settings.junction_radius = 0;
    }
    trk_track *copy = new_track(run, settings);
    for (size_t i = 0; i < trk_track_describe(scene.track).path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(scene.track, i));
        trk_path_details details = trk_track_details(scene.track, i);
        path.closed = path.closed && !change.open;
        path.frame = change.frame ? change.frame : path.frame;
        details.profile = change.profile ? *change.profile : details.profile;
        if (has_length(&path))
            add_path(run, copy, path, &details);
    }
    if (trk_track_describe(copy).path_count == 0)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "the track has no length");
    scene.track = copy;
    return scene;
}

bench_scene bench_as_road(bench_run *run, bench_scene scene) {
    static const trk_profile road = {.kind = TRK_PROFILE_ROAD};
    bool is_chosen = run->options.file || run->options.mesh.profile.kind != TRK_PROFILE_RIBBON;
    return bench_vary(run, scene, (bench_variation){.profile = is_chosen ? NULL : &road});
}
