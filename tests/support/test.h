/* cmocka, with the headers that it needs first, and assertions on real numbers. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "base/vec3.h"

/* The exit status of a program that lacks what it tests. Its ctest entry names it too. */
enum { TEST_SKIPPED = 77 };

/* See trackmesh_needs_data in cmake/Targets.cmake. */
static inline int skip_for_lack_of_data(void) {
    print_message("TRACKMESH_TEST_DATA names no folder of real tracks; see tests/real-data.md\n");
    return TEST_SKIPPED;
}

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

#define assert_vec3_near(value, x, y, z, tolerance)                                                \
    check_vec3_near(value, (trk_vec3){x, y, z}, tolerance, #value, __FILE__, __LINE__)

/* assert_true for a condition that later code relies on. The analyser does not know that a failed
 * cmocka assertion never returns. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s is false", #condition);                                                   \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

static inline void check_near(double value, double expected, double tolerance, const char *text,
                              const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%s is %.12g, not within %g of %.12g\n", text, value, tolerance, expected);
        _fail(file, line);
    }
}

static inline void check_vec3_near(trk_vec3 value, trk_vec3 expected, double tolerance,
                                   const char *text, const char *file, int line) {
    if (!(v3_distance(value, expected) <= tolerance)) {
        print_error("%s is (%.12g, %.12g, %.12g), not within %g of (%.12g, %.12g, %.12g)\n", text,
                    value.x, value.y, value.z, tolerance, expected.x, expected.y, expected.z);
        _fail(file, line);
    }
}

#endif
