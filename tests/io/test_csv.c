/* CSV as people, spreadsheets and other programs write it. */
#include <float.h>

#include "base/digits.h"
#include "base/random.h"
#include "io/tracks.h"
#include "track/text.h"

static void every_spelling_gives_the_same_two_points(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "x,y\n0.5,1.5\n10.5,1.5\n",
        "x;y\n0,5;1,5\n10,5;1,5\n",
        "x,y\n\"0,5\",\"1,5\"\n\"10,5\",\"1,5\"",
        "Y\tX\r\n1.5\t0.5\r\n1.5\t10.5\r\n",
        "x|y\r.5|+1.5\r105e-1|1.50000000000000000\r",
        "\xef\xbb\xbf\"X (m)\",\"Y (m)\"\n\" 0.5 \",1.5\n10.5 , 1.5\n",
        "  x   y\n  0.5 \t1.5\n 10.5   1.5\n",
        "0,5 1,5\n10,5 1,5\n",
        "0.5, 1.5\n10.5, 1.5\n",
        "# x_m,y_m\n# x and y are in metres\n0.5 1.5\n10.5 1.5\n",
        "# a 5\" \"wheel\n# x and y in metres\n0.5,1.5\n// \"gap\n10.5,1.5\n",
        "My track,,\nsep=,\n,,\nx,y,\nm,m,\n\n0.5,1.5,\n,,\n10.5,1.5,,\n\n",
        "[lap]\nA plot of x y values\nx,y\n0.5,1.5\n10.5,1.5\n",
        "Track 2024\n2\n0.5,1.5\n10.5,1.5\n",
        ",x,y,note\n0,0.5,1.5,\"two\r\nlines, \"\"quoted\"\"\"\n1,10.5,1.5,5\" kerb\n",
        "x,y,note\n0.5,1.5,\"never closed\n10.5,1.5,\n",
        "x,y\n0.5,1.5\n\xef\xbb\xbfx,y\n10.5,1.5\n",
        "name,x,y\na,0.5,1.5\nb,10.5,1.5\nTotal,11,3\n",
        "#,x,y\n1,0.5,1.5\n2,10.5,1.5\n",
        "Δx,Δy,x,y\n0,0,0.5,1.5\n10,0,10.5,1.5\n",
        "lat,lon,x,y,x\n47,11,0.5,1.5,7\n48,12,10.5,1.5,8\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        trk_track *track = read_text(spellings[i], NULL);
        trk_path_desc path = path_of(track, 0);
        if (path.knot_count != 2 || path.closed)
            fail_msg("misread: %s", spellings[i]);
        assert_vec3_near(path.knots[0].position, 0.5, 1.5, 0, 0);
        assert_vec3_near(path.knots[1].position, 10.5, 1.5, 0, 0);
        trk_track_destroy(track);
    }
}

static void thousands_are_read_once_the_decimal_mark_is_plain(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "x;y\n1.234,5;\u22122\n1.000.000;-3.000\n",
        "x;y\n1\u00a0234,5;-2\n1\u202f000\u202f000;-3000\n",
        "x,y\n\"1,234.5\",-2\n\"1,000,000\",\"-3,000\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        trk_track *track = read_text(spellings[i], NULL);
        assert_vec3_near(path_of(track, 0).knots[0].position, 1234.5, -2, 0, 0);
        assert_vec3_near(path_of(track, 0).knots[1].position, 1e6, -3000, 0, 0);
        trk_track_destroy(track);
    }
}

static void a_fault_is_named_with_its_line_and_column(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"x,y\n3,abc\n", "line 2, column 2 (y): \"abc\" is not a finite number"},
        {"x,y\n0,0\nnan,1\n", "line 3, column 1 (x)"},
        {"x,y\nnan,nan\n", "1 of the rows have no fix"},
        {"x,y\n\n3,1e999\n", "line 3, column 2 (y)"},
        {"x,y\n0,0\n0x10,1\n", "line 3, column 1"},
        {"x,y\n0,0\n1e,1\n", "line 3, column 1"},
        {"3,abc\n4,5\n", "line 1, column 2 (y)"},
        {"x,y,n\n0,0,\"a\nb\"\n1\n", "line 4, column 2 (y): the value is missing"},
        {"x,y\n0,0\n#N/A,1\n", "line 3, column 1"},
        {"x,y\n0,0\n#DIV/0!,1\n", "line 3, column 1"},
        {"x,y,width\n0,0,wide\n", "column 3 (width)"},
        {"x,y\n0,5,1,5\n", "line 2 has 4 fields, but there are 2 columns"},
        {"x;y\n0.5;1\n1,5;2\n", "line 3, column 1 (x): \"1,5\" is ambiguous"},
        {"x,y\n\"1,234\",0\n", "\"1,234\" is ambiguous"},
        {"x,y\n\"1,23.4\",0\n", "not a finite number"},
        {"x,y,width\n0,0,2\n1,0,-2\n", "line 3: a width cannot be negative"},
        {"x,y,up_x,up_y,up_z\n0,0,0,0,0\n", "line 2: the up vector cannot be zero"},
        {"lat,lon\n91,0\n", "line 2: latitude 91, longitude 0 is off the globe"},
        {"a,b\nm,m\n0,0\n1,1\n", "(line 1 is \"a,b\"); name them with the option `columns`"},
        {"1,2,3,4,5\n", "among the 5 columns"},
        {"only words\n", "no header names the columns x and y"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

static void a_file_with_nothing_to_draw_says_what_is_missing(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"", "the file is empty"},
        {"x,y\n", "no rows of numbers"},
        {"\n# nothing\n", "no rows of numbers"},
        {"x,y\n1,2\n1,2\n", "a path needs two distinct points"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

static void what_is_not_utf8_text_is_named(void **state) {
    (void)state;
    trk_error error;
    assert_null(trk_track_read_memory("\xff\xfex\0,\0y\0", 8, "a", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "UTF-16; save it as UTF-8");
    assert_null(trk_track_read_memory("\x89PNG\0\0", 6, "a", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "not UTF-8 text");

    trk_track *track =
        read_text("x,y,\xb0"
                  "C,\xc2\xb0\xe2\x82\xac\xf0\x9f\x8f\x81,"
                  "\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80\xff\xe2\n0,0,1,2,3\n1,0,1,2,3\n",
                  NULL);
    assert_near(channel_of(track, 0, "?C")[0], 1, 0);
    assert_near(channel_of(track, 0, "\xc2\xb0\xe2\x82\xac\xf0\x9f\x8f\x81")[0], 2, 0);
    assert_near(channel_of(track, 0, "???????????")[0], 3, 0);
    trk_track_destroy(track);
}

static void each_dialect_gives_its_knot(void **state) {
    (void)state;
    static const struct {
        const char *text;
        trk_vec3 position;
        double left, right, bank;
    } cases[] = {
        {"1,2,3\n9,9,9\n", {1, 2, 3}, NAN, NAN, 0},
        {"1,2,3,4\n9,9,9,9\n", {1, 2, 0}, 4, 3, 0},
        {"x,y,width,bank_deg\n1,2,6,30\n9,9,9,9\n", {1, 2, 0}, 3, 3, PI / 6},
        {"x,y,width_right\n1,2,6\n9,9,9\n", {1, 2, 0}, 6, 6, 0},
        {"x_m,y_m,w_tr_right_m,w_tr_left_m,banking_rad\n1,2,3,4,-1.0471975511965976\n9,9,9,9,0\n",
         {1, 2, 0},
         8,
         6,
         -PI / 3},
        {"x_m,y_m,z_m,phi_rad,w_tr_right_m,w_tr_left_m\n1,2,3,0.5,-3,4\n9,9,9,0,-9,9\n",
         {1, 2, 3},
         4,
         3,
         0.5},
        {"right_bound_x,right_bound_y,right_bound_z,left_bound_x,left_bound_y,left_bound_z\n1,0,0,"
         "1,4,4\n9,0,0,9,4,4\n",
         {1, 2, 2},
         2 * M_SQRT2,
         2 * M_SQRT2,
         PI / 4},
        {"left_bound_x,left_bound_y,right_bound_x,right_bound_y\n1,4,1,0\n9,4,9,0\n",
         {1, 2, 0},
         2,
         2,
         0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        const trk_knot *knot = path_of(track, 0).knots;
        double guess = trk_track_describe(track).guessed_width;
        assert_near(v3_distance(knot->position, cases[i].position), 0, 0);
        assert_near(knot->width_left, isnan(cases[i].left) ? guess / 2 : cases[i].left, 1e-12);
        assert_near(knot->width_right, isnan(cases[i].right) ? guess / 2 : cases[i].right, 1e-12);
        assert_near(knot->bank, cases[i].bank, 1e-12);
        assert_int_equal(guess > 0, isnan(cases[i].left) != 0);
        trk_track_destroy(track);
    }
}

static void nolimits_is_y_up_with_pinned_frames(void **state) {
    (void)state;
    const char *text = "\"No.\"\t\"PosX\"\t\"PosY\"\t\"PosZ\"\t\"FrontX\"\t\"FrontY\"\t\"FrontZ\"\t"
                       "\"LeftX\"\t\"LeftY\"\t\"LeftZ\"\t\"UpX\"\t\"UpY\"\t\"UpZ\"\n"
                       "1\t1\t2\t3\t1\t0\t0\t0\t0\t-1\t0\t1\t0\n"
                       "2\t5\t2\t3\t1\t0\t0\t0\t0\t1\t0\t-1\t0\n";
    trk_track *track = read_text(text, NULL);
    const trk_knot *knots = path_of(track, 0).knots;
    assert_vec3_near(knots[0].position, 1, -3, 2, 0);
    assert_vec3_near(knots[1].up, 0, 0, -1, 0);
    assert_int_equal(knots[1].flags, TRK_KNOT_UP);
    assert_int_equal(trk_track_details(track, 0).channel_count, 0);
    trk_track_destroy(track);

    track = read_text(text, &(trk_read_desc){.up = TRK_UP_Z});
    assert_vec3_near(path_of(track, 0).knots[0].position, 1, 2, 3, 0);
    trk_track_destroy(track);
}

static void given_names_replace_the_header(void **state) {
    (void)state;
    trk_read_desc desc = {.columns = "y,-,x,speed", .up = TRK_UP_Y};
    trk_track *track = read_text("x,b,y,d,e\n1,left,2,30,0\n3,right,4,40,0\n", &desc);
    assert_vec3_near(path_of(track, 0).knots[1].position, 4, 0, 3, 0);
    assert_near(channel_of(track, 0, "speed")[1], 40, 0);
    assert_false(has_notice(track, "skipped"));
    trk_track_destroy(track);
    assert_refused("1,2\n", &(trk_read_desc){.columns = "x,q"}, TRK_ERROR_INPUT,
                   "must include x and y");
    assert_refused("1,2\n", &(trk_read_desc){.columns = "x,q,y"}, TRK_ERROR_INPUT, "column 3 (y)");
}

static void numeric_columns_are_channels_and_text_is_not(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,v,name,v,time_ms\n0,0,n/a,a,1,500\n1,0,7,b,2,1500\n", NULL);
    assert_int_equal(trk_track_details(track, 0).channel_count, 3);
    assert_true(isnan(channel_of(track, 0, "v")[0]));
    assert_near(channel_of(track, 0, "v")[1], 7, 0);
    assert_near(channel_of(track, 0, "v (column 5)")[1], 2, 0);
    assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], 1.5, 0);
    trk_track_destroy(track);
}

static void a_stray_point_does_not_change_the_guessed_width(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,path\n0,0,0\n100,0,0\n500000,4000000,1\n", NULL);
    assert_near(trk_track_describe(track).guessed_width, 0.2 * sqrt(100), 1e-12);
    trk_track_destroy(track);
}

static void a_missing_path_and_a_missing_right_width_are_noticed(void **state) {
    (void)state;
    trk_track *track =
        read_text("x,y,width_left,width_right,path\n0,0,1,1,main\n1,0,1,,main\n2,0,1,1,\n", NULL);
    assert_true(has_notice(track, "1 row without a path number"));
    assert_true(has_notice(track, "1 missing value"));
    trk_track_destroy(track);
}

static double read_time(const char *spelling) {
    char text[256];
    snprintf(text, sizeof text, "x;y;time\n0;0;%s\n1;0;0\n", spelling);
    trk_track *track = read_text(text, NULL);
    double seconds = channel_of(track, 0, TRK_CHANNEL_TIME)[0];
    assert_int_equal(has_notice(track, "1 time left out"), isnan(seconds) != 0);
    trk_track_destroy(track);
    return seconds;
}

static void times_are_read_in_any_plain_spelling(void **state) {
    (void)state;
    const double one_pm = 1706706000; /* date -u -d '2024-01-31 13:00' +%s */
    static const char *const spellings[] = {"2024-01-31T13:00:00Z",
                                            "2024-01-31 14:30:00+01:30",
                                            "2024-01-31T08:00:00.000-0500",
                                            "2024/01/31 13:00 UTC",
                                            "31.01.2024 13:00:00,0",
                                            "31/01/2024 13:00",
                                            "1/31/2024 1:00 PM",
                                            "31 Jan 2024 13:00:00",
                                            "January 31, 2024 1:00:00 pm",
                                            "1706706000"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_near(read_time(spellings[i]), one_pm, 0);
    assert_near(read_time("2024-01-31"), one_pm - 13 * 3600, 0);
    assert_near(read_time("01/01/1970 12:05 AM"), 300, 0);
    assert_near(read_time("1:23.25"), 83.25, 0);
    assert_true(isnan(read_time("2024-02-31")));
    assert_true(isnan(read_time("2024-01-31 25:00:00")));
    assert_true(isnan(read_time("12:75:00")));
    assert_near(read_time("01:00:01"), 3601, 0);
    static const char *const unclear[] = {"13/13/2024 13:00", "31-01-24",    "soon",          "12:",
                                          "2024-01-31 13",    "13:00 sharp", "13:00+01 sharp"};
    for (size_t i = 0; i < COUNT_OF(unclear); i++)
        assert_true(isnan(read_time(unclear[i])));
}

static void dates_that_could_be_either_way_round_keep_their_times(void **state) {
    (void)state;
    enum { LAST_SECOND = 86399, OF_JANUARY = 1706745599 /* date -u -d '2024-01-31 23:59:59' */ };
    static const struct {
        const char *before, *after;
        double first;
    } midnights[] = {
        {"01/02/2024", "02/02/2024", LAST_SECOND}, {"01/02/2024", "01/03/2024", LAST_SECOND},
        {"12/02/2024", "13/02/2024", LAST_SECOND}, {"02/12/2024", "02/13/2024", LAST_SECOND},
        {"31/01/2024", "01/02/2024", OF_JANUARY},  {"01/31/2024", "02/01/2024", OF_JANUARY}};
    for (size_t i = 0; i < COUNT_OF(midnights); i++) {
        char text[128];
        snprintf(text, sizeof text, "x,y,time\n0,0,%s 23:59:59\n9,0,%s 00:00:01\n",
                 midnights[i].before, midnights[i].after);
        trk_track *track = read_text(text, NULL);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[0], midnights[i].first, 0);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], midnights[i].first + 2, 0);
        assert_int_equal(has_notice(track, "either way round"), midnights[i].first == LAST_SECOND);
        trk_track_destroy(track);
    }
}

static void day_numbers_are_noticed(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,time\n0,0,45322.5\n1,0,45322.50006\n", NULL);
    assert_true(has_notice(track, "day numbers"));
    trk_track_destroy(track);
    track = read_text("x,y,time\n0,0,45322.5\n1,0,45327.5\n", NULL);
    assert_false(has_notice(track, "day numbers"));
    trk_track_destroy(track);
}

/* Rows of bare numbers take a quicker way, which a space before each line's end closes. */
static void plain_rows_are_read_as_any_others(void **state) {
    (void)state;
    static const char *const odd_rows[] = {
        "# a comment",          "",      "7,8,,4,1.5,2",    "1e1,-0.5,+2,4,.5,3.",
        "x,y,z,width,time,rpm", "3,4,5", "\"9\",9,9,9,9,9", "1.00000000000000000001,2,3,4,5,6"};
    static const char *const ends[] = {" \n", "\n", "\r\n", "\r"};
    char *wanted = NULL;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        uint64_t seed = 6;
        growing_text text = {0};
        append(&text, "x,y,z,width,time,rpm%s", ends[i]);
        for (size_t row = 2; row < 5000; row++)
            if (row % 50 == 0)
                append(&text, "%s%s", odd_rows[row / 50 % COUNT_OF(odd_rows)], ends[i]);
            else
                append(&text, "%zu,%.*f,0,4,%zu.5,%zu%s", row, (int)(row % 16),
                       random_between(&seed, -9, 9), row, row % 7, ends[i]);
        trk_track *track = read_text(text.bytes, NULL);
        char *saved = written(track, "rows.track.json", NULL, NULL);
        assert_true(!wanted || strcmp(saved, wanted) == 0);
        free(wanted);
        wanted = saved;
        trk_track_destroy(track);
        size_t size = text.size;
        append(&text, "1,2,3,-4,5,6%s", ends[i]);
        assert_refused(text.bytes, NULL, TRK_ERROR_INPUT, "line 5000");
        text.size = size;
        append(&text, "1,2,3,4,5,6,7%s", ends[i]);
        assert_refused(text.bytes, NULL, TRK_ERROR_INPUT, "line 5000 has 7 fields");
        free(text.bytes);
    }
    free(wanted);
}

static void a_path_column_separates_paths(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,path\n0,0,0\n1,0,\n0,5,1\n2,5,1\n9,9,2\n", NULL);
    assert_int_equal(trk_track_describe(track).path_count, 2);
    assert_near(polyline_length(track, false), 3, 0);
    assert_int_equal(trk_track_details(track, 1).channel_count, 0);
    assert_true(has_notice(track, "1 path of fewer than two distinct points skipped"));
    trk_track_destroy(track);
}

static void gaps_are_filled_by_distance(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,z,width\n-1,0,,\n0,0,10,2\n1,0,,\n4,0,14,10\n5,0\n", NULL);
    static const double heights[] = {10, 10, 11, 14, 14};
    static const double half_widths[] = {1, 1, 2, 5, 5};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        assert_near(path_of(track, 0).knots[i].position.z, heights[i], 1e-12);
        assert_near(path_of(track, 0).knots[i].width_right, half_widths[i], 1e-12);
    }
    assert_true(has_notice(track, "6 missing values"));
    trk_track_destroy(track);
}

/* Points on a circle that is cut into `steps`. */
static void assert_closure(size_t points, size_t steps, trk_closure closure, bool closed,
                           size_t knots) {
    char text[4096] = "x,y\n";
    for (size_t i = 0; i < points; i++) {
        double angle = 2 * PI * (double)i / (double)steps;
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%.17g,%.17g\n", cos(angle), sin(angle));
    }
    trk_track *track = read_text(text, &(trk_read_desc){.closure = closure});
    assert_int_equal(path_of(track, 0).closed, closed);
    assert_int_equal(path_of(track, 0).knot_count, knots);
    assert_int_equal(has_notice(track, "taken as a loop"), closed && !closure);
    trk_track_destroy(track);
}

static void a_loop_is_guessed_from_its_ends(void **state) {
    (void)state;
    assert_closure(20, 20, TRK_CLOSURE_AUTO, true, 20);
    assert_closure(19, 19, TRK_CLOSURE_AUTO, false, 19);
    assert_closure(29, 30, TRK_CLOSURE_AUTO, false, 29);
    assert_closure(5, 4, TRK_CLOSURE_AUTO, true, 4);
    assert_closure(5, 4, TRK_CLOSURE_OPEN, false, 5);
    assert_closure(3, 8, TRK_CLOSURE_CLOSED, true, 3);
}

static void a_repeated_first_point_stays_if_it_ends_a_roll_or_a_lap(void **state) {
    (void)state;
    static const char *const loops[] = {"x,y,bank_deg\n0,0,0\n9,0,120\n0,9,240\n0,0,360\n",
                                        "x,y,time\n0,0,0\n9,0,1\n0,9,2\n0,0,3\n"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        trk_track *track = read_text(loops[i], NULL);
        assert_true(path_of(track, 0).closed);
        assert_int_equal(path_of(track, 0).knot_count, 4);
        trk_track_destroy(track);
    }
}

static void numbers_are_the_doubles_that_strtod_gives(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        char number[64];
        char text[128];
        snprintf(number, sizeof number, "%.*f", i % 19,
                 random_between(&seed, -1, 1) * pow(10, i % 8));
        snprintf(text, sizeof text, "x,y\n%s,0\n0,1\n", number);
        trk_track *track = read_text(text, NULL);
        assert_near(path_of(track, 0).knots[0].position.x, strtod(number, NULL), 0);
        trk_track_destroy(track);
    }
}

static void short_numbers_are_printed_as_printf_prints_them(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        char wanted[64];
        char printed[64] = "";
        snprintf(wanted, sizeof wanted, "%.*f", i % 7,
                 random_between(&seed, -1, 1) * pow(10, i % 15 - 5));
        double value = strtod(wanted, NULL);
        snprintf(wanted, sizeof wanted, "%.15g", value + 0.0);
        FILE *stream = fmemopen(printed, sizeof printed, "w");
        require(stream);
        tm_print_exact(stream, value);
        fclose(stream);
        assert_string_equal(printed, wanted);
    }
}

static void any_number_is_printed_with_the_fewest_digits_that_read_back(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 200000; i++) {
        char wanted[64];
        char printed[64] = "";
        double value = random_between(&seed, -1, 1) * pow(10, i % 23 - 6);
        if (i % 5 == 0) /* at and beside powers of two and of ten */
            value =
                pow(i % 2 ? 2 : 10, i / 10 % 67 - 16) * (1 + (i / 670 % 9 - 4) * DBL_EPSILON / 2);
        if (i % 5 == 1) /* with few bits, so that roundings tie */
            value = (float)value;
        for (int digits = 17; digits >= 15; digits--) {
            char trial[64];
            snprintf(trial, sizeof trial, "%.*g", digits, value);
            if (strtod(trial, NULL) == value)
                memcpy(wanted, trial, sizeof wanted);
        }
        FILE *stream = fmemopen(printed, sizeof printed, "w");
        require(stream);
        tm_print_exact(stream, value);
        fclose(stream);
        assert_string_equal(printed, wanted);
    }
}

static void fixed_numbers_are_those_of_printf(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 20000; i++) {
        char wanted[NUMBER_BYTES], printed[NUMBER_BYTES];
        int decimals = i % (MOST_DECIMALS + 1);
        snprintf(wanted, sizeof wanted, "%.*f", decimals,
                 random_between(&seed, -1, 1) * pow(10, i % 29 - 8));
        double value = strtod(wanted, NULL) + 0.0; /* far from a tie, and no -0 */
        snprintf(wanted, sizeof wanted, "%.*f", decimals, value);
        *put_fixed(printed, value, decimals) = '\0';
        assert_string_equal(printed, wanted);
    }
    for (int i = 0; i < 20000; i++) {
        char wanted[NUMBER_BYTES], printed[NUMBER_BYTES];
        int decimals = i % 9;
        double value = random_between(&seed, -1, 1) * pow(10, i % 11 - 4);
        snprintf(wanted, sizeof wanted, "%.*f", i % (decimals + 1), value);
        value = strtod(wanted, NULL) + 0.0;
        char *end = wanted + snprintf(wanted, sizeof wanted, "%#.*f", decimals, value);
        while (end[-1] == '0')
            end--;
        *(end - (end[-1] == '.')) = '\0';
        *put_trimmed(printed, value, decimals) = '\0';
        assert_string_equal(printed, wanted);
    }
    char text[NUMBER_BYTES];
    *put_trimmed(text, -1e-9, 6) = '\0';
    assert_string_equal(text, "0");
    *put_trimmed(text, -99.9999999, 6) = '\0';
    assert_string_equal(text, "-100");
    assert_int_equal(put_fixed(text, -DBL_MAX, MOST_DECIMALS) - text, 1 + 309 + 1 + MOST_DECIMALS);
}

static void whole_and_general_numbers_are_those_of_printf(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 20000; i++) {
        char wanted[NUMBER_BYTES], printed[NUMBER_BYTES];
        unsigned long long whole = random_bits(&seed) >> i % 64;
        snprintf(wanted, sizeof wanted, "%llu", whole);
        *put_whole(printed, whole) = '\0';
        assert_string_equal(printed, wanted);
        double value =
            (i % 3 ? random_between(&seed, -1, 1) : 1 - 1e-7 * (i % 4 * 3)) * pow(10, i % 31 - 22);
        snprintf(wanted, sizeof wanted, "%g", value);
        *put_general(printed, value) = '\0';
        assert_string_equal(printed, wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_two_points),
        cmocka_unit_test(thousands_are_read_once_the_decimal_mark_is_plain),
        cmocka_unit_test(a_fault_is_named_with_its_line_and_column),
        cmocka_unit_test(a_file_with_nothing_to_draw_says_what_is_missing),
        cmocka_unit_test(what_is_not_utf8_text_is_named),
        cmocka_unit_test(each_dialect_gives_its_knot),
        cmocka_unit_test(nolimits_is_y_up_with_pinned_frames),
        cmocka_unit_test(given_names_replace_the_header),
        cmocka_unit_test(numeric_columns_are_channels_and_text_is_not),
        cmocka_unit_test(a_stray_point_does_not_change_the_guessed_width),
        cmocka_unit_test(a_missing_path_and_a_missing_right_width_are_noticed),
        cmocka_unit_test(times_are_read_in_any_plain_spelling),
        cmocka_unit_test(dates_that_could_be_either_way_round_keep_their_times),
        cmocka_unit_test(day_numbers_are_noticed),
        cmocka_unit_test(plain_rows_are_read_as_any_others),
        cmocka_unit_test(a_path_column_separates_paths),
        cmocka_unit_test(gaps_are_filled_by_distance),
        cmocka_unit_test(a_loop_is_guessed_from_its_ends),
        cmocka_unit_test(a_repeated_first_point_stays_if_it_ends_a_roll_or_a_lap),
        cmocka_unit_test(numbers_are_the_doubles_that_strtod_gives),
        cmocka_unit_test(fixed_numbers_are_those_of_printf),
        cmocka_unit_test(whole_and_general_numbers_are_those_of_printf),
        cmocka_unit_test(short_numbers_are_printed_as_printf_prints_them),
        cmocka_unit_test(any_number_is_printed_with_the_fewest_digits_that_read_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
