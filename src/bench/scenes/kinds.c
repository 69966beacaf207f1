/* Writing a file of each kind, with what makes that kind hard: the spacing of its points, its noise
 * and rounding, its stops and its folds. */
#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/scenes/circuits.h"
#include "bench/scenes/scenes.h"

static double noise(uint64_t *random, double size) {
    return random_between(random, -size, size);
}

/* Most are near 1, and a few are `factor` times greater or less. */
static double skewed(uint64_t *random, double factor) {
    double power = noise(random, 0.5);
    return pow(factor, power + noise(random, 0.5));
}

static trk_vec3 shaken(trk_vec3 point, double size, uint64_t *random) {
    point.x += noise(random, size);
    point.y += noise(random, size);
    return point;
}

static double degrees(double metres) {
    return metres / BENCH_METRES_PER_DEGREE;
}

/* A point every 5 m. Each width runs straight between measurements, and is greatest at the start,
 * where the hairpin is. */
static void write_survey(FILE *out, const trk_mesh *circuit) {
    enum { KNOTS_A_MEASUREMENT = 8 };
    double length = trk_mesh_describe(circuit).length;
    double from[2] = {0}, to[2] = {0};
    int count = (int)round(length / 5);
    uint64_t random = 1;
    fputs("x,y,width_left,width_right\n", out);
    for (int i = 0; i < count; i++) {
        double s = length * i / count, widths[2];
        double share = (double)(i % KNOTS_A_MEASUREMENT) / KNOTS_A_MEASUREMENT;
        double usual = 4.7 + 2.3 * exp(-pow(lesser(s, length - s) / 120, 2));
        for (int side = 0; side < 2; side++) {
            if (share == 0) {
                from[side] = to[side];
                to[side] = 0.7 * from[side] + noise(&random, 0.12) * skewed(&random, 8);
            }
            widths[side] = usual + from[side] + (to[side] - from[side]) * share;
        }
        trk_vec3 at = shaken(trk_mesh_sample(circuit, s).position, 0.001, &random);
        fprintf(out, "%.6f,%.6f,%.3f,%.3f\n", at.x, at.y, widths[0], widths[1]);
    }
}

/* The drawn circuit without its handles, and three times as large: a knot every 60 m. */
static void write_drawn(FILE *out, const trk_mesh *circuit) {
    (void)circuit;
    trk_knot knots[25];
    bench_circuit(knots, COUNT_OF(knots));
    uint64_t random = 1;
    fputs("x,y,z,width,bank_rad\n", out);
    for (size_t i = 0; i <= COUNT_OF(knots); i++) {
        trk_knot *knot = &knots[i % COUNT_OF(knots)];
        if (i < COUNT_OF(knots))
            knot->position = shaken(v3_scale(knot->position, 3), 20, &random);
        fprintf(out, "%.0f,%.0f,%.0f,%.0f,%.2f\n", knot->position.x, knot->position.y,
                knot->position.z, 1.3 * (knot->width_left + knot->width_right), 2 * knot->bank);
    }
}

/* Traced by hand: a point wherever the road has turned some degrees, and few on a straight. */
static void write_map(FILE *out, const trk_mesh *circuit) {
    enum { LEAST_STEP = 7 };
    int length = (int)trk_mesh_describe(circuit).length;
    trk_sample first = trk_mesh_sample(circuit, 0), last = first;
    double turn = 0, step = 0;
    uint64_t random = 1;
    fputs("{\"type\": \"LineString\", \"coordinates\": [", out);
    for (int s = 0; s < length - LEAST_STEP; s += LEAST_STEP) {
        trk_sample at = trk_mesh_sample(circuit, s);
        if (v3_dot(at.tangent, last.tangent) > cos(turn) && at.s - last.s < step)
            continue;
        trk_vec3 point = shaken(at.position, s > 0 ? 0.5 : 0, &random);
        fprintf(out, "[%.6f, %.6f], ", degrees(point.x), degrees(point.y));
        last = at;
        turn = 0.15 * skewed(&random, 3);
        step = 90 * skewed(&random, 4);
    }
    fprintf(out, "[%.6f, %.6f]]}\n", degrees(first.position.x), degrees(first.position.y));
}

/* One path of cubics, some 500 units across. The hairpin has no length, and is a kink. */
static void write_svg(FILE *out, const trk_mesh *circuit) {
    (void)circuit;
    static const double SCALE = 0.3;
    trk_knot knots[BENCH_CORNERED_KNOTS];
    bench_cornered_circuit(knots, 0);
    fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\"><path d=\"M %.3f %.3f C",
            SCALE * knots->position.x, SCALE * knots->position.y);
    for (size_t i = 1; i < COUNT_OF(knots); i++) {
        const trk_knot *from = &knots[i], *to = &knots[(i + 1) % COUNT_OF(knots)];
        trk_vec3 points[] = {v3_add(from->position, from->out), v3_add(to->position, to->in),
                             to->position};
        for (size_t k = 0; k < COUNT_OF(points); k++)
            fprintf(out, " %.3f %.3f", SCALE * points[k].x, SCALE * points[k].y);
    }
    fputs(" Z\"/></svg>\n", out);
}

static void write_hairpin(FILE *out, const trk_mesh *circuit) {
    (void)circuit;
    static const char example[] = {
#include HAIRPIN_EXAMPLE
    };
    fwrite(example, 1, sizeof example, out);
}

/* A handheld receiver on trails round a park, in several segments. Its steps are from 2 m to over
 * 200, and the shorter they are the more they turn, up to doubling back. Its heights are coarse and
 * noisy. */
static void write_ride(FILE *out, const trk_mesh *circuit) {
    (void)circuit;
    static const int segments[] = {280, 40, 150, 5, 320, 110};
    trk_vec3 at = {0, 0, 100};
    double heading = 0, pace = 0;
    uint64_t random = 1;
    fputs("<gpx version=\"1.1\"><trk>\n", out);
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        fputs("<trkseg>\n", out);
        for (int k = 0; k < segments[i]; k++) {
            fprintf(out, "<trkpt lat=\"%.6f\" lon=\"%.6f\"><ele>%.1f</ele></trkpt>\n",
                    degrees(at.y), degrees(at.x), round(2 * at.z) / 2);
            pace = 0.7 * pace + noise(&random, 1.4);
            double step = clamp(20 * exp(pace) * skewed(&random, 3), 1.5, 350);
            double turn = noise(&random, 4.5 / sqrt(step));
            heading += step / 500 + clamp(turn * skewed(&random, 4), -3.1, 3.1);
            at = v3_add(at, (trk_vec3){step * cos(heading), step * sin(heading), 0});
            double climb = noise(&random, 0.8 + 0.04 * step);
            at.z += climb * skewed(&random, 4);
        }
        fputs("</trkseg>\n", out);
    }
    fputs("</trk></gpx>\n", out);
}

/* A lap at 20 Hz, in uneven steps. The car stands at the start, half way and at the end, while its
 * fix wanders by centimetres and often repeats, as it is rounded to about 2 cm. */
static void write_log(FILE *out, const trk_mesh *circuit) {
    enum { STOPS = 3, STANDING_FIXES = 100 };
    static const double PERIOD = 0.05, GRID = 0.018, ACCELERATION = 4;
    double half = 0.49 * trk_mesh_describe(circuit).length, s = 0, speed = 0;
    trk_vec3 drift = {0};
    uint64_t random = 1;
    fputs("time,lat,lon,altitude\n", out);
    for (int fix = 0, stop = 0, stood = 0; stop < STOPS; fix++) {
        trk_sample at = trk_mesh_sample(circuit, s);
        drift = shaken(v3_scale(drift, 0.998), 0.02, &random);
        drift.z += noise(&random, 0.015);
        trk_vec3 point = v3_add(at.position, drift);
        fprintf(out, "%.2f,%.9f,%.9f,%.2f\n", fix * PERIOD, degrees(GRID * round(point.y / GRID)),
                degrees(GRID * round(point.x / GRID)), point.z + 5 * sin(s / 400));
        double to_stop = greater(stop * half - s, 0);
        double limit = lesser(sqrt(2 * ACCELERATION * to_stop), sqrt(12 / at.curvature));
        speed = lesser(lesser(speed + ACCELERATION * PERIOD, limit), 28);
        s += speed * PERIOD * skewed(&random, 2);
        stood = to_stop > 0 ? 0 : stood + 1;
        stop += stood == STANDING_FIXES;
    }
}

const bench_kind bench_kinds[] = {
    {"surveyed", "a surveyed circuit", 3.5, write_survey, .hairpin = 6},
    {"fitted", "the same, fitted to 0.25 m", 3.5, write_survey, .hairpin = 6, .fit = 0.25},
    {"drawn", "25 drawn knots", 3, .write = write_drawn},
    {"map", "a circuit traced on a map", 2.5, write_map, .hairpin = 18},
    {"svg", "an SVG drawing", 2.5, .write = write_svg},
    {"hairpin", "the hairpin example", 1.5, .write = write_hairpin},
    {"ride", "a GPX ride", 1.5, .write = write_ride},
    {"log", "a GPS log with stops", 1, write_log, .hairpin = 18},
    {"surveyed-360", "a survey at 360 steps a span", 5, write_survey, .hairpin = 2.5, .steps = 360},
    {0}};

bench_scene bench_kind_scene(bench_run *run, const bench_kind *kind) {
    trk_knot knots[BENCH_CORNERED_KNOTS];
    bench_cornered_circuit(knots, kind->hairpin);
    trk_path_desc circuit = {.knots = knots, .knot_count = COUNT_OF(knots), .closed = true};
    FILE *out = bench_begin_text(run);
    kind->write(out, bench_mesh(run, &circuit, NULL));
    bench_text text = bench_end_text(run, out);
    trk_read_desc desc = {.profile = &run->options.mesh.profile};
    trk_track *track = bench_own_track(
        run, trk_track_read_memory(text.bytes, text.size, kind->workload, &desc, &run->error));
    if (kind->fit > 0)
        bench_require(run,
                      trk_track_shape(track, &(trk_shape_desc){.fit = &kind->fit}, &run->error));
    return bench_scene_of(run, track, kind->title);
}
