/* Replacing files safely. Every test runs with files that start unnamed, and without. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/tracks.h"

static bool has_unnamed_files = true;

int real_access(const char *file, int mode) __asm__("__real_access");
int wrapped_access(const char *file, int mode) __asm__("__wrap_access");

int wrapped_access(const char *file, int mode) {
    return !has_unnamed_files && strncmp(file, "/proc", 5) == 0 ? -1 : real_access(file, mode);
}

static bool write_text(FILE *stream, void *text, trk_error *error) {
    (void)error;
    fputs(text, stream);
    return true;
}

static bool write_half_and_fail(FILE *stream, void *signal_number, trk_error *error) {
    (void)error;
    fputs("half", stream);
    fflush(stream);
    if (signal_number)
        raise(*(int *)signal_number);
    return false;
}

static void assert_content(const char *file, const char *expected) {
    char *text = load(file, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static size_t sweep_temporary_files(void) {
    size_t count = 0;
    DIR *folder = opendir(".");
    require(folder);
    for (struct dirent *entry; (entry = readdir(folder));)
        count += strstr(entry->d_name, ".tmp") && unlink(entry->d_name) == 0;
    closedir(folder);
    return count;
}

static void a_replaced_file_keeps_its_mode_and_links(void **state) {
    (void)state;
    store("file", "old");
    unlink("link");
    assert_int_equal(chmod("file", 0640) | symlink("file", "link"), 0);
    assert_true(trk_write_file("link", write_text, "new", NULL));
    assert_content("file", "new");
    struct stat status;
    assert_int_equal(stat("file", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    unlink("file");
    assert_true(trk_write_file("link", write_text, "newer", NULL));
    assert_content("file", "newer");
    assert_int_equal(sweep_temporary_files(), 0);
}

static void a_temporary_name_in_use_is_left_alone(void **state) {
    (void)state;
    char taken[64];
    snprintf(taken, sizeof taken, ".trackmesh-%ld-0.tmp", (long)getpid());
    store(taken, "another thread's");
    assert_true(trk_write_file("file", write_text, "new", NULL));
    assert_content(taken, "another thread's");
    assert_int_equal(sweep_temporary_files(), 1);
}

static void a_writer_that_fails_leaves_the_old_file(void **state) {
    (void)state;
    store("file", "old");
    assert_false(trk_write_file("file", write_half_and_fail, NULL, NULL));
    assert_content("file", "old");
    assert_int_equal(sweep_temporary_files(), 0);
}

static void a_kill_during_a_save_leaves_the_old_file(void **state) {
    (void)state;
    store("file", "old");
    pid_t child = fork();
    if (child == 0)
        _exit(trk_write_file("file", write_half_and_fail, &(int){SIGKILL}, NULL));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_content("file", "old");
    assert_in_range(sweep_temporary_files(), !has_unnamed_files, 1);
}

static void a_full_disk_leaves_the_old_file(void **state) {
    (void)state;
    static const char *const files[] = {"a.obj", "a.glb", "a.csv", "a.track.json"};
    trk_track *track = read_file(EXAMPLES "circuit.track.json", NULL);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        store(files[i], "old");
        trk_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
        bool done = trk_track_write(track, files[i], NULL, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(done);
        assert_message(&error, TRK_ERROR_SYSTEM, strerror(EFBIG));
        assert_content(files[i], "old");
    }
    assert_int_equal(sweep_temporary_files(), 0);
    trk_track_destroy(track);
}

static void a_missing_folder_or_a_full_device_is_a_failure_of_the_system(void **state) {
    (void)state;
    trk_error error;
    assert_false(trk_write_file("missing/file", write_text, "new", &error));
    assert_message(&error, TRK_ERROR_SYSTEM, "missing/file: cannot write it: No such file");
    assert_false(trk_write_file(".", write_text, "new", &error));
    assert_message(&error, TRK_ERROR_SYSTEM, "Is a directory");
    assert_false(trk_write_file("/dev/full", write_text, "new", &error));
    assert_message(&error, TRK_ERROR_SYSTEM, "No space left");
    assert_true(trk_write_file("/dev/null", write_text, "new", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replaced_file_keeps_its_mode_and_links),
        cmocka_unit_test(a_temporary_name_in_use_is_left_alone),
        cmocka_unit_test(a_writer_that_fails_leaves_the_old_file),
        cmocka_unit_test(a_kill_during_a_save_leaves_the_old_file),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(a_missing_folder_or_a_full_device_is_a_failure_of_the_system),
    };
    int failed = cmocka_run_group_tests(tests, enter_scratch, NULL);
    has_unnamed_files = false;
    return failed + cmocka_run_group_tests(tests, NULL, leave_scratch);
}
