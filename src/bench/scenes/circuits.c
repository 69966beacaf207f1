/* The drawn circuit is a flower with S-bends laid over it. It gains petals as it grows, so that it
 * stays compact and its bends stay as tight.
 *
 * The cornered circuit is a ragged polygon round the origin, with a parabola in each corner. */
#include "bench/scenes/circuits.h"

#include "base/random.h"
#include "base/vec3.h"

enum { ARC_STEPS = 4096 };
#define KNOT_SPACING 20.0
#define PETAL_DEPTH 0.5    /* as a share of the mean radius */
#define PETAL_LENGTH 240.0 /* p petals take p^3 times this, which keeps their tips round */

typedef struct wave {
    double amplitude;
    double knots; /* to a period, roughly */
} wave;

static const wave BENDS = {10, 11}, HILLS = {6, 29}, BANK = {0.15, 13};
static const wave LEFT_WIDTH = {1, 7}, RIGHT_WIDTH = {1, 17};
#define MEAN_HALF_WIDTH 5.0

/* A whole number of periods fits the loop. */
static double wave_at(wave shape, size_t knot, size_t count) {
    double periods = ceil((double)count / shape.knots);
    return shape.amplitude * sin(2 * PI * periods * (double)knot / (double)count);
}

static trk_vec3 flower_at(double petals, double step) {
    double angle = 2 * PI * step / ARC_STEPS;
    double radius = 1 + PETAL_DEPTH * sin(petals * angle);
    return (trk_vec3){radius * cos(angle), radius * sin(angle), 0};
}

static void place_knots(trk_knot *knots, size_t count) {
    double length = KNOT_SPACING * (double)count;
    double petals = floor(cbrt(length / PETAL_LENGTH));
    double arc[ARC_STEPS + 1] = {0};
    for (int i = 0; i < ARC_STEPS; i++)
        arc[i + 1] = arc[i] + v3_distance(flower_at(petals, i), flower_at(petals, i + 1));

    int step = 0;
    for (size_t i = 0; i < count; i++) {
        double along = arc[ARC_STEPS] * (double)i / (double)count;
        while (arc[step + 1] <= along)
            step++;
        double exact_step = step + (along - arc[step]) / (arc[step + 1] - arc[step]);
        trk_vec3 point = flower_at(petals, exact_step);
        trk_vec3 ahead = v3_unit(v3_sub(flower_at(petals, exact_step + 1), point));
        double bend = wave_at(BENDS, i, count);
        trk_vec3 offset = {-ahead.y * bend, ahead.x * bend, wave_at(HILLS, i, count)};
        knots[i] = (trk_knot){.position = v3_add_scaled(offset, point, length / arc[ARC_STEPS]),
                              .width_left = MEAN_HALF_WIDTH + wave_at(LEFT_WIDTH, i, count),
                              .width_right = MEAN_HALF_WIDTH + wave_at(RIGHT_WIDTH, i, count),
                              .bank = wave_at(BANK, i, count)};
    }
}

void bench_circuit(trk_knot *knots, size_t count) {
    place_knots(knots, count);
    for (size_t i = 0; i < count; i++) {
        trk_vec3 before = knots[(i + count - 1) % count].position;
        trk_vec3 after = knots[(i + 1) % count].position;
        knots[i].out = v3_scale(v3_sub(after, before), 1.0 / 6);
        knots[i].in = v3_scale(knots[i].out, -1);
        knots[i].flags = TRK_KNOT_IN | TRK_KNOT_OUT;
    }
}

static double noisy(double value, double noise, uint64_t *random) {
    return value + random_between(random, -noise, noise);
}

enum { CORNERS = BENCH_CORNERED_KNOTS / 2 };
#define MEAN_RADIUS 600.0
#define LEAST_RADIUS 18.0 /* of all corners but the hairpin */

static void place_polygon(trk_vec3 points[CORNERS], uint64_t *random) {
    static const wave LOBES = {0.3, 9};
    for (size_t i = 0; i < CORNERS; i++) {
        double angle = 2 * PI * noisy((double)i, 0.35, random) / CORNERS;
        double radius = i == 0 ? 1.25 : noisy(1 + wave_at(LOBES, i, CORNERS), 0.2, random);
        points[i] = v3_scale((trk_vec3){cos(angle), sin(angle), 0}, MEAN_RADIUS * radius);
    }
}

void bench_cornered_circuit(trk_knot knots[BENCH_CORNERED_KNOTS], double hairpin_radius) {
    uint64_t random = 1;
    trk_vec3 points[CORNERS];
    place_polygon(points, &random);
    for (size_t i = 0; i < CORNERS; i++) {
        trk_vec3 before = v3_sub(points[i], points[(i + CORNERS - 1) % CORNERS]);
        trk_vec3 after = v3_sub(points[(i + 1) % CORNERS], points[i]);
        double room = 0.45 * lesser(v3_length(before), v3_length(after));
        before = v3_unit(before);
        after = v3_unit(after);
        /* A parabola that starts `reach` from the corner has the radius reach / sharpness. */
        double half_turn = acos(v3_dot(before, after)) / 2;
        double sharpness = tan(half_turn) / cos(half_turn);
        double reach = greater(random_between(&random, 0.15, 1) * room, LEAST_RADIUS * sharpness);
        reach = lesser(i == 0 ? hairpin_radius * sharpness : reach, room);
        trk_knot knot = {.width_left = MEAN_HALF_WIDTH,
                         .width_right = MEAN_HALF_WIDTH,
                         .flags = TRK_KNOT_IN | TRK_KNOT_OUT};
        trk_knot *entry = &knots[2 * i], *leaving = entry + 1;
        *entry = *leaving = knot;
        entry->position = v3_add_scaled(points[i], before, -reach);
        entry->out = v3_scale(before, 2 * reach / 3);
        leaving->position = v3_add_scaled(points[i], after, reach);
        leaving->in = v3_scale(after, -2 * reach / 3);
    }
    for (size_t i = 1; i < BENCH_CORNERED_KNOTS; i += 2) {
        trk_knot *next = &knots[(i + 1) % BENCH_CORNERED_KNOTS];
        knots[i].out = v3_scale(v3_sub(next->position, knots[i].position), 1.0 / 3);
        next->in = v3_scale(knots[i].out, -1);
    }
}
