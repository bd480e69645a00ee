/* Other parts of the C library, whose own versions are large or need a system to call. */
#include "glue.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Each gets one whole number, which the parser has checked. JavaScript rounds it as C does. */
double strtod(const char *text, char **end) {
    *end = (char *)text + strlen(text);
    return sw_parse_number(text);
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
