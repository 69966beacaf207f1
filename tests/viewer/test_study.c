/* Opening logs, choosing laps, replaying them, and following their files. */
#include "viewer/document/study.h"

#include <string.h>

#include "viewer/document/loader.h"
#include "viewer/edit/knots.h"
#include "viewer/edit/paths.h"
#include "viewer/scratch.h"

enum { RADIUS = 100 };
static const double LAP = 2 * PI * RADIUS;

typedef struct desk {
    document doc;
    lap_study study;
} desk;

/* Drives round a circle at 10 Hz, from 30 m before its start to 30 m after the last lap. The
 * altitude wanders, as a GPS's does. */
static void write_log(const char *file, const double *speeds, size_t lap_count) {
    FILE *log = fopen(file, "w");
    require(log);
    fputs("time,x,y,z,speed,lap\n", log);
    double s = -30;
    for (int tick = 0; s < LAP * (double)lap_count + 30; tick++) {
        double speed = speeds[(size_t)clamp(floor(s / LAP), 0, (double)lap_count - 1)];
        fprintf(log, "%.1f,%.3f,%.3f,%.1f,%g,%.0f\n", tick / 10.0, RADIUS * cos(s / RADIUS),
                RADIUS * sin(s / RADIUS), 300 + tick / 100.0, speed, floor(s / LAP) + 1);
        s += speed / 10;
    }
    fclose(log);
}

static void read_into(desk *d, const input_file *files, size_t count, size_t track_count) {
    opened_files opened;
    opening_desc desc = {files, count, track_count, .finds_laps = count == track_count};
    require(open_files(&desc, &opened, NULL));
    if (track_count > 0) {
        d->doc = opened.doc;
        opened.doc = (document){0};
    }
    if (opened.line_count > 0)
        require(study_take(&d->study, &opened, &d->doc.editor.model, NULL, NULL));
    opened_files_close(&opened);
}

static desk open_alone(const char *file) {
    desk d = {.study.marker.speed = 1};
    read_into(&d, &(input_file){.name = file}, 1, 1);
    return d;
}

static desk open_on_straight(const char *rows) {
    write_text("straight.csv", "x,y,width\n0,0,10\n100,0,10\n200,0,10\n");
    write_text("line.csv", rows);
    desk d = {.study.marker.speed = 1};
    read_into(&d, (input_file[]){{.name = "straight.csv"}, {.name = "line.csv"}}, 2, 1);
    return d;
}

static void clear(desk *d) {
    study_close(&d->study);
    document_close(&d->doc);
}

static replay_route route_of(const desk *d) {
    return (replay_route){d->study.laps, d->doc.editor.model.meshed, 0};
}

static lap_place place_at(desk *d, double now, size_t chosen) {
    lap_place places[MAX_CHOSEN];
    d->study.marker.now = now;
    require(replay_locate(&d->study.marker, route_of(d), places) > chosen);
    return places[chosen];
}

static void a_log_alone_is_its_best_laps_on_a_flat_track_of_one(void **state) {
    (void)state;
    write_log("log.csv", (double[]){20, 25, 22}, 3);
    desk d = open_alone("log.csv");
    const model *m = &d.doc.editor.model;
    assert_true(model_path(m, 0).closed);
    assert_near(model_length(m, 0), LAP, 2);
    assert_near(trk_meshed_describe(m->meshed).max.z, 0, 1e-3);
    const comparison *laps = d.study.laps;
    require(laps && laps->chosen_count == 2);
    assert_int_equal(laps->chosen[0].entry, 1);
    assert_int_equal(laps->chosen[1].entry, 2);
    assert_near(place_at(&d, 10, 0).s - place_at(&d, 10, 1).s, 30, 1);
    assert_near(route_end(route_of(&d)), LAP / 22, 0.05);
    assert_false(document_may_write(&d.doc, "log.csv", NULL));
    assert_null(document_own_file(&d.doc));
    clear(&d);
}

static void a_walk_with_times_stays_a_track(void **state) {
    (void)state;
    write_text("walk.csv", "time,x,y,z\n0,0,0,0\n60,80,0,20\n120,160,50,40\n");
    desk d = open_alone("walk.csv");
    assert_null(d.study.laps);
    assert_near(model_path(&d.doc.editor.model, 0).knots[2].position.z, 40, 0);
    clear(&d);
}

static void a_whole_log_reads_the_speed_of_the_lap_that_is_being_replayed(void **state) {
    (void)state;
    write_log("log.csv", (double[]){10, 50}, 2);
    desk d = open_alone("log.csv");
    require(d.study.laps);
    size_t whole = d.study.laps->entry_count - 1;
    require(study_choose(&d.study, whole, CHOOSE_ALONE, &d.doc.editor.model, NULL));
    const double *speeds = lap_find_channel(d.study.laps->chosen[0].line, "speed")->values;
    assert_near(lap_value_at(speeds, place_at(&d, 30, 0)), 10, 1e-9);
    assert_near(lap_value_at(speeds, place_at(&d, 72, 0)), 50, 1e-9);
    replay_seek(&d.study.marker, route_of(&d), 0, 100); /* in the lap that it is in */
    assert_near(d.study.marker.now, 3 + LAP / 10 + 100 / 50.0, 0.2);
    clear(&d);
}

static void repeated_fixes_are_replayed_evenly(void **state) {
    (void)state;
    char rows[4096] = "time,x,y\n";
    for (int row = 0; row <= 100; row++)
        snprintf(rows + strlen(rows), sizeof rows - strlen(rows), "%g,%d,0\n", row / 20.0,
                 row / 20 * 30);
    desk d = open_on_straight(rows);
    for (int i = 0; i < 40; i++)
        assert_near(place_at(&d, i * 0.123, 0).s, i * 0.123 * 30, 0.01);
    clear(&d);
}

static void without_times_the_replay_goes_by_distance_and_starts_again(void **state) {
    (void)state;
    desk d = open_on_straight("x,y\n0,2\n20,2\n200,2\n");
    assert_false(route_is_timed(route_of(&d)));
    replay_advance(&d.study.marker, route_of(&d), 6); /* at four widths a second */
    assert_near(place_at(&d, d.study.marker.now, 0).s, 240 - 200, 1e-3);
    study_close(&d.study);
    assert_near(place_at(&d, 70, 0).position.x, 70, 1e-3);
    clear(&d);
}

static void the_laps_follow_an_edit_of_the_track(void **state) {
    (void)state;
    desk d = open_on_straight("x,y\n0,2\n100,2\n200,2\n");
    model *m = &d.doc.editor.model;
    trk_knot narrow = {.position = {100, 0, 0}, .width_left = 1, .width_right = 1};
    assert_false(study_is_stale(&d.study, m));
    require(trk_track_splice(m->track, 0, 1, 1, &narrow, 1, NULL, NULL) &&
            model_refresh_unlogged(m, NULL));
    require(study_follow_track(&d.study, m, 0, NULL));
    assert_int_equal(d.study.laps->chosen[0].line->outside_count, 1);
    clear(&d);
}

static void a_line_that_never_stops_growing_is_reloaded_without_its_half_row(void **state) {
    (void)state;
    desk d = open_on_straight("time,x,y\n0,0,0\n1,30,0\n");
    double start = d.study.last_reading;
    append_text("line.csv", "2,60,0\n");
    assert_int_equal(study_poll(&d.study, start + 0.5), LINES_UNCHANGED);
    append_text("line.csv", "3,90,0\n4,120,1");
    assert_int_equal(study_poll(&d.study, start + 1.5), LINES_GROWING);
    read_into(&d, &(input_file){"line.csv", .is_growing = true}, 1, 0);
    assert_near(route_end(route_of(&d)), 3, 1e-9);
    clear(&d);
}

static void the_choice_survives_when_a_log_before_it_gains_a_lap(void **state) {
    (void)state;
    write_log("a.csv", (double[]){20, 21}, 2);
    write_log("b.csv", (double[]){30, 31}, 2);
    const input_file files[] = {{.name = "a.csv"}, {.name = "b.csv"}};
    desk d = {0};
    read_into(&d, files, 2, 2);
    const model *m = &d.doc.editor.model;
    require(study_choose(&d.study, 0, CHOOSE_ALONE, m, NULL) &&
            study_choose(&d.study, 2, CHOOSE_AS_REFERENCE, m, NULL));
    write_log("a.csv", (double[]){20, 21, 22}, 3);
    read_into(&d, files, 2, 0);
    const comparison *laps = d.study.laps;
    require(laps && laps->chosen_count == 2);
    assert_near(laps->entries[laps->chosen[0].entry].timing->time, LAP / 30, 0.05);
    assert_near(laps->entries[laps->chosen[1].entry].timing->time, LAP / 20, 0.05);
    assert_true(laps->made_track);
    clear(&d);
}

static void laps_start_where_the_track_does_when_their_log_has_grown(void **state) {
    (void)state;
    write_log("log.csv", (double[]){20}, 1);
    desk d = open_alone("log.csv");
    trk_vec3 start = trk_mesh_place(model_mesh(&d.doc.editor.model, 0), 0, 0);
    write_log("log.csv", (double[]){20, 40, 30}, 3);
    read_into(&d, &(input_file){.name = "log.csv"}, 1, 0);
    require(d.study.laps);
    assert_int_equal(d.study.laps->timing.gate.source, TRK_GATE_TRACK);
    assert_int_equal(d.study.laps->chosen[0].entry, 1); /* the new best */
    assert_near(v3_distance(place_at(&d, 0, 0).position, start), 0, 0.5);
    clear(&d);
}

static void laps_are_timed_again_when_the_start_moves(void **state) {
    (void)state;
    write_log("log.csv", (double[]){20, 25, 40}, 3);
    desk d = open_alone("log.csv");
    editor *ed = &d.doc.editor;
    editor_select(ed, 0, model_path(&ed->model, 0).knot_count / 2);
    double share = editor_sample_knot(ed, 0, ed->knot).s / model_length(&ed->model, 0);
    require(editor_start_here(ed, NULL) && study_follow_track(&d.study, &ed->model, 0, NULL));
    comparison *laps = d.study.laps;
    assert_int_equal(laps->timing.lap_count, 2);
    assert_near(laps->timing.laps->time, LAP * ((1 - share) / 20 + share / 25), 0.1);
    assert_near(place_at(&d, 0, 0).along, 0, 0.5);

    timing_lines lines = {true, {0, RADIUS, 0}, {{-RADIUS, 0, 0}}, 1};
    require(comparison_set_lines(laps, &lines, ed->model.meshed, NULL));
    assert_int_equal(laps->timing.sector_count, 2);
    assert_near(laps->timing.laps->sectors[0], LAP / 4 / 20, 0.02);
    assert_near(laps->timing.laps->sectors[1], LAP / 2 / 20 + LAP / 4 / 25, 0.05);
    clear(&d);
}

static void speed_and_acceleration_follow_from_the_times_in_any_unit(void **state) {
    (void)state;
    desk d = open_on_straight("time,x,y\n0,0,0\n1,11,0\n2,24,0\n3,39,0\n4,56,0\n");
    comparison *laps = d.study.laps;
    require(laps);
    assert_near(lap_find_channel(laps->chosen->line, "speed")->values[2], 14 * 3.6, 1e-9);
    assert_near(lap_find_channel(laps->chosen->line, "acceleration along")->values[2], 2, 1e-9);
    laps->look.unit = SPEED_UNIT_COUNT - 1;
    require(comparison_lay(laps, d.doc.editor.model.meshed, NULL));
    assert_near(lap_find_channel(laps->chosen->line, "speed")->values[2], 14, 1e-9);
    clear(&d);
}

static void the_background_gives_the_track_or_its_error_and_can_be_cancelled(void **state) {
    (void)state;
    write_log("log.csv", (double[]){20, 25}, 2);
    input_file file = {.name = "log.csv"};
    opening_desc desc = {&file, 1, 1, .finds_laps = true};
    opened_files opened;
    trk_error error;
    assert_false(is_slow_to_open(&desc));
    require(loader_finish(loader_start(&desc, NULL), &opened, NULL));
    assert_int_equal(opened.laps->timing.lap_count, 2);
    opened_files_close(&opened);

    loader *job = loader_start(&desc, NULL);
    loader_cancel(job);
    assert_false(loader_finish(job, &opened, &error));
    assert_int_equal(error.status, TRK_ERROR_CANCELLED);

    file.name = "missing.csv";
    assert_false(loader_finish(loader_start(&desc, NULL), &opened, &error));
    assert_non_null(strstr(error.message, "missing.csv"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_log_alone_is_its_best_laps_on_a_flat_track_of_one),
        scratch_test(a_walk_with_times_stays_a_track),
        scratch_test(a_whole_log_reads_the_speed_of_the_lap_that_is_being_replayed),
        scratch_test(repeated_fixes_are_replayed_evenly),
        scratch_test(without_times_the_replay_goes_by_distance_and_starts_again),
        scratch_test(the_laps_follow_an_edit_of_the_track),
        scratch_test(a_line_that_never_stops_growing_is_reloaded_without_its_half_row),
        scratch_test(the_choice_survives_when_a_log_before_it_gains_a_lap),
        scratch_test(laps_start_where_the_track_does_when_their_log_has_grown),
        scratch_test(laps_are_timed_again_when_the_start_moves),
        scratch_test(speed_and_acceleration_follow_from_the_times_in_any_unit),
        scratch_test(the_background_gives_the_track_or_its_error_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
