/* The user's own keys through edits, undo and the copy that recovery writes. */
#include <string.h>

#include "viewer/edit/fixture.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/replica.h"

static const char TWO_PATHS[] =
    "{\"paths\": [{\"owner\": \"Ann\", \"knots\": [{\"position\": [0, 0], \"id\": 0}, "
    "{\"position\": [40, 0], \"id\": 1}, {\"position\": [80, 0], \"id\": 2}, "
    "{\"position\": [120, 0], \"id\": 3}]}, {\"owner\": \"Bob\", \"knots\": "
    "[{\"position\": [200, 0], \"id\": 4}, {\"position\": [160, 0], \"id\": 5}]}]}";

static editor open_two_paths(void) {
    return open_rows(TWO_PATHS, &(trk_read_desc){.width = 4});
}

/* The id on each knot of the saved track, with '-' for none. */
static void assert_ids(const editor *ed, const char *expected) {
    assert_true(trk_track_write(ed->model.track, "a.track.json", NULL, NULL));
    char *text = read_text("a.track.json"), found[16] = "";
    for (const char *at = text; (at = strstr(at, "\"position\"")); at++) {
        const char *id = strstr(at, "\"id\": ");
        require(strlen(found) + 1 < sizeof found);
        strncat(found, id && id < strchr(at, '\n') ? id + strlen("\"id\": ") : "-", 1);
    }
    assert_string_equal(found, expected);
    free(text);
}

static void keys_follow_a_knot_that_is_moved_deleted_and_brought_back(void **state) {
    (void)state;
    editor ed = open_two_paths();
    require(editor_insert_knot(&ed, 0, 20, NULL));
    select_knots(&ed, 2, 1);
    trk_knot moved = knot_at(&ed, 2);
    moved.position.y = 30;
    require(editor_set_knot(&ed, &moved, NULL));
    history_end_step(&ed.history);
    assert_ids(&ed, "0-12345");
    require(editor_delete_selection(&ed, NULL));
    assert_ids(&ed, "0-2345");
    assert_false(trk_track_keeps_user_keys(ed.model.track, NULL));
    require(history_undo(&ed.history, &ed.model, NULL));
    assert_ids(&ed, "0-12345");
    assert_true(trk_track_keeps_user_keys(ed.model.track, NULL));
    editor_close(&ed);
}

static void splitting_loses_no_keys_and_joining_tells_of_the_other_paths(void **state) {
    (void)state;
    editor ed = open_two_paths();
    select_knots(&ed, 1, 1);
    require(editor_split(&ed, NULL));
    assert_ids(&ed, "0112345");
    assert_true(trk_track_keeps_user_keys(ed.model.track, NULL));
    require(editor_join(&ed, NULL));
    assert_ids(&ed, "012345");
    assert_true(trk_track_keeps_user_keys(ed.model.track, NULL));
    require(editor_join(&ed, NULL));
    assert_ids(&ed, "012354");
    trk_error error;
    assert_false(trk_track_keeps_user_keys(ed.model.track, &error));
    assert_non_null(strstr(error.message, "Bob"));
    editor_close(&ed);
}

static void random_edits_keep_the_copy_equal_and_undo_restores_every_key(void **state) {
    (void)state;
    enum { ROUNDS = 20, EDITS = 30 };
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        editor ed = open_two_paths(), original = open_two_paths();
        replica copy = {0};
        uint64_t seed = round;
        for (int i = 0; i < EDITS; i++) {
            edit_at_random(&ed, &seed);
            if (i % 3 == 2)
                require(replica_catch_up(&copy, &ed.model.log, ed.model.track, true, NULL));
        }
        assert_true(tracks_match(copy.copy, ed.model.track));
        while (ed.history.done > 0)
            require(history_undo(&ed.history, &ed.model, NULL));
        assert_true(tracks_match(original.model.track, ed.model.track));
        assert_true(trk_track_keeps_user_keys(ed.model.track, NULL));
        replica_free(&copy);
        editor_close(&ed);
        editor_close(&original);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(keys_follow_a_knot_that_is_moved_deleted_and_brought_back),
        scratch_test(splitting_loses_no_keys_and_joining_tells_of_the_other_paths),
        scratch_test(random_edits_keep_the_copy_equal_and_undo_restores_every_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
