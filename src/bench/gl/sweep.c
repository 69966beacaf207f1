/* Transfers alone: each strategy sends vertices that were made beforehand, and the GPU reads them.
 *
 * A stream has its buffers only during its turn. That bounds the memory, and gives each turn new
 * pages, so that the luck of their placing is part of the noise that a run can see. */
#include "base/array.h"
#include "bench/gl/gl.h"
#include "bench/peers/baselines.h"
#include "gpu/verify/payload.h"
#include "platform/clock.h"

enum { LEAST_BYTES = 4 << 10, USUAL_BYTES = 1 << 20, MOST_BYTES = 64 << 20, CHECKED_FRAMES = 6 };

typedef struct sender {
    bench_run *run;
    gpu_driver *driver;
    gpu_payload *payload;
    GLuint framebuffer;
    gpu_stream_desc desc;
    bool draws;
    gpu_stream *stream; /* NULL between its turns */
    size_t sent;
    double *held; /* seconds a frame, for each burst */
    size_t burst_count, burst_capacity;
    bench_result *result;
} sender;

/* The last frame's draw comes in the middle, so that a strategy with a thread of its own can work
 * meanwhile. Returns the time for which the two halves held this thread. */
static double play_frame(sender *own, bool draws) {
    /* As a swap would. It is not just before the fence, which Mesa 22's zink would pass early. */
    glFlush();
    double start = clock_seconds();
    gpu_stream_offer(own->stream, own->payload->words[own->sent++ % 2], own->payload->bytes);
    double held = clock_seconds() - start;
    if (draws)
        gpu_payload_draw(own->payload, own->stream);
    start = clock_seconds();
    bench_require(own->run, gpu_stream_deliver(own->stream, &own->run->error));
    return held + clock_seconds() - start;
}

static void play_burst(void *state) {
    sender *own = state;
    size_t frames = bench_burst_frames(own->driver, own->payload->bytes);
    double held = 0;
    for (size_t i = 0; i < frames; i++)
        held += play_frame(own, own->draws) / (double)frames;
    bench_require(own->run, gpu_drain(&own->run->error));
    *BENCH_APPEND(own->run, own->held, own->burst_count, own->burst_capacity) = held;
}

/* The first frames touch new pages, and show the driver how the buffers are used. */
static void start_turn(void *state) {
    sender *own = state;
    if (own->stream)
        return;
    own->stream = gpu_stream_create(own->driver, &own->desc, &own->run->error);
    bench_require(own->run, own->stream != NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, own->framebuffer);
    play_frame(own, false);
    play_burst(own);
    own->burst_count--;
    bench_check_gl(own->run, own->driver);
}

static void end_turn(void *state) {
    sender *own = state;
    gpu_stream_destroy(own->stream);
    own->stream = NULL;
    gpu_drain(NULL);
}

static void check(void *state) {
    sender *own = state;
    size_t first = own->sent - 1;
    gpu_payload_capture(own->payload, CHECKED_FRAMES);
    for (size_t i = 0; i < CHECKED_FRAMES; i++)
        play_frame(own, true);
    bool was_read = gpu_payload_was_read(own->payload, first);
    bench_check_gl(own->run, own->driver);
    if (!was_read)
        bench_wrong(own->run, "the GPU did not read the %zu bytes that were sent",
                    own->payload->bytes);
}

static void release_payload(void *payload) {
    gpu_payload_free(payload);
}

static void release_sender(void *state) {
    end_turn(state);
    free(((sender *)state)->held);
}

/* Returns what the senders of one contest share. */
static sender set_up(bench_run *run, gpu_driver *driver, size_t bytes) {
    gpu_payload *payload = bench_own(run, bench_allocate(run, 1, sizeof *payload), release_payload);
    bench_require(run, gpu_payload_create(payload, bytes, &run->error));
    GLuint framebuffer = bench_offscreen(run, driver, 1, 1)->framebuffer;
    return (sender){run, driver, payload, .framebuffer = framebuffer};
}

static sender *enter(sender how, const char *name, const gpu_strategy *strategy) {
    sender *own = bench_allocate(how.run, 1, sizeof *own);
    *own = how;
    own->desc.strategy = strategy;
    bench_method method = {name, play_burst, own, start_turn, check, end_turn, .peer = !how.draws};
    method.work = (double)bench_burst_frames(how.driver, how.payload->bytes);
    method.bytes = (double)how.payload->bytes;
    own->result = bench_enter(how.run, method);
    return bench_own(how.run, own, release_sender);
}

void bench_enter_plain_transfers(bench_run *run, gpu_driver *driver, size_t bytes,
                                 bench_result *results[PLAIN_TRANSFERS]) {
    sender how = set_up(run, driver, bytes);
    results[0] = bench_enter(run, memory_copying(run, bytes, bench_burst_frames(driver, bytes)));
    results[1] = enter(how, "plain-sub-data", gpu_strategy_find("sub-data", NULL))->result;
    results[2] = enter(how, "plain-map", gpu_strategy_find("map-invalidate", NULL))->result;
    results[3] = enter(how, "plain-copy", gpu_strategy_find("staging", NULL))->result;
}

static void add_headlines(bench_run *run, const gpu_driver *driver, bench_result **ranked,
                          size_t count) {
    const char *usual = gpu_strategy_name(gpu_strategy_default(driver));
    bench_result *ours = NULL, *best = NULL, *simple = NULL;
    for (size_t i = count; i-- > 0;) {
        *(strcmp(ranked[i]->method, usual) == 0 ? &ours : &best) = ranked[i];
        simple = strcmp(ranked[i]->method, "buffer-data") == 0 ? ranked[i] : simple;
    }
    if (!ours || !best || !simple)
        return;
    const char *title =
        driver->software ? "1 MB, to a software renderer" : "1 MB, which the GPU reads";
    simple->label = "glBufferData";
    best->label = best == simple ? best->label : "the best other strategy";
    bench_headline_of(run, "Upload", title, ours, best);
    if (best != simple)
        bench_headline_of(run, "Upload", title, ours, simple);
}

static void measure(bench_run *run, gpu_driver *driver, size_t bytes) {
    const gpu_strategy *strategies[GPU_STRATEGY_COUNT];
    bench_result *results[GPU_STRATEGY_COUNT];
    size_t count = bench_list_strategies(run, driver, strategies);
    sender *senders[GPU_STRATEGY_COUNT];
    bench_begin(run, BENCH_SWEEP, "ms/frame");
    sender how = set_up(run, driver, bytes);
    how.draws = true;
    bytes = how.payload->bytes;
    for (size_t i = 0; i < count; i++)
        senders[i] = enter(how, gpu_strategy_name(strategies[i]), strategies[i]);
    bench_enter(run, memory_copying(run, bytes, bench_burst_frames(driver, bytes)));
    bench_measure(run, bytes / sizeof(trk_vertex), 2, "%zu bytes a frame", bytes);
    for (size_t i = 0; i < count; i++) {
        double held = bench_summarise(senders[i]->held, senders[i]->burst_count).p50;
        bench_add_figure(results[i] = senders[i]->result, "held_us", 1e6 * held);
    }
    bench_mark_fastest(results, count);
    if (!run->options.sweep)
        add_headlines(run, driver, results, count);
    bench_end(run);
}

void bench_sweep(bench_run *run, gpu_driver *driver) {
    const bench_options *options = &run->options;
    bench_check_size(run, 2 * (double)options->size);
    if (!options->sweep)
        measure(run, driver, USUAL_BYTES);
    else if (options->size)
        measure(run, driver, options->size * sizeof(trk_vertex));
    else
        for (size_t bytes = LEAST_BYTES; bytes <= MOST_BYTES; bytes *= 4)
            measure(run, driver, bytes);
}
