/* Files that are large enough to be written on several threads. */
#include <unistd.h>

#include "base/random.h"
#include "io/tracks.h"

enum { KNOTS = 3000 };

static const char *const files[] = {"a.obj", "a.glb",     "a.csv",
                                    "a.tum", "a.geojson", "a.track.json"};

static const char *format_of(const char *file) {
    return strchr(file, '.') + 1;
}

/* Two winding roads with kerbs, whose bank changes. */
static trk_track *long_roads(void) {
    static trk_knot knots[KNOTS];
    uint64_t seed = 1;
    trk_track *track =
        trk_track_create_with(&(trk_track_settings){.origin = &(trk_origin){47, 11}}, NULL, NULL);
    require(track);
    for (size_t path = 0; path < 2; path++) {
        for (size_t i = 0; i < KNOTS; i++) {
            double x = 5.0 * (double)i;
            knots[i] = (trk_knot){{x, 100.0 * (double)path + 30 * sin(x / 60), 2 * sin(x / 90)},
                                  .width_left = random_between(&seed, 3, 3.1),
                                  .width_right = 3,
                                  .bank = 0.1 * sin(x / 40)};
        }
        trk_path_details details = {.profile.kind = path ? TRK_PROFILE_RIBBON : TRK_PROFILE_ROAD};
        require(trk_track_insert_path(
            track, path, &(trk_path_desc){.knots = knots, .knot_count = KNOTS}, &details, NULL));
    }
    return track;
}

static void run_backwards(void *context, trk_task *task, void *job, size_t count) {
    ++*(size_t *)context;
    while (count-- > 0)
        task(job, count);
}

static void a_file_is_the_same_on_any_threads(void **state) {
    (void)state;
    trk_track *track = long_roads();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size, other_size;
        trk_write_desc desc = {.format = format_of(files[i]), .step = 2, .mesh.threads = 1};
        char *alone = written(track, files[i], &desc, &size);
        size_t jobs = 0;
        const trk_mesh_desc others[] = {
            {.threads = 3},
            {.threads = 12},
            {.threads = 4, .host = &(trk_host){.tasks = {run_backwards, &jobs}}}};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            desc.mesh = others[k];
            char *shared = written(track, files[i], &desc, &other_size);
            assert_int_equal(other_size, size);
            assert_true(memcmp(shared, alone, size) == 0);
            free(shared);
        }
        assert_true(jobs > 0 || strstr(files[i], "track"));
        free(alone);
    }
    trk_track_destroy(track);
}

static void note_share(void *context, double share) {
    assert_true(share >= *(double *)context && share <= 1);
    *(double *)context = share;
}

static bool is_a_quarter_done(void *context) {
    return *(double *)context > 0.25;
}

static void a_file_that_is_cancelled_on_the_way_is_not_written(void **state) {
    (void)state;
    trk_track *track = long_roads();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        double share = 0;
        trk_error error;
        trk_write_desc desc = {.format = format_of(files[i]),
                               .step = 1,
                               .mesh.threads = 4,
                               .progress = {note_share, &share},
                               .cancelled = is_a_quarter_done};
        assert_false(trk_track_write(track, "cancelled", &desc, &error));
        assert_int_equal(error.status, TRK_ERROR_CANCELLED);
        assert_true(share < 0.75 && access("cancelled", F_OK) != 0);
    }
    trk_track_destroy(track);
}

/* Godot makes a surface of each, and takes no more than 256. */
static void obj_uses_each_material_once_in_a_path(void **state) {
    (void)state;
    trk_track *track = long_roads();
    char *text = written(track, "a.obj", &(trk_write_desc){.mesh.subdivisions = 3}, NULL);
    size_t uses = 0, normals = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        uses += line[0] == 'u';
        normals += line[0] == 'v' && line[1] == 'n';
        if (line[0] == 'f')
            assert_in_range(strtoul(strrchr(line, '/') + 1, NULL, 10), 1, normals);
    }
    assert_true(normals > 100000);
    assert_int_equal(uses, 3 + 1);
    free(text);
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_the_same_on_any_threads),
        cmocka_unit_test(a_file_that_is_cancelled_on_the_way_is_not_written),
        cmocka_unit_test(obj_uses_each_material_once_in_a_path),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
