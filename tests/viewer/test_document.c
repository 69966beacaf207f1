/* Opening, saving and reloading without losing work. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "viewer/document/opening.h"
#include "viewer/edit/knots.h"
#include "viewer/scratch.h"

static const char STRAIGHT[] = "x,y,width\n0,0,4\n100,0,4\n";

/* These two take the steps that the viewer does, but on this thread. */
static bool open_document(document *doc, char *const *files, size_t count, trk_error *error) {
    input_file inputs[3];
    require(count <= sizeof inputs / sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (input_file){.name = files[i]};
    opened_files opened;
    opening_desc desc = {.files = inputs, .file_count = count, .track_count = count};
    if (!open_files(&desc, &opened, error))
        return false;
    document_close(doc);
    *doc = opened.doc;
    opened.doc = (document){0};
    opened_files_close(&opened);
    return true;
}

static bool reload_document(document *doc, trk_error *error) {
    watched_file *shown = &doc->sources[doc->first_shown];
    document again = {0};
    watched_file_stamp(shown);
    if (!open_document(&again, &shown->file, 1, error))
        return false;
    document_take_reloaded(doc, &again);
    document_close(&again);
    return true;
}

static document open_text(char *file, const char *text) {
    document doc = {0};
    write_text(file, text);
    require(open_document(&doc, &file, 1, NULL));
    return doc;
}

static void extend(document *doc) {
    assert_true(editor_add_knot(&doc->editor, (trk_vec3){150, 0, 0}, NULL));
}

static double length_of(const document *doc) {
    return model_length(&doc->editor.model, 0);
}

static void an_imported_file_is_never_overwritten(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    write_text("copy.csv", STRAIGHT);
    assert_int_equal(symlink("a.csv", "link.track.json"), 0);
    assert_null(document_own_file(&doc));
    extend(&doc);
    trk_error error;
    assert_false(document_export(&doc, "./a.csv", NULL, &error));
    assert_non_null(strstr(error.message, "never overwritten"));
    assert_false(document_save(&doc, "link.track.json", NULL));
    assert_true(document_save(&doc, "a.track.json", NULL));
    assert_string_equal(document_own_file(&doc), "a.track.json");
    assert_false(document_export(&doc, "a.csv", NULL, NULL));
    assert_true(files_match("a.csv", "copy.csv"));
    document_close(&doc);
}

static void a_failed_save_keeps_everything(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    extend(&doc);
    trk_error error;
    assert_false(document_save(&doc, "missing/a.track.json", &error));
    assert_int_equal(error.status, TRK_ERROR_SYSTEM);
    assert_false(history_is_saved(&doc.editor.history));
    assert_string_equal(document_file(&doc), "a.csv");
    assert_near(length_of(&doc), 150, 1e-3);
    document_close(&doc);
}

static void a_track_with_nothing_to_draw_does_not_replace_its_file(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    assert_true(document_save(&doc, "kept.track.json", NULL));
    require(trk_track_splice(doc.editor.model.track, 0, 1, 1, NULL, 0, NULL, NULL));
    require(model_refresh(&doc.editor.model, NULL));
    assert_false(document_save(&doc, "kept.track.json", NULL));
    require(reload_document(&doc, NULL));
    assert_near(length_of(&doc), 100, 1e-3);
    document_close(&doc);
}

static void a_failed_open_keeps_the_track(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    char *files[] = {"a.csv", "missing.csv"};
    assert_false(open_document(&doc, files, 2, NULL));
    assert_near(length_of(&doc), 100, 1e-3);
    document_close(&doc);
}

static void several_files_share_one_frame_and_none_is_saved_over(void **state) {
    (void)state;
    document doc = open_text("plain.csv", STRAIGHT);
    assert_true(document_save(&doc, "plain.track.json", NULL));
    write_text("west.csv", "lat,lon\n0,0\n0,0.001\n");
    write_text("east.csv", "lat,lon\n0,0.01\n0,0.011\n");
    char *files[] = {"plain.track.json", "west.csv", "east.csv"};
    require(open_document(&doc, files, 3, NULL));
    const model *m = &doc.editor.model;
    assert_int_equal(m->path_count, 3);
    /* A degree of the equator is 111,319.5 m. */
    assert_near(model_path(m, 2).knots->position.x - model_path(m, 1).knots->position.x, 1113.2,
                0.1);
    assert_non_null(trk_track_describe(m->track).origin);
    assert_null(document_own_file(&doc));
    document_close(&doc);
}

static void a_rewrite_is_reported_once_when_it_has_settled(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    assert_false(document_poll(&doc));
    write_text("a.csv", "x,y,width\n0,0,4\n");
    assert_false(document_poll(&doc));
    append_text("a.csv", "2000,0,4\n");
    assert_false(document_poll(&doc));
    assert_true(document_poll(&doc));
    assert_false(document_poll(&doc));
    assert_true(reload_document(&doc, NULL));
    assert_near(length_of(&doc), 2000, 1e-2);
    document_close(&doc);
}

static void saving_is_not_taken_for_a_rewrite(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    for (int i = 0; i < 2; i++) {
        assert_true(document_save(&doc, "a.track.json", NULL));
        write_text("a.csv", "no longer shown");
        assert_false(document_poll(&doc));
        assert_false(document_poll(&doc));
    }
    document_close(&doc);
}

static void a_broken_rewrite_keeps_the_last_good_track(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    write_text("a.csv", "x,y\n0,0\n3,abc\n");
    trk_error error;
    assert_false(reload_document(&doc, &error));
    assert_non_null(strstr(error.message, "a.csv"));
    assert_near(length_of(&doc), 100, 1e-3);
    document_close(&doc);
}

static void recovered_work_is_saved_over_its_file_only_if_that_is_older(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    assert_true(document_save(&doc, "a.track.json", NULL));
    document_recover(&doc, "a.track.json", time(NULL) + 60);
    assert_false(history_is_saved(&doc.editor.history));
    assert_string_equal(document_own_file(&doc), "a.track.json");
    document_recover(&doc, "a.track.json", time(NULL) - 60);
    assert_null(document_own_file(&doc));
    document_recover(&doc, "a.csv", time(NULL) + 60);
    assert_false(document_export(&doc, "a.csv", NULL, NULL));
    document_close(&doc);
}

static const char OWN_KEYS[] =
    "{\"author\": \"Ann\", \"paths\": [{\"knots\": [{\"position\": [0, 0], \"width\": 4}, "
    "{\"position\": [50, 0], \"id\": 1}, {\"position\": [100, 0], \"id\": 2}]}]}";

static void the_second_of_two_editors_does_not_save_over_the_first(void **state) {
    (void)state;
    document first = open_text("a.track.json", OWN_KEYS), second = {0};
    require(symlink("a.track.json", "link.track.json") == 0);
    require(open_document(&second, &(char *){"link.track.json"}, 1, NULL));
    extend(&first);
    assert_true(document_save(&first, "a.track.json", NULL));
    for (int polls = 0; polls < 3; polls++, document_poll(&second)) {
        trk_error error;
        assert_false(document_save(&second, "./a.track.json", &error));
        assert_non_null(strstr(error.message, "changed on disk"));
    }
    assert_true(file_contains("a.track.json", "[150, 0, 0]"));
    assert_true(document_save_anyway(&second, "link.track.json", NULL));
    assert_true(document_save(&second, "link.track.json", NULL));
    assert_false(document_save(&first, "a.track.json", NULL));
    require(reload_document(&first, NULL));
    assert_true(document_save(&first, "a.track.json", NULL));
    write_text("a.track.json", "{\"half\": ");
    assert_false(reload_document(&first, NULL));
    assert_false(document_save(&first, "a.track.json", NULL));
    document_close(&first);
    document_close(&second);
}

static void saving_asks_once_before_it_loses_keys(void **state) {
    (void)state;
    document doc = open_text("a.track.json", OWN_KEYS);
    editor_select(&doc.editor, 0, 1);
    require(editor_delete_selection(&doc.editor, NULL));
    trk_error error;
    assert_false(document_save(&doc, "a.track.json", &error));
    assert_non_null(strstr(error.message, "{\"id\": 1} cannot be kept"));
    assert_true(file_contains("a.track.json", "\"id\": 1"));
    assert_true(document_save_anyway(&doc, "a.track.json", NULL));
    assert_true(document_save(&doc, "a.track.json", NULL));
    assert_true(file_contains("a.track.json", "Ann") && file_contains("a.track.json", "\"id\": 2"));

    write_text("b.csv", STRAIGHT);
    require(open_document(&doc, (char *[]){"b.csv", "a.track.json"}, 2, NULL));
    assert_false(document_save(&doc, "both.track.json", NULL));
    document_close(&doc);
}

static void an_export_spares_the_saved_file_and_embeds_nothing_from_outside(void **state) {
    (void)state;
    document doc = open_text("a.csv", STRAIGHT);
    assert_true(document_save(&doc, "a.track.json", NULL));
    require(symlink("a.track.json", "out.mtl") == 0);
    assert_false(document_export(&doc, "out.obj", NULL, NULL));
    assert_true(file_contains("a.track.json", "knots"));
    document_close(&doc);

    doc = open_text("b.track.json",
                    "{\"paths\": [{\"knots\": [{\"position\": [0, 0]}, {\"position\": [9, 0]}], "
                    "\"profile\": {\"base\": \"road\", "
                    "\"materials\": {\"asphalt\": {\"texture\": \"../photo.png\"}}}}]}");
    trk_error error;
    assert_false(document_export(&doc, "b.glb", NULL, &error));
    assert_non_null(strstr(error.message, "outside"));
    document_close(&doc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_imported_file_is_never_overwritten),
        scratch_test(a_failed_save_keeps_everything),
        scratch_test(a_track_with_nothing_to_draw_does_not_replace_its_file),
        scratch_test(a_failed_open_keeps_the_track),
        scratch_test(several_files_share_one_frame_and_none_is_saved_over),
        scratch_test(a_rewrite_is_reported_once_when_it_has_settled),
        scratch_test(saving_is_not_taken_for_a_rewrite),
        scratch_test(a_broken_rewrite_keeps_the_last_good_track),
        scratch_test(recovered_work_is_saved_over_its_file_only_if_that_is_older),
        scratch_test(the_second_of_two_editors_does_not_save_over_the_first),
        scratch_test(saving_asks_once_before_it_loses_keys),
        scratch_test(an_export_spares_the_saved_file_and_embeds_nothing_from_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
