/* What happens beside the editing: replicas, recovery files, checks, and the list of recent files.
 * The clock is the tests' own. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "viewer/edit/fixture.h"
#include "viewer/edit/problems.h"
#include "viewer/edit/recovery.h"
#include "viewer/edit/reshape.h"
#include "viewer/edit/state_folder.h"

static void keep_state_in(const char *folder) {
    char here[PATH_MAX];
    char path[2 * PATH_MAX];
    require(getcwd(here, sizeof here));
    snprintf(path, sizeof path, "%s/%s", here, folder);
    assert_int_equal(setenv("XDG_STATE_HOME", path, 1), 0);
}

static size_t count_files(const char *pattern) {
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void raise_knot(editor *ed, size_t knot, double by) {
    editor_select(ed, 0, knot);
    assert_true(editor_reshape(ed, 0, &(reshaping){.shift.z = by}, NULL));
    history_end_step(&ed->history);
}

static void a_replica_follows_random_edits(void **state) {
    (void)state;
    uint64_t seed = 7;
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    replica copy = {0};
    for (int i = 0; i < 200; i++) {
        edit_at_random(&ed, &seed);
        history_end_step(&ed.history);
        assert_true(replica_listen(&copy, &ed.model.log, ed.model.track, NULL));
        copy.slice = 1 + random_below(&seed, 3); /* so that edits come while it is part way */
        assert_true(replica_catch_up(&copy, &ed.model.log, ed.model.track, i % 10 == 9, NULL));
        assert_true(i % 10 != 9 || (copy.complete && tracks_match(copy.copy, ed.model.track)));
    }
    replica_free(&copy);
    editor_close(&ed);
}

static void a_large_track_is_copied_in_slices_and_then_only_where_it_changes(void **state) {
    (void)state;
    editor ed = open_line(60000);
    replica copy = {0};
    int calls = 0;
    for (; !copy.complete; calls++)
        assert_true(replica_catch_up(&copy, &ed.model.log, ed.model.track, false, NULL));
    assert_in_range(calls, 3, 5);
    raise_knot(&ed, 30000, 2);
    assert_true(replica_catch_up(&copy, &ed.model.log, ed.model.track, false, NULL));
    assert_true(copy.complete);
    assert_near(trk_path_describe(trk_track_path(copy.copy, 0)).knots[30000].position.z, 2, 0);

    for (int i = 0; i <= JOURNAL_SIZE; i++) /* the first is no longer in the journal */
        raise_knot(&ed, i == 0 ? 10 : 50000, 0.001);
    assert_true(replica_catch_up(&copy, &ed.model.log, ed.model.track, true, NULL));
    assert_near(trk_path_describe(trk_track_path(copy.copy, 0)).knots[10].position.z, 0.001, 0);
    replica_free(&copy);
    editor_close(&ed);
}

/* Returns false if the writer has failed. */
static bool update_and_wait(recovery *r, const editor *ed, double now) {
    bool fine = recovery_update(r, ed, "source.csv", now, NULL);
    while (fine && r->writer.job.busy) {
        usleep(1000);
        fine = recovery_update(r, ed, "source.csv", now, NULL);
    }
    return fine;
}

static bool file_holds(const char *file, const editor *ed) {
    assert_true(trk_track_write(ed->model.track, "expected.track.json", NULL, NULL));
    return files_match(file, "expected.track.json");
}

static void unsaved_work_is_kept_within_seconds_until_it_is_saved(void **state) {
    (void)state;
    keep_state_in("state");
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    recovery r = {0};
    assert_true(update_and_wait(&r, &ed, 0));
    assert_int_equal(count_files("state/trackmesh/*"), 0);
    for (int now = 1; now < 9; now += 2) {
        raise_knot(&ed, 1, 1);
        assert_true(update_and_wait(&r, &ed, now));
        assert_true(file_holds(r.file.track, &ed));
    }
    raise_knot(&ed, 2, 1);
    assert_true(update_and_wait(&r, &ed, 7.1));
    assert_false(file_holds(r.file.track, &ed));
    assert_true(recovery_flush(&r, &ed, NULL, NULL));
    assert_true(file_holds(r.file.track, &ed));
    assert_int_equal(count_files("state/trackmesh/*.track.json"), 1);

    history_mark_saved(&ed.history);
    assert_true(update_and_wait(&r, &ed, 7.2));
    assert_int_equal(count_files("state/trackmesh/*"), 0);
    assert_true(editor_undo(&ed, NULL));
    assert_true(update_and_wait(&r, &ed, 10));
    assert_true(file_holds(r.file.track, &ed));
    recovery_close(&r);
    editor_close(&ed);
}

static void only_work_that_was_left_behind_is_offered_and_only_to_one_window(void **state) {
    (void)state;
    keep_state_in("state");
    write_text("source.csv", UNEVEN_ROWS);
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    recovery r = {0};
    recovery_file found = {0};
    recovery_file other = {0};
    raise_knot(&ed, 1, 1);
    assert_true(update_and_wait(&r, &ed, 0));
    assert_int_equal(recovery_file_find(&found), 0);
    recovery_close(&r);
    assert_int_equal(recovery_file_find(&found), 1);
    assert_int_equal(recovery_file_find(&other), 0);
    assert_true(file_holds(found.track, &ed));
    assert_true(found.source[0] == '/' && files_match(found.source, "source.csv"));
    char name[PATH_MAX];
    memcpy(name, found.track, sizeof name);
    assert_false(recovery_file_claim(&other, name));
    recovery_file_release(&found);
    assert_false(recovery_file_claim(&found, "expected.track.json"));
    assert_true(recovery_file_claim(&found, name));
    recovery_file_remove(&found);
    assert_int_equal(count_files("state/trackmesh/*"), 0);
    editor_close(&ed);
}

static void a_failure_to_write_is_reported_and_tried_again(void **state) {
    (void)state;
    keep_state_in("state");
    write_text("state", "a file where the folder should be");
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    recovery r = {0};
    raise_knot(&ed, 1, 1);
    assert_false(update_and_wait(&r, &ed, 0));
    assert_int_equal(unlink("state"), 0);
    assert_true(update_and_wait(&r, &ed, 3));
    assert_true(file_holds(r.file.track, &ed));
    recovery_close(&r);
    editor_close(&ed);
}

static size_t count_folds(problem_watch *watch, const editor *ed, double now) {
    while (!problems_update(watch, &ed->model, now))
        usleep(1000);
    require(watch->report && problems_are_current(watch, &ed->model));
    size_t folds = 0;
    for (size_t i = 0; i < watch->report->problem_count; i++)
        folds += watch->report->problems[i].kind == TRK_PROBLEM_FOLD;
    return folds;
}

static void a_problem_is_found_after_an_edit_and_goes_with_its_undo(void **state) {
    (void)state;
    editor ed = open_ring(12, 20);
    problem_watch watch = {0};
    assert_int_equal(count_folds(&watch, &ed, 0), 0);
    select_knots(&ed, 3, 2);
    assert_true(editor_reshape(&ed, 0, &(reshaping){.width_left = {-1, 25}}, NULL));
    assert_true(count_folds(&watch, &ed, 1000) > 0);
    assert_true(editor_undo(&ed, NULL));
    assert_int_equal(count_folds(&watch, &ed, 2000), 0);
    problems_close(&watch);
    editor_close(&ed);
}

static void recent_files_come_latest_first_once_each_and_only_while_they_exist(void **state) {
    (void)state;
    keep_state_in("state");
    static const char *const opened[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "./e"};
    for (size_t i = 0; i < sizeof opened / sizeof *opened; i++) {
        write_text(opened[i], "0,0\n1,1\n");
        recent_files_add(opened[i]);
    }
    recent_files_add("missing");
    assert_int_equal(unlink("h"), 0);
    recent_files list;
    assert_int_equal(recent_files_load(&list), 7);
    for (size_t i = 0; i < list.count; i++)
        assert_int_equal(strrchr(list.names[i], '/')[1], "eigfdcb"[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_replica_follows_random_edits),
        cmocka_unit_test(a_large_track_is_copied_in_slices_and_then_only_where_it_changes),
        scratch_test(unsaved_work_is_kept_within_seconds_until_it_is_saved),
        scratch_test(only_work_that_was_left_behind_is_offered_and_only_to_one_window),
        scratch_test(a_failure_to_write_is_reported_and_tried_again),
        cmocka_unit_test(a_problem_is_found_after_an_edit_and_goes_with_its_undo),
        scratch_test(recent_files_come_latest_first_once_each_and_only_while_they_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
