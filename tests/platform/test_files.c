/* What src/platform promises of files, on whichever system this is built for. */
#include <errno.h>

#include "platform/encoding.h"
#include "platform/stream.h"
#include "support/test.h"

#define FOREIGN "трасса 鈴鹿 🏁"

static char folder[PATH_MAX];

typedef struct name {
    char text[2 * PATH_MAX];
} name;

static name inside(const char *base) {
    name joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", folder, base);
    return joined;
}

static bool put_text(FILE *stream, void *text, trk_error *error) {
    (void)error;
    return fputs(text, stream) >= 0;
}

static bool put_half_and_fail(FILE *stream, void *text, trk_error *error) {
    put_text(stream, text, error);
    return false;
}

static void write_text(const char *file, const char *text) {
    trk_error error;
    if (!tm_replace_file(file, put_text, (void *)text, &error))
        fail_msg("%s", error.message);
}

static void expect_stream(FILE *stream, const char *text) {
    char found[64] = "";
    require(stream);
    assert_int_equal(fread(found, 1, sizeof found - 1, stream), strlen(text));
    assert_string_equal(found, text);
    fclose(stream);
}

/* Writes each entry's name into a buffer of PATH_MAX, a folder's with a slash. */
static bool note_entry(void *names, const char *entry, bool is_folder) {
    size_t used = strlen(names);
    snprintf((char *)names + used, PATH_MAX - used, "%s%s", entry, is_folder ? "/" : "");
    return true;
}

static void expect_listing(const char *where, const char *expected) {
    char names[PATH_MAX] = "";
    assert_true(tm_list_folder(where, note_entry, names));
    assert_string_equal(names, expected);
}

static void a_name_in_any_script_holds_any_bytes(void **state) {
    (void)state;
    name file = inside(FOREIGN ".csv");
    write_text(file.text, "a\nb\r\n\x1a!");
    expect_stream(tm_open_to_read(file.text), "a\nb\r\n\x1a!");
    expect_listing(folder, FOREIGN ".csv");
    char real[PATH_MAX];
    require(tm_real_name(inside("./" FOREIGN ".csv").text, real));
    assert_true(is_absolute_name(real) && !strchr(real, '\\') && !strstr(real, "/./"));
    assert_string_equal(base_name(real), FOREIGN ".csv");
    assert_true(tm_remove_file(real));
    assert_true(!tm_open_to_read(file.text) && errno == ENOENT);
}

static void a_name_may_be_far_longer_than_260_letters(void **state) {
    (void)state;
    enum { DEPTH = 4, PART = 100 };
    name deep = inside("");
    size_t lengths[DEPTH];
    for (int i = 0; i < DEPTH; i++) {
        size_t used = strlen(deep.text);
        lengths[i] = used + (size_t)sprintf(deep.text + used, "%0*d/", PART, i);
        assert_true(tm_make_folder(deep.text) && tm_make_folder(deep.text));
    }
    sprintf(deep.text + lengths[DEPTH - 1], "file");
    write_text(deep.text, "deep");
    expect_stream(tm_open_to_read(deep.text), "deep");
    assert_true(tm_remove_file(deep.text));
    for (int i = DEPTH; i-- > 0;) {
        deep.text[lengths[i]] = '\0';
        assert_true(tm_remove_folder(deep.text));
    }
}

static void files_are_told_apart_and_from_their_earlier_selves(void **state) {
    (void)state;
    write_text(inside("a").text, "one");
    write_text(inside("b").text, "one");
    file_facts a = tm_file_facts(inside("a").text), b = tm_file_facts(inside("b").text);
    file_facts again = tm_file_facts(inside("./a").text), none = tm_file_facts(inside("c").text);
    assert_true(a.kind == KIND_REGULAR && a.size == 3 && none.kind == KIND_MISSING);
    assert_near((double)a.written.tv_sec, (double)time(NULL), 300);
    assert_true(is_same_inode(&a, &again) && is_same_version(&a, &again));
    assert_false(is_same_inode(&a, &b) || is_same_inode(&none, &none));
    assert_true(kind_of_file(folder) == KIND_FOLDER && is_special_file(folder));
    write_text(inside("a").text, "two");
    again = tm_file_facts(inside("a").text);
    assert_false(is_same_version(&a, &again));
    assert_true(tm_remove_file(inside("a").text) && tm_remove_file(inside("b").text));
}

static void a_failed_write_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    name file = inside("kept");
    write_text(file.text, "old");
    assert_false(tm_replace_file(file.text, put_half_and_fail, "new", NULL));
    expect_stream(tm_open_to_read(file.text), "old");
    expect_listing(folder, "kept");
    assert_true(tm_remove_file(file.text));
}

static void a_lock_has_one_holder_until_it_is_closed(void **state) {
    (void)state;
    name file = inside("lock");
    FILE *holder = tm_open_locked(file.text, true);
    require(holder);
    assert_true(!tm_open_locked(file.text, true) && errno == EEXIST);
    assert_null(tm_open_locked(file.text, false));
    fputs("note", holder);
    fclose(holder);
    expect_stream(tm_open_locked(file.text, false), "note");
    assert_true(tm_remove_file(file.text));
}

static void a_file_is_followed_while_its_writer_has_it_open(void **state) {
    (void)state;
    name file = inside("log");
    FILE *logger = tm_open_locked(file.text, true), *follower = tm_open_to_follow(file.text);
    require(logger && follower);
    char bytes[8] = "";
    assert_true(tm_stream_is_ready(follower) && !tm_stream_is_terminal(follower));
    assert_int_equal(tm_stream_read(follower, bytes, sizeof bytes), 0);
    assert_true(fputs("1234", logger) >= 0 && fflush(logger) == 0);
    assert_int_equal(tm_stream_read(follower, bytes, 3), 3);
    assert_true(tm_stream_read_at(follower, 1, bytes, 1) && bytes[0] == '2');
    assert_false(tm_stream_read_at(follower, 3, bytes, 2));
    assert_true(tm_stream_read(follower, bytes, sizeof bytes) == 1 && bytes[0] == '4');
    assert_true(tm_remove_file(file.text));
    fclose(logger);
    fclose(follower);
}

static void memory_is_read_as_a_stream(void **state) {
    (void)state;
    expect_stream(tm_open_memory("a\r\nbc", 4), "a\r\nb");
}

static void encodings_give_their_own_letters(void **state) {
    (void)state;
    int letters[UCHAR_MAX + 1];
    assert_true(tm_encoding_table("Windows-1252", letters) && letters[0x80] == 0x20ac);
    assert_true(tm_encoding_table("ISO-8859-5", letters) && letters[0xb0] == 0x410);
    assert_true(tm_encoding_table("KOI8-R", letters) && letters[0xc1] == 0x430);
    assert_false(tm_encoding_table("windows-of-opportunity", letters));
    wchar_t wide[3];
    assert_true(tm_decode_utf8("é鈴", wide, 3) == 2 && wide[0] == 0xe9 && wide[1] == 0x9234);
    assert_int_equal(tm_decode_utf8("abcdef", wide, 3), 3);
}

static int set_up(void **state) {
    (void)state;
    return !tm_make_temporary_folder(folder);
}

static void nothing_is_left_behind(void **state) {
    (void)state;
    expect_listing(folder, "");
    assert_true(tm_remove_folder(folder) && !file_exists(folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_in_any_script_holds_any_bytes),
        cmocka_unit_test(a_name_may_be_far_longer_than_260_letters),
        cmocka_unit_test(files_are_told_apart_and_from_their_earlier_selves),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_lock_has_one_holder_until_it_is_closed),
        cmocka_unit_test(a_file_is_followed_while_its_writer_has_it_open),
        cmocka_unit_test(memory_is_read_as_a_stream),
        cmocka_unit_test(encodings_give_their_own_letters),
        cmocka_unit_test(nothing_is_left_behind),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
