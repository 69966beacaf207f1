/* Every allocation fails in turn, and every sample is cut at every length. Leaks show under
 * AddressSanitizer. */
#include <errno.h>
#include <glob.h>
#include <jansson.h>

#include "io/tracks.h"

static long countdown = -1; /* the allocation that brings it to -1 fails */

static bool allocation_fails(void) {
    if (countdown < 0 || countdown-- > 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *wrapped_malloc(size_t size) __asm__("__wrap_malloc");
void *wrapped_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *wrapped_realloc(void *old, size_t size) __asm__("__wrap_realloc");

void *wrapped_malloc(size_t size) {
    return allocation_fails() ? NULL : real_malloc(size);
}

void *wrapped_calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : real_calloc(count, size);
}

void *wrapped_realloc(void *old, size_t size) {
    return allocation_fails() ? NULL : real_realloc(old, size);
}

typedef bool attempt(void *context, trk_error *error);

/* `after_failure` may be NULL. */
static void fail_each_allocation(attempt *run, void *context,
                                 void (*after_failure)(void *context)) {
    for (long allocation = 0;; allocation++) {
        trk_error error = {0};
        countdown = allocation;
        bool done = run(context, &error);
        bool failed_one = countdown < 0;
        countdown = -1;
        if (!failed_one) {
            if (!done)
                fail_msg("%s", error.message);
            assert_true(allocation > 0);
            return;
        }
        if (done)
            fail_msg("allocation %ld failed unnoticed", allocation);
        assert_message(&error, TRK_ERROR_MEMORY, "out of memory");
        if (after_failure)
            after_failure(context);
    }
}

static void for_each_sample(void (*visit)(const char *file)) {
    glob_t files;
    require(glob(SEEDS "{cones,csv,gpx,json,kml,kmz,nmea,svg,vbo}/*", GLOB_BRACE, NULL, &files) ==
            0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        visit(files.gl_pathv[i]);
    globfree(&files);
}

static bool try_reading(void *file, trk_error *error) {
    if (strstr(file, ".profile.")) {
        trk_profile *profile = trk_profile_read(file, error);
        trk_profile_destroy(profile);
        return profile != NULL;
    }
    trk_track *track = trk_track_read(file, NULL, error);
    trk_track_destroy(track);
    return track != NULL;
}

static void starve_reading(const char *file) {
    fail_each_allocation(try_reading, (char *)file, NULL);
}

static void reading_survives_each_failed_allocation(void **state) {
    (void)state;
    for_each_sample(starve_reading);
}

typedef struct lender {
    long blocks; /* that are out */
    long total;
} lender;

static void *lend(void *context, size_t size, size_t alignment) {
    lender *counts = context;
    counts->blocks++;
    counts->total++;
    void *memory = NULL;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size)
               ? NULL
               : memory;
}

static void take_back(void *context, void *memory) {
    ((lender *)context)->blocks--;
    free(memory);
}

static void read_with_a_host(const char *file) {
    lender counts = {0};
    const trk_host host = {.allocator = {lend, take_back, &counts}};
    if (strstr(file, ".profile."))
        return;
    countdown = 0;
    trk_track *track = trk_track_read(file, &(trk_read_desc){.host = &host}, NULL);
    bool used_malloc = countdown < 0;
    countdown = -1;
    if (used_malloc || !track)
        fail_msg("%s is read with the C library's allocator", file);
    trk_track_destroy(track);
    assert_true(counts.total > 0);
    assert_int_equal(counts.blocks, 0);
}

static void reading_takes_its_memory_from_the_host(void **state) {
    (void)state;
    for_each_sample(read_with_a_host);
}

static bool try_saving_with_keys(void *context, trk_error *error) {
    trk_track *track = trk_track_read(context, NULL, error);
    trk_path_details own = track ? trk_track_details(track, 0) : (trk_path_details){0};
    bool done = track && trk_track_merge_user_keys(track, 0, &own, error) &&
                trk_track_shape(track, &(trk_shape_desc){.flat = true}, error) &&
                trk_track_keeps_user_keys(track, error) &&
                trk_track_write(track, "keys.json", NULL, error);
    trk_track_destroy(track);
    return done;
}

static void keeping_the_users_keys_survives_each_failed_allocation(void **state) {
    (void)state;
    fail_each_allocation(try_saving_with_keys, SEEDS "json/user-keys.json", NULL);
}

typedef struct subject {
    trk_track *track;
    trk_meshed *meshed;
    const char *file;
    char *saved; /* the track before any attempt */
} subject;

static subject open_subject(void) {
    subject it = {.track = read_file(SEEDS "json/track.json", &(trk_read_desc){.width = 12})};
    it.meshed = trk_meshed_create(it.track, NULL, NULL);
    it.saved = written(it.track, "saved.json", NULL, NULL);
    return it;
}

static void close_subject(subject *it) {
    trk_meshed_destroy(it->meshed);
    trk_track_destroy(it->track);
    free(it->saved);
}

static void assert_unchanged(void *context) {
    subject *it = context;
    char *now = it->file ? load(it->file, NULL) : written(it->track, "now.json", NULL, NULL);
    assert_string_equal(now, it->saved);
    free(now);
}

static bool try_writing(void *context, trk_error *error) {
    subject *it = context;
    return trk_track_write(it->track, it->file, &(trk_write_desc){.step = 1}, error);
}

static void writing_survives_each_failed_allocation(void **state) {
    (void)state;
    static const char *const files[] = {"a.obj", "a.glb", "a.csv", "a.json", "a.geojson"};
    subject it = open_subject();
    json_set_alloc_funcs(wrapped_malloc, free);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        it.file = files[i];
        store(it.file, it.saved);
        fail_each_allocation(try_writing, &it, assert_unchanged);
    }
    json_set_alloc_funcs(real_malloc, free);
    close_subject(&it);
}

static bool try_splicing(void *context, trk_error *error) {
    static const trk_knot knots[40];
    return trk_track_splice(((subject *)context)->track, 0, 1, 1, knots, COUNT_OF(knots), NULL,
                            error);
}

static bool try_inserting(void *context, trk_error *error) {
    trk_track *track = ((subject *)context)->track;
    trk_path_desc desc = path_of(track, 0);
    trk_path_details details = trk_track_details(track, 0);
    return trk_track_insert_path(track, 1, &desc, &details, error);
}

static bool try_checking(void *context, trk_error *error) {
    subject *it = context;
    trk_report *report = trk_meshed_check(it->meshed, NULL, error);
    trk_report_destroy(report);
    if (report)
        report = trk_meshed_check_line(it->meshed, trk_track_path(it->track, 0), 99, error);
    trk_report_destroy(report);
    return report != NULL;
}

static void edits_and_checks_survive_each_failed_allocation(void **state) {
    (void)state;
    static attempt *const attempts[] = {try_splicing, try_inserting, try_checking};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        subject it = open_subject();
        fail_each_allocation(attempts[i], &it, assert_unchanged);
        close_subject(&it);
    }
}

/* A file of lines has no end mark, so a cut one may be a shorter track. Others must be refused. */
static bool is_of_lines(const char *file) {
    return strstr(file, ".csv") || strstr(file, ".vbo") || strstr(file, ".nmea") ||
           strstr(file, ".geojsonl");
}

static bool try_cut(const char *bytes, size_t length, bool is_profile, trk_error *error) {
    if (!is_profile) {
        trk_track *track = trk_track_read_memory(bytes, length, "cut", NULL, error);
        trk_track_destroy(track);
        return track != NULL;
    }
    FILE *stream = fopen("cut.profile.json", "wb");
    require(stream && fwrite(bytes, 1, length, stream) == length && fclose(stream) == 0);
    return try_reading("cut.profile.json", error);
}

static void cut_at_every_length(const char *file) {
    size_t size;
    char *whole = load(file, &size);
    /* A small ZIP archive ends in four zeros that say nothing of its content. */
    size_t spare = strstr(file, ".kmz") ? 4 : 1;
    for (size_t length = 0; length + spare < size; length++) {
        trk_error error;
        if (try_cut(whole, length, strstr(file, ".profile.") != NULL, &error))
            assert_true(is_of_lines(file));
        else
            assert_true(error.status == TRK_ERROR_INPUT || error.status == TRK_ERROR_LIMIT);
    }
    free(whole);
}

static void a_cut_file_is_refused_or_a_shorter_table(void **state) {
    (void)state;
    for_each_sample(cut_at_every_length);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_survives_each_failed_allocation),
        cmocka_unit_test(reading_takes_its_memory_from_the_host),
        cmocka_unit_test(keeping_the_users_keys_survives_each_failed_allocation),
        cmocka_unit_test(writing_survives_each_failed_allocation),
        cmocka_unit_test(edits_and_checks_survive_each_failed_allocation),
        cmocka_unit_test(a_cut_file_is_refused_or_a_shorter_table),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
