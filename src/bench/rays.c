/* The short rays of a car's wheels against a road with kerbs, beside Embree.
 *
 * Both get the same welded triangles and the same rays. Embree gets its rays as floats, ready made,
 * and is not asked for a unit normal, a point or a material, all of which trackmesh gives. */
#include "base/random.h"
#include "base/vec3.h"
#include "bench/peers/libraries.h"
#include "bench/subject.h"

enum { RAYS = 1 << 16, BATCH = 4096, WHEELS = 4, FINE_VERTICES = 100000 };

/* In typical widths of the track: for one of 10 m, a car at 60 m/s in steps of 1/120 s. */
#define AXLE_HEIGHT 0.035
#define RAY_LENGTH 0.06
#define WHEELBASE 0.26
#define HALF_AXLE 0.08
#define STEP 0.05

typedef struct wheels {
    const subject *road;
    const embree *embree;
    trk_vec3 origins[RAYS], directions[RAYS];
    bench_ray centred[RAYS]; /* the same, from the surface's centre */
} wheels;

typedef struct caster {
    const wheels *all;
    int packet;   /* 0 for trackmesh */
    size_t first; /* of the last sample */
    float distances[BATCH];
} caster;

/* One car that weaves from edge to edge, or else a car at a random place for every four rays. Its
 * body rolls and pitches a little. */
static void aim(wheels *all, trk_vec3 centre, bool is_scattered) {
    const trk_mesh *mesh = subject_mesh(all->road, 0);
    double length = trk_mesh_describe(mesh).length, width = all->road->width, s = 0, lane = 0;
    uint64_t random = 1;
    for (size_t i = 0; i < RAYS; i++) {
        if (i % WHEELS == 0) {
            s = is_scattered ? random_between(&random, 0, length) : s + STEP * width;
            lane = is_scattered ? random_between(&random, -1, 1) : sin(s / (10 * width));
        }
        trk_sample at = trk_mesh_sample(mesh, fmod(s + (i & 2 ? WHEELBASE * width : 0), length));
        double room = greater((lane > 0 ? at.width_left : at.width_right) - HALF_AXLE * width, 0);
        double d = lane * room + (i & 1 ? 1 : -1) * HALF_AXLE * width;
        trk_vec3 up = v3_add_scaled(at.normal, at.side, random_between(&random, -0.05, 0.05));
        up = v3_unit(v3_add_scaled(up, at.tangent, random_between(&random, -0.05, 0.05)));
        all->origins[i] =
            v3_add_scaled(v3_add_scaled(at.position, at.side, d), up, AXLE_HEIGHT * width);
        all->directions[i] = v3_scale(up, -1);
        v3_to_floats(v3_sub(all->origins[i], centre), all->centred[i].origin);
        v3_to_floats(all->directions[i], all->centred[i].direction);
        all->centred[i].length = (float)(RAY_LENGTH * width);
    }
}

static float distance_of(const wheels *all, size_t ray) {
    trk_contact contact;
    return trk_collider_cast(all->road->collider, all->origins[ray], all->directions[ray],
                             RAY_LENGTH * all->road->width, &contact)
               ? (float)contact.distance
               : INFINITY;
}

static void cast(void *state) {
    caster *own = state;
    own->first = (own->first + BATCH) % RAYS;
    if (own->packet)
        embree_cast(own->all->embree, own->all->centred + own->first, BATCH, own->packet,
                    own->distances);
    for (size_t i = 0; !own->packet && i < BATCH; i++)
        own->distances[i] = distance_of(own->all, own->first + i);
}

/* Nearly every wheel must find the road where trackmesh does and, on a built-in circuit, where the
 * true curve has it. A few are in a fold or on a kerb's edge. */
static void check(void *state) {
    const caster *own = state;
    const subject *road = own->all->road;
    size_t off_curve = 0, different = 0;
    for (size_t i = 0; i < BATCH; i++) {
        float distance = own->distances[i], ours = distance_of(own->all, own->first + i);
        off_curve += !(fabs(distance / (AXLE_HEIGHT * road->width) - 1) < 0.25);
        different += distance != ours && !(fabsf(distance - ours) < 1e-3 * road->width);
    }
    if ((off_curve > BATCH / 20 && !road->run->options.file) || different > BATCH / 200)
        bench_wrong(road->run, "of %d wheels, %zu miss the road and %zu differ", BATCH, off_curve,
                    different);
}

static bench_result *enter(const wheels *all, const char *name, int packet) {
    caster *own = bench_allocate(all->road->run, 1, sizeof *own);
    own->all = all;
    own->packet = packet;
    return bench_enter(all->road->run, (bench_method){name, cast, own, .check = check,
                                                      .work = BATCH, .peer = packet > 0});
}

static void measure(bench_run *run, size_t vertices, bool is_scattered) {
    bench_begin(run, is_scattered ? "scattered" : "driving", "ns/ray");
    bench_scene scene =
        bench_as_road(run, vertices ? bench_sized_scene(run, vertices) : bench_real_scene(run));
    wheels *all = bench_allocate(run, 1, sizeof *all);
    all->road =
        subject_create(run, scene, (subject_desc){.kind = SUBJECT_MESHED, .with_collider = true});
    const bench_triangles *welded = bench_welded(run, all->road->meshed);
    all->embree = embree_create(run, welded);
    aim(all, welded->centre, is_scattered);
    bench_result *ours = enter(all, "trackmesh", 0);
    if (all->embree) {
        enter(all, "embree", 1);
        enter(all, "embree-4", 4);
    }
    bench_measure(run, welded->count, 1.5, "%s of %zu triangles, %s", scene.title, welded->count,
                  is_scattered ? "at scattered places" : "as a car drives");
    bench_add_figure(ours, "bytes_per_triangle",
                     (double)trk_collider_memory(all->road->collider) / (double)welded->count);
    bench_ratio_of(run, bench_best_peer(run, ""), ours, AT_LEAST(1));
    bench_end(run);
}

void bench_rays(bench_run *run) {
    measure(run, run->options.size, false);
    measure(run, run->options.size, true);
    if (run->options.file || run->options.size)
        return;
    measure(run, FINE_VERTICES, false);
    measure(run, FINE_VERTICES, true);
}
