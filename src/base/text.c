#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

sn_text sn_text_in(char *buffer, size_t size) {
    if (buffer && size) buffer[0] = '\0';
    return (sn_text){buffer, buffer ? size : 0, 0};
}

static void drop_broken_character(char *text, size_t length) {
    size_t lead = length;
    while (lead > 0 && ((unsigned char)text[lead - 1] & 0xc0) == 0x80) lead--;
    if (lead == 0) return;
    unsigned char first = (unsigned char)text[--lead];
    size_t needed = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc0 ? 2 : 1;
    if (length - lead < needed) text[lead] = '\0';
}

void sn_write(sn_text *text, const char *format, ...) {
    size_t room = text->length < text->size ? text->size - text->length : 0;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(room ? text->buffer + text->length : NULL, room, format, arguments);
    va_end(arguments);
    if (length > 0) text->length += (size_t)length;
    if (room && text->length >= text->size) drop_broken_character(text->buffer, text->size - 1);
}
