#include "json.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define PLACE_BYTES 256
#define CAUSE_BYTES 700
/* One fault may be met for each use of its part, and showing a warning is slow. */
#define WARNING_BYTES 16384

static void describe(const sio_json *at, char place[PLACE_BYTES]) {
    size_t used = 0;
    snprintf(place, PLACE_BYTES, "top level");
    for (uint32_t i = 0; i < at->depth && used < PLACE_BYTES; i++) {
        size_t room = PLACE_BYTES - used;
        used +=
            (size_t)(at->keys[i] ? snprintf(place + used, room, "%s%s", i ? "." : "", at->keys[i])
                                 : snprintf(place + used, room, "[%u]", at->indices[i]));
    }
}

bool sio_json_blame(sio_json at) {
    char place[PLACE_BYTES];
    describe(&at, place);
    sinew_error_prefix(&at.job->failure, "%s", place);
    return false;
}

bool sio_json_fail(sio_json at, const char *format, ...) {
    if (!sio_ok(at.job)) return false;
    char cause[CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sio_fail(at.job, SINEW_ERROR_BAD_DATA, "%s", cause);
    return sio_json_blame(at);
}

void sio_json_warn(sio_json at, const char *format, ...) {
    char place[PLACE_BYTES], cause[CAUSE_BYTES];
    if (!sio_charge(at.job, 1, WARNING_BYTES)) return;
    describe(&at, place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sio_warn(at.job, "%s: %s", place, cause);
}

static sio_json step(sio_json from, json_t *value, const char *key, uint32_t index) {
    from.value = json_is_null(value) ? NULL : value;
    if (from.depth < SIO_JSON_DEPTH) {
        from.keys[from.depth] = key;
        from.indices[from.depth++] = index;
    }
    return from;
}

sio_json sio_json_get(sio_json object, const char *key) {
    if (object.value && !json_is_object(object.value)) sio_json_fail(object, "expected an object");
    return step(object, json_object_get(object.value, key), key, 0);
}

sio_json sio_json_need(sio_json object, const char *key) {
    sio_json member = sio_json_get(object, key);
    if (!member.value) sio_json_fail(object, "\"%s\" is missing", key);
    return member;
}

sio_json sio_json_extension(sio_json object, const char *name) {
    return sio_json_get(sio_json_get(object, "extensions"), name);
}

uint32_t sio_json_count(sio_json array) {
    if (array.value && !json_is_array(array.value)) sio_json_fail(array, "expected an array");
    return (uint32_t)json_array_size(array.value);
}

sio_json sio_json_item(sio_json array, uint32_t index) {
    sio_json item = step(array, json_array_get(array.value, index), NULL, index);
    if (!item.value) sio_json_fail(item, "expected a value");
    return item;
}

sio_json sio_json_list(sio_json any, const char *list) {
    any.depth = 0;
    return step(any, json_object_get(any.root, list), list, 0);
}

int32_t sio_json_index(sio_json value, const char *list) {
    if (!value.value) return SINEW_NONE;
    uint32_t index = sio_json_size(value, 0), count = sio_json_count(sio_json_list(value, list));
    if (index >= count)
        sio_json_fail(value, "refers to %s[%u], but the file has only %u", list, index, count);
    return sio_ok(value.job) ? (int32_t)index : SINEW_NONE;
}

sio_json sio_json_follow(sio_json value, const char *list) {
    int32_t index = sio_json_index(value, list);
    if (index != SINEW_NONE) return sio_json_item(sio_json_list(value, list), (uint32_t)index);
    value.value = NULL;
    return value;
}

uint32_t sio_json_size(sio_json value, uint32_t fallback) {
    if (!value.value) return fallback;
    double number = json_is_number(value.value) ? json_number_value(value.value) : -1;
    if (number >= 0 && number <= UINT32_MAX && number == (uint32_t)number) return (uint32_t)number;
    sio_json_fail(value, "expected a whole number from 0 to %u", UINT32_MAX);
    return fallback;
}

float sio_json_float(sio_json value, float fallback) {
    if (!value.value) return fallback;
    double number = json_number_value(value.value);
    if (json_is_number(value.value) && number >= -FLT_MAX && number <= FLT_MAX)
        return (float)number;
    sio_json_fail(value, "expected a number that fits a 32-bit float");
    return fallback;
}

void sio_json_floats(sio_json value, float *out, uint32_t count) {
    if (!value.value) return;
    uint32_t found = sio_json_count(value);
    if (found != count) sio_json_fail(value, "expected %u numbers, found %u", count, found);
    for (uint32_t i = 0; i < count && sio_ok(value.job); i++)
        out[i] = sio_json_float(sio_json_item(value, i), 0);
}

bool sio_json_bool(sio_json value) {
    if (value.value && !json_is_boolean(value.value))
        sio_json_fail(value, "expected true or false");
    return json_is_true(value.value);
}

const char *sio_json_string(sio_json value) {
    if (json_is_string(value.value)) return json_string_value(value.value);
    if (value.value) sio_json_fail(value, "expected a string");
    return "";
}

uint32_t sio_json_choice(sio_json value, const char *const *words) {
    if (!value.value) return 0;
    const char *word = sio_json_string(value);
    char expected[128] = "";
    for (uint32_t i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0) return i;
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s%s", i ? ", " : "", words[i]);
    }
    sio_json_fail(value, "expected one of %s; found \"%s\"", expected, word);
    return 0;
}

const char *sio_json_name(sio_json object) {
    const char *name = sio_json_string(sio_json_get(object, "name"));
    const char *copy = *name ? sio_copy(object.job, name, strlen(name) + 1, 1) : NULL;
    return copy ? copy : "";
}
