/* The rays benchmark: the short rays of a car's wheels against a road with kerbs, beside Embree.
 *
 * Both get the same welded triangles and the same rays. Embree gets its rays as floats, ready made,
 * and is not asked for a unit normal, a point or a material, all of which trackmesh gives. */
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/pick/peer.h"
#include "bench/scene.h"

enum { RAYS = 1 << 16, BATCH = 4096, WHEELS = 4, FINE_VERTICES = 100000 };
enum { OWN, EMBREE, EMBREE_PACKETS, METHOD_COUNT };

/* In typical widths of the track: for one of 10 m, a car at 60 m/s in steps of 1/120 s. */
#define AXLE_HEIGHT 0.035
#define RAY_LENGTH 0.06
#define HALF_WHEELBASE 0.13
#define HALF_AXLE 0.08
#define STEP 0.05

#define SECONDS 1.5

typedef struct wheel_ray {
    trk_vec3 origin, direction;
} wheel_ray;

typedef struct course {
    trk_track *track;
    trk_meshed *meshed;
    trk_collider *collider;
    bench_surface surface;
    void *embree; /* NULL if it is left out */
    double width;
    wheel_ray rays[RAYS];
    bench_ray centred_rays[RAYS]; /* the same, from the surface's centre */
} course;

typedef struct caster {
    const course *on;
    bool in_packets;
    size_t first; /* of the last sample */
    float distances[BATCH];
} caster;

/* ---- The course ------------------------------------------------------------------------------ */

static bool set_up_course(course *on, const bench_scene *scene, trk_error *error) {
    trk_path_details details = {.profile = scene->mesh.profile};
    if (details.profile.kind == TRK_PROFILE_RIBBON)
        details.profile.kind = TRK_PROFILE_ROAD;
    on->track = trk_track_create(NULL, error);
    if (on->track && trk_track_insert_path(on->track, 0, &scene->path, &details, error))
        on->meshed = trk_meshed_create(on->track, &(trk_meshed_desc){.mesh = scene->mesh}, error);
    on->collider = on->meshed ? trk_collider_create(on->meshed, error) : NULL;
    if (!on->collider)
        return false;
    on->width = trk_mesh_describe(trk_meshed_mesh(on->meshed, 0)).typical_width;
    return bench_surface_weld(&on->surface, on->meshed, error);
}

/* Leaves Embree out, with a note, if it is not installed. */
static bool set_up_embree(bench_run *run, course *on, trk_error *error) {
    trk_error cause = {TRK_ERROR_SYSTEM, "build with libembree-dev installed"};
#ifdef HAVE_EMBREE
    on->embree = bench_embree.create(&on->surface, NULL, &cause);
    if (on->embree)
        bench_add_note(&run->results, "rays", "embree is %s.", bench_embree.version);
#endif
    if (on->embree)
        return true;
    bench_add_note(&run->results, "rays", "Embree is left out: %s", cause.message);
    return cause.status == TRK_ERROR_SYSTEM || FAIL(error, cause.status, "%s", cause.message);
}

static void free_course(course *on) {
#ifdef HAVE_EMBREE
    if (on->embree)
        bench_embree.destroy(on->embree);
#endif
    bench_surface_free(&on->surface);
    trk_collider_destroy(on->collider);
    trk_meshed_destroy(on->meshed);
    trk_track_destroy(on->track);
    free(on);
}

/* One car that weaves from edge to edge, or else a car at a random place for every four rays. Its
 * body rolls and pitches a little. */
static void aim_rays(course *on, bool scattered) {
    const trk_mesh *mesh = trk_meshed_mesh(on->meshed, 0);
    double length = trk_mesh_describe(mesh).length, width = on->width, s = 0, lane = 0;
    uint64_t random = 1;
    for (size_t i = 0; i < RAYS; i++) {
        if (i % WHEELS == 0) {
            s = scattered ? random_between(&random, 0, length) : s + STEP * width;
            lane = scattered ? random_between(&random, -1, 1) : sin(s / (10 * width));
        }
        double along = fmod(s + (i & 2 ? 2 * HALF_WHEELBASE * width : 0), length);
        trk_sample at = trk_mesh_sample(mesh, along);
        double room = greater((lane > 0 ? at.width_left : at.width_right) - HALF_AXLE * width, 0);
        double d = lane * room + (i & 1 ? 1 : -1) * HALF_AXLE * width;
        trk_vec3 up = v3_add_scaled(at.normal, at.side, random_between(&random, -0.05, 0.05));
        up = v3_unit(v3_add_scaled(up, at.tangent, random_between(&random, -0.05, 0.05)));
        trk_vec3 axle =
            v3_add_scaled(v3_add_scaled(at.position, at.side, d), up, AXLE_HEIGHT * width);
        trk_vec3 from = v3_sub(axle, on->surface.centre);
        on->rays[i] = (wheel_ray){axle, v3_scale(up, -1)};
        on->centred_rays[i] = (bench_ray){{(float)from.x, (float)from.y, (float)from.z},
                                          {(float)-up.x, (float)-up.y, (float)-up.z},
                                          (float)(RAY_LENGTH * width)};
    }
}

/* ---- The methods ----------------------------------------------------------------------------- */

static float distance_of(const course *on, size_t ray) {
    trk_contact contact;
    return trk_collider_cast(on->collider, on->rays[ray].origin, on->rays[ray].direction,
                             RAY_LENGTH * on->width, &contact)
               ? (float)contact.distance
               : INFINITY;
}

static bool run_own(void *opaque, trk_error *error) {
    caster *state = opaque;
    (void)error;
    state->first = (state->first + BATCH) % RAYS;
    for (size_t i = 0; i < BATCH; i++)
        state->distances[i] = distance_of(state->on, state->first + i);
    return true;
}

static bool run_embree(void *opaque, trk_error *error) {
    caster *state = opaque;
    (void)error;
    state->first = (state->first + BATCH) % RAYS;
#ifdef HAVE_EMBREE
    bench_embree_cast(state->on->embree, &state->on->centred_rays[state->first], BATCH,
                      state->in_packets, state->distances);
#endif
    return true;
}

/* Nearly every wheel must find the road where the true curve has it, and where trackmesh does. A
 * few are in a fold or on a kerb's edge. */
static bool check_distances(void *opaque, trk_error *error) {
    const caster *state = opaque;
    double width = state->on->width;
    size_t off_curve = 0, different = 0;
    for (size_t i = 0; i < BATCH; i++) {
        float distance = state->distances[i], own = distance_of(state->on, state->first + i);
        off_curve += !(fabs(distance - AXLE_HEIGHT * width) < AXLE_HEIGHT * width / 4);
        different += distance != own && !(fabsf(distance - own) < 1e-3 * width);
    }
    return (off_curve <= BATCH / 20 && different <= BATCH / 200) ||
           FAIL(error, TRK_ERROR_INPUT, "of %d wheels, %zu miss the road and %zu differ", BATCH,
                off_curve, different);
}

static bool measure(bench_run *run, course *on, const char *workload, bool scattered,
                    trk_error *error) {
    static const char *const names[METHOD_COUNT] = {"trackmesh", "embree", "embree-4"};
    caster casters[METHOD_COUNT];
    bench_method methods[METHOD_COUNT];
    size_t count = on->embree ? METHOD_COUNT : 1, triangles = on->surface.triangle_count;
    aim_rays(on, scattered);
    for (size_t i = 0; i < count; i++) {
        casters[i] = (caster){.on = on, .in_packets = i == EMBREE_PACKETS};
        methods[i] = (bench_method){.result = {"rays", names[i], workload, run->options.scene,
                                               triangles, 1, "ns/ray", .peer = i != OWN},
                                    .work = BATCH,
                                    .state = &casters[i],
                                    .run = i == OWN ? run_own : run_embree,
                                    .check = check_distances};
    }
    methods[OWN].result.figures[0] = (bench_figure){
        "bytes_per_triangle", (double)trk_collider_memory(on->collider) / (double)triangles};
    bench_progress(run, "%s, %zu triangles", workload, triangles);
    if (!bench_measure(run, methods, count, SECONDS, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        bench_add_result(&run->results, &methods[i].result);
        if (i != OWN)
            bench_add_ratio(&run->results, "rays",
                            methods[i].result.timing.p50 / methods[OWN].result.timing.p50,
                            BENCH_AT_LEAST, 1, "%s, %zu triangles: %s / trackmesh", workload,
                            triangles, names[i]);
    }
    return true;
}

/* The real circuit at its error bound, or else the drawn one, which is hilly and finely cut. */
static bool measure_scene(bench_run *run, bool is_real, trk_error *error) {
    course *on = calloc(1, sizeof *on);
    if (!on)
        return fail_memory(error);
    bench_scene scene = {0};
    bool done = (is_real ? bench_real_scene_create(&scene, &run->options, error)
                         : bench_scene_create(&scene, &run->options, FINE_VERTICES, error)) &&
                set_up_course(on, &scene, error) && set_up_embree(run, on, error) &&
                measure(run, on, "driving", false, error) &&
                measure(run, on, "scattered", true, error);
    bench_scene_free(&scene);
    free_course(on);
    return done;
}

bool bench_rays(bench_run *run, trk_error *error) {
    return measure_scene(run, true, error) &&
           (run->options.track || run->options.size || measure_scene(run, false, error));
}
