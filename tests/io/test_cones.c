/* Two boundaries that are not paired point by point. */
#include <trackmesh/query.h>

#include "base/random.h"
#include "io/tracks.h"

enum { MAX_CONES = 1000 };
#define HALF_WIDTH 1.75

typedef struct cone {
    const char *tag;
    trk_vec3 at;
} cone;

typedef struct cone_list {
    cone cones[MAX_CONES];
    size_t count;
} cone_list;

/* Sets cones along a mesh's edges, at uneven steps of about `spacing`, and shuffles them. */
static void set_cones(const trk_mesh *mesh, bool closed, double spacing, uint64_t seed,
                      cone_list *list) {
    double length = trk_mesh_describe(mesh).length;
    list->count = 0;
    for (int side = -1; side <= 1; side += 2) {
        const char *tag = side > 0 ? "blue" : "yellow";
        double s = 0;
        while (s < length - spacing / 2) {
            require(list->count + 1 < MAX_CONES);
            list->cones[list->count++] = (cone){tag, trk_mesh_place(mesh, s, side * HALF_WIDTH)};
            s += spacing * random_between(&seed, 0.7, 1.3);
        }
        if (!closed)
            list->cones[list->count++] =
                (cone){tag, trk_mesh_place(mesh, length, side * HALF_WIDTH)};
    }
    for (size_t i = list->count; i > 1; i--) {
        size_t other = (size_t)random_between(&seed, 0, (double)i - 0.001);
        cone swapped = list->cones[i - 1];
        list->cones[i - 1] = list->cones[other];
        list->cones[other] = swapped;
    }
}

static trk_track *read_cones(const char *head, const cone_list *list, const char *tail) {
    growing_text text = {0};
    append(&text, "%s", head);
    for (const cone *c = list->cones; c < list->cones + list->count; c++)
        append(&text, "%s,%.4f,%.4f,0,0.01,0.01,0\n", c->tag, c->at.x, c->at.y);
    append(&text, "%s", tail);
    trk_track *track = read_text(text.bytes, NULL);
    free(text.bytes);
    return track;
}

/* The knots must lie on the true centre line, in its direction. */
static void assert_follows(const trk_track *track, const trk_mesh *truth, bool closed) {
    trk_path_desc path = path_of(track, 0);
    double length = trk_mesh_describe(truth).length;
    assert_int_equal(path.closed, closed);
    assert_near(curve_length(track), length, 0.01 * length);
    double last = NAN;
    for (const trk_knot *knot = path.knots; knot < path.knots + path.knot_count; knot++) {
        trk_location found;
        trk_mesh_locate_points(truth, (double[]){knot->position.x, knot->position.y}, 1, NULL,
                               &found);
        assert_near(found.d, 0, 0.15);
        assert_near(knot->width_left, HALF_WIDTH, 0.15);
        assert_false(remainder(found.s - last, length) <= 0);
        last = found.s;
    }
}

static void cones_in_any_order_give_the_track_that_they_were_set_along(void **state) {
    (void)state;
    static const struct {
        const char *text;
        trk_closure closure;
    } tracks[] = {
        {"0,0\n40,0\n55,15\n40,30\n25,20\n10,32\n-10,25\n-12,8\n", TRK_CLOSURE_CLOSED},
        /* A hairpin whose legs are closer than the track is wide. */
        {"0,0\n15,0\n30,0\n42,-4\n49,3\n42,10\n30,6.5\n15,6.5\n0,6.5\n-12,10\n-19,3\n-12,-4\n",
         TRK_CLOSURE_CLOSED},
        {"0,0\n75,0\n", TRK_CLOSURE_OPEN},
        {"0,0\n30,0\n42,12\n30,24\n0,24\n", TRK_CLOSURE_OPEN},
        {"0,0\n30,0\n38,8\n30,16\n10,16\n2,24\n10,32\n45,32\n", TRK_CLOSURE_OPEN},
    };
    static cone_list list;
    for (size_t t = 0; t < COUNT_OF(tracks); t++) {
        bool closed = tracks[t].closure == TRK_CLOSURE_CLOSED;
        trk_track *truth = read_text(tracks[t].text, &(trk_read_desc){.closure = tracks[t].closure,
                                                                      .width = 2 * HALF_WIDTH});
        trk_mesh *mesh = trk_mesh_create(trk_track_path(truth, 0), NULL, NULL);
        for (uint64_t seed = 1; seed <= 10; seed++) {
            set_cones(mesh, closed, seed == 1 ? 0.5 : 3, seed, &list);
            trk_track *track = read_cones(
                seed % 2 ? "" : "tag,x,y,direction,x_variance,y_variance,xy_covariance\n", &list,
                "");
            assert_follows(track, mesh, closed);
            assert_false(has_notice(track, "skipped"));
            trk_track_destroy(track);
        }
        trk_mesh_destroy(mesh);
        trk_track_destroy(truth);
    }
}

static void add_ring(cone_list *list, const char *tag, double radius, int count) {
    for (int i = 0; i < count; i++)
        list->cones[list->count++] =
            (cone){tag, {radius * cos(2 * PI * i / count), radius * sin(2 * PI * i / count), 0}};
}

static void a_loop_starts_at_its_big_orange_cones(void **state) {
    (void)state;
    static const int outer_counts[] = {24, 31}; /* facing the inner ones, and not */
    static cone_list list;
    for (size_t i = 0; i < COUNT_OF(outer_counts); i++) {
        list.count = 0;
        add_ring(&list, "Blue", 18, 24);
        add_ring(&list, "yellow_cone", 22, outer_counts[i]);
        trk_track *track = read_cones(
            "cone_type,X,Y,Z,std_X,std_Y,std_Z\n", &list,
            "big_orange,0,17.5\nbig_orange,0,22.5\ncar_start,5,20\nblue,200,0\nyellow,203,0\n");
        trk_path_desc path = path_of(track, 0);
        assert_true(path.closed);
        assert_near(curve_length(track), 40 * PI, 0.1);
        assert_vec3_near(path.knots[0].position, 0, 20, 0, 2.5);
        assert_true(path.knots[1].position.x < path.knots[0].position.x);
        assert_near(path.knots[3].width_left + path.knots[3].width_right, 4, 0.01);
        assert_vec3_near(*trk_track_get_settings(track).gate, 0, 20, 0, 0);
        assert_true(has_notice(track, "2 points of the boundaries skipped"));
        trk_track_destroy(track);
    }
}

static void columns_of_unequal_length_are_two_boundaries(void **state) {
    (void)state;
    trk_track *track =
        read_text("left_x,left_y,right_x,right_y\n0,2,0,-2\n6,2,4,-2\n12,2,8,-2\n,,12,-2\n", NULL);
    assert_near(curve_length(track), 12, 1e-6);
    assert_near(path_of(track, 0).knots[1].width_left, 2, 1e-9);
    assert_false(has_notice(track, "fix"));
    trk_track_destroy(track);
}

static void other_tags_leave_a_path_as_it_is(void **state) {
    (void)state;
    trk_track *track = read_text(
        "x,y,color\n0,0,blue\n1,0,blue\n2,0,red\n3,0,red\n4,0,yellow\n5,0,yellow\n", NULL);
    assert_int_equal(path_of(track, 0).knot_count, 6);
    assert_near(polyline_length(track, false), 5, 0);
    assert_true(has_notice(track, "4 are tagged as cones"));
    trk_track_destroy(track);
}

static void a_figure_of_eight_is_said_to_be_unsupported(void **state) {
    (void)state;
    static cone_list list;
    for (int i = 0; i < 70; i++) {
        double angle = 2 * PI * (i + 0.5) / 70;
        trk_vec3 centre = {50 * sin(angle), 22 * sin(2 * angle), 0};
        trk_vec3 left = v3_unit((trk_vec3){-44 * cos(2 * angle), 50 * cos(angle), 0});
        list.cones[list.count++] = (cone){"blue", v3_add_scaled(centre, left, HALF_WIDTH)};
        list.cones[list.count++] = (cone){"yellow", v3_add_scaled(centre, left, -HALF_WIDTH)};
    }
    trk_track *track = read_cones("", &list, "");
    assert_true(has_notice(track, "boundaries that cross or branch"));
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cones_in_any_order_give_the_track_that_they_were_set_along),
        cmocka_unit_test(a_loop_starts_at_its_big_orange_cones),
        cmocka_unit_test(columns_of_unequal_length_are_two_boundaries),
        cmocka_unit_test(other_tags_leave_a_path_as_it_is),
        cmocka_unit_test(a_figure_of_eight_is_said_to_be_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
