/* Tracks that grow as rows arrive. */
#include "viewer/live/growth.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/scratch.h"

typedef struct follower {
    feed from;
    editor ed;
} follower;

static follower follow(const char *file) {
    follower f = {0};
    require(editor_open(&f.ed, trk_track_create(NULL, NULL), &(trk_mesh_desc){.subdivisions = 4},
                        NULL));
    require(feed_open(&f.from, file, &(trk_read_desc){0}, NULL));
    return f;
}

static void catch_up(follower *f) {
    do
        assert_true(grow_track(&f->from, &f->ed, 0, NULL));
    while (f->from.behind);
}

static void finish(follower *f) {
    feed_stop(&f->from);
    editor_close(&f->ed);
}

static void half_a_row_waits_and_a_bad_row_is_counted(void **state) {
    (void)state;
    write_text("log.csv", "x,y,speed\n0,0,1\n10,0,2\n2");
    follower f = follow("log.csv");
    catch_up(&f);
    assert_near(model_length(&f.ed.model, 0), 10, 1e-3);
    append_text("log.csv", "0,0,3\n30,oops,4\n40,0,5\n");
    catch_up(&f);
    assert_int_equal(f.from.row_count, 4);
    assert_int_equal(f.from.bad_row_count, 1);
    assert_near(model_length(&f.ed.model, 0), 40, 1e-3);
    assert_near(model_path(&f.ed.model, 0).knots[2].position.x, 20, 0);
    assert_near(trk_track_details(f.ed.model.track, 0).channels[0].values[3], 5, 0);
    finish(&f);
}

static void a_path_column_grows_named_paths(void **state) {
    (void)state;
    write_text("log.csv", "path,x,y\nmain,0,0\nmain,50,0\npit,0,9\n");
    follower f = follow("log.csv");
    catch_up(&f);
    append_text("log.csv", "main,100,0\npit,30,9\n");
    catch_up(&f);
    require(f.ed.model.path_count == 2);
    assert_string_equal(trk_track_details(f.ed.model.track, 0).name, "main");
    assert_string_equal(trk_track_details(f.ed.model.track, 1).name, "pit");
    assert_near(model_length(&f.ed.model, 0), 100, 1e-3);
    assert_near(model_length(&f.ed.model, 1), 30, 1e-3);
    finish(&f);
}

static void a_silent_pipe_is_not_waited_for_and_its_end_completes_the_last_row(void **state) {
    (void)state;
    int ends[2];
    require(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    follower f = follow("-");
    catch_up(&f);
    assert_int_equal(f.ed.model.path_count, 0);
    dprintf(ends[1], "0,0\n25,0");
    close(ends[1]);
    catch_up(&f);
    assert_null(f.from.reader);
    assert_near(model_length(&f.ed.model, 0), 25, 1e-3);
    close(ends[0]);
    finish(&f);
}

static void a_named_pipe_is_followed_before_it_has_a_writer(void **state) {
    (void)state;
    require(mkfifo("pipe", S_IRUSR | S_IWUSR) == 0);
    follower f = follow("pipe");
    catch_up(&f);
    append_text("pipe", "0,0\n");
    catch_up(&f);
    append_text("pipe", "25,0\n");
    catch_up(&f);
    assert_near(model_length(&f.ed.model, 0), 25, 1e-3);
    finish(&f);
}

static void a_log_that_is_started_again_starts_a_new_track(void **state) {
    (void)state;
    write_text("log.csv", "0,0\n10,0\n20,0\n30,0\n");
    follower f = follow("log.csv");
    catch_up(&f);
    write_text("log.csv", "0,0\n0,7\n");
    catch_up(&f);
    assert_near(model_length(&f.ed.model, 0), 7, 1e-3);
    write_text("next.csv", "0,0\n0,100\n0,200\n0,300\n");
    require(rename("next.csv", "log.csv") == 0);
    catch_up(&f);
    assert_near(model_length(&f.ed.model, 0), 300, 1e-3);
    write_text("log.csv", "0,0\n0,1000\n0,2000\n0,3000\n0,4000\n");
    catch_up(&f);
    assert_near(model_length(&f.ed.model, 0), 4000, 1e-2);
    finish(&f);
}

static void a_row_rebuilds_as_little_of_a_long_track_as_of_a_short_one(void **state) {
    (void)state;
    enum { ROWS = 100000, WATCHED = 300 };
    FILE *log = fopen("log.csv", "w");
    require(log);
    follower f = follow("log.csv");
    size_t rebuilt[2] = {0, 0};
    for (int row = 0; row < ROWS; row++) {
        fprintf(log, "%d,%.2f\n", 5 * row, 20 * sin(row / 10.0));
        bool early = row >= WATCHED && row < 2 * WATCHED;
        bool late = row >= ROWS - WATCHED;
        if (row >= 2 * WATCHED && row < ROWS - WATCHED - 1)
            continue;
        uint64_t before = row > 0 ? trk_mesh_describe(model_mesh(&f.ed.model, 0)).revision : 0;
        fflush(log);
        catch_up(&f);
        const trk_mesh *mesh = model_mesh(&f.ed.model, 0);
        size_t slots = early || late ? trk_mesh_describe(mesh).slot_count : 0;
        for (size_t id = 0; id < slots; id++)
            rebuilt[late] += trk_mesh_revisions(mesh)[id] > before;
    }
    assert_int_equal(model_knot_count(&f.ed.model), ROWS);
    assert_in_range(rebuilt[0], WATCHED, 3 * WATCHED);
    assert_in_range(rebuilt[1], WATCHED, 3 * WATCHED);
    fclose(log);
    finish(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(half_a_row_waits_and_a_bad_row_is_counted),
        scratch_test(a_path_column_grows_named_paths),
        scratch_test(a_silent_pipe_is_not_waited_for_and_its_end_completes_the_last_row),
        scratch_test(a_named_pipe_is_followed_before_it_has_a_writer),
        scratch_test(a_log_that_is_started_again_starts_a_new_track),
        scratch_test(a_row_rebuilds_as_little_of_a_long_track_as_of_a_short_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
