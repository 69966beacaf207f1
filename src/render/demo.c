/* The demo: a banked trefoil knot whose lobes swell and whose hills roll along it. */
#include "render/demo.h"

#include "base/vec3.h"

enum { KNOT_COUNT = 72 };

/* In metres. */
static const double RADIUS = 42;
static const double WIDTH = 13;
static const double MEAN_HEIGHT = 13;
static const double BRIDGE_RISE = 8; /* half the clearance at the three crossings */
static const double WAVE_RISE = 1.6;

static const double LOBE_SWELL = 0.16; /* a share of the radius */
static const double MOST_BANK = 0.36;
static const double RADIANS_PER_SECOND = 0.7;

static void shape_knot(trk_knot *knot, size_t index, double seconds) {
    double angle = 2 * PI * (double)index / KNOT_COUNT;
    double beat = RADIANS_PER_SECOND * seconds;
    double lobe = 2 + LOBE_SWELL * sin(angle + beat);
    knot->position = (trk_vec3){
        RADIUS * (sin(angle) + lobe * sin(2 * angle)),
        RADIUS * (cos(angle) - lobe * cos(2 * angle)),
        MEAN_HEIGHT - BRIDGE_RISE * sin(3 * angle) + WAVE_RISE * sin(5 * angle - 2 * beat),
    };
    /* It always turns left, so the right edge is the higher, and most so at a lobe's tip. */
    knot->bank = -MOST_BANK * (1 - cos(3 * angle)) / 2;
}

trk_track *demo_create(const trk_read_desc *options, trk_error *error) {
    trk_read_desc chosen = options ? *options : (trk_read_desc){0};
    double half_width = (chosen.width > 0 ? chosen.width : WIDTH) / 2;
    trk_knot knots[KNOT_COUNT];
    for (size_t i = 0; i < KNOT_COUNT; i++) {
        knots[i] = (trk_knot){.width_left = half_width, .width_right = half_width};
        shape_knot(&knots[i], i, 0);
    }
    trk_path_desc path = {
        .knots = knots,
        .knot_count = KNOT_COUNT,
        .closed = chosen.closure != TRK_CLOSURE_OPEN,
        .curve = chosen.curve ? *chosen.curve : TRK_CURVE_SPLINE,
        .frame = chosen.frame ? *chosen.frame : TRK_FRAME_AUTO,
    };
    trk_path_details details = {
        .name = "demo",
        .profile = chosen.profile ? *chosen.profile : (trk_profile){.kind = TRK_PROFILE_ROAD},
    };
    trk_track *demo = trk_track_create(NULL, error);
    if (demo && trk_track_insert_path(demo, 0, &path, &details, error))
        return demo;
    trk_track_destroy(demo);
    return NULL;
}

bool demo_animate(trk_track *demo, double seconds, trk_error *error) {
    trk_path_desc path = trk_path_describe(trk_track_path(demo, 0));
    trk_knot knots[KNOT_COUNT];
    size_t count = path.knot_count < KNOT_COUNT ? path.knot_count : KNOT_COUNT;
    for (size_t i = 0; i < count; i++) {
        knots[i] = path.knots[i];
        shape_knot(&knots[i], i, seconds);
    }
    return trk_track_splice(demo, 0, 0, count, knots, count, NULL, error);
}
