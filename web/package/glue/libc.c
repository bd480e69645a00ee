/* Other parts of the C library, whose own versions are large or need a system to call. */
#include "glue.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Each gets one whole number, which jansson has checked. JavaScript rounds it as C does. */
double strtod(const char *text, char **end) {
    double value = sw_parse_number(text);
    if (isinf(value)) errno = ERANGE;
    *end = (char *)text + strlen(text);
    return value;
}

long long strtoll(const char *text, char **end, int base) {
    int sign = *text == '-' ? -1 : 1;
    long long value = 0;
    for (text += sign < 0; *text; text++) {
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, sign * (*text - '0'), &value))
            errno = ERANGE;
    }
    *end = (char *)text;
    return value;
}

char *strstr(const char *text, const char *part) {
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++) {
        if (!*text) return NULL;
    }
    return (char *)text;
}

/* It only seeds jansson's hash tables. */
time_t time(time_t *out) {
    time_t seed = sw_random();
    if (out) *out = seed;
    return seed;
}
