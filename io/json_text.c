/* jansson holds the values, but its own parser is not used: that takes no comments, and overruns a
 * buffer when an allocation fails. */
#include "json_text.h"

#include "limit.h"
#include "platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* About what jansson takes for each, in bytes. */
enum { OBJECT_COST = 256, ARRAY_COST = 160, KEY_COST = 80, VALUE_COST = 48 };

enum { LONGEST_QUOTE = 20, EXPONENT_BYTES = 16 };

static const char not_utf8[] = "the file is not UTF-8, so save it as that",
                  has_control[] = "a control character must be escaped, as a tab is by \\t";

static bool ends_line(uint8_t c) {
    return c == '\n' || c == '\r';
}

static bool is_space(uint8_t c) {
    return c == ' ' || c == '\t' || ends_line(c);
}

static bool is_digit(uint8_t c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(uint8_t c) {
    return c > ' ' && c != ',' && c != ':' && c != '"' && c != '/' && (c | 0x20) != '{' &&
           (c | 0x20) != '}';
}

static bool is_comment(sio_bytes text) {
    return text.size > 1 && text.data[0] == '/' && (text.data[1] == '/' || text.data[1] == '*');
}

/* The length of the string, comment, word or single byte that starts the text. A comment that never
 * ends is a single byte, for the parser to refuse. */
static size_t token_length(sio_bytes text) {
    size_t end = 1;
    if (text.data[0] == '"') {
        for (bool escaped = false; end < text.size && !ends_line(text.data[end]); end++) {
            if (!escaped && text.data[end] == '"') return end + 1;
            escaped = !escaped && text.data[end] == '\\';
        }
    } else if (is_comment(text) && text.data[1] == '/') {
        while (end < text.size && !ends_line(text.data[end])) end++;
    } else if (is_comment(text)) {
        for (size_t i = 2; i + 1 < text.size; i++) {
            if (text.data[i] == '*' && text.data[i + 1] == '/') return i + 2;
        }
    } else if (is_in_word(text.data[0])) {
        while (end < text.size && is_in_word(text.data[end])) end++;
    }
    return end;
}

/* The token after another, past spaces and comments. It is empty at the end of the text. */
static sio_bytes token_after(sio_bytes text, sio_bytes token) {
    text = sio_skip(text, (size_t)(token.data - text.data) + token.size);
    for (size_t length; text.size; text = sio_skip(text, length)) {
        length = 1;
        if (is_space(text.data[0])) continue;
        length = token_length(text);
        if (!is_comment(text) || length == 1) return (sio_bytes){text.data, length};
    }
    return text;
}

static bool is(sio_bytes token, const char *spelling) {
    return token.size == strlen(spelling) && sio_starts_with(token, spelling);
}

sio_json_format sio_json_format_of(sio_bytes text) {
    sio_json_format format = SIO_JSON_OTHER;
    size_t depth = 0;
    for (sio_bytes last = {text.data, 0}, token; text.size; last = token) {
        token = token_after(text, last);
        uint8_t c = token.size ? token.data[0] : '/';
        if (c == '/' || (depth == 0 && c != '{')) break;
        if (c == '{' || c == '[') depth++;
        if (c == '}' || c == ']') depth--;
        if (c == ':' && depth == 1) {
            if (is(last, "\"asset\"")) return SIO_JSON_GLTF;
            if (is(last, "\"sinew\"") || is(last, "\"model\"") || is(last, "\"root\""))
                format = SIO_JSON_GRAPH;
        }
    }
    return format;
}

typedef struct parser {
    sio_job *job;
    sio_json_rules rules;
    sio_bytes text, token;
    uint8_t first; /* Of the token; 0 at the end. */
    uint8_t *room; /* As long as the text. A token is decoded to its own place here. */
    json_t *root;
} parser;

static void advance(parser *p) {
    p->token = token_after(p->text, p->token);
    p->first = p->token.size ? p->token.data[0] : 0;
}

static size_t offset_of(const parser *p) {
    return (size_t)(p->token.data - p->text.data);
}

typedef struct place {
    size_t line, column;
} place;

/* Of the last character before `end`. */
static place place_before(sio_bytes text, size_t end) {
    place at = {1, 0};
    while (end == text.size && end && is_space(text.data[end - 1])) text.size = --end;
    for (size_t i = 0; i < end; i++) {
        uint8_t c = text.data[i];
        at.column += c >> 6 != 2;
        if (c == '\n' || (c == '\r' && i + 1 < text.size && text.data[i + 1] != '\n'))
            at = (place){at.line + 1, 0};
    }
    return at;
}

static bool refuse_at(const parser *p, size_t length, const char *cause) {
    place at = place_before(p->text, offset_of(p) + length);
    return cause && sio_fail(p->job, SINEW_ERROR_BAD_DATA, "line %zu, column %zu: bad JSON: %s",
                             at.line, at.column, cause);
}

static const char *advice_for(const parser *p) {
    const uint8_t *token = p->token.data;
    if (is_digit(p->first) && offset_of(p) > 1 && token[-1] == ',' && is_digit(token[-2]))
        return "; JSON numbers have a decimal point, not a comma";
    if (p->first == '\'' || sio_starts_with(p->token, "\xE2\x80\x9C"))
        return "; JSON needs straight double quotes";
    return "";
}

/* Refuses the token, and quotes its start. */
static bool refuse(const parser *p, const char *cause) {
    if (!p->token.size)
        return refuse_at(
            p, 0,
            sio_format(p->job, "%s at the end; the file is truncated, or lacks a closing bracket",
                       cause));
    if (p->first == '/' && is_comment(sio_skip(p->text, offset_of(p))))
        return refuse_at(p, 1, "this comment never ends");
    size_t quoted = 0;
    for (size_t length = 1; length && quoted < p->token.size && quoted < LONGEST_QUOTE;
         quoted += length)
        length = p->token.data[quoted] < ' ' ? 0 : sio_utf8_length(sio_skip(p->token, quoted));
    if (!quoted) return refuse_at(p, 1, p->first < ' ' ? has_control : not_utf8);
    return refuse_at(p, p->token.size,
                     sio_format(p->job, "%s near '%.*s'%s", cause, (int)quoted,
                                (const char *)p->token.data, advice_for(p)));
}

/* The value of the "\uXXXX" that starts the text, or -1. */
static int32_t escaped_unit(sio_bytes text) {
    int32_t unit = 0;
    if (text.size < 6 || !sio_starts_with(text, "\\u")) return -1;
    for (int i = 2; i < 6; i++) {
        int c = text.data[i], letter = (c | 0x20) - 'a';
        if (!is_digit(text.data[i]) && (letter < 0 || letter > 5)) return -1;
        unit = 16 * unit + (c <= '9' ? c - '0' : letter + 10);
    }
    return unit;
}

/* The character of the escape that starts the text, or -1. */
static int32_t unescape(sio_bytes text, size_t *length) {
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    const char *simple = text.size > 1 ? strchr(written, text.data[1]) : NULL;
    *length = 2;
    if (simple) return meant[simple - written];
    int32_t unit = escaped_unit(text);
    if (unit < 0) return -1;
    *length = 6;
    if (unit < 0xD800 || unit > 0xDFFF) return unit;
    int32_t low = escaped_unit(sio_skip(text, 6));
    if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) return -1;
    *length = 12;
    return 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF);
}

/* Ends in a 0, which `size` leaves out. */
static const char *decode_string(const parser *p, bool may_hold_zero, size_t *size) {
    uint8_t *out = p->room + offset_of(p);
    const char *fault = NULL;
    size_t at = 1;
    *size = 0;
    for (size_t length; !fault && at < p->token.size; at += length) {
        sio_bytes rest = sio_skip(p->token, at);
        uint8_t c = rest.data[0];
        length = 1;
        if (c == '"') {
            out[*size] = 0;
            return (const char *)out;
        }
        if (c == '\\') {
            int32_t code = unescape(rest, &length);
            if (code < 0)
                fault = length == 2 ? "this is no escape; in a path, write / for a backslash"
                                    : "this is half of a surrogate pair";
            if (code == 0 && !may_hold_zero) fault = "text cannot hold \\u0000";
            if (!fault) *size += sio_put_utf8(out + *size, (uint32_t)code);
        } else if (c < ' ') {
            fault = has_control;
        } else if (c < 0x80) {
            out[(*size)++] = c;
        } else {
            length = sio_utf8_length(rest);
            memcpy(out + *size, rest.data, length);
            *size += length;
            if (!length) fault = not_utf8;
            if (!length) length = 1;
        }
    }
    if (offset_of(p) + p->token.size == p->text.size && at >= p->token.size)
        fault = "this text never ends; the file is truncated";
    refuse_at(p, at < p->token.size ? at : p->token.size,
              fault ? fault : "this text has no closing quote on its line");
    return NULL;
}

/* NULL if there are none. */
static const uint8_t *past_digits(const uint8_t *at) {
    if (!is_digit(*at)) return NULL;
    while (is_digit(*at)) at++;
    return at;
}

/* Turns "1.25e3" into "125e1", since some systems cannot give strtod a locale of its own. */
static void remove_point(uint8_t *text) {
    enum { HUGE_EXPONENT = 100000000 };
    uint8_t *to = (uint8_t *)strchr((char *)text, '.');
    if (!to) return;
    const uint8_t *from = to + 1;
    int shift = 0, exponent = 0;
    for (; is_digit(*from); shift += shift < HUGE_EXPONENT) *to++ = *from++;
    int sign = *from && from[1] == '-' ? -1 : 1;
    for (; *from; from++) {
        if (is_digit(*from) && exponent < HUGE_EXPONENT) exponent = 10 * exponent + (*from - '0');
    }
    snprintf((char *)to, EXPONENT_BYTES, "e%d", sign * exponent - shift);
}

static bool read_number(const parser *p, double *number) {
    uint8_t *text = memcpy(p->room + offset_of(p), p->token.data, p->token.size);
    text[p->token.size] = 0;
    const uint8_t *at = text + (*text == '-');
    at = *at == '0' ? at + 1 : past_digits(at);
    if (at && *at == '.') at = past_digits(at + 1);
    if (at && (*at | 0x20) == 'e') at = past_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    if (!at || *at || !p->token.size) return refuse(p, "expected a value");
    char *end;
    remove_point(text);
    *number = strtod((const char *)text, &end);
    return isfinite(*number) || refuse(p, "this number overflows");
}

static json_t *made(const parser *p, json_t *value) {
    if (!value) sio_fail(p->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    return value;
}

static json_t *read_value(parser *p, size_t depth);

static bool read_item(parser *p, json_t *array, size_t depth) {
    json_t *item = read_value(p, depth);
    return item && (json_array_append_new(array, item) == 0 || made(p, NULL));
}

static bool read_member(parser *p, json_t *object, size_t depth) {
    size_t size;
    if (p->first != '"') return refuse(p, "expected a key or '}'");
    const char *key = decode_string(p, false, &size);
    if (!key || !sio_charge(p->job, KEY_COST + VALUE_COST, 1)) return false;
    if (p->rules == SIO_JSON_OURS && json_object_get(object, key))
        return refuse(p, "duplicate key");
    advance(p);
    if (p->first != ':') return refuse(p, "expected ':'");
    advance(p);
    json_t *value = read_value(p, depth);
    return value && (json_object_set_new_nocheck(object, key, value) == 0 || made(p, NULL));
}

/* Stops at the closing bracket. */
static json_t *read_container(parser *p, size_t depth) {
    bool is_object = p->first == '{';
    uint8_t closing = is_object ? '}' : ']';
    if ((double)depth > sio_limit_of(p->job, SIO_DEPTH))
        sio_within(p->job, SIO_DEPTH, (double)depth, "line %zu: the JSON is nested deeper",
                   place_before(p->text, offset_of(p)).line);
    if (!sio_charge(p->job, is_object ? OBJECT_COST : ARRAY_COST, 1)) return NULL;
    json_t *container = made(p, is_object ? json_object() : json_array());
    for (advance(p); container && p->first != closing; advance(p)) {
        if (!(is_object ? read_member : read_item)(p, container, depth)) break;
        if (p->first == closing) break;
        if (p->first != ',') refuse(p, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
        if (!sio_charge(p->job, VALUE_COST, 1)) break;
    }
    if (sio_ok(p->job)) return container;
    json_decref(container);
    return NULL;
}

static json_t *read_value(parser *p, size_t depth) {
    json_t *value = NULL;
    size_t size;
    double number = 0;
    if (p->first == '{' || p->first == '[') {
        value = read_container(p, depth + 1);
    } else if (p->first == '"') {
        const char *text = decode_string(p, p->rules == SIO_JSON_FOREIGN, &size);
        if (text && sio_charge(p->job, VALUE_COST, 1))
            value = made(p, json_stringn_nocheck(text, size));
    } else if (is(p->token, "true") || is(p->token, "false")) {
        value = json_boolean(p->first == 't');
    } else if (is(p->token, "null")) {
        value = json_null();
    } else if (read_number(p, &number)) {
        value = made(p, json_real(number));
    }
    if (value) advance(p);
    return value;
}

static void read_text(void *context) {
    parser *p = context;
    advance(p);
    p->root = read_value(p, 0);
    if (p->root && p->token.size) refuse(p, "expected nothing more");
}

json_t *sio_parse_json(sio_job *job, sio_bytes text, sio_json_rules rules) {
    /* Some writers pad a GLB's chunk with zeros, not spaces. */
    while (text.size && !text.data[text.size - 1]) text.size--;
    const uint8_t *zero = text.size ? memchr(text.data, 0, text.size) : NULL;
    if (zero)
        sio_fail(job, SINEW_ERROR_BAD_DATA, "byte %zu: this is not JSON text, as it holds a zero",
                 (size_t)(zero - text.data));
    parser p = {
        job, rules, text, {text.data, 0}, .room = sio_allocate(job, text.size + EXPONENT_BYTES, 1)};
    if (p.room) sio_in_c_locale(job, read_text, &p);
    sio_free(job, p.room);
    if (sio_ok(job)) return p.root;
    json_decref(p.root);
    return NULL;
}
