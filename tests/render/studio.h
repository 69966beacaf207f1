/* A headless scene for tests to draw, and the colours of its pixels. */
#ifndef RENDER_STUDIO_H
#define RENDER_STUDIO_H

#include "gpu/headless.h"
#include "render/image/offscreen.h"
#include "render/scene.h"
#include "render/tracks.h"

#define STUDIO_TEST(name) cmocka_unit_test_teardown(name, clear_studio)

typedef struct studio {
    gpu_headless context;
    offscreen target;
    scene *world;
    sample_track sample;
    camera cam;
    scene_look look;
    image picture;
} studio;

static inline int open_studio(void **state) {
    static studio room;
    *state = &room;
    trk_error error;
    if (gpu_headless_open(&room.context, &(gpu_headless_desc){.debug = true}, &error) &&
        offscreen_open(&room.target, &room.context.driver, WINDOW_WIDTH, WINDOW_HEIGHT, &error))
        room.world = scene_create(&room.context.driver, NULL, &error);
    if (!room.world)
        print_error("%s\n", error.message);
    return !room.world;
}

static inline int close_studio(void **state) {
    studio *room = *state;
    if (room->world) {
        scene_destroy(room->world);
        offscreen_close(&room->target);
    }
    gpu_headless_close(&room->context);
    free(room->picture.pixels);
    return 0;
}

static inline int clear_studio(void **state) {
    studio *room = *state;
    require(scene_set_track(room->world, NULL, NULL));
    scene_set_landscape(room->world, NULL);
    require(scene_set_laps(room->world, NULL, NULL));
    require(scene_set_picture(room->world, NULL, NULL, NULL));
    require(scene_set_strategy(room->world, NULL, NULL));
    free_sample(&room->sample);
    room->sample = (sample_track){0};
    room->look = (scene_look){0};
    return 0;
}

static inline void redraw(studio *room) {
    trk_error error;
    free(room->picture.pixels);
    room->picture.pixels = NULL;
    if (!scene_upload(room->world, &error) ||
        !scene_draw(room->world, &room->cam, &room->look, &error) ||
        !offscreen_read(&room->target, &room->picture, &error))
        fail_msg("%s", error.message);
    require(room->picture.pixels);
}

static inline void show(studio *room, camera cam) {
    require(scene_set_track(room->world, room->sample.meshed, NULL));
    room->cam = cam;
    redraw(room);
}

/* Of the sample as it is now. */
static inline void add_landscape(studio *room) {
    trk_ground *ground = trk_ground_create(room->sample.meshed, NULL, NULL);
    landscape *land = ground ? landscape_create(ground, NULL) : NULL;
    require(land);
    scene_set_landscape(room->world, land);
}

typedef struct rgb {
    int r, g, b;
} rgb;

static inline rgb pixel(const studio *room, double x, double y) {
    require(x >= 0 && y >= 0 && x < WINDOW_WIDTH && y < WINDOW_HEIGHT);
    const uint8_t *at = image_pixel(&room->picture, (int)x, (int)y);
    return (rgb){at[0], at[1], at[2]};
}

static inline rgb seen_at(const studio *room, double x, double y, double z) {
    screen_point place = on_screen(&room->cam, v3_add(room->sample.shift, (trk_vec3){x, y, z}));
    return pixel(room, place.x, place.y);
}

static inline bool is_asphalt(rgb c) {
    return c.r < 90 && c.g < 90 && c.b < 100;
}

static inline bool is_white(rgb c) {
    return c.r > 215 && c.g > 215 && c.b > 215;
}

static inline bool is_red(rgb c) {
    return c.r > 200 && c.g < 60 && c.b < 60;
}

static inline bool is_blue(rgb c) {
    return c.b > c.r + 50 && c.b > c.g + 20;
}

static inline bool is_amber(rgb c) {
    return c.r > c.b + 40 && c.g > c.b + 20;
}

static inline bool is_green(rgb c) {
    return c.g > c.r + 80 && c.g > c.b + 40;
}

static inline bool is_ground(rgb c) {
    return c.g > 130 && c.g > c.r && c.g < c.r + 40 && !is_white(c);
}

static inline bool is_close(rgb seen, colour wanted) {
    return fabs(seen.r - 255.0 * wanted.r) + fabs(seen.g - 255.0 * wanted.g) +
               fabs(seen.b - 255.0 * wanted.b) <
           30;
}

static inline int count_pixels(const studio *room, bool (*test)(rgb)) {
    int count = 0;
    for (int y = 0; y < WINDOW_HEIGHT; y++)
        for (int x = 0; x < WINDOW_WIDTH; x++)
            count += test(pixel(room, x, y));
    return count;
}

/* Along X through the origin, 40 long and 10 wide. */
static inline void add_road(studio *room, double z) {
    add_straight(&room->sample, (trk_vec3){-20, 0, z}, (trk_vec3){20, 0, z}, 10);
}

static inline camera over_road(camera_mode mode) {
    return camera_at(mode, (trk_vec3){0, 0, 0}, 45);
}

#endif
