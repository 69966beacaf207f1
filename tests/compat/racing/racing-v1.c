/* A user's program that uses hosts, meshed tracks, physics, laps and fitting, and pins the layout
 * of their structs. Later versions must run it unchanged: never edit it. */
#include <string.h>
#include <trackmesh/io.h>
#include <trackmesh/trackmesh.h>

#include "support/test.h"

#define PINNED(type, size, field, offset)                                                          \
    _Static_assert(sizeof(type) == (size) && offsetof(type, field) == (offset), #type)

PINNED(trk_host, 72, tasks, 24);
PINNED(trk_gate, 104, max_angle, 64);
PINNED(trk_laps_desc, 112, sector_count, 40);
PINNED(trk_lap, 80, sectors, 40);
PINNED(trk_laps_info, 208, gate, 40);
PINNED(trk_lap_trace, 88, channel_count, 48);
PINNED(trk_comparison, 64, trace_count, 24);
PINNED(trk_lap_timer_info, 64, best_time, 24);
PINNED(trk_meshed_info, 200, threads, 128);
PINNED(trk_meshed_path, 120, max, 64);
PINNED(trk_shape_desc, 144, read, 72);
PINNED(trk_replacement, 72, ignored_count, 32);
PINNED(trk_weld_desc, 96, y_up, 24);
PINNED(trk_weld_arrays, 224, paths, 144);
PINNED(trk_contact, 88, material, 64);

static trk_track *read_text(const char *text, const trk_read_desc *desc) {
    trk_track *track = trk_track_read_memory(text, strlen(text), "a.csv", desc, NULL);
    require(track);
    return track;
}

static void *allocate(void *live, size_t size, size_t alignment) {
    ++*(int *)live;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release(void *live, void *memory) {
    --*(int *)live;
    free(memory);
}

/* A straight of 100 m by 8 m, at a height of 3 m. */
static void an_engine_meshes_welds_and_casts_with_its_own_memory(void **state) {
    (void)state;
    int live = 0;
    trk_host host = {.allocator = {allocate, release, &live}};
    trk_track *track =
        read_text("x,y,z\n0,0,3\n100,0,3\n", &(trk_read_desc){.width = 8, .host = &host});
    trk_meshed_desc desc = {.mesh = {.subdivisions = 2, .threads = 1}};
    trk_meshed *meshed = trk_meshed_create(track, &desc, NULL);
    require(meshed && live > 0);
    assert_near(trk_meshed_describe(meshed).length, 100, 1e-4);
    assert_vec3_near(trk_meshed_place(meshed, 0, 30, 1), 30, 1, 3, 1e-4);
    double height;
    assert_near(trk_meshed_locate_3d(meshed, (trk_vec3){30, 1, 5}, &height).margin, 3, 1e-4);
    assert_near(height, 2, 1e-4);

    float positions[6][3];
    trk_weld_desc weld = {.y_up = true};
    trk_weld_arrays arrays = {.positions = {positions, 0}};
    require(trk_meshed_weld_counts(meshed, &weld, &arrays.room, NULL));
    require(arrays.room.vertex_count == 6 && arrays.room.triangle_count == 4);
    require(trk_meshed_weld(meshed, &weld, &arrays, NULL));
    assert_near(positions[5][1], 3, 1e-6);

    trk_collider *collider = trk_collider_create(meshed, NULL);
    trk_contact contact;
    require(collider);
    require(trk_collider_cast(collider, (trk_vec3){30, 1, 4}, (trk_vec3){0, 0, -1}, 2, &contact));
    assert_near(contact.distance, 1, 1e-4);
    trk_collider_destroy(collider);
    trk_meshed_destroy(meshed);
    trk_track_destroy(track);
    assert_int_equal(live, 0);
}

/* Two and a half turns of a circle of radius 100 m, each in 40 s. */
static trk_track *read_log(void) {
    static char text[16384];
    size_t size = (size_t)snprintf(text, sizeof text, "time,x,y\n");
    for (int i = 0; i <= 200; i++) {
        double angle = (i - 10.5) * PI / 40;
        size += (size_t)snprintf(text + size, sizeof text - size, "%.1f,%.4f,%.4f\n", i * 0.5,
                                 100 * cos(angle), 100 * sin(angle));
    }
    return read_text(text, NULL);
}

static void an_engineer_times_laps_and_makes_a_track_of_one(void **state) {
    (void)state;
    trk_track *log = read_log();
    const trk_track *logs[] = {log};
    const double gate[] = {100, 0}, fit = 0.05;
    trk_laps *laps =
        trk_laps_find(&(trk_laps_desc){.logs = logs, .log_count = 1, .gate = gate}, NULL);
    require(laps);
    trk_laps_info info = trk_laps_describe(laps);
    require(info.lap_count == 2);
    assert_near(info.laps[1].time, 40, 1e-3);
    trk_comparison *comparison = trk_laps_compare(laps, (size_t[]){0, 1}, 2, 0, NULL);
    require(comparison);
    assert_near(comparison->traces[1].delta[comparison->row_count - 1], 0, 1e-3);
    trk_comparison_destroy(comparison);
    trk_laps_destroy(laps);

    require(trk_track_shape(log, &(trk_shape_desc){.lap = 1, .gate = gate, .fit = &fit}, NULL));
    trk_meshed *meshed = trk_meshed_create(log, NULL, NULL);
    require(meshed);
    assert_near(trk_meshed_describe(meshed).length, 200 * PI, 0.5);
    trk_meshed_destroy(meshed);
    trk_track_destroy(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_engine_meshes_welds_and_casts_with_its_own_memory),
        cmocka_unit_test(an_engineer_times_laps_and_makes_a_track_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
