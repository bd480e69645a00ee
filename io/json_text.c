#include "json_text.h"

#include "limit.h"
#include "platform.h"

#include <errno.h>
#include <string.h>

static bool is_space(uint8_t c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool is_comment(sio_bytes text) {
    return text.size > 1 && text.data[0] == '/' && (text.data[1] == '/' || text.data[1] == '*');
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
    } else if (is_comment(text) && text.data[1] == '/') {
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r') end++;
    } else if (is_comment(text)) {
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

/* Follows the text, so that too much of it is refused before the parser has built any. */
typedef struct survey {
    size_t line, depth;
    uint64_t memory; /* About what jansson will take. */
} survey;

static bool note_mark(sio_job *job, survey *s, uint8_t c) {
    s->memory += c == '{' ? 256 : c == '[' ? 160 : c == ':' ? 80 : c == ',' || c == '"' ? 48 : 0;
    if ((c == '}' || c == ']') && s->depth) s->depth--;
    return (c != '{' && c != '[') || sio_within(job, SIO_DEPTH, (double)++s->depth,
                                                "line %zu: the JSON is nested deeper", s->line);
}

/* Turns comments and trailing commas into a space for each character, so that the parser's lines
 * and columns are those of the file. */
static uint8_t *make_strict(sio_job *job, sio_bytes text, size_t *strict_size) {
    uint8_t *strict = sio_allocate(job, text.size + 1, 1), *comma = NULL, previous = '[';
    survey seen = {.line = 1};
    size_t size = 0;
    for (size_t length; strict && text.size; text = sio_skip(text, length)) {
        uint8_t c = text.data[0];
        length = token_length(text);
        if (is_space(c) || (is_comment(text) && length > 1)) {
            for (size_t i = 0; i < length; i++) {
                bool ends = text.data[i] == '\n' ||
                            (text.data[i] == '\r' && i + 1 < text.size && text.data[i + 1] != '\n');
                seen.line += ends;
                if (text.data[i] >> 6 != 2) strict[size++] = ends ? '\n' : ' ';
            }
            continue;
        }
        if (is_comment(text)) length = text.size;
        if (!note_mark(job, &seen, c)) return NULL;
        memcpy(strict + size, text.data, length);
        if (comma && (c == '}' || c == ']')) *comma = ' ';
        comma = c == ',' && previous != '[' && previous != '{' ? strict + size : NULL;
        previous = c;
        size += length;
    }
    *strict_size = size;
    return sio_charge(job, seen.memory, 1) ? strict : NULL;
}

typedef struct parsing {
    sio_bytes text;
    size_t flags;
    json_t *root;
    json_error_t error;
    bool out_of_memory;
} parsing;

static void run_parser(void *context) {
    parsing *p = context;
    errno = 0;
    p->root = json_loadb((const char *)p->text.data, p->text.size,
                         p->flags | JSON_DECODE_INT_AS_REAL, &p->error);
    /* jansson reports most failed allocations as bad syntax, or not at all. */
    p->out_of_memory = errno == ENOMEM || !p->error.text[0];
}

static bool is_digit(uint8_t c) {
    return c >= '0' && c <= '9';
}

/* Whether the text ends as "0,5" does. */
static bool ends_in_decimal_comma(sio_bytes text) {
    size_t start = text.size;
    while (start && is_digit(text.data[start - 1])) start--;
    return start < text.size && start > 1 && text.data[start - 1] == ',' &&
           is_digit(text.data[start - 2]);
}

static const char *advice_for(const parsing *p) {
    enum json_error_code code = json_error_code(&p->error);
    if (code == json_error_premature_end_of_input) return "; the file is truncated";
    if (code == json_error_invalid_utf8) return "; the file is not UTF-8, so save it as that";
    if (strstr(p->error.text, "invalid escape")) return "; in a path, write / for a backslash";
    if (p->error.position <= 0 || (size_t)p->error.position > p->text.size) return "";
    sio_bytes read = {p->text.data, (size_t)p->error.position};
    if (ends_in_decimal_comma(read)) return "; JSON numbers have a decimal point, not a comma";
    return strstr(p->error.text, "near '\xE2\x80\x9C") || strstr(p->error.text, "near '''")
               ? "; JSON needs straight double quotes"
               : "";
}

static void refuse_syntax(sio_job *job, const parsing *p) {
    if (p->out_of_memory || json_error_code(&p->error) == json_error_out_of_memory) {
        sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        return;
    }
    enum json_error_code code = json_error_code(&p->error);
    const char *cause = p->error.text;
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        cause = "text cannot hold \\u0000";
    if (p->error.position > 0 && (size_t)p->error.position <= p->text.size &&
        sio_starts_with(sio_skip(p->text, (size_t)p->error.position - 1), "/*"))
        cause = "this comment never ends";
    sio_fail(job, SINEW_ERROR_BAD_DATA, "line %d, column %d: bad JSON: %s%s", p->error.line,
             p->error.column, cause, advice_for(p));
}

json_t *sio_parse_json(sio_job *job, sio_bytes text, size_t flags) {
    /* Some writers pad a GLB's chunk with zeros, not spaces. */
    while (text.size && !text.data[text.size - 1]) text.size--;
    const uint8_t *zero = text.size ? memchr(text.data, 0, text.size) : NULL;
    if (zero)
        sio_fail(job, SINEW_ERROR_BAD_DATA, "byte %zu: this is not JSON text, as it holds a zero",
                 (size_t)(zero - text.data));
    parsing p = {.flags = flags};
    uint8_t *strict = make_strict(job, text, &p.text.size);
    p.text.data = strict;
    if (strict && sio_in_c_locale(job, run_parser, &p) && !p.root) refuse_syntax(job, &p);
    sio_free(job, strict);
    return p.root;
}
