/* Text that is written piece by piece into a fixed buffer. */
#ifndef SN_BASE_TEXT_H
#define SN_BASE_TEXT_H

#include <stddef.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define SN_PRINTF(text, first)
#endif

typedef struct sn_text {
    char *buffer;
    size_t size;
    size_t length; /* That the whole would have. */
} sn_text;

sn_text sn_text_in(char *buffer, size_t size);

/* What does not fit is cut, between two UTF-8 characters. */
void sn_write(sn_text *text, const char *format, ...) SN_PRINTF(2, 3);

#endif
