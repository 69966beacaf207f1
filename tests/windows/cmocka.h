/* The part of cmocka's interface that the core's tests use, for Windows, for which Debian packages
 * no cmocka. The first failed assertion ends the program. */
#ifndef WINDOWS_CMOCKA_H
#define WINDOWS_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define cmocka_unit_test(function)                                                                 \
    { #function, function }
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    run_group(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))

#define assert_true(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_in_range(value, least, most)                                                        \
    assert_true(is_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most)))

static inline void _fail(const char *file, int line) { /* NOLINT(*-reserved-identifier) */
    print_error("%s:%d: failed\n", file, line);
    exit(EXIT_FAILURE);
}

static inline void check_true(bool condition, const char *text, const char *file, int line) {
    if (!condition) {
        print_error("%s is false\n", text);
        _fail(file, line);
    }
}

static inline bool is_in_range(uintmax_t value, uintmax_t least, uintmax_t most) {
    return value >= least && value <= most;
}

static inline int run_group(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **),
                            int (*tear_down)(void **)) {
    void *state = NULL;
    assert_true(!set_up || set_up(&state) == 0);
    for (size_t i = 0; i < count; i++) {
        print_error("%s\n", tests[i].name);
        tests[i].run(&state);
    }
    return tear_down ? tear_down(&state) : 0;
}

#endif
