/* Common steps in the window. */
#include "viewer/routines.h"

#include <unistd.h>

ui_point scene_centre(void) {
    ui_rect scene = control_place("scene");
    return (ui_point){scene.x + scene.width / 2, scene.y + scene.height / 2};
}

ground_map map_ground(void) {
    enum { BASE = 500 };
    ground_map map = {.corner = pick(AWAY)};
    map.metres_per_point = (map.corner.x - pick((ui_point){AWAY.x - BASE, AWAY.y}).x) / BASE;
    return map;
}

ui_point place_of(ground_map map, double x, double y) {
    return (ui_point){AWAY.x + (x - map.corner.x) / map.metres_per_point,
                      AWAY.y - (y - map.corner.y) / map.metres_per_point};
}

ui_rect around(ui_point place, double reach) {
    return (ui_rect){round(place.x) - reach, round(place.y) - reach, 2 * reach + 1, 2 * reach + 1};
}

bool shows(ui_point place, double reach, uint32_t rgb) {
    return find_colour(around(place, reach), rgb).count > 0;
}

ground_map open_straight(const char *arguments) {
    write_text("straight.csv", STRAIGHT);
    open_viewer(arguments);
    return map_ground();
}

void quit(void) {
    xdotool("key ctrl+q");
    expect_exit(0);
}

void enter_name(const char *keys, const char *name) {
    xdotool("key %s", keys);
    xdotool("type --delay 0 '%s\r'", name);
}

trk_track *read_saved(const char *file) {
    WAIT_FOR(access(file, F_OK) == 0);
    trk_track *track = trk_track_read(file, NULL, NULL);
    require(track);
    return track;
}
