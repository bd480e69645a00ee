#include "text.h"

#include "../platform.h"

#include <string.h>

static bool is_space(uint8_t c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool is_comment(sio_bytes text) {
    return sio_starts_with(text, "//") || sio_starts_with(text, "/*");
}

/* The length of the string, comment or single byte that starts the text. A comment that never ends
 * is a single byte, for the parser to refuse. */
static size_t token_length(sio_bytes text) {
    size_t end = 1;
    if (text.data[0] == '"') {
        for (bool escaped = false; end < text.size && text.data[end] != '\n'; end++) {
            if (!escaped && text.data[end] == '"') return end + 1;
            escaped = !escaped && text.data[end] == '\\';
        }
    } else if (sio_starts_with(text, "//")) {
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r') end++;
    } else if (sio_starts_with(text, "/*")) {
        for (size_t i = 2; i + 1 < text.size; i++) {
            if (text.data[i] == '*' && text.data[i + 1] == '/') return i + 2;
        }
    }
    return end;
}

static bool is_key(sio_bytes token, const char *quoted) {
    return token.size == strlen(quoted) && sio_starts_with(token, quoted);
}

sio_json_format sio_json_format_of(sio_bytes text) {
    sio_json_format format = SIO_JSON_OTHER;
    sio_bytes last = {text.data, 0};
    size_t depth = 0;
    for (size_t length; text.size; text = sio_skip(text, length)) {
        uint8_t c = text.data[0];
        length = token_length(text);
        if (is_comment(text) && length == 1) break;
        if (is_space(c) || is_comment(text)) continue;
        if (depth == 0 && c != '{') break;
        if (c == '{' || c == '[') depth++;
        if (c == '}' || c == ']') depth--;
        if (c == ':' && depth == 1) {
            if (is_key(last, "\"asset\"")) return SIO_JSON_GLTF;
            if (is_key(last, "\"sinew\"") || is_key(last, "\"model\"") || is_key(last, "\"root\""))
                format = SIO_JSON_GRAPH;
        }
        last = (sio_bytes){text.data, length};
    }
    return format;
}

/* Turns comments and trailing commas into a space for each character, so that the parser's lines
 * and columns are those of the file. */
static sio_bytes make_strict(sio_job *job, sio_bytes text) {
    uint8_t *strict = sio_allocate(job, text.size + 1, 1), *comma = NULL, previous = '[';
    size_t size = 0;
    for (size_t length; strict && text.size; text = sio_skip(text, length)) {
        uint8_t c = text.data[0];
        length = token_length(text);
        if (is_comment(text) && length > 1) {
            for (size_t i = 0; i < length; i++) {
                if (text.data[i] >> 6 != 2) strict[size++] = text.data[i] == '\n' ? '\n' : ' ';
            }
            continue;
        }
        if (is_comment(text)) length = text.size;
        memcpy(strict + size, text.data, length);
        if (!is_space(c)) {
            if (comma && (c == '}' || c == ']')) *comma = ' ';
            comma = c == ',' && previous != '[' && previous != '{' ? strict + size : NULL;
            previous = c;
        }
        size += length;
    }
    return (sio_bytes){strict, size};
}

typedef struct parsing {
    sio_bytes text;
    json_t *root;
    json_error_t error;
} parsing;

static void run_parser(void *context) {
    parsing *p = context;
    p->root =
        json_loadb((const char *)p->text.data, p->text.size,
                   JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &p->error);
}

static void refuse_syntax(sio_job *job, const parsing *p) {
    enum json_error_code code = json_error_code(&p->error);
    const char *cause = p->error.text;
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        cause = "text cannot hold \\u0000";
    if (p->error.position > 0 && (size_t)p->error.position <= p->text.size &&
        sio_starts_with(sio_skip(p->text, (size_t)p->error.position - 1), "/*"))
        cause = "this comment never ends";
    sio_fail(job,
             code == json_error_out_of_memory ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_ERROR_BAD_DATA,
             "line %d, column %d: bad JSON: %s", p->error.line, p->error.column, cause);
}

static bool check_limits(sio_job *job, json_t *value, int depth) {
    if (depth >= SINEW_MAX_ITEM_DEPTH)
        return sio_fail(job, SINEW_ERROR_LIMIT, "the JSON is nested more than %d deep",
                        SINEW_MAX_ITEM_DEPTH);
    if (json_object_size(value) > SINEW_MAX_ITEM_MEMBERS)
        return sio_fail(job, SINEW_ERROR_LIMIT, "an object has more than %d keys",
                        SINEW_MAX_ITEM_MEMBERS);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!check_limits(job, json_array_get(value, i), depth + 1)) return false;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        if (!check_limits(job, json_object_iter_value(at), depth + 1)) return false;
    }
    return true;
}

json_t *sio_parse_relaxed(sio_job *job, sio_bytes text) {
    parsing p = {.text = make_strict(job, text)};
    if (!p.text.data || !sio_in_c_locale(job, run_parser, &p)) return NULL;
    if (!p.root) refuse_syntax(job, &p);
    if (p.root && check_limits(job, p.root, 0)) return p.root;
    json_decref(p.root);
    return NULL;
}

void sio_copy_json(sinew_item *parent, const char *key, json_t *value) {
    /* An object or a list that is there already would be added to. */
    if (key && sinew_item_get(parent, key)) sinew_item_set_null(parent, key);
    if (json_is_object(value)) {
        sinew_item *object = sinew_item_object(parent, key);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            sio_copy_json(object, json_object_iter_key(at), json_object_iter_value(at));
    } else if (json_is_array(value)) {
        sinew_item *list = sinew_item_list(parent, key);
        for (size_t i = 0; i < json_array_size(value); i++)
            sio_copy_json(list, NULL, json_array_get(value, i));
    } else if (json_is_string(value)) {
        sinew_item_set_text(parent, key, json_string_value(value));
    } else if (json_is_number(value)) {
        sinew_item_set_number(parent, key, json_number_value(value));
    } else if (json_is_boolean(value)) {
        sinew_item_set_bool(parent, key, json_is_true(value));
    } else {
        sinew_item_set_null(parent, key);
    }
}

sinew_result sinew_item_set_json(sinew_item *parent, const char *key, const char *json,
                                 sinew_error *error) {
    sio_job job;
    sio_begin(&job, NULL, NULL);
    if (!json || sinew_item_get_kind(parent) != (key ? SINEW_ITEM_OBJECT : SINEW_ITEM_LIST)) {
        sio_fail(&job, SINEW_ERROR_INVALID_ARGUMENT,
                 "JSON text is needed, and an object with a key or a list with none");
    } else {
        sio_bytes text = sio_decode_text(&job, (sio_bytes){(const uint8_t *)json, strlen(json)});
        json_t *value = sio_parse_relaxed(&job, text);
        if (value) sio_copy_json(parent, key, value);
        json_decref(value);
    }
    return sio_end(&job, error);
}
