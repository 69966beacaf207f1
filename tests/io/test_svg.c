/* SVG. */
#include "io/tracks.h"

#define SVG(inside) "<svg xmlns='http://www.w3.org/2000/svg'>" inside "</svg>"
#define PATH(data) SVG("<path d='" data "'/>")

#define PARABOLA 22.955871493926380 /* y = x (20 - x) / 20 from 0 to 20: 10 (sqrt 2 + asinh 1) */
#define ELLIPSE 96.884482205476762  /* of half-axes 20 and 10 */

static void every_command_gives_its_length_and_its_end(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double length, x, y; /* of the last knot, with y up */
        bool closed;
    } cases[] = {
        {PATH("M1 1 4 5 L4,15 H14 V20"), 30, 14, -20, false},
        {PATH("m1 1 3 4l0 10h10v5"), 30, 14, -20, false},
        {PATH("M0 0l.3.4-3e-1-4E-1.6.8"), 2, 0.6, -0.8, false},
        {PATH("M0 0h30v40z"), 120, 30, -40, true},
        {PATH("M0 0h30v40L0 0Z"), 120, 30, -40, true},
        {PATH("M0 0h30v40L0 0"), 120, 30, -40, true},
        {PATH("M0 0Q10 10 20 0T40 0t20 0"), 3 * PARABOLA, 60, 0, false},
        {PATH("M0 0C10 10 20 10 30 0S50-10 60 0s20 10 30 0"), 4.5 * PARABOLA, 90, 0, false},
        {PATH("M0 0H5S10 0 20 0T30 0"), 30, 30, 0, false},
        {PATH("M10 0A10 10 0 0 1 0 10"), 5 * PI, 0, -10, false},
        {PATH("M10 0A10 10 0 1 1 0 10"), 15 * PI, 0, -10, false},
        {PATH("M0 0a1 1 0 0020 0"), 10 * PI, 20, 0, false},
        {PATH("M0 0A20 10 90 0 1 0 40"), ELLIPSE / 2, 0, -40, false},
        {PATH("M0 0A0 5 0 0 1 3 4"), 5, 3, -4, false},
        {SVG("<polyline points='0,0 3,4 3 14'/>"), 15, 3, -14, false},
        {SVG("<polygon points='0,0 30,0 30,40'/>"), 120, 30, -40, true},
        {SVG("<line x2='0.5in' y2='14'/>"), 50, 48, -14, false},
        {SVG("<rect width='30' height='40'/>"), 140, 30, 0, true},
        {SVG("<rect width='100' height='40' rx='20'/>"), 120 + 40 * PI, 80 + 10 * M_SQRT2,
         10 * M_SQRT2 - 20, true},
        {SVG("<ellipse rx='20' ry='10'/>"), ELLIPSE, 10 * M_SQRT2, 5 * M_SQRT2, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        trk_path_desc path = path_of(track, 0);
        trk_vec3 end = path.knots[path.knot_count - 1].position;
        double length = curve_length(track);
        if (fabs(length / cases[i].length - 1) > 2e-5 || path.closed != cases[i].closed ||
            hypot(end.x - cases[i].x, end.y - cases[i].y) > 1e-9)
            fail_msg("%s: %g long, to %g, %g", cases[i].text, length, end.x, end.y);
        trk_track_destroy(track);
    }
}

static void an_arc_goes_round_the_centre_that_its_flags_choose(void **state) {
    (void)state;
    static const struct {
        const char *text;
        trk_vec3 centre;
    } cases[] = {{PATH("M10 0A10 10 0 0 1 0 10"), {0, 0, 0}},
                 {PATH("M10 0A10 10 0 1 0 0 10"), {0, 0, 0}},
                 {PATH("M10 0A10 10 0 0 0 0 10"), {10, -10, 0}},
                 {PATH("M10 0A10 10 30 1 1 0 10"), {10, -10, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        trk_path_desc path = path_of(track, 0);
        assert_true(path.knot_count > 2);
        for (size_t k = 0; k < path.knot_count; k++)
            assert_near(v3_distance(path.knots[k].position, cases[i].centre), 10, 1e-9);
        trk_track_destroy(track);
    }
}

static void curves_stay_handles_round_a_loop(void **state) {
    (void)state;
    trk_track *track = read_text(PATH("M0 0C0 10 20 10 20 0c0-5-20-7-20.0001 0z"), NULL);
    trk_path_desc path = path_of(track, 0);
    assert_int_equal(path.knot_count, 2);
    assert_true(path.closed);
    assert_vec3_near(path.knots[0].out, 0, -10, 0, 0);
    assert_vec3_near(path.knots[0].in, 0, 7, 0, 0.001);
    assert_int_equal(path.knots[0].flags, TRK_KNOT_IN | TRK_KNOT_OUT);
    trk_track_destroy(track);

    track = read_text(PATH("M0 0C40 40 40-40 0 0Z"), NULL);
    assert_vec3_near(path_of(track, 0).knots[1].position, 30, 0, 0, 0);
    trk_track_destroy(track);
}

static void transforms_apply_from_the_inside_out(void **state) {
    (void)state;
#define MOVED(transform) SVG("<path d='M0 0L1 2' transform='" transform "'/>")
    static const struct {
        const char *text;
        double x, y; /* with y down */
    } cases[] = {
        {MOVED("translate(5)"), 6, 2},
        {MOVED("translate(5,1) scale(2)"), 7, 5},
        {MOVED("scale(2 3),translate(5 1)"), 12, 9},
        {MOVED("rotate(90)"), -2, 1},
        {MOVED("rotate (90, 1, 0)"), -1, 0},
        {MOVED("skewX(45)"), 3, 2},
        {MOVED("skewY(45)"), 1, 3},
        {MOVED("matrix(1 2 3 4 5 6)"), 12, 16},
        {SVG("<g transform='scale(9)'/><g transform='scale(2)'><a transform='translate(1 1)'><path "
             "d='M0 0L1 2'/></a></g>"),
         4, 6},
        {SVG("<svg x='5' width='40' height='20' viewBox='1 0 10 10'><path d='M0 0L1 2'/></svg>"),
         15, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        const trk_knot *knots = path_of(track, 0).knots;
        assert_vec3_near(knots[1].position, cases[i].x, -cases[i].y, 0, 1e-12);
        assert_near(
            v3_distance(v3_scale(knots[1].in, 3), v3_sub(knots[0].position, knots[1].position)), 0,
            1e-12);
        trk_track_destroy(track);
    }
}

static void only_what_is_drawn_is_read(void **state) {
    (void)state;
    trk_track *track = read_text(
        SVG("<defs><path d='M0 0h1'/></defs><rect width='500' height='500'/><use href='#a'/>"
            "<g style='fill:red; display: none'><g><path d='M0 0h1'/></g></g>"
            "<path id='main' d='M0 0h30v40zm0 5h7M9 9'/>"),
        NULL);
    assert_int_equal(trk_track_describe(track).path_count, 2);
    assert_string_equal(trk_track_details(track, 1).name, "main");
    assert_vec3_near(path_of(track, 1).knots[1].position, 7, -5, 0, 0);
    assert_true(has_notice(track, "1 shape skipped"));
    trk_track_destroy(track);
}

static void clones_are_drawn_where_they_are_put_and_once_at_one_place(void **state) {
    (void)state;
    trk_track *track = read_text(
        SVG("<use href='#a' x='5' transform='scale(2)'/><use href='#a'/><use href='#a'/>"
            "<use href='#s' y='100' width='30' height='30'/><use href='#a' x='9' class='off'/>"
            "<symbol id='s' viewBox='0 0 10 10'><path d='M0 0h10'/></symbol>"
            "<defs><path id='a' d='M0 0h7'/></defs><style>.off{display:none}</style>"),
        NULL);
    require(trk_track_describe(track).path_count == 3);
    assert_vec3_near(path_of(track, 0).knots[1].position, 24, 0, 0, 0);
    assert_vec3_near(path_of(track, 1).knots[1].position, 7, 0, 0, 0);
    assert_vec3_near(path_of(track, 2).knots[1].position, 30, -100, 0, 0);
    trk_track_destroy(track);
    assert_refused(SVG("<g id='a'><use href='#a'/><use href='#a'/></g>"), NULL, TRK_ERROR_LIMIT,
                   "hold themselves");
    assert_refused(SVG("<use href='other.svg#a'/>"), NULL, TRK_ERROR_INPUT, "another file");
}

static void faults_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {SVG("<text>a</text>"), "it draws no path"},
        {PATH("L1 1"), "a path must start with M"},
        {PATH("M0 0C1 1 2 2"), "line 1: a path cannot be read from \"C1 1 2 2\" on"},
        {PATH("M0 0h1v1z 5 5"), "from \"5 5\" on"},
        {PATH("M0 0A1 1 0 2 0 1 1"), "from \"A1"},
        {SVG("<polygon points='0 0 1 1 x'/>"), "the points cannot be read"},
        {MOVED("spin(3)"), "\"spin(3)\" is not a transform"},
        {MOVED("scale()"), "is not a transform"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
    assert_refused(MOVED("scale(1e300) scale(1e300)"), NULL, TRK_ERROR_LIMIT, "too large");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_gives_its_length_and_its_end),
        cmocka_unit_test(an_arc_goes_round_the_centre_that_its_flags_choose),
        cmocka_unit_test(curves_stay_handles_round_a_loop),
        cmocka_unit_test(transforms_apply_from_the_inside_out),
        cmocka_unit_test(only_what_is_drawn_is_read),
        cmocka_unit_test(clones_are_drawn_where_they_are_put_and_once_at_one_place),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
