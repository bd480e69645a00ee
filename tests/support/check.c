#include "check.h"

#include <math.h>
#include <string.h>

sinew_error last_error;

void check_ok(sinew_result result, const char *file, int line) {
    if (result != SINEW_OK) {
        print_error("%s: %s\n", sinew_result_name(result), last_error.message);
        _fail(file, line);
    }
}

void check_error(sinew_result result, sinew_result code, const char *text, const char *file,
                 int line) {
    if (result != code || last_error.code != code || !strstr(last_error.message, text)) {
        print_error("expected %s with \"%s\", got %s: %s\n", sinew_result_name(code), text,
                    sinew_result_name(result), result ? last_error.message : "");
        _fail(file, line);
    }
    memset(&last_error, 0, sizeof last_error);
}

void check_near(double got, double want, double tolerance, const char *file, int line) {
    if (!(fabs(got - want) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", got, tolerance, want);
        _fail(file, line);
    }
}

void check_vec3(sinew_vec3 got, double x, double y, double z, double tolerance, const char *file,
                int line) {
    check_near(got.x, x, tolerance, file, line);
    check_near(got.y, y, tolerance, file, line);
    check_near(got.z, z, tolerance, file, line);
}

void check_quat(sinew_quat got, double x, double y, double z, double w, double tolerance,
                const char *file, int line) {
    double sign = got.x * x + got.y * y + got.z * z + got.w * w < 0 ? -1 : 1;
    check_near(sign * got.x, x, tolerance, file, line);
    check_near(sign * got.y, y, tolerance, file, line);
    check_near(sign * got.z, z, tolerance, file, line);
    check_near(sign * got.w, w, tolerance, file, line);
}
