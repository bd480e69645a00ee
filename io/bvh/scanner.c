#include "bvh.h"

#include <float.h>
#include <string.h>

#define SHOWN_BYTES 40

static bool is_mark(uint8_t c) {
    return c == '{' || c == '}' || c == ':';
}

static bool next_word(bvh_scanner *scanner) {
    const uint8_t *at = scanner->rest.data, *end = at + scanner->rest.size;
    size_t line = scanner->line;
    for (; at < end && *at <= ' '; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    const uint8_t *start = at;
    while (at<end && * at> ' ' && !is_mark(*at)) at++;
    if (at == start && at < end) at++;
    scanner->word = (sio_bytes){start, (size_t)(at - start)};
    scanner->rest = (sio_bytes){at, (size_t)(end - at)};
    if (at > start) scanner->line = line;
    return at > start;
}

bool sio_bvh_next(bvh_scanner *scanner) {
    while (next_word(scanner)) {
        const uint8_t *word = scanner->word.data;
        bool alone = scanner->word.size == 1;
        /* Among the frames, "#NAME?" and its like are a spreadsheet's errors. */
        bool is_comment = word[0] == '#' ? alone || !scanner->in_frames
                                         : !alone && word[0] == '/' && word[1] == '/';
        if (!is_comment) return true;
        sio_bytes *rest = &scanner->rest;
        while (rest->size && rest->data[0] != '\n' && rest->data[0] != '\r')
            *rest = sio_skip(*rest, 1);
    }
    return false;
}

sio_bytes sio_bvh_name(bvh_scanner *scanner) {
    sio_bytes name = {scanner->rest.data, 0};
    /* Some writers put every word on its own line, so the name may start on a later one. */
    bvh_scanner ahead = *scanner;
    if (!next_word(&ahead) || sio_bvh_is(&ahead, "{")) return name;
    name.data = ahead.word.data;
    do {
        *scanner = ahead;
    } while (next_word(&ahead) && ahead.line == scanner->line && !sio_bvh_is(&ahead, "{"));
    name.size = (size_t)(scanner->rest.data - name.data);
    return name;
}

bool sio_bvh_is(const bvh_scanner *scanner, const char *keyword) {
    return scanner->word.size == strlen(keyword) && sio_starts_with_word(scanner->word, keyword);
}

bool sio_bvh_unexpected(bvh_scanner *scanner, const char *expected) {
    sio_bytes word = scanner->word;
    if (!word.size)
        return sio_fail(scanner->job, SINEW_ERROR_BAD_DATA,
                        "line %zu: expected %s, but the file ends; it is truncated", scanner->line,
                        expected);
    if (word.size > SHOWN_BYTES) word.size = SHOWN_BYTES;
    const char *found = sio_string(scanner->job, word);
    return found &&
           sio_fail(
               scanner->job, SINEW_ERROR_BAD_DATA, "line %zu: expected %s, found \"%s\"%s",
               scanner->line, expected, found,
               strchr(found, ',')
                   ? "; in BVH, a comma can only be a decimal mark, and spaces part the numbers"
                   : "");
}

bool sio_bvh_keyword(bvh_scanner *scanner, const char *keyword, const char *what) {
    sio_bvh_next(scanner);
    return sio_ok(scanner->job) &&
           (sio_bvh_is(scanner, keyword) || sio_bvh_unexpected(scanner, what));
}

static bool take(sio_bytes *text, uint8_t c) {
    if (!text->size || text->data[0] != c) return false;
    *text = sio_skip(*text, 1);
    return true;
}

static bool take_minus(sio_bytes *text) {
    return !take(text, '+') && take(text, '-');
}

/* Appends digits to *value while they fit, and counts those that did not. */
static int64_t take_digits(sio_bytes *text, uint64_t *value, int64_t *dropped) {
    int64_t count = 0;
    for (; text->size && text->data[0] >= '0' && text->data[0] <= '9'; count++) {
        if (*value < UINT64_C(100000000000000000))
            *value = *value * 10 + (text->data[0] - (unsigned)'0');
        else
            ++*dropped;
        *text = sio_skip(*text, 1);
    }
    return count;
}

/* Powers of ten up to 1e22 are exact, so ordinary numbers are rounded once, as by strtod. */
static double times_power_of_ten(double value, int64_t exponent) {
    for (; exponent > 22 && value != 0 && value <= DBL_MAX; exponent -= 22) value *= 1e22;
    for (; exponent < -22 && value != 0; exponent += 22) value /= 1e22;
    double power = 1;
    for (int i = 0; i < 22 && (i < exponent || i < -exponent); i++) power *= 10;
    return exponent < 0 ? value / power : value * power;
}

/* strtod would follow the host's locale, and is not the same on every platform. */
static bool parse_number(sio_bytes text, uint8_t mark, double *number) {
    bool negative = take_minus(&text);
    uint64_t digits = 0;
    int64_t exponent = 0;
    int64_t whole = take_digits(&text, &digits, &exponent);
    int64_t fraction = take(&text, mark) ? take_digits(&text, &digits, &exponent) : 0;
    if (take(&text, 'e') || take(&text, 'E')) {
        bool small = take_minus(&text);
        uint64_t power = 0;
        int64_t dropped = 0;
        if (!take_digits(&text, &power, &dropped)) return false;
        exponent += small ? -(int64_t)power : (int64_t)power;
    }
    double size = times_power_of_ten((double)digits, exponent - fraction);
    *number = negative ? -size : size;
    return whole + fraction > 0 && !text.size && size <= FLT_MAX;
}

bool sio_parse_number(sio_bytes text, double *number) {
    return parse_number(text, '.', number);
}

/* "1,250" could be either a little over one or over a thousand, but "0,250" and "1,25" cannot. */
static bool may_be_thousands(sio_bytes word) {
    take_minus(&word);
    return word.size >= 5 && word.size <= 7 && word.data[0] != '0' &&
           word.data[word.size - 4] == ',';
}

static bool parse_with_comma(bvh_scanner *scanner, double *number) {
    sio_bytes word = scanner->word;
    if (!word.size || word.data[word.size - 1] == ',' || !parse_number(word, ',', number))
        return false;
    scanner->has_commas = scanner->has_commas || !may_be_thousands(word);
    return scanner->has_commas || !scanner->has_points ||
           sio_fail(scanner->job, SINEW_ERROR_BAD_DATA,
                    "line %zu: the comma in \"%.*s\" may mark decimals or thousands, as earlier "
                    "numbers have a decimal point; use one mark throughout",
                    scanner->line, (int)word.size, (const char *)word.data);
}

double sio_bvh_number(bvh_scanner *scanner, const char *what) {
    double number = 0;
    if (sio_bvh_next(scanner) && sio_parse_number(scanner->word, &number)) {
        scanner->has_points =
            scanner->has_points || memchr(scanner->word.data, '.', scanner->word.size);
        return number;
    }
    if (parse_with_comma(scanner, &number)) return number;
    sio_bvh_unexpected(scanner, what);
    return 0;
}

uint32_t sio_bvh_count(bvh_scanner *scanner, uint32_t most, const char *what) {
    double number = 0;
    if (sio_bvh_next(scanner) && sio_parse_number(scanner->word, &number) && number >= 0 &&
        number <= most && number == (uint32_t)number)
        return (uint32_t)number;
    sio_bvh_unexpected(scanner, what);
    return 0;
}
