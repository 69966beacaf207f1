/* A locale with decimal commas changes no result. The build makes one in LOCPATH. */
#include <locale.h>

#include "io/tracks.h"

static char *convert(const char *from, const char *to) {
    trk_track *track = read_file(from, NULL);
    char *text = written(track, to, NULL, NULL);
    trk_track_destroy(track);
    return text;
}

static void files_are_the_same_under_decimal_commas(void **state) {
    (void)state;
    static const char *const jobs[][2] = {{SEEDS "csv/centre-line.csv", "a.json"},
                                          {SEEDS "json/track.json", "a.obj"},
                                          {SEEDS "gpx/ride.gpx", "a.csv"},
                                          {SEEDS "json/features.geojson", "a.json"}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        char *plain = convert(jobs[i][0], jobs[i][1]);
        require(setlocale(LC_NUMERIC, "de_DE"));
        char *local = convert(jobs[i][0], jobs[i][1]);
        assert_string_equal(localeconv()->decimal_point, ",");
        setlocale(LC_NUMERIC, "C");
        assert_string_equal(local, plain);
        free(plain);
        free(local);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_the_same_under_decimal_commas),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
