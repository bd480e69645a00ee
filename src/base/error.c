#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *sinew_version(void) {
    return VERSION_TEXT(SINEW_VERSION_MAJOR, SINEW_VERSION_MINOR, SINEW_VERSION_PATCH);
}

const char *sinew_result_name(sinew_result result) {
    static const char *const names[] = {
        "SINEW_OK",
        "SINEW_ERROR_INVALID_ARGUMENT",
        "SINEW_ERROR_OUT_OF_MEMORY",
        "SINEW_ERROR_BAD_DATA",
        "SINEW_ERROR_UNSUPPORTED",
        "SINEW_ERROR_NOT_FOUND",
        "SINEW_ERROR_MISMATCH",
        "SINEW_ERROR_LIMIT",
        "SINEW_ERROR_IO",
        "SINEW_ERROR_CANCELLED",
        "SINEW_ERROR_BUSY",
        "SINEW_DEFERRED",
    };
    return result < sizeof names / sizeof *names ? names[result] : "unknown result";
}

/* Ends a message that did not fit with "...", between two UTF-8 characters. */
static void mark_cut(char *text, size_t capacity) {
    size_t end = capacity - sizeof "...";
    while (end > 0 && ((unsigned char)text[end] & 0xc0) == 0x80) end--;
    memcpy(text + end, "...", sizeof "...");
}

static void print_into(char *text, size_t capacity, const char *format, va_list arguments) {
    int length = vsnprintf(text, capacity, format, arguments);
    if (length < 0) text[0] = '\0';
    if (length >= 0 && (size_t)length >= capacity) mark_cut(text, capacity);
}

sinew_result sinew_error_set(sinew_error *error, sinew_result code, const char *format, ...) {
    if (!error) return code;
    /* An argument may be the old message. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    print_into(message, sizeof message, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, message, strlen(message) + 1);
    return code;
}

void sinew_error_prefix(sinew_error *error, const char *format, ...) {
    if (!error) return;
    /* A very long place must not push the cause out. */
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    print_into(place, sizeof place, format, arguments);
    va_end(arguments);
    sinew_error_set(error, error->code, "%s: %s", place, error->message);
}

void sn_refuse_reserved(const char *what, sinew_error *error) {
    sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT,
                    "%s: reserved is not zero; zero the struct before filling it, and link a "
                    "library as new as its headers",
                    what);
}
