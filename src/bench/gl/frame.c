/* Whole frames with a whole track in view, from the edit to the last pixel. */
#include "base/array.h"
#include "base/vec3.h"
#include "bench/gl/gl.h"
#include "platform/clock.h"
#include "render/ground/landscape.h"
#include "render/scene.h"

enum { WIDTH = 1280, HEIGHT = 720, MAX_SIZES = 4, ROADS = 5000, CHECKED_PLACES = 64 };
#define NUDGE 0.05      /* how far a knot moves, in typical widths */
#define TURN_ANGLE 0.01 /* radians that the camera turns, there and back */

typedef struct stage {
    bench_run *run;
    const offscreen *target;
    bench_scene source;
    trk_meshed *meshed;
    scene *world;
    scene_look look;
    camera cam;
    trk_knot *knots;    /* room for those of any path */
    double nudge, turn; /* each changes sign when used, so that all stays where it is */
} stage;

typedef enum frame_change { NOTHING, ONE_KNOT, CAMERA, EVERY_KNOT } frame_change;

/* Where a frame's time goes. */
enum { MESHING, UPLOADING, DRAWING, WAITING, PHASES };

typedef struct actor {
    stage *on;
    frame_change what;
    double seconds[PHASES], frames;
    bench_result *result;
} actor;

static void move_knots(stage *on, size_t path, size_t first, size_t count) {
    const trk_knot *knots = trk_path_describe(trk_track_path(on->source.track, path)).knots;
    for (size_t i = 0; i < count; i++) {
        on->knots[i] = knots[first + i];
        on->knots[i].position.x += on->nudge;
    }
    bench_require(on->run, trk_track_splice(on->source.track, path, first, count, on->knots, count,
                                            NULL, &on->run->error));
}

static void make_change(stage *on, frame_change what) {
    size_t path_count = trk_track_describe(on->source.track).path_count;
    if (what == CAMERA)
        on->cam.yaw += on->turn = -on->turn;
    if (what == CAMERA || what == NOTHING)
        return;
    on->nudge = -on->nudge;
    for (size_t i = what == ONE_KNOT ? path_count / 2 : 0; i < path_count; i++) {
        size_t count = trk_path_describe(trk_track_path(on->source.track, i)).knot_count;
        move_knots(on, i, what == ONE_KNOT ? count / 2 : 0, what == ONE_KNOT ? 1 : count);
        if (what == ONE_KNOT)
            break;
    }
}

static void play_frame(void *state) {
    actor *own = state;
    stage *on = own->on;
    trk_error *error = &on->run->error;
    double times[PHASES + 1] = {clock_seconds()};
    make_change(on, own->what);
    bench_require(on->run, trk_meshed_update(on->meshed, error));
    times[UPLOADING] = clock_seconds();
    bench_require(on->run, scene_upload(on->world, error));
    times[DRAWING] = clock_seconds();
    bench_require(on->run, scene_draw(on->world, &on->cam, &on->look, error));
    times[WAITING] = clock_seconds();
    glFinish();
    times[PHASES] = clock_seconds();
    for (size_t i = 0; i < PHASES; i++)
        own->seconds[i] += times[i + 1] - times[i];
    own->frames++;
}

static bool stands_out(const image *picture, screen_point place) {
    enum { REACH = 2 /* pixels */, CONTRAST = 24 };
    if (place.x < REACH || place.y < REACH || place.x >= WIDTH - REACH || place.y >= HEIGHT - REACH)
        return false;
    int background = image_pixel(picture, 0, (int)place.y)[0];
    for (int y = -REACH; y <= REACH; y++)
        for (int x = -REACH; x <= REACH; x++)
            if (abs(image_pixel(picture, (int)place.x + x, (int)place.y + y)[0] - background) >
                CONTRAST)
                return true;
    return false;
}

/* Drawn again as a map, whose background is even, the track must show at its left edge. */
static void check(void *state) {
    actor *own = state;
    stage *on = own->on;
    image picture;
    bench_require(on->run,
                  scene_draw(on->world, &on->cam, &(scene_look){.is_map = true}, &on->run->error));
    bench_check_gl(on->run, on->target->driver);
    bench_require(on->run, offscreen_read(on->target, &picture, &on->run->error));
    int shown = 0;
    size_t path_count = trk_meshed_describe(on->meshed).path_count;
    for (int i = 0; i < CHECKED_PLACES; i++) {
        const trk_mesh *mesh = trk_meshed_mesh(on->meshed, (size_t)i * path_count / CHECKED_PLACES);
        double s = trk_mesh_describe(mesh).length * (i + 0.5) / CHECKED_PLACES;
        screen_point edge;
        shown +=
            camera_project(&on->cam, trk_mesh_place(mesh, s, trk_mesh_sample(mesh, s).width_left),
                           &edge) &&
            stands_out(&picture, edge);
    }
    free(picture.pixels);
    if (shown <= CHECKED_PLACES / 2)
        bench_wrong(on->run, "the frame shows the track at only %d of %d places", shown,
                    CHECKED_PLACES);
    if (own->frames == 1) { /* the first frame has sent everything */
        memset(own->seconds, 0, sizeof own->seconds);
        own->frames = 0;
    }
}

static void release_scene(void *world) {
    scene_destroy(world);
}

static stage *open_stage(bench_run *run, const offscreen *target, bench_scene source,
                         scene_quality quality) {
    stage *on = bench_allocate(run, 1, sizeof *on);
    *on = (stage){run,
                  target,
                  bench_vary(run, source, (bench_variation){0}),
                  .look.quality = quality,
                  .cam = camera_make(CAMERA_ORBIT, target->port),
                  .turn = TURN_ANGLE};
    on->knots = bench_allocate(run, bench_knot_count(source.track), sizeof *on->knots);
    on->meshed = bench_meshed(run, &on->source);
    on->world = bench_own(
        run, scene_create(target->driver, bench_chosen_strategy(run), &run->error), release_scene);
    bench_require(run, scene_set_track(on->world, on->meshed, &run->error));
    on->nudge = NUDGE * trk_mesh_describe(trk_meshed_mesh(on->meshed, 0)).typical_width;
    scene_fit(on->world, &on->cam);
    return on;
}

static actor *enter(stage *on, frame_change what) {
    static const char *const names[][4] = {
        {"static", "edit", "turn", "animate"},
        {"static-full", "edit-full", "turn-full", "animate-full"}};
    actor *own = bench_allocate(on->run, 1, sizeof *own);
    *own = (actor){.on = on, .what = what};
    own->result = bench_enter(
        on->run, (bench_method){names[on->look.quality][what], play_frame, own, .check = check,
                                .threads = trk_meshed_describe(on->meshed).threads,
                                .on_one_thread = what != EVERY_KNOT, .size = on->source.size});
    return own;
}

/* The counts are of a frame that follows others of its kind. */
static void add_figures(actor *own) {
    for (int i = 0; i < (own->what == ONE_KNOT ? GPU_RING_REGIONS : 2); i++)
        play_frame(own);
    scene_stats stats = scene_statistics(own->on->world);
    double ms = 1e3 / own->frames;
    const bench_figure figures[] = {{"bytes_sent", (double)stats.bytes_sent},
                                    {"triangles_drawn", (double)stats.triangles_drawn},
                                    {"mesh_ms", ms * own->seconds[MESHING]},
                                    {"upload_ms", ms * own->seconds[UPLOADING]},
                                    {"draw_ms", ms * own->seconds[DRAWING]},
                                    {"wait_ms", ms * own->seconds[WAITING]},
                                    {"chunks_drawn", (double)stats.chunks_drawn},
                                    {"draw_calls", (double)stats.draw_calls},
                                    {"drawing_mb", (double)scene_memory(own->on->world) / 1e6}};
    memcpy(own->result->figures, figures, sizeof figures);
}

/* Each stage stands still, has a knot moved, and is turned round. The last is held to the first. */
static void measure(bench_run *run, stage **stages, size_t count, const char *how, double most) {
    actor *actors[MAX_SIZES][EVERY_KNOT] = {0};
    for (size_t i = 0; i < count; i++) {
        /* In software, such a frame takes seconds whatever has changed. */
        bool is_slow = stages[i]->target->driver->software &&
                       stages[i]->look.quality == QUALITY_FULL && !run->options.quality &&
                       !run->options.full;
        for (frame_change what = is_slow ? CAMERA : NOTHING; what < EVERY_KNOT; what++)
            actors[i][what] = enter(stages[i], what);
    }
    bench_measure(run, 0, 3, "%s, %s", stages[0]->source.title, how);
    for (size_t i = 0; i < count; i++) {
        for (frame_change what = NOTHING; what < EVERY_KNOT; what++)
            if (actors[i][what])
                add_figures(actors[i][what]);
        if (actors[i][ONE_KNOT])
            bench_ratio_of(run, actors[i][ONE_KNOT]->result, actors[i][CAMERA]->result,
                           AT_MOST(1.5));
    }
    if (count > 1)
        bench_ratio_of(run, actors[count - 1][CAMERA]->result, actors[0][CAMERA]->result,
                       AT_MOST(most));
}

/* As the viewer shows it. The ground stays as it is, since another thread follows the edits. */
static void measure_circuit(bench_run *run, const offscreen *target, scene_quality chosen) {
    bench_begin(run, "circuit", "ms/frame");
    bench_scene circuit =
        run->options.file ? bench_real_scene(run) : bench_drawn_scene(run, BENCH_CIRCUIT_KNOTS);
    stage *stages[2];
    size_t count = run->options.quality ? 1 : 2;
    for (size_t i = 0; i < count; i++) {
        stages[i] = open_stage(run, target, bench_as_road(run, circuit), i ? QUALITY_FULL : chosen);
        if (trk_track_get_settings(circuit.track).ground == TRK_GROUND_OFF)
            continue;
        trk_ground *ground = trk_ground_create(stages[i]->meshed, NULL, &run->error);
        landscape *land = ground ? landscape_create(ground, &run->error) : NULL;
        bench_require(run, land != NULL);
        scene_set_landscape(stages[i]->world, land);
    }
    measure(run, stages, count, "as it is shown", 0);
    bench_end(run);
}

/* Moving every knot comes last, on its own: it leaves a ring's other regions stale, and the next
 * edits would pay to refresh them. */
static void measure_sizes(bench_run *run, const offscreen *target, scene_quality quality) {
    static const size_t usual[] = {100000, 10000000, 0},
                        full[] = {100000, 10000, 1000000, 10000000, 0};
    const bench_options *options = &run->options;
    const size_t *sizes =
        options->file ? (size_t[]){options->size, 0} : bench_sizes(run, usual, full);
    const struct bench_possession *mark = run->possessions;
    stage *stages[MAX_SIZES];
    actor *actors[MAX_SIZES];
    size_t count = 0;
    do
        stages[count] = open_stage(run, target, bench_sized_scene(run, sizes[count]), quality);
    while (sizes[++count]);
    bench_begin(run, NULL, "ms/frame");
    measure(run, stages, count, "evenly cut", 3);
    bench_end(run);
    bench_begin(run, NULL, "ms/frame");
    for (size_t i = 0; i < count; i++)
        actors[i] = enter(stages[i], EVERY_KNOT);
    bench_measure(run, 0, 1, "the same, with every knot moving");
    for (size_t i = 0; i < count; i++)
        add_figures(actors[i]);
    bench_end(run);
    bench_release(run, mark);
}

static void measure_town(bench_run *run, const offscreen *target, scene_quality quality,
                         trk_profile_kind kind) {
    size_t roads = run->options.size ? run->options.size : ROADS;
    bench_begin(run, trk_profile_name(kind), "ms/frame");
    bench_scene town = bench_vary(run, bench_town_scene(run, roads),
                                  (bench_variation){.profile = &(trk_profile){.kind = kind}});
    town.size = roads;
    stage *on = open_stage(run, target, town, quality);
    measure(run, &on, 1, trk_profile_name(kind), 0);
    size_t bytes = trk_meshed_describe(on->meshed).memory + scene_memory(on->world);
    bench_count_of(run, "kB meshed and drawn / road", (double)bytes / 1000 / (double)roads,
                   AT_MOST(roads >= ROADS ? 32 : 0));
    bench_end(run);
}

void bench_frame(bench_run *run) {
    const bench_options *options = &run->options;
    scene_quality quality =
        bench_same_text(options->quality, "full") ? QUALITY_FULL : QUALITY_PLAIN;
    const offscreen *target = bench_offscreen(run, bench_open_gl(run), WIDTH, HEIGHT);
    if (bench_wants_group(run, "circuit", !options->size))
        measure_circuit(run, target, quality);
    if (bench_wants_group(run, "sizes", options->size || !options->file))
        measure_sizes(run, target, quality);
    if (bench_wants_group(run, "roads", options->full && !options->size && !options->file)) {
        measure_town(run, target, quality, TRK_PROFILE_RIBBON);
        measure_town(run, target, quality, TRK_PROFILE_ROAD);
    }
    bench_note_that(run, "Frames are of %d by %d pixels.", WIDTH, HEIGHT);
}
