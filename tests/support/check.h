/* cmocka, and the checks that the tests share. Unlike assert_float_equal, these fail on NaN. */
#ifndef SINEW_TESTS_CHECK_H
#define SINEW_TESTS_CHECK_H

#include "system.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sinew/sinew.h>

#undef assert_float_equal

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Pass &last_error to a call inside expect_ok or expect_error. */
extern sinew_error last_error;

#define expect_ok(call) check_ok(call, __FILE__, __LINE__)
/* The call fails with `code`, and its message holds `text`. */
#define expect_error(call, code, text) check_error(call, code, text, __FILE__, __LINE__)
#define expect_near(got, want, tolerance) check_near(got, want, tolerance, __FILE__, __LINE__)
#define expect_vec3(got, x, y, z, tolerance) check_vec3(got, x, y, z, tolerance, __FILE__, __LINE__)
/* A quaternion and its negation count as equal. */
#define expect_quat(got, x, y, z, w, tolerance) \
    check_quat(got, x, y, z, w, tolerance, __FILE__, __LINE__)

void check_ok(sinew_result result, const char *file, int line);
void check_error(sinew_result result, sinew_result code, const char *text, const char *file,
                 int line);
void check_near(double got, double want, double tolerance, const char *file, int line);
void check_vec3(sinew_vec3 got, double x, double y, double z, double tolerance, const char *file,
                int line);
void check_quat(sinew_quat got, double x, double y, double z, double w, double tolerance,
                const char *file, int line);

#endif
