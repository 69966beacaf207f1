/* The ground: making it, and what following an edit holds up.
 *
 * After an edit, a program takes a footprint on its own thread and makes the next ground of it on
 * another. So `footprint` is what a frame waits for, and `create` is how soon the ground follows.
 */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <trackmesh/ground.h>

#include "base/vec3.h"
#include "bench/scenes/scenes.h"

enum { RIDE_KILOMETRES = 500, ROADS = 50000, CHECKED_PLACES = 200 };

/* ---- An allocator that keeps count ----------------------------------------------------------- */

typedef struct heap_tally {
    _Atomic size_t bytes, peak;
} heap_tally;

/* It lies just before the memory that is handed out. */
typedef struct header {
    void *block;
    size_t size;
} header;

static void *allocate_counted(void *context, size_t size, size_t alignment) {
    heap_tally *count = context;
    char *block = malloc(sizeof(header) + alignment + size);
    if (!block)
        return NULL;
    char *memory = block + sizeof(header);
    memory += -(uintptr_t)memory % alignment;
    ((header *)memory)[-1] = (header){block, size};
    size_t bytes = atomic_fetch_add(&count->bytes, size) + size;
    if (bytes > count->peak)
        count->peak = bytes;
    return memory;
}

static void release_counted(void *context, void *memory) {
    header own = ((header *)memory)[-1];
    atomic_fetch_sub(&((heap_tally *)context)->bytes, own.size);
    free(own.block);
}

/* ---- The methods ----------------------------------------------------------------------------- */

typedef struct maker {
    bench_run *run;
    const trk_meshed *meshed;
    heap_tally *memory;
    trk_ground_desc desc;
    trk_ground *ground;
    trk_footprint *footprint;
    size_t bytes_before;
    bench_result *result;
} maker;

static void forget(void *state) {
    maker *own = state;
    trk_ground_destroy(own->ground);
    trk_footprint_destroy(own->footprint);
    own->ground = NULL;
    own->footprint = NULL;
    own->bytes_before = own->memory->bytes;
    own->memory->peak = own->bytes_before;
}

static void make_ground(void *state) {
    maker *own = state;
    own->ground = trk_ground_create(own->meshed, &own->desc, &own->run->error);
    bench_require(own->run, own->ground != NULL);
}

static void take_footprint(void *state) {
    maker *own = state;
    own->footprint = trk_footprint_create(own->meshed, &own->run->error);
    bench_require(own->run, own->footprint != NULL);
}

/* The land never covers a road, and no built-in road stands on supports. */
static void check_land(const maker *own) {
    size_t path_count = trk_meshed_describe(own->meshed).path_count;
    for (size_t i = 0; !own->run->options.file && i < CHECKED_PLACES; i++) {
        const trk_mesh *mesh = trk_meshed_mesh(own->meshed, i * path_count / CHECKED_PLACES);
        double s = trk_mesh_describe(mesh).length * ((double)i + 0.5) / CHECKED_PLACES;
        trk_vec3 at = trk_mesh_place(mesh, s, 0);
        double depth = at.z - trk_ground_height(own->ground, at.x, at.y, NULL);
        if (!(depth > 0 && depth < 3))
            bench_wrong(own->run, "the land is %g m under a road", depth);
    }
}

static void check_and_count(void *state) {
    maker *own = state;
    if (own->ground)
        check_land(own);
    if (own->result->figures[0].key)
        return;
    bench_add_figure(own->result, "peak_mb", (double)(own->memory->peak - own->bytes_before) / 1e6);
    bench_add_figure(own->result, "kept_mb",
                     (double)(own->memory->bytes - own->bytes_before) / 1e6);
    if (own->ground)
        bench_add_figure(own->result, "triangles",
                         (double)trk_ground_describe(own->ground).land.index_count / 3);
}

static bench_result *enter(maker how, const char *name, bench_step *step) {
    maker *own = bench_allocate(how.run, 1, sizeof *own);
    *own = how;
    bench_own(how.run, own, forget);
    return own->result =
               bench_enter(how.run, (bench_method){name, step, own, forget, check_and_count, forget,
                                                   .threads = 1});
}

/* Ends the contest that `scene` was made in. */
static void measure(bench_run *run, bench_scene scene, const char *workload) {
    heap_tally *memory = bench_allocate(run, 1, sizeof *memory);
    trk_host host = {
        .allocator = {.allocate = allocate_counted, .release = release_counted, .context = memory}};
    scene = bench_as_road(run, scene);
    scene.mesh.host = &host;
    maker how = {.run = run, .meshed = bench_meshed(run, &scene), .memory = memory};
    bench_result *whole = enter(how, "create", make_ground);
    bench_result *held = enter(how, "footprint", take_footprint);
    how.desc.coarse = true;
    if (strcmp(workload, "circuit") == 0)
        enter(how, "create-coarse", make_ground);
    trk_meshed_info info = trk_meshed_describe(how.meshed);
    bench_measure(run, bench_knot_count(scene.track), 1, "%s, with %.1f km of road", scene.title,
                  info.length / 1000);
    bool is_circuit = strcmp(workload, "circuit") == 0 && !run->options.file;
    bench_count_of(run, "triangles", bench_figure_value(whole, "triangles"),
                   AT_MOST(is_circuit ? 400000 : 0));
    bench_count_of(run, "an edit's share of a frame at 60 Hz", 60 * held->seconds,
                   AT_MOST(is_circuit ? 0.25 : 0));
    bench_end(run);
}

void bench_ground(bench_run *run) {
    const bench_options *options = &run->options;
    if (bench_wants_group(run, "circuit", true)) {
        size_t knots =
            options->size ? (size_t)greater((double)options->size, 8) : BENCH_CIRCUIT_KNOTS;
        bench_begin(run, "circuit", "ms");
        measure(run, options->file ? bench_real_scene(run) : bench_drawn_scene(run, knots),
                "circuit");
    }
    bool wants_all = !options->file && !options->size;
    if (options->file && options->group && !bench_wants_group(run, "circuit", true))
        BENCH_FAIL(run, TRK_ERROR_INPUT, "--group %s has its own track, so it takes no file",
                   options->group);
    if (bench_wants_group(run, "ride", wants_all)) {
        bench_begin(run, "ride", "ms");
        measure(
            run,
            bench_ride_scene(run, options->size ? 0.02 * (double)options->size : RIDE_KILOMETRES),
            "ride");
    }
    if (bench_wants_group(run, "roads", wants_all)) {
        bench_begin(run, "roads", "ms");
        measure(run, bench_town_scene(run, options->size ? options->size / 5 + 1 : ROADS), "roads");
    }
}
