/* The whole program with all of its threads at work. CI also runs this under ThreadSanitizer, which
 * ends the viewer with another status than 0 if it sees a race. */
#include <glob.h>
#include <stdio.h>

#include "viewer/routines.h"

static bool has_recovery_file(void) {
    glob_t found;
    bool any = glob("trackmesh/*.track.json", 0, NULL, &found) == 0;
    globfree(&found);
    return any;
}

static void a_track_is_loaded_edited_checked_kept_and_uploaded_at_once(void **state) {
    (void)state;
    FILE *padded = fopen("large.csv", "w"); /* so large that it is read in the background */
    require(padded);
    for (int i = 0; i < 3000; i++)
        fprintf(padded, "%g,0%800s\n", i / 10.0, "");
    fclose(padded);
    open_viewer("--size 900x400 --width 10 --strategy worker large.csv");
    WAIT_FOR(title_has("large.csv"));
    for (int i = 0; i < 6; i++) {
        xdotool("key ctrl+a Prior");
        assert_near(pick(scene_centre()).z, 0.5 * (i + 1), 1e-3);
    }
    WAIT_FOR(has_recovery_file() && !find_control("making the ground").found);
    xdotool("key ctrl+q d");
    expect_exit(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desktop_test(a_track_is_loaded_edited_checked_kept_and_uploaded_at_once),
    };
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
