/* What is painted of a race in two dimensions, which sends nothing to the scene. */
#include "viewer/panels/race.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/vec3.h"
#include "render/numbers.h"
#include "viewer/ui/plot.h"
#include "viewer/ui/ui.h"

static const double CAR_RADIUS = 10, TRAIL_THICKNESS = 3, INSET = 4, ROW_HEIGHT = 15;
static const double LABEL_WIDTH = 110, NAME_WIDTH = 52;

/* Light enough for dark figures, and none is red. */
static const ui_colour PALETTE[] = {0xffd23fff, 0x4dd2ffff, 0x7ee081ff, 0xff9f43ff, 0xc9a0ffff,
                                    0xf5f5f5ff, 0x2fd6b5ff, 0xff9ecdff, 0xc6e84aff, 0x8fb0ffff};

/* A lap time cut, as a stopwatch does, to so many decimals. NaN is a dash. */
static number_text clock_text(double seconds, int decimals) {
    if (isnan(seconds))
        return (number_text){"-"};
    number_text time = lap_time_text(seconds);
    time.text[strlen(time.text) - (size_t)(3 - decimals)] = '\0';
    return time;
}

static ui_colour colour_of(const race *r, const car *c) {
    return car_is_silent(r, c) ? UI_DIM : PALETTE[c->number % COUNT_OF(PALETTE)];
}

scene_car race_car_model(const race *r, const car *c, const trk_meshed *circuit) {
    return car_on_track(circuit, 0, c->at.s, (trk_vec3){c->at.x, c->at.y, c->at.z}, (trk_vec3){0},
                        from_ui_colour(colour_of(r, c)));
}

static bool place_car(const scene_view *view, const car *c, ui_point *place) {
    return view_project(view, (trk_vec3){c->at.x, c->at.y, c->at.z}, place) &&
           view_contains(view, *place);
}

static void paint_trail(const scene_view *view, const car *c, ui_colour ink) {
    trk_vec3 points[TRAIL_POINTS + 1];
    ui_point places[TRAIL_POINTS + 1];
    size_t count = car_trail(c, points);
    camera_view eye = camera_resolve(&view->cam);
    size_t first = count; /* a trail ends where it leaves the camera's sight */
    for (screen_point at; first > 0 && camera_view_project(&eye, points[first - 1], &at);)
        places[--first] = (ui_point){at.x, at.y};
    if (count - first < 2)
        return;
    size_t middle = first + (count - first - 1) / 2;
    ui_paint_polyline(places + first, middle - first + 1, ui_faded(ink, 0.45), TRAIL_THICKNESS);
    ui_paint_polyline(places + middle, count - middle, ink, TRAIL_THICKNESS);
}

static bool overlap(ui_rect a, ui_rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* The leader's comes first, and one that would cover a car or another label is left out. */
static void paint_labels(const scene_view *view, const race *r) {
    ui_rect taken[2 * MAX_CARS];
    size_t taken_count = 0;
    for (size_t i = 0; i < r->car_count; i++) {
        ui_point at;
        if (place_car(view, r->cars[i], &at))
            taken[taken_count++] =
                (ui_rect){at.x - CAR_RADIUS, at.y - CAR_RADIUS, 2 * CAR_RADIUS, 2 * CAR_RADIUS};
    }
    for (size_t i = 0; i < r->car_count; i++) {
        const car *c = r->cars[i];
        double time = car_lap_time(c);
        char text[96];
        ui_point place;
        snprintf(text, sizeof text, "%.40s%s%s", ui_shorten(c->name, LABEL_WIDTH).text,
                 c->name[0] && !isnan(time) ? "  " : "",
                 isnan(time) ? "" : clock_text(time, 1).text);
        if (!text[0] || !place_car(view, c, &place) ||
            view_hides(view, (trk_vec3){c->at.x, c->at.y, c->at.z}))
            continue;
        ui_point size = ui_text_size(text);
        ui_rect card = {place.x + CAR_RADIUS + INSET, place.y - CAR_RADIUS - size.y,
                        size.x + 2 * INSET, size.y + 2};
        bool free = true;
        for (size_t k = 0; free && k < taken_count; k++)
            free = !overlap(card, taken[k]);
        if (!free)
            continue;
        taken[taken_count++] = card;
        ui_paint_rect(card, UI_CARD, INSET);
        ui_paint_text((ui_point){card.x + INSET, card.y + 1}, 0, colour_of(r, c), text);
    }
}

void paint_race(const scene_view *view, const race *r, const trk_meshed *circuit) {
    for (size_t i = r->car_count; i-- > 0;)
        paint_trail(view, r->cars[i], colour_of(r, r->cars[i]));
    paint_labels(view, r);
    for (size_t i = r->car_count; i-- > 0;) {
        char text[24];
        ui_point place;
        scene_car shown = race_car_model(r, r->cars[i], circuit);
        if (!place_car(view, r->cars[i], &place) || !car_is_disc(&shown, &view->cam))
            continue;
        snprintf(text, sizeof text, "%zu", i + 1);
        ui_paint_disc(place, CAR_RADIUS + 1.5, UI_WELL);
        ui_paint_disc(place, CAR_RADIUS, colour_of(r, r->cars[i]));
        ui_paint_text((ui_point){place.x, place.y - ui_text_size(text).y / 2}, 0.5, UI_WELL, text);
    }
}

enum { PLACE, NAME, LAP, SPEED, DELTA, LAST, GAP, COLUMN_COUNT };

static ui_canvas show_row(const char *const cells[COLUMN_COUNT], ui_colour name_ink,
                          ui_colour ink) {
    static const double EDGES[COLUMN_COUNT] = {0.06, 0.08, 0.33, 0.47,
                                               0.64, 0.85, 1}; /* of the width */
    ui_canvas row = ui_add_canvas("row", 1, ROW_HEIGHT);
    for (int i = 0; i < COLUMN_COUNT; i++)
        ui_paint_text((ui_point){row.place.x + EDGES[i] * row.place.width, row.place.y}, i != NAME,
                      i == NAME ? name_ink : ink, cells[i]);
    return row;
}

/* Returns whether it was clicked. */
static bool show_car(const race *r, size_t index) {
    const car *c = r->cars[index];
    trk_lap_timer_info timing = trk_lap_timer_describe(c->timer);
    char place[24], laps[24], gap[32] = "";
    snprintf(place, sizeof place, "%zu", index + 1);
    ui_short_text name = ui_shorten(c->name, NAME_WIDTH);
    snprintf(laps, sizeof laps, "%zu", timing.crossing_count);
    if (index > 0 && c->laps_down > 0)
        snprintf(gap, sizeof gap, "+%ld L", c->laps_down);
    else if (index > 0 && !isnan(c->gap))
        snprintf(gap, sizeof gap, "+%.1f", greater(c->gap, 0));
    number_text speed = isnan(c->speed) ? (number_text){"-"} : fixed_text(3.6 * c->speed, 0);
    number_text delta =
        isnan(c->delta) ? (number_text){"-"} : signed_text(c->delta, fabs(c->delta) < 10 ? 2 : 0);
    number_text last = clock_text(timing.last_time, 2);
    const char *cells[] = {place, name.text, laps, speed.text, delta.text, last.text, gap};
    ui_canvas row = show_row(cells, colour_of(r, c), UI_TEXT);
    ui_list_place(c->name, row.place);
    if (row.hovered) {
        char tip[192];
        snprintf(tip, sizeof tip, "%.64s: this lap %s, best lap %s\nClick to chase it", c->name,
                 clock_text(car_lap_time(c), 1).text, clock_text(timing.best_time, 3).text);
        ui_tooltip(tip);
    }
    return row.clicked;
}

const car *show_standings(const race *r) {
    const car *clicked = NULL;
    show_row((const char *[]){"", "Car", "Lap", "km/h", "Delta", "Last", "Gap"}, UI_DIM, UI_DIM);
    for (size_t i = 0; i < r->car_count; i++) {
        ui_push_id(i);
        clicked = show_car(r, i) ? r->cars[i] : clicked;
        ui_pop_id();
    }
    return clicked;
}
