/* What a scene of many paths holds, sends and draws. OpenGL's own calls are counted. */
#include "base/random.h"
#include "render/studio.h"

enum { ROAD_KNOTS = 5, TOWN_SIDE = 6, MANY_ROADS = 1000 };

static struct {
    size_t bytes, draws;
    PFNGLBUFFERDATAPROC buffer_data;
    PFNGLBUFFERSUBDATAPROC sub_data;
    PFNGLDRAWELEMENTSPROC draw_elements;
    PFNGLDRAWARRAYSPROC draw_arrays;
    PFNGLDRAWELEMENTSINSTANCEDBASEVERTEXPROC draw_instances;
} counted;

static void count_buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    counted.bytes += data ? (size_t)size : 0;
    counted.buffer_data(target, size, data, usage);
}

static void count_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    counted.bytes += (size_t)size;
    counted.sub_data(target, offset, size, data);
}

static void count_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    counted.draws++;
    counted.draw_elements(mode, count, type, indices);
}

static void count_arrays(GLenum mode, GLint first, GLsizei count) {
    counted.draws++;
    counted.draw_arrays(mode, first, count);
}

static void count_instances(GLenum mode, GLsizei count, GLenum type, const void *indices,
                            GLsizei instances, GLint base) {
    counted.draws++;
    counted.draw_instances(mode, count, type, indices, instances, base);
}

static int open_counting_studio(void **state) {
    int failed = open_studio(state);
    counted.buffer_data = glad_glBufferData;
    counted.sub_data = glad_glBufferSubData;
    counted.draw_elements = glad_glDrawElements;
    counted.draw_arrays = glad_glDrawArrays;
    glad_glBufferData = count_buffer_data;
    glad_glBufferSubData = count_sub_data;
    glad_glDrawElements = count_elements;
    glad_glDrawArrays = count_arrays;
    counted.draw_instances = glad_glDrawElementsInstancedBaseVertex;
    glad_glDrawElementsInstancedBaseVertex = count_instances;
    return failed;
}

/* The strategy must be one that sends by those calls. */
static scene_stats counted_frame(studio *room) {
    counted.bytes = counted.draws = 0;
    redraw(room);
    scene_stats stats = scene_statistics(room->world);
    assert_int_equal(stats.bytes_sent, counted.bytes);
    assert_int_equal(stats.draw_calls, counted.draws);
    return stats;
}

/* 80 m long, in a square of 100 m. */
static void shape_road(size_t square, size_t side, double wobble, trk_knot knots[ROAD_KNOTS]) {
    size_t row = square / side;
    for (size_t i = 0; i < ROAD_KNOTS; i++)
        knots[i] = knot_at((trk_vec3){100.0 * (double)(square % side) + 20.0 * (double)i,
                                      100.0 * (double)row + wobble * sin((double)i), 0},
                           12);
}

static void insert_road(trk_track *track, size_t index, const trk_knot *knots,
                        trk_profile_kind profile) {
    trk_path_desc path = {.knots = knots, .knot_count = ROAD_KNOTS};
    trk_path_details details = {.profile.kind = profile};
    require(trk_track_insert_path(track, index, &path, &details, NULL));
}

static void build_town(studio *room, size_t count, size_t side, trk_profile_kind profile) {
    room->sample.track = trk_track_create(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        trk_knot knots[ROAD_KNOTS];
        shape_road(i, side, 2, knots);
        insert_road(room->sample.track, i, knots, profile);
    }
    room->sample.meshed = trk_meshed_create(room->sample.track, NULL, NULL);
    require(room->sample.meshed && scene_set_track(room->world, room->sample.meshed, NULL));
    room->cam = camera_make(CAMERA_TOP, WINDOW);
    scene_fit(room->world, &room->cam);
}

static void a_still_scene_sends_nothing_whatever_it_shows(void **state) {
    studio *room = *state;
    room->sample = (sample_track){.profile = TRK_PROFILE_ROAD, .shift = {0, 0, 9}};
    add_circle(&room->sample, 20, 6);
    lap *line = lap_create(room->sample.track, room->sample.meshed, NULL);
    track_pick pick = track_pick_at(room->sample.meshed, 20, 1);
    require(line && scene_set_strategy(room->world, gpu_strategy_find("sub-data", NULL), NULL));
    require(scene_set_track(room->world, room->sample.meshed, NULL));
    require(scene_set_laps(room->world, &(shown_laps){&(shown_line){.lap = line}, .line_count = 1},
                           NULL));
    lap_destroy(line);
    room->look = (scene_look){.colour_by = QUANTITY_CURVATURE, .highlight = &pick.hit};
    room->cam = camera_at(CAMERA_ORBIT, (trk_vec3){0}, 70);
    scene_stats first = counted_frame(room);
    assert_true(first.bytes_sent > first.vertex_bytes_sent && first.vertex_bytes_sent > 0);
    assert_int_equal(counted_frame(room).bytes_sent, 0);
    room->cam.distance /= 2;
    assert_int_equal(counted_frame(room).vertex_bytes_sent, 0);
    assert_int_equal(counted_frame(room).bytes_sent, 0);
}

static void a_still_landscape_with_props_and_cars_sends_nothing_at_either_quality(void **state) {
    studio *room = *state;
    trk_prop_row row = {"cone", .spacing = 0.2, .anchor = TRK_ANCHOR_LEFT, .model = TRK_MODEL_CONE};
    room->sample.details = &(trk_path_details){.props = &row, .prop_count = 1};
    add_circle(&room->sample, 20, 6);
    require(scene_set_strategy(room->world, gpu_strategy_find("sub-data", NULL), NULL));
    scene_car car = {{20, 0, 0}, {0, 1, 0}, {0, 0, 1}, .scale = 1};
    room->look = (scene_look){.cars = &car, .car_count = 1};
    add_landscape(room);
    show(room, camera_at(CAMERA_ORBIT, car.position, 25));
    assert_in_range(counted_frame(room).draw_calls, 4, 14); /* for 600 cones */
    for (int quality = QUALITY_PLAIN; quality <= QUALITY_FULL; quality++) {
        room->look.quality = (scene_quality)quality;
        room->cam.yaw += 1;
        assert_true(counted_frame(room).bytes_sent > 0);
        assert_int_equal(counted_frame(room).bytes_sent, 0);
        car.position.y += 1;
        assert_in_range(counted_frame(room).bytes_sent, 1, 1024);
    }
}

static void thousands_of_roads_take_a_few_draws_and_little_memory(void **state) {
    studio *room = *state;
    for (trk_profile_kind kind = TRK_PROFILE_RIBBON; kind <= TRK_PROFILE_ROAD; kind++) {
        clear_studio(state);
        build_town(room, MANY_ROADS, 50, kind);
        scene_stats stats = counted_frame(room);
        assert_int_equal(stats.chunks_drawn, MANY_ROADS);
        assert_in_range(stats.draw_calls, 3, 5);
        assert_true(count_pixels(room, is_asphalt) > MANY_ROADS);
        assert_in_range(scene_memory(room->world) / MANY_ROADS, 0, 6000);

        room->cam.distance /= 3;
        stats = counted_frame(room);
        assert_true(stats.triangles_drawn > 0 && stats.vertex_bytes_sent > 0);
        assert_in_range(stats.draw_calls, 3, 5);
        assert_in_range(scene_memory(room->world) / MANY_ROADS, 0, 16000);
    }
}

static void a_tour_of_a_town_holds_the_vertices_of_only_part_of_it(void **state) {
    studio *room = *state;
    enum { ROADS = 3000, SIDE = 10 };
    build_town(room, ROADS, SIDE, TRK_PROFILE_ROAD);
    size_t all = trk_meshed_describe(room->sample.meshed).vertex_count * sizeof(trk_packed_vertex);
    size_t at_first = 0;
    room->cam.distance = 1000;
    room->cam.viewport.pixel_width = WINDOW_WIDTH / 8;
    room->cam.viewport.pixel_height = WINDOW_HEIGHT / 8;
    for (int row = 0; row < ROADS / SIDE; row += 10) {
        room->cam.target.y = 100.0 * row;
        require(scene_upload(room->world, NULL));
        require(scene_draw(room->world, &room->cam, &room->look, NULL));
        assert_true(scene_statistics(room->world).triangles_drawn > 0);
        at_first = row ? at_first : scene_memory(room->world);
    }
    assert_in_range(scene_memory(room->world) - at_first, 0, all / 2);
}

static void editing_adding_or_removing_one_road_sends_that_road_alone(void **state) {
    studio *room = *state;
    build_town(room, MANY_ROADS, 50, TRK_PROFILE_RIBBON);
    room->cam.target = (trk_vec3){40, 1400, 0}; /* road 700 */
    room->cam.distance = 1200;
    size_t all = counted_frame(room).bytes_sent;
    trk_track *track = room->sample.track;
    trk_knot knots[ROAD_KNOTS];
    shape_road(700, 50, 30, knots);
    for (int step = 0; step < 3; step++) {
        if (step == 0)
            require(trk_track_splice(track, 700, 0, ROAD_KNOTS, knots, ROAD_KNOTS, NULL, NULL));
        if (step == 1)
            insert_road(track, 0, knots, TRK_PROFILE_RIBBON);
        if (step == 2)
            trk_track_remove_path(track, 703);
        require(trk_meshed_update(room->sample.meshed, NULL));
        trk_mesh_info road =
            trk_mesh_describe(trk_meshed_mesh(room->sample.meshed, step ? 0 : 700));
        scene_stats stats = counted_frame(room);
        assert_int_equal(stats.vertex_bytes_sent,
                         step == 2 ? 0 : road.vertex_count * sizeof(trk_packed_vertex));
        assert_in_range(stats.bytes_sent, 1, stats.vertex_bytes_sent + 4096);
        assert_true(stats.bytes_sent < all / 50);
    }
}

/* Reshapes, removes or replaces the road of one square. `squares` holds each path's. */
static void change_a_road(trk_track *track, size_t *squares, uint64_t *random) {
    size_t count = trk_track_describe(track).path_count;
    size_t index = random_below(random, count);
    trk_knot knots[ROAD_KNOTS];
    shape_road(squares[index], TOWN_SIDE, random_between(random, 0, 40), knots);
    size_t choice = random_below(random, 5);
    if (choice > 1) {
        require(trk_track_splice(track, index, 0, ROAD_KNOTS, knots, ROAD_KNOTS, NULL, NULL));
        return;
    }
    trk_track_remove_path(track, index);
    size_t square = squares[index];
    memmove(squares + index, squares + index + 1, (count - index - 1) * sizeof *squares);
    squares[count - 1] = square;
    if (choice == 1)
        insert_road(track, count - 1, knots, (trk_profile_kind)random_below(random, 4));
}

static void after_any_edits_every_strategy_draws_what_a_fresh_scene_does(void **state) {
    enum { ROADS = TOWN_SIDE * TOWN_SIDE, PIXELS = WINDOW_WIDTH * WINDOW_HEIGHT };
    studio *room = *state;
    uint64_t random = 5;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        if (gpu_strategy_lacks(gpu_strategy_at(i), &room->context.driver))
            continue;
        clear_studio(state);
        require(scene_set_strategy(room->world, gpu_strategy_at(i), NULL));
        size_t squares[ROADS];
        for (size_t square = 0; square < ROADS; square++)
            squares[square] = square;
        build_town(room, ROADS, TOWN_SIDE, TRK_PROFILE_RIBBON);
        room->look.colour_by = i % 2 ? QUANTITY_CURVATURE : QUANTITY_NONE;
        for (int edit = 0; edit < 14; edit++) {
            change_a_road(room->sample.track, squares, &random);
            require(trk_meshed_update(room->sample.meshed, NULL));
            room->cam.distance *= edit == 1 ? 10 : edit == 7 ? 0.1 : 1;
            if (edit % 6 == 1)
                redraw(room);
            else if (edit % 3)
                require(scene_upload(room->world, NULL));
        }
        uint8_t *edited = room->picture.pixels;
        room->picture.pixels = NULL;
        size_t triangles = scene_statistics(room->world).triangles_drawn;
        require(scene_set_strategy(room->world, gpu_strategy_find("sub-data", NULL), NULL));
        show(room, room->cam);
        int different = 0;
        for (int pixel_index = 0; pixel_index < PIXELS * IMAGE_CHANNELS; pixel_index++)
            different += abs(edited[pixel_index] - room->picture.pixels[pixel_index]) > 8;
        free(edited);
        assert_int_equal(scene_statistics(room->world).triangles_drawn, triangles);
        assert_true(count_pixels(room, is_ground) < PIXELS - 2000);
        assert_in_range(different, 0, 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_still_scene_sends_nothing_whatever_it_shows),
        STUDIO_TEST(a_still_landscape_with_props_and_cars_sends_nothing_at_either_quality),
        STUDIO_TEST(thousands_of_roads_take_a_few_draws_and_little_memory),
        STUDIO_TEST(a_tour_of_a_town_holds_the_vertices_of_only_part_of_it),
        STUDIO_TEST(editing_adding_or_removing_one_road_sends_that_road_alone),
        STUDIO_TEST(after_any_edits_every_strategy_draws_what_a_fresh_scene_does),
    };
    return cmocka_run_group_tests(tests, open_counting_studio, close_studio);
}
