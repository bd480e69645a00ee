/* Runs of bytes, and reading them as little-endian numbers or as text. */
#ifndef SINEW_IO_BYTES_H
#define SINEW_IO_BYTES_H

#include "job.h"

typedef struct sio_bytes {
    const uint8_t *data;
    size_t size;
} sio_bytes;

static inline uint32_t sio_read_unsigned(const uint8_t *at, size_t size) {
    uint32_t value = at[0];
    if (size > 1) value |= (uint32_t)at[1] << 8;
    if (size > 2) value |= (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return value;
}

/* `size` is 1 or 2. */
static inline int32_t sio_read_signed(const uint8_t *at, size_t size) {
    int32_t sign = size == 1 ? 0x80 : 0x8000;
    return ((int32_t)sio_read_unsigned(at, size) ^ sign) - sign;
}

static inline void sio_write_unsigned(uint8_t *at, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(value >> 8 * i);
}

static inline sio_bytes sio_skip(sio_bytes bytes, size_t count) {
    return (sio_bytes){bytes.data + count, bytes.size - count};
}

bool sio_starts_with(sio_bytes bytes, const char *prefix);
/* The same for ASCII letters of either case; `prefix` is in lower case. */
bool sio_starts_with_word(sio_bytes bytes, const char *prefix);

/* A decimal number within a float's range, the same on every platform and in every locale. */
bool sio_parse_number(sio_bytes text, double *number);

/* In place. */
bool sio_decode_base64(sio_job *job, char *text, size_t *size);

/* The length of the well-formed sequence that starts the bytes, or 0. */
size_t sio_utf8_length(sio_bytes bytes);
/* Writes up to 4 bytes, and gives their number. */
size_t sio_put_utf8(uint8_t *out, uint32_t code);

/* Drops a byte order mark, and converts the text if it is UTF-16. */
sio_bytes sio_decode_text(sio_job *job, sio_bytes bytes);

/* A string of valid UTF-8. Bytes that are not UTF-8 are read as Latin-1, so distinct names from
 * an old file stay distinct. */
const char *sio_string(sio_job *job, sio_bytes bytes);

#endif
