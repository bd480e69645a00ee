#include "graph/build/compiler.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_REPORTED = 200 };

/* Looking for what was meant is slow, so after this many names a graph gets no more suggestions. */
enum { MOST_COMPARED = 20000 };

static void report(sinew_build *b, const sinew_item *item, const char *key, sinew_result code,
                   const char *format, va_list arguments) {
    b->at.own_errors += code != SINEW_OK;
    /* Once memory has run out, whatever seems wrong may just be missing. */
    b->pile->failed |= b->scratch.failed || code == SINEW_ERROR_OUT_OF_MEMORY;
    if (b->pile->failed) return;
    if (++*(code ? &b->error_count : &b->warning_count) > MOST_REPORTED) return;
    sinew_error problem;
    char cause[sizeof problem.message], path[sizeof problem.message];
    vsnprintf(cause, sizeof cause, format, arguments);
    sinew_error_set(&problem, code, "%s", cause);
    sinew_item_path(item, path, sizeof path);
    sinew_error_prefix(&problem, "%s%s%s", path, key ? "." : "", key ? key : "");
    if (code && b->error_count == 1) b->first_error = problem;
    if (b->report) b->report(&problem, b->user);
}

void sn_refuse(sinew_build *b, const sinew_item *item, sinew_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(b, item, NULL, code, format, arguments);
    va_end(arguments);
}

void sn_warn(sinew_build *b, const sinew_item *item, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(b, item, NULL, SINEW_OK, format, arguments);
    va_end(arguments);
}

void sinew_build_fail(sinew_build *b, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(b, b->at.node->item, key, SINEW_ERROR_BAD_DATA, format, arguments);
    va_end(arguments);
}

bool sn_passes(sinew_build *b, const sinew_item *item, sinew_result result,
               const sinew_error *cause) {
    if (result) sn_refuse(b, item, result, "%s", cause->message);
    return !result;
}

void sn_explain_missing(sinew_build *b, const sn_names *names, const char *what, const char *name,
                        sinew_error *cause) {
    if (b->names_compared >= MOST_COMPARED) {
        sinew_error_set(cause, SINEW_ERROR_NOT_FOUND, "no %s named \"%s\"", what, name ? name : "");
        return;
    }
    b->names_compared += names->count;
    sn_names_missing(names, what, name, cause);
}

int32_t sn_look_up(sinew_build *b, const sinew_item *item, const sn_names *names, const char *what,
                   const char *name) {
    int32_t index = sn_names_find(names, name);
    if (index != SINEW_NONE) return index;
    sinew_error cause;
    sn_explain_missing(b, names, what, name, &cause);
    sn_passes(b, item, cause.code, &cause);
    return SINEW_NONE;
}

bool sn_expect(sinew_build *b, const sinew_item *item, sinew_item_kind kind, const char *wanted) {
    static const char *const found[] = {"null", "a bool", "a number",
                                        "text", "a list", "an object"};
    if (item->kind == kind) return true;
    sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "expected %s, but this is %s", wanted,
              found[item->kind]);
    return false;
}
