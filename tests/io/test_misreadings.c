/* Files that are easily read as something else. Each is read as its specification says, or refused.
 */
#include "io/tracks.h"

#define SVG(body) "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 200'>" body "</svg>"
#define BOX "<path d='M10 10H90V60H10Z'/>"                        /* 260 round */
#define STRAY(attributes) "<path d='M0 0L30 40' " attributes "/>" /* 50 long */
#define KML(body) "<kml><Placemark><LineString>" body "</LineString></Placemark></kml>"
#define IN_SYSTEM(name, points)                                                                    \
    "{\"type\": \"LineString\", \"crs\": {\"type\": \"name\", \"properties\": {\"name\": \"" name  \
    "\"}}, \"coordinates\": " points "}"

#define EQUATOR_STEP 111.3195 /* a thousandth of a degree along it */

typedef struct measured {
    const char *text;
    double length;
} measured;

static void assert_lengths(const measured *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        assert_near(polyline_length(track, false), cases[i].length, 0.01);
        trk_track_destroy(track);
    }
}

static void a_drawing_is_what_a_browser_draws(void **state) {
    (void)state;
    static const measured cases[] = {
        {SVG("<style>/* a */ .a, #b {fill: red; display : none}</style>" STRAY("class='x a'")
                 STRAY("id='b'") STRAY("class='ab'") BOX),
         310},
        {SVG("<defs><style><![CDATA[g.a{display:none} .a{display:inline}]]></style></defs><g "
             "class='a'>" STRAY("") "</g>" STRAY("class='a' display='none'") BOX),
         310},
        {SVG("<style>.a{display:none}.b{display:none!important}g:hover{opacity:0}</style>" STRAY(
             "class='a' style='display:block'") STRAY("class='b' style='display:block'") BOX),
         310},
        {SVG("<g visibility='hidden'>" STRAY("") STRAY("style='visibility:visible'") "</g>" BOX),
         310},
        {SVG(STRAY("style='fill-opacity:0;opacity:.5'") STRAY("opacity='0'") BOX), 310},
        {SVG("<switch><title/>" STRAY("systemLanguage='fr'") BOX STRAY("") "</switch>"), 260},
        {SVG("<g transform='scale(3)' style='transform:scale(2) rotate(.25turn);fill:none'>" BOX
             "</g>"),
         520},
        {SVG("<svg viewBox='0 0 100 100'><svg width='50%' viewBox='0 0 25 25'>" BOX "</svg></svg>"),
         1040},
        {"<!DOCTYPE svg [<!ENTITY ai 'urn:ai'>]>" SVG(
             "<switch><foreignObject requiredExtensions='&ai;'/>" BOX "</switch>"),
         260}};
    assert_lengths(cases, COUNT_OF(cases));
    char *picture = repeat("<svg><image href='data:", "0123456789", 300000, "'/>" BOX "</svg>");
    assert_lengths(&(measured){picture, 260}, 1);
    free(picture);
    static const refusal doubts[] = {
        {SVG("<style>g >\npath {display:none}</style>" BOX), "g > path"},
        {SVG(BOX "<style>path{display:none}</style>"), "it draws no path"},
        {SVG("<g style='transform:scale(2);transform-origin:center'>" BOX "</g>"),
         "transform-origin"},
        {"<!DOCTYPE svg [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]>" SVG(BOX), "entities are refused"},
        {"<!DOCTYPE svg [<!ENTITY a SYSTEM 'other.txt'>]>" SVG(BOX), "entities are refused"}};
    assert_all_refused(doubts, COUNT_OF(doubts));
}

static void a_coordinate_system_is_known_or_refused(void **state) {
    (void)state;
    static const measured cases[] = {
        {IN_SYSTEM("urn:ogc:def:crs,crs:EPSG::4326,crs:EPSG::5773", "[[1, 0], [1.001, 0]]"),
         EQUATOR_STEP},
        {IN_SYSTEM("EPSG:9067", "[[1, 0], [1.001, 0]]"), EQUATOR_STEP},
        {IN_SYSTEM("EPSG:4839", "[[1, 0], [4, 4]]"), 5},
        {IN_SYSTEM("EPSG:32632+5773", "[[1, 0], [4, 4]]"), 5}};
    assert_lengths(cases, COUNT_OF(cases));
    assert_refused(IN_SYSTEM("urn:ogc:def:crs:EPSG::2263", "[[1, 0], [4, 4]]"), NULL,
                   TRK_ERROR_INPUT, "EPSG:2263");
}

static void places_that_are_none_are_left_out(void **state) {
    (void)state;
    static const measured cases[] = {
        {KML("<coordinates>1,0,0,1.001,0,0,1.002,0,0</coordinates>"), 2 * EQUATOR_STEP},
        {KML("<coordinates>1,0,400 1.001,0,0</coordinates>"), EQUATOR_STEP},
        {KML("<coordinates>1,0,9 "
             "1.001,0,30</coordinates><altitudeMode>clampToGround</altitudeMode>"),
         EQUATOR_STEP},
        {"[column names]\nsats lat long height\n[data]\n009 0 60 400\n128 0 60 0\n009 0 60.06 "
         "400\n",
         EQUATOR_STEP},
        {"$GNRMC,120000,A,0000.0,N,00100.00,E,,,050324,,,A\n$GNRMC,120001,A,0001.8,N,00100.00,E,,,"
         "050324,,,N\n"
         "$GNRMC,120002,A,0000.0,N,00100.06,E,,,050324,,,A\n",
         EQUATOR_STEP},
        {"position_lat,position_long\n0,11930465\n0,11942395\n",
         11930 * 180 / 2147483648.0 * 1000 * EQUATOR_STEP}};
    assert_lengths(cases, COUNT_OF(cases));
    assert_refused(KML("<coordinates>9,46,9.001,46,9.002,46</coordinates>"), NULL, TRK_ERROR_INPUT,
                   "with spaces");
}

static void dates_and_units_are_found_where_formats_put_them(void **state) {
    (void)state;
    static const char *const dated[] = {
        "$GPGGA,120000,5000.0,N,00558.2,E,1,12,0.8,420,M\n$GPZDA,120000,05,03,2024,00,00\n"
        "$GPGGA,120001,5000.1,N,00558.2,E,1,12,0.8,420,M\n",
        "time,x,y\nTue Mar 05 04:00:00 PST 2024,0,0\nTue Mar 05 13:00:01 CET 2024,1,0\n"};
    for (size_t i = 0; i < COUNT_OF(dated); i++) {
        trk_track *track = read_text(dated[i], NULL);
        assert_memory_equal(channel_of(track, 0, "time"), ((double[]){1709640000, 1709640001}),
                            2 * sizeof(double));
        trk_track_destroy(track);
    }
    trk_track *track = read_text(
        "[channel units]\nrpm\n[column names]\nlat long Engine\n[data]\n0 60 9\n1 60 9\n", NULL);
    assert_string_equal(meaning_of(track, "Engine").unit, "rpm");
    trk_track_destroy(track);
}

static void edges_are_the_track_and_a_line_beside_them_is_a_line(void **state) {
    (void)state;
    for (int is_line = 0; is_line < 2; is_line++) {
        trk_track *track =
            read_text("left_border_x,left_border_y,right_border_x,right_border_y,pos_x,pos_y\n"
                      "0,6,0,-6,0,5\n50,6,50,-6,50,5\n",
                      &(trk_read_desc){.is_line = is_line});
        assert_near(path_of(track, 0).knots->position.y, is_line ? 5 : 0, 0);
        trk_track_destroy(track);
    }
}

static void a_doubt_is_named(void **state) {
    (void)state;
    assert_refused("x;y\n0;0\n950;0\n1.250;10\n", NULL, TRK_ERROR_INPUT, "1250 or 1.25");
    assert_lengths(&(measured){"x;y\n0.500;0\n1.250;0\n", 0.75}, 1);
    for (int is_speed = 0; is_speed < 2; is_speed++) {
        growing_text text = {0};
        for (int i = 0; i < 40; i++)
            append(&text, "%f,0,%f\n", 20 * i + 30 * sin(i / 3.0),
                   20 + 10 * (is_speed ? cos(i / 3.0) : sin(i / 9.0)));
        if (is_speed)
            assert_refused(text.bytes, NULL, TRK_ERROR_INPUT, "a height or a speed");
        else
            trk_track_destroy(read_text(text.bytes, NULL));
        free(text.bytes);
    }
}

static void a_format_that_is_not_read_is_named(void **state) {
    (void)state;
    static const refusal cases[] = {{"<?xml version='1.0'?><osm><node/></osm>", "OpenStreetMap"},
                                    {"<OpenDRIVE/>", "OpenDRIVE"},
                                    {"PAR1\x15\x04", "Parquet"}};
    assert_all_refused(cases, COUNT_OF(cases));
    trk_error error;
    assert_null(trk_track_read_memory("<hCNF\1", 6, "day.XRK", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "Race Studio");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drawing_is_what_a_browser_draws),
        cmocka_unit_test(a_coordinate_system_is_known_or_refused),
        cmocka_unit_test(places_that_are_none_are_left_out),
        cmocka_unit_test(dates_and_units_are_found_where_formats_put_them),
        cmocka_unit_test(edges_are_the_track_and_a_line_beside_them_is_a_line),
        cmocka_unit_test(a_doubt_is_named),
        cmocka_unit_test(a_format_that_is_not_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
