/* The jobs, all at once beside the editing. CI also runs this under ThreadSanitizer. */
#include <trackmesh/ground.h>
#include <unistd.h>

#include "viewer/document/loader.h"
#include "viewer/edit/fixture.h"
#include "viewer/edit/ground.h"
#include "viewer/edit/problems.h"
#include "viewer/edit/recovery.h"
#include "viewer/edit/reshape.h"
#include "viewer/edit/settings.h"

/* What a window keeps. Its clock leaps, so that no job rests. */
typedef struct window {
    editor ed;
    problem_watch problems;
    recovery kept;
    ground_watch ground;
    landscape *land;
    double now;
} window;

/* Returns whether any job has work left. */
static bool turn(window *w) {
    landscape *land;
    w->now += 1000;
    problems_update(&w->problems, &w->ed.model, w->now);
    assert_true(recovery_update(&w->kept, &w->ed, NULL, w->now, NULL));
    ground_news news = ground_update(&w->ground, &w->ed.model, GROUND_NEEDED, w->now, &land);
    assert_int_not_equal(news, GROUND_FAILED);
    if (news == GROUND_NEW) {
        landscape_destroy(w->land);
        w->land = land;
    }
    usleep(500);
    return w->problems.working || w->ground.working || w->kept.writer.job.busy;
}

static void settle(window *w) {
    while (turn(w))
        continue;
}

static void close_window(window *w) {
    problems_close(&w->problems);
    recovery_close(&w->kept);
    ground_close(&w->ground);
    landscape_destroy(w->land);
    editor_close(&w->ed);
}

static void lift(editor *ed, double by) {
    editor_select_all(ed);
    assert_true(editor_reshape(ed, 0, &(reshaping){.shift.z = by}, NULL));
    history_end_step(&ed->history);
}

static double height_beside_ring(const window *w) {
    require(w->land);
    return trk_ground_height(landscape_describe(w->land).ground, 35.2, 0, NULL);
}

static void every_job_ends_with_the_track_as_the_last_edit_left_it(void **state) {
    (void)state;
    window w = {.ed = open_ring(24, 30)};
    for (int i = 0; i < 60; i++) {
        lift(&w.ed, 0.5);
        turn(&w);
    }
    settle(&w);
    assert_near(height_beside_ring(&w), 30, 0.2);
    assert_true(w.problems.report && problems_are_current(&w.problems, &w.ed.model));
    assert_true(trk_track_write(w.ed.model.track, "expected.track.json", NULL, NULL));
    assert_true(files_match(w.kept.file.track, "expected.track.json"));
    close_window(&w);
}

static void the_ground_goes_at_once_with_its_track_or_its_setting(void **state) {
    (void)state;
    window w = {.ed = open_ring(24, 30)};
    lift(&w.ed, 7);
    settle(&w);
    assert_true(editor_set_settings(&w.ed, &(trk_track_settings){.ground = TRK_GROUND_OFF}, NULL));
    turn(&w);
    assert_null(w.land);
    assert_true(editor_undo(&w.ed, NULL));
    settle(&w);
    assert_near(height_beside_ring(&w), 7, 0.2);

    lift(&w.ed, 7);
    turn(&w); /* a ground of the old track is now under way */
    editor_close(&w.ed);
    w.ed = open_ring(24, 30);
    turn(&w);
    assert_null(w.land);
    settle(&w);
    assert_near(height_beside_ring(&w), 0, 0.2);
    close_window(&w);
}

static void files_are_loaded_watched_and_abandoned_while_another_is_edited(void **state) {
    (void)state;
    window w = {.ed = open_ring(24, 30)};
    input_file file = {.name = SOURCE_DIR "/examples/circuit-session.csv"};
    opening_desc desc = {&file, 1, 1, .finds_laps = true};
    loader *abandoned = NULL, *wanted = loader_start(&desc, NULL);
    require(wanted);
    loader_abandon(loader_start(&desc, NULL), &abandoned);
    do {
        assert_true(loader_describe(wanted).step[0]);
        lift(&w.ed, 0.5);
        turn(&w);
        loader_collect(&abandoned, false);
    } while (!loader_has_finished(wanted));
    opened_files opened;
    require(loader_finish(wanted, &opened, NULL));
    assert_true(opened.laps && model_has_length(&opened.doc.editor.model));
    opened_files_close(&opened);
    loader_collect(&abandoned, true);
    close_window(&w); /* with its jobs still at work */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_job_ends_with_the_track_as_the_last_edit_left_it),
        scratch_test(the_ground_goes_at_once_with_its_track_or_its_setting),
        scratch_test(files_are_loaded_watched_and_abandoned_while_another_is_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
