/* Frames of streaming: an edit is meshed, uploaded by each strategy, and drawn out of view.
 *
 * A sample is a burst of frames that ends when the GPU has drained. So strategies are ranked by
 * their mean frame, which has the stall that orphaning causes every few frames in it. */
#include "base/array.h"
#include "bench/gl/gl.h"
#include "bench/peers/baselines.h"
#include "gpu/timer.h"
#include "gpu/verify/probe.h"
#include "gpu/verify/workloads.h"
#include "platform/clock.h"

enum {
    USUAL_SIZE = 1 << 15, /* vertices, which make 1 MB */
    LEAST_SIZE = 1 << 11,
    MOST_SIZE = 1 << 21,
    MAX_KEPT_SIZE = 1 << 18, /* above it, a method has its mesh and buffers only during its turn */
    MAX_CHECKED_FETCHES = 1 << 20,
    /* All of a 1 MB ribbon. To draw more in software would time nothing but the vertex stage. */
    SOFTWARE_FETCHES = 3 << 15
};

/* What has been measured since the first check, which ends the warm-up. */
typedef struct upload_totals {
    size_t frames;
    double seconds, draw_seconds;
    gpu_upload_stats upload;
} upload_totals;

typedef struct player {
    bench_run *run;
    gpu_driver *driver;
    const bench_scene *scene;
    const gpu_workload *workload;
    gpu_stream_desc desc;
    size_t burst;
    bench_result *result;

    gpu_script script;
    gpu_stream *stream;
    gpu_probe *probe;
    gpu_timer timer;

    bool is_warm;
    upload_totals total;
    double last_burst_seconds, *frame_ms;
    size_t frame_capacity;
} player;

/* ---- Frames ---------------------------------------------------------------------------------- */

static void add_stats(gpu_upload_stats *total, gpu_upload_stats frame) {
    total->bytes += frame.bytes;
    total->generate_seconds += frame.generate_seconds;
    total->gl_seconds += frame.gl_seconds;
    total->wait_seconds += frame.wait_seconds;
    total->waits += frame.waits;
}

/* The draw comes between the edit and its upload, so that a strategy with a thread of its own can
 * work meanwhile. For the others, uploads and draws alternate as they would in any case. */
static void play_frame(player *own) {
    trk_error *error = &own->run->error;
    double start = clock_seconds();
    bench_require(own->run, gpu_script_step(&own->script, error));
    own->total.upload.generate_seconds += clock_seconds() - start;
    gpu_stream_begin_update(own->stream);

    start = clock_seconds();
    gpu_timer_stamp(&own->timer);
    gpu_probe_submit(own->probe, own->stream);
    gpu_timer_stamp(&own->timer);
    glFlush(); /* as a swap would */
    own->total.draw_seconds += clock_seconds() - start;

    gpu_timer_stamp(&own->timer);
    bench_require(own->run, gpu_stream_update(own->stream, error));
    gpu_timer_stamp(&own->timer);
    add_stats(&own->total.upload, gpu_stream_stats(own->stream));

    start = clock_seconds();
    bench_require(own->run, gpu_probe_list(own->probe, own->script.mesh, error));
    own->total.draw_seconds += clock_seconds() - start;
}

/* The wait for the GPU at the end is shared among the frames. */
static void play_burst(void *state) {
    player *own = state;
    double *frame_ms = own->frame_ms + own->total.frames;
    double first = clock_seconds(), last = first;
    for (size_t i = 0; i < own->burst; i++) {
        play_frame(own);
        double now = clock_seconds();
        frame_ms[i] = 1e3 * (now - last);
        last = now;
    }
    bench_require(own->run, gpu_drain(&own->run->error));
    double drain = clock_seconds() - last;
    for (size_t i = 0; i < own->burst; i++)
        frame_ms[i] += 1e3 * drain / (double)own->burst;
    own->total.frames += own->burst;
    own->total.draw_seconds += drain;
    own->total.seconds += own->last_burst_seconds = last + drain - first;
}

static void limit_draws(player *own) {
    gpu_probe_limit(own->probe, own->driver->software ? SOFTWARE_FETCHES : SIZE_MAX);
    bench_require(own->run, gpu_probe_list(own->probe, own->script.mesh, &own->run->error));
}

/* The workloads edit one path: the one with the most knots. */
static void open_stream(player *own) {
    bench_run *run = own->run;
    const trk_track *track = own->scene->track;
    trk_path_desc path = {0};
    trk_mesh_desc mesh = own->scene->mesh;
    for (size_t i = 0; i < trk_track_describe(track).path_count; i++) {
        if (trk_path_describe(trk_track_path(track, i)).knot_count > path.knot_count) {
            path = trk_path_describe(trk_track_path(track, i));
            mesh.profile = trk_track_details(track, i).profile;
        }
    }
    bench_require(run, gpu_script_start(&own->script, own->workload, &path, &mesh, 1, &run->error));
    own->desc.mesh = own->script.mesh;
    own->stream = gpu_stream_create(own->driver, &own->desc, &run->error);
    own->probe = own->stream ? gpu_probe_create(own->driver, &run->error) : NULL;
    bench_require(run, own->probe && gpu_stream_sync(own->stream, &run->error));
    limit_draws(own);
}

static void close_stream(player *own) {
    gpu_probe_destroy(own->probe);
    gpu_stream_destroy(own->stream);
    gpu_script_free(&own->script);
    own->probe = NULL;
    own->stream = NULL;
}

static void prepare(void *state) {
    player *own = state;
    gpu_timer_collect(&own->timer, own->last_burst_seconds);
    if (!own->stream)
        open_stream(own);
    bench_require(own->run, ARRAY_RESERVE(own->frame_ms, own->frame_capacity,
                                          own->total.frames + own->burst) ||
                                fail_memory(&own->run->error));
    bench_check_gl(own->run, own->driver);
}

static void rest(void *state) {
    player *own = state;
    if (own->scene->size > MAX_KEPT_SIZE)
        close_stream(own);
}

/* As `verify` would, up to the first million corners. */
static void check(void *state) {
    player *own = state;
    trk_error *error = &own->run->error, fault;
    prepare(own);
    gpu_reference reference = {.layout = own->desc.layout};
    gpu_probe_limit(own->probe, MAX_CHECKED_FETCHES);
    bool drawn = gpu_reference_add(&reference, own->script.mesh, MAX_CHECKED_FETCHES, error) &&
                 gpu_probe_begin(own->probe, &reference, error) &&
                 gpu_probe_draw(own->probe, own->stream, error);
    bool is_wrong = drawn && gpu_probe_end(own->probe, &reference, own->desc.strategy, &fault) > 0;
    gpu_reference_free(&reference);
    bench_require(own->run, drawn);
    if (is_wrong)
        bench_wrong(own->run, "%s", fault.message);
    limit_draws(own);
    if (!own->is_warm) {
        own->total = (upload_totals){0};
        own->timer.good_frames = own->timer.bad_frames = 0;
        own->timer.draw_seconds = own->timer.upload_seconds = 0;
    }
    own->is_warm = true;
}

/* ---- The contest ----------------------------------------------------------------------------- */

static void release_player(void *state) {
    player *own = state;
    close_stream(own);
    gpu_timer_free(&own->timer);
    free(own->frame_ms);
}

static player *enter(player how, const char *name) {
    player *own = bench_allocate(how.run, 1, sizeof *own);
    *own = how;
    bench_own(how.run, own, release_player);
    gpu_timer_start(&own->timer, own->driver);
    own->result = bench_enter(how.run, (bench_method){name, play_burst, own, prepare, check, rest,
                                                      .work = (double)how.burst,
                                                      .threads = bench_threads(how.run)});
    return own;
}

/* Its percentiles become those of single frames. `plain_rate` is in GB/s. */
static void add_figures(player *own, double plain_rate) {
    bench_result *result = own->result;
    const upload_totals *total = &own->total;
    const gpu_timer *timer = &own->timer;
    double frames = (double)total->frames, ms = 1e3 / frames, bytes = (double)total->upload.bytes;
    for (; result->trace_count < BENCH_MAX_TRACE && result->trace_count < total->frames;
         result->trace_count++)
        result->trace[result->trace_count] = (float)own->frame_ms[result->trace_count];
    result->timing = bench_summarise(own->frame_ms, total->frames);
    const char *doubt = gpu_timer_doubt(timer);
    double gpu_ms = doubt ? NAN : 1e3 / (double)timer->good_frames;
    double busy_ms = ms * (total->upload.generate_seconds + total->upload.gl_seconds +
                           total->upload.wait_seconds);
    double rate = 1e-6 * bytes / frames / fmax(busy_ms, gpu_ms * timer->upload_seconds);
    const bench_figure figures[] = {
        {"mean", ms * total->seconds},
        {"upload_ms", ms * (total->seconds - total->draw_seconds)},
        {"generate_ms", ms * total->upload.generate_seconds},
        {"gl_ms", ms * total->upload.gl_seconds},
        {"wait_ms", ms * total->upload.wait_seconds},
        {"draw_ms", ms * total->draw_seconds},
        {"waits", total->upload.waits / frames},
        {"bytes", bytes / frames},
        {"gb_per_s", 1e-9 * bytes / total->seconds},
        {"percent_of_plain", 100 * rate / plain_rate},
        {doubt ? NULL : "gpu_upload_ms", gpu_ms * timer->upload_seconds},
        {doubt ? NULL : "gpu_draw_ms", gpu_ms * timer->draw_seconds}};
    memcpy(result->figures, figures, sizeof figures);
    if (doubt)
        bench_note_that(own->run, "Timer queries are left out, as %s.", doubt);
}

static void name_fastest(bench_run *run, bench_result **results, size_t count) {
    size_t tied = bench_mark_fastest(results, count);
    char names[BENCH_TEXT_SIZE] = "";
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) /* in an order that does not change */
        for (size_t k = 0; k < tied; k++)
            if (results[k]->method == gpu_strategy_name(gpu_strategy_at(i)))
                snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                         names[0] ? ", " : "", results[k]->method);
    if (count > 1)
        bench_note_that(run, "%s for %s: %s.", tied > 1 ? "Tied as the fastest" : "The fastest",
                        results[0]->title, names);
}

static void measure(bench_run *run, gpu_driver *driver, const gpu_workload *workload, size_t size) {
    const gpu_strategy *strategies[GPU_STRATEGY_COUNT];
    size_t count = bench_list_strategies(run, driver, strategies);
    bench_begin(run, workload->name, "ms/frame");
    bench_scene scene = bench_sized_scene(run, size);
    size_t bytes = scene.size * sizeof(trk_vertex);
    player how = {run, driver, &scene, workload, .burst = bench_burst_frames(driver, bytes)};
    player *players[GPU_STRATEGY_COUNT + 1];
    bench_result *results[GPU_STRATEGY_COUNT], *plain[PLAIN_TRANSFERS];
    for (size_t i = 0; i < count; i++) {
        how.desc.strategy = strategies[i];
        results[i] = (players[i] = enter(how, gpu_strategy_name(strategies[i])))->result;
    }
    how.desc =
        (gpu_stream_desc){.strategy = count == 1 ? strategies[0] : gpu_strategy_default(driver),
                          .layout = TRK_LAYOUT_PACKED};
    players[count] = enter(how, "packed");
    bench_enter_plain_transfers(run, driver, bytes, plain);
    bench_measure(run, scene.size, 0.3 * (double)(count + 5), "the workload %s on %zu vertices",
                  workload->name, scene.size);
    for (size_t i = 0; i <= count; i++)
        add_figures(players[i], bench_figure_value(bench_best_peer(run, "plain"), "gb_per_s"));
    for (size_t i = 0; i < PLAIN_TRANSFERS; i++) {
        bench_add_figure(plain[i], "mean", plain[i]->timing.p50); /* of a typical burst */
        bench_add_figure(plain[i], "upload_ms", plain[i]->timing.p50);
    }
    name_fastest(run, results, count);
    bench_end(run);
}

void bench_upload(bench_run *run) {
    const bench_options *options = &run->options;
    const gpu_workload *only =
        options->workload ? gpu_workload_find(options->workload, &run->error) : NULL;
    bench_require(run, only || !options->workload);
    if (options->sweep && (only || options->file))
        BENCH_FAIL(run, TRK_ERROR_INPUT,
                   "--sweep sends ready-made vertices, so it takes no track or workload");
    gpu_driver *driver = bench_open_gl(run);
    if (options->sweep || options->brief) {
        bench_sweep(run, driver);
        return;
    }
    if (options->file && trk_track_describe(options->file).path_count > 1)
        bench_note_that(run, "The workloads edit only the path with the most knots.");
    bool has_sizes = options->full && !options->size && !options->file;
    for (const gpu_workload *workload = gpu_workloads;
         workload < gpu_workloads + GPU_WORKLOAD_COUNT; workload++) {
        if (only ? workload != only : workload != gpu_workloads && !options->full)
            continue;
        for (size_t size = LEAST_SIZE; has_sizes && size <= MOST_SIZE; size *= 4)
            measure(run, driver, workload, size);
        if (!has_sizes)
            measure(run, driver, workload, options->size ? options->size : USUAL_SIZE);
    }
}
