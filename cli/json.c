#include "json.h"

#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void put_string(const char *text) {
    putchar('"');
    while (*text) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (character == CLI_NOT_UTF8) {
            fputs("\\ufffd", stdout);
        } else if (cli_is_control(character)) {
            printf("\\u%04" PRIx32, character);
        } else {
            if (character == '"' || character == '\\') putchar('\\');
            fwrite(start, 1, (size_t)(text - start), stdout);
        }
    }
    putchar('"');
}

static void begin_value(cli_json *json, const char *key) {
    if (json->needs_comma) fputs(", ", stdout);
    if (key) {
        put_string(key);
        fputs(": ", stdout);
    }
    json->needs_comma = true;
}

static void put_word(cli_json *json, const char *key, const char *word) {
    begin_value(json, key);
    fputs(word, stdout);
}

static void open_bracket(cli_json *json, const char *key, bool array) {
    put_word(json, key, array ? "[" : "{");
    *json = (cli_json){.arrays = json->arrays << 1 | array, .depth = json->depth + 1};
}

void cli_json_object(cli_json *json, const char *key) {
    open_bracket(json, key, false);
}

void cli_json_array(cli_json *json, const char *key) {
    open_bracket(json, key, true);
}

void cli_json_end(cli_json *json) {
    putchar(json->arrays & 1 ? ']' : '}');
    json->arrays >>= 1;
    json->needs_comma = --json->depth > 0;
    if (json->depth == 0) putchar('\n');
}

void cli_json_text(cli_json *json, const char *key, const char *text) {
    put_word(json, key, text ? "" : "null");
    if (text) put_string(text);
}

void cli_json_bool(cli_json *json, const char *key, bool value) {
    put_word(json, key, value ? "true" : "false");
}

void cli_json_count(cli_json *json, const char *key, uint64_t count) {
    begin_value(json, key);
    printf("%" PRIu64, count);
}

void cli_json_index(cli_json *json, const char *key, int64_t index) {
    if (index < 0) {
        put_word(json, key, "null");
    } else {
        cli_json_count(json, key, (uint64_t)index);
    }
}

/* Most readers go through a double on the way to a float, which can round differently. */
static bool reads_back(const char *text, double value, bool single) {
    double read = strtod(text, NULL);
    return single ? (float)read == (float)value && strtof(text, NULL) == (float)value
                  : read == value;
}

static void put_number(cli_json *json, const char *key, double value, bool single) {
    if (!isfinite(value) || (value == 0 && signbit(value))) {
        put_word(json, key, value == 0 ? "-0.0" : "null"); /* "-0" would read as an integer. */
        return;
    }
    char text[32];
    for (int digits = single ? 7 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (reads_back(text, value, single)) break;
    }
    put_word(json, key, text);
}

void cli_json_float(cli_json *json, const char *key, float value) {
    put_number(json, key, value, true);
}

void cli_json_double(cli_json *json, const char *key, double value) {
    put_number(json, key, value, false);
}

void cli_json_floats(cli_json *json, const char *key, const float *values, size_t count) {
    cli_json_array(json, key);
    for (size_t i = 0; i < count; i++) cli_json_float(json, NULL, values[i]);
    cli_json_end(json);
}

void cli_json_rigid(cli_json *json, const char *key, sinew_transform transform) {
    sinew_vec3 t = transform.translation;
    sinew_quat q = transform.rotation;
    cli_json_object(json, key);
    cli_json_floats(json, "translation", (const float[]){t.x, t.y, t.z}, 3);
    cli_json_floats(json, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
    cli_json_end(json);
}

void cli_json_item(cli_json *json, const char *key, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_BOOL) {
        cli_json_bool(json, key, sinew_item_number(item) != 0);
    } else if (kind == SINEW_ITEM_NUMBER) {
        cli_json_double(json, key, sinew_item_number(item));
    } else if (kind == SINEW_ITEM_LIST || kind == SINEW_ITEM_OBJECT) {
        uint64_t outer = json->arrays; /* Items may nest deeper than this has bits. */
        open_bracket(json, key, kind == SINEW_ITEM_LIST);
        for (const sinew_item *own = sinew_item_first(item); own; own = sinew_item_next(own)) {
            cli_json_item(json, kind == SINEW_ITEM_LIST ? NULL : sinew_item_key(own), own);
        }
        cli_json_end(json);
        json->arrays = outer;
    } else {
        cli_json_text(json, key, sinew_item_text(item));
    }
}
