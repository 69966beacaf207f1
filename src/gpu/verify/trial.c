/* The workload is played once with no GL to make the reference, and once for each strategy.
 *
 * All frames are captured before any is read back. A read-back in each would wait for the GPU, and
 * so hide the faults of synchronisation that this is for. */
#include "gpu/verify/trial.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"
#include "gpu/verify/probe.h"

enum { DEFAULT_FRAMES = 24, DEFAULT_KNOTS = 48, SUBDIVISIONS = 32 };
#define ROAD_ERROR 0.1 /* metres; coarse, since a road has many vertices to a section */

typedef struct variant {
    const char *name;
    trk_profile_kind profile;
    trk_layout layout;
} variant;

static const variant variants[] = {
    {"ribbon", TRK_PROFILE_RIBBON, TRK_LAYOUT_STANDARD},
    {"packed ribbon", TRK_PROFILE_RIBBON, TRK_LAYOUT_PACKED},
    {"road", TRK_PROFILE_ROAD, TRK_LAYOUT_STANDARD},
    {"packed road", TRK_PROFILE_ROAD, TRK_LAYOUT_PACKED},
};

typedef struct trial {
    gpu_driver *driver;
    gpu_probe *probe;
    gpu_verify_desc desc;
    trk_path_desc track;
    const variant *variant;
    gpu_reference reference;
} trial;

/* A hilly, banked walk, some of whose bends are tight enough to need repair. */
static void make_track(trk_knot *knots, size_t count, uint64_t seed) {
    trk_vec3 position = {0};
    double heading = 0;
    for (size_t i = 0; i < count; i++) {
        knots[i] = (trk_knot){.position = position};
        knots[i].width_left = random_between(&seed, 3, 6);
        knots[i].width_right = random_between(&seed, 3, 6);
        knots[i].bank = random_between(&seed, -0.3, 0.3);
        heading += random_between(&seed, -1.2, 1.2);
        trk_vec3 direction = {cos(heading), sin(heading), random_between(&seed, -0.1, 0.1)};
        position = v3_add_scaled(position, direction, random_between(&seed, 10, 30));
    }
}

/* The road is subdivided adaptively, so that its chunks change size with every edit. */
static bool start_script(const trial *test, gpu_script *script, trk_error *error) {
    bool ribbon = test->variant->profile == TRK_PROFILE_RIBBON;
    trk_mesh_desc mesh = {.subdivisions = ribbon ? SUBDIVISIONS : 0,
                          .max_error = ribbon ? 0 : ROAD_ERROR,
                          .profile.kind = test->variant->profile};
    return gpu_script_start(script, test->desc.workload, &test->track, &mesh, test->desc.seed,
                            error);
}

/* The first frame, and now and then enough in a row to go round a ring. */
static bool is_still(size_t frame) {
    return frame == 0 || (frame % 16 >= 9 && frame % 16 < 12);
}

static bool make_reference(trial *test, trk_error *error) {
    gpu_script script;
    test->reference = (gpu_reference){.layout = test->variant->layout};
    bool made = start_script(test, &script, error);
    for (size_t frame = 0; made && frame < test->desc.frames; frame++)
        made = (is_still(frame) || gpu_script_step(&script, error)) &&
               trk_mesh_update(script.mesh, error) &&
               gpu_reference_add(&test->reference, script.mesh, SIZE_MAX, error);
    gpu_script_free(&script);
    return made;
}

/* Draws the frame before, and uploads this one. Frames take turns between the two ways to upload;
 * in one of them, a strategy with its own thread is at work during the draw. */
static bool play_frame(gpu_probe *probe, gpu_script *script, gpu_stream *stream, size_t frame,
                       trk_error *error) {
    bool still = is_still(frame), in_one_pass = !still && frame % 2;
    if (!still && !gpu_script_step(script, error))
        return false;
    if (in_one_pass)
        gpu_stream_begin_update(stream);
    gpu_probe_submit(probe, stream);
    bool uploaded = in_one_pass
                        ? gpu_stream_update(stream, error)
                        : trk_mesh_update(script->mesh, error) && gpu_stream_sync(stream, error);
    return uploaded && gpu_probe_list(probe, script->mesh, error);
}

static bool play(const trial *test, gpu_script *script, gpu_verdict *verdict, trk_error *fault) {
    gpu_stream_desc desc = {script->mesh, verdict->strategy, test->variant->layout};
    gpu_stream *stream = gpu_stream_create(test->driver, &desc, fault);
    bool played = stream != NULL;
    gpu_probe_forget(test->probe);
    gpu_driver_set_quiet(test->driver, test->desc.quiet);
    for (size_t frame = 0; played && frame < test->desc.frames; frame++) {
        trk_error cause;
        played = play_frame(test->probe, script, stream, frame, &cause) ||
                 FAIL(fault, cause.status, "frame %zu: %.400s", frame, cause.message);
        verdict->frames += played;
    }
    if (played)
        gpu_probe_submit(test->probe, stream);
    gpu_stream_destroy(stream);
    gpu_driver_set_quiet(test->driver, false);
    return played;
}

static bool try_strategy(const trial *test, gpu_verdict *verdict, trk_error *error) {
    gpu_script script;
    bool ready =
        start_script(test, &script, error) && gpu_probe_begin(test->probe, &test->reference, error);
    if (ready) {
        trk_error fault;
        bool played = play(test, &script, verdict, &fault);
        size_t wrong =
            gpu_probe_end(test->probe, &test->reference, verdict->strategy, played ? &fault : NULL);
        verdict->mismatches += wrong;
        if ((!played || wrong) && verdict->outcome == GPU_PASS) {
            verdict->outcome = GPU_FAIL;
            snprintf(verdict->reason, sizeof verdict->reason, "%s, %.440s%s", test->variant->name,
                     fault.message, test->desc.quiet ? " (with error checks off)" : "");
        }
    }
    gpu_script_free(&script);
    return ready;
}

static bool try_variant(trial *test, gpu_verdict *verdicts, size_t count, trk_error *error) {
    bool ran = make_reference(test, error);
    for (size_t i = 0; ran && i < count; i++) {
        const char *lacking = gpu_strategy_lacks(verdicts[i].strategy, test->driver);
        if (lacking) {
            verdicts[i].outcome = GPU_UNSUPPORTED;
            snprintf(verdicts[i].reason, sizeof verdicts[i].reason, "needs %s", lacking);
        } else {
            ran = try_strategy(test, &verdicts[i], error);
        }
    }
    gpu_reference_free(&test->reference);
    return ran;
}

bool gpu_verify(gpu_driver *driver, const gpu_verify_desc *desc, gpu_verdict *verdicts,
                size_t count, trk_error *error) {
    trial test = {.driver = driver, .desc = *desc};
    test.desc.frames = desc->frames ? desc->frames : DEFAULT_FRAMES;
    size_t knot_count = desc->knot_count ? desc->knot_count : DEFAULT_KNOTS;
    trk_knot *knots = malloc(knot_count * sizeof *knots);
    if (!knots)
        return fail_memory(error);
    make_track(knots, knot_count, desc->seed);
    test.track = (trk_path_desc){.knots = knots, .knot_count = knot_count};

    test.probe = gpu_probe_create(driver, error);
    bool ran = test.probe != NULL;
    for (size_t i = 0; ran && i < COUNT_OF(variants); i++) {
        test.variant = &variants[i];
        ran = try_variant(&test, verdicts, count, error);
    }
    gpu_probe_destroy(test.probe);
    free(knots);
    return ran;
}
