/* printf for the formats that sinew uses, at a sixth of the size of the C library's. */
#include "glue.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct sink {
    char *text;
    size_t size, length;
} sink;

typedef struct conversion {
    char pad;
    int width, precision; /* The precision is negative if there is none. */
    bool wide;            /* 64 bits. */
} conversion;

static void put(sink *to, char letter) {
    if (++to->length < to->size) to->text[to->length - 1] = letter;
}

static void put_padded(sink *to, const char *text, size_t length, conversion how) {
    for (int room = how.width - (int)length; room > 0; room--) put(to, how.pad);
    for (size_t i = 0; i < length; i++) put(to, text[i]);
}

static void put_whole(sink *to, uint64_t value, bool negative, unsigned base, conversion how) {
    char digits[24], *end = digits + sizeof digits, *first = end;
    do *--first = "0123456789abcdef"[value % base];
    while (value /= base);
    if (negative) *--first = '-';
    put_padded(to, first, (size_t)(end - first), how);
}

static int read_count(const char **format, va_list *values) {
    if (**format == '*') {
        ++*format;
        return va_arg(*values, int);
    }
    int count = 0;
    for (; **format >= '0' && **format <= '9'; ++*format) count = count * 10 + **format - '0';
    return count;
}

static conversion read_conversion(const char **format, va_list *values) {
    conversion how = {.pad = **format == '0' ? '0' : ' ', .precision = -1};
    how.width = read_count(format, values);
    if (**format == '.') {
        ++*format;
        how.precision = read_count(format, values);
    }
    how.wide = (*format)[0] == 'l' && (*format)[1] == 'l';
    while (**format == 'l' || **format == 'z') ++*format;
    return how;
}

static void convert(sink *to, char kind, conversion how, va_list *values) {
    if (kind == 's') {
        const char *text = va_arg(*values, const char *);
        size_t length = 0;
        while (length < (size_t)how.precision && text[length]) length++;
        put_padded(to, text, length, how);
    } else if (kind == 'd' || kind == 'i') {
        int64_t value = how.wide ? va_arg(*values, int64_t) : va_arg(*values, int32_t);
        put_whole(to, value < 0 ? -(uint64_t)value : (uint64_t)value, value < 0, 10, how);
    } else if (kind == 'u' || kind == 'x' || kind == 'X') {
        uint64_t value = how.wide ? va_arg(*values, uint64_t) : va_arg(*values, uint32_t);
        put_whole(to, value, false, kind == 'u' ? 10 : 16, how);
    } else if (kind == 'g' || kind == 'f') {
        char text[64];
        size_t length = sw_format_number(va_arg(*values, double), kind == 'f',
                                         how.precision < 0 ? 6 : how.precision, text, sizeof text);
        put_padded(to, text, length, how);
    } else {
        put(to, (char)(kind == 'c' ? va_arg(*values, int) : kind));
    }
}

int vsnprintf(char *text, size_t size, const char *format, va_list given) {
    sink to = {text, size, 0};
    va_list values;
    va_copy(values, given);
    while (*format) {
        if (*format++ != '%') {
            put(&to, format[-1]);
            continue;
        }
        conversion how = read_conversion(&format, &values);
        if (*format) convert(&to, *format++, how, &values);
    }
    va_end(values);
    if (size) text[to.length < size ? to.length : size - 1] = 0;
    return (int)to.length;
}
