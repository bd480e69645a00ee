/* The text form of FBX. */
#include "records.h"

#include <math.h>
#include <string.h>

typedef struct scanner {
    fbx_file *file;
    const uint8_t *at, *end;
    size_t line;
} scanner;

/* Passes white space, commas and comments, and gives the next character, or -1 at the end. */
static int peek(scanner *s) {
    for (bool comment = false; s->at < s->end; s->at++) {
        int c = *s->at;
        bool line_ends = c == '\n' || (c == '\r' && (s->at + 1 == s->end || s->at[1] != '\n'));
        s->line += line_ends;
        comment = !line_ends && (comment || c == ';');
        if (!comment && c > ' ' && c != ',') return c;
    }
    return -1;
}

static sio_bytes take_word(scanner *s) {
    const uint8_t *start = s->at;
    while (s->at<s->end && * s->at> ' ' && !strchr(",;:{}\"", *s->at)) s->at++;
    return (sio_bytes){start, (size_t)(s->at - start)};
}

static bool take_mark(scanner *s, int mark) {
    bool found = peek(s) == mark;
    s->at += found;
    return found;
}

static bool expected(scanner *s, const char *what) {
    return sio_fail(s->file->job, SINEW_ERROR_BAD_DATA, "line %zu: expected %s%s", s->line, what,
                    s->at < s->end ? "; the file is damaged"
                                   : ", but the file ends; it is truncated");
}

/* Each C library has its own spelling of infinity and NaN, such as -1.#IND. */
static bool parse_number(sio_bytes word, double *number) {
    if (sio_parse_number(word, number)) return true;
    sio_bytes bare = sio_skip(word, word.size && (word.data[0] == '-' || word.data[0] == '+'));
    bool huge = !isfinite((float)*number);
    *number = NAN;
    return huge || sio_starts_with(bare, "1.#") || sio_starts_with_word(bare, "nan") ||
           sio_starts_with_word(bare, "inf");
}

static fbx_value value_of(sio_bytes word) {
    fbx_value value = {.bytes = word};
    value.kind = parse_number(word, &value.number) ? FBX_NUMBER : FBX_STRING;
    bool negative = word.data[0] == '-';
    for (size_t i = negative; i < word.size; i++) value.id = value.id * 10 + (word.data[i] & 15u);
    if (negative) value.id = 0 - value.id;
    return value;
}

static bool read_string(scanner *s) {
    const uint8_t *start = s->at;
    for (; s->at < s->end && *s->at != '"'; s->at++) s->line += *s->at == '\n';
    sio_bytes text = {start, (size_t)(s->at - start)};
    return (take_mark(s, '"') || expected(s, "a closing quote")) &&
           sio_fbx_add_value(s->file, (fbx_value){.kind = FBX_STRING, .bytes = text});
}

/* *3 { a: 1,2,3 }. The count is taken from the items. */
static bool read_array(scanner *s) {
    take_word(s);
    if (!take_mark(s, '{')) return expected(s, "\"{\"");
    if (take_mark(s, 'a') && !take_mark(s, ':')) return expected(s, "\"a:\"");
    fbx_value array = {.kind = FBX_ARRAY, .bytes = {s->at, 0}};
    for (; !take_mark(s, '}'); array.count++) {
        if (!take_word(s).size) return expected(s, "a number or \"}\"");
    }
    array.bytes.size = (size_t)(s->at - array.bytes.data);
    return sio_fbx_add_value(s->file, array);
}

/* Up to a brace or the next record's name. */
static bool read_values(scanner *s) {
    for (bool ok = true; ok;) {
        if (take_mark(s, '"')) {
            ok = read_string(s);
        } else if (take_mark(s, '*')) {
            ok = read_array(s);
        } else {
            scanner ahead = *s;
            sio_bytes word = take_word(&ahead);
            if (!word.size || (ahead.at < ahead.end && *ahead.at == ':')) return true;
            *s = ahead;
            ok = sio_fbx_add_value(s->file, value_of(word));
        }
    }
    return false;
}

static bool read_records(scanner *s, int depth) {
    if (!sio_within(s->file->job, SIO_DEPTH, depth, "line %zu: records are nested deeper", s->line))
        return false;
    while (depth ? !take_mark(s, '}') : peek(s) >= 0) {
        size_t record = sio_fbx_begin_record(s->file, take_word(s), s->line);
        if (!take_mark(s, ':')) return expected(s, depth ? "\"Name:\" or \"}\"" : "\"Name:\"");
        if (!read_values(s) || (take_mark(s, '{') && !read_records(s, depth + 1)) ||
            !sio_fbx_end_record(s->file, record))
            return false;
    }
    return true;
}

bool sio_fbx_parse_text(fbx_file *file, sio_bytes text) {
    /* An old file need not parse, so its first line is asked first. */
    file->text = true;
    file->version = 7400;
    const uint8_t *line = text.data;
    if (text.size > 8 && sio_starts_with(text, "; FBX ") && line[7] == '.')
        file->version = (line[6] & 15u) * 1000 + (line[8] & 15u) * 100;

    scanner s = {file, text.data, text.data + text.size, 1};
    size_t top = sio_fbx_begin_record(file, (sio_bytes){0}, 1);
    if (!sio_fbx_check_version(file) || !read_records(&s, 0) || !sio_fbx_end_record(file, top))
        return false;
    const fbx_record *header = sio_fbx_child(file->records.items, "FBXHeaderExtension");
    double version = sio_fbx_number(file, sio_fbx_child(header, "FBXVersion"), 0, file->version);
    file->version = (uint32_t)fmin(fmax(version, 0), 1e6);
    return sio_fbx_check_version(file);
}

double *sio_fbx_decode_text(fbx_file *file, const fbx_record *record, const fbx_value *array) {
    scanner s = {file, array->bytes.data, array->bytes.data + array->bytes.size, 0};
    double *items = sio_allocate(file->job, array->count, sizeof *items);
    for (uint32_t i = 0; items && i < array->count; i++) {
        peek(&s);
        if (parse_number(take_word(&s), &items[i])) continue;
        sio_fbx_fail(file, record, "item %u is not a number", i);
        return NULL;
    }
    return items;
}
