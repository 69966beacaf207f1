/* A program that has chosen a locale with a decimal comma still gets points from the DLL. */
#include <locale.h>
#include <trackmesh/io.h>

#include "support/test.h"

static void numbers_are_read_and_written_with_points(void **state) {
    (void)state;
    require(setlocale(LC_ALL, "German"));
    assert_string_equal(localeconv()->decimal_point, ",");
    static const char text[] = "{\"paths\": [{\"knots\": [{\"position\": [0, 0], \"width\": 2.5}, "
                               "{\"position\": [10.123456789012345678901234, 1e-300]}]}]}";
    trk_track *track = trk_track_read_memory(text, sizeof text - 1, "a.track.json", NULL, NULL);
    require(track && trk_track_write(track, "locale.track.json", NULL, NULL));
    trk_track_destroy(track);
    track = trk_track_read("locale.track.json", NULL, NULL);
    require(track);
    const trk_knot *knots = trk_path_describe(trk_track_path(track, 0)).knots;
    assert_near(knots[0].width_left, 1.25, 0);
    assert_near(knots[1].position.x, 10.123456789012345678901234, 0);
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_read_and_written_with_points)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
